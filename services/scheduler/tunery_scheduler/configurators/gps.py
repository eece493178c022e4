"""GPS: golden parameter search, which tunes each parameter on its own, all at once (Pushak and Hoos, 2020)."""

import math
from functools import cached_property
from itertools import islice

import numpy as np
from pydantic import Field

from tunery_core.space import Matrix, Vector
from tunery_scheduler.configurators.base import Configurator
from tunery_scheduler.configurators.gps_bracket import PHI, Axis, Bracket
from tunery_scheduler.configurators.gps_evidence import Record, Verdicts
from tunery_scheduler.configurators.roar import Roar
from tunery_scheduler.configurators.shared.capping import challenge, run_within
from tunery_scheduler.configurators.shared.intensification import Intensifier
from tunery_scheduler.configurators.shared.sampling import random_configurations
from tunery_scheduler.search.futures import Future, all_of, first_of
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.tuning import Tuning

WITNESSES = 300


class Gps(Configurator):
    alpha: float = Field(default=0.05, gt=0, le=0.5)
    """The significance level of the permutation test."""
    fewest_runs: int = Field(default=5, ge=1)
    """The run equivalents that a test needs, and the first length of each list of pairs."""
    decay: float = Field(default=0.2, ge=0, le=1)
    """A run weighs this to the power of the distance that the other parameters have moved since."""
    increment: int | None = Field(default=None, ge=1)
    """The runs of a value's first stage, and the least by which a list grows. Default: from the workers."""
    shared_pairs: bool = False
    """Give all parameters the same list of pairs."""
    capping: bool = True
    """Eliminate a value whose run takes far longer than a rival's (runtime only)."""

    async def search(self, tuning: Tuning) -> None:
        first_pairs = list(islice(tuning.pairs, self.fewest_runs))
        await run_within(tuning, tuning.incumbent, first_pairs, at_once=len(first_pairs))
        for start in tuning.starting_points:
            await challenge(tuning, start, list(tuning.incumbent.measured))
        centre = Centre(tuning, self.fewest_runs)
        lines = [Line(self, centre, index) for index in tuning.space.free.tolist()]
        visits: dict[Line, Future[None]] = {}
        intensifier, randoms = Intensifier(tuning, Roar(slack_seconds=0.01)), random_configurations(tuning)
        while True:
            await tuning.vacancy()
            visits = {line: visit for line, visit in visits.items() if not visit.done}
            centre.review()
            if ready := [line for line in lines if line not in visits and line.settled_at != centre.moves]:
                (line,) = tuning.random.choices(ready, [bandit_weight(line.changes) for line in ready])
                increment = self.increment or math.ceil(max(1, tuning.workers) / (len(ready) + len(visits)))
                visits[line] = tuning.spawn(line.visit(increment))
            elif visits:
                await first_of(visits.values())
            elif not sum(line.forget_stale_runs() for line in lines):
                tuning.spawn(centre.escape(intensifier, next(randoms)))


def bandit_weight(changes: int) -> int:
    """1, 2, 3, 5, 8, ..."""
    return round(PHI ** (min(changes, 100) + 2) / math.sqrt(5))


class Centre:
    """Each parameter's best value so far. Their combination is announced once it has proved itself."""

    def __init__(self, tuning: Tuning, fewest_runs: int) -> None:
        self.tuning, self._fewest_runs = tuning, fewest_runs
        self.values = tuning.space.full_default
        self.moves = 0
        self._check: Future[None] | None = None
        self._checked_with: dict[Configuration, int] = {}
        self._move_to(tuning.incumbent.vector)

    def _move_to(self, vector: Vector) -> None:
        self.values = np.where(np.isnan(vector), self.values, vector)
        self.configuration = self.tuning.configuration(self.tuning.space.settle(self.values))
        self.moves += 1

    def adopt(self, index: int, value: float) -> bool:
        """False if the other parameters forbid it."""
        space, values = self.tuning.space, self.values.copy()
        values[index] = value
        if allowed := bool(space.allowed(space.settle(values))):
            self._move_to(values)
        return allowed

    def review(self) -> None:
        """Compare it with the incumbent when it is new, and again whenever its runs have doubled."""
        tuning, runs = self.tuning, len(self.configuration.measured)
        if self.configuration.disqualified:
            self._move_to(tuning.incumbent.vector)
        due = runs >= 2 * self._checked_with.get(self.configuration, 0)
        if due and self.configuration is not tuning.incumbent and (not self._check or self._check.done):
            count = self._checked_with[self.configuration] = max(runs, 2 * self._fewest_runs)
            pairs = dict.fromkeys([*self.configuration.measured, *tuning.incumbent.measured])
            self._check = tuning.spawn(challenge(tuning, self.configuration, list(pairs)[:count]))

    async def escape(self, intensifier: Intensifier, rival: Configuration) -> None:
        """No single parameter can improve any more, but a random configuration may."""
        if await intensifier.race(rival):
            self._move_to(rival.vector)

    def context(self, index: int) -> Vector | None:
        """The centre, with the ancestors of an inactive parameter changed so as to activate it."""
        space, values = self.tuning.space, self.values.copy()
        if not np.isnan(self.configuration.vector[index]):
            return values
        ancestors = list(space.parents[index])
        for ancestor in ancestors:
            ancestors += [parent for parent in space.parents[ancestor] if parent not in ancestors]
        for witness in self._witnesses[~np.isnan(self._witnesses[:, index])][:10]:
            for ancestor in ancestors:
                values[ancestor] = self.values[ancestor] if np.isnan(witness[ancestor]) else witness[ancestor]
                settled = space.settle(values)
                if not np.isnan(settled[index]) and space.allowed(settled):
                    return values
        return None

    @cached_property
    def _witnesses(self) -> Matrix:
        return self.tuning.space.sample(self.tuning.rng, WITNESSES)


class Line:
    """The search along one parameter: a bracket of a number, or a race of all its values."""

    def __init__(self, settings: Gps, centre: Centre, index: int) -> None:
        self.settings, self.centre, self.index = settings, centre, index
        self.tuning = tuning = centre.tuning
        self.changes = 0
        self.settled_at = 0
        """It has nothing to run while the centre has made this number of moves."""
        self.length = min(settings.fewest_runs, len(tuning.pairs))
        self.records: dict[float, Record] = {}
        self.bracket: Bracket | None = None
        self._required: list[int] = []
        self._offset = 0 if settings.shared_pairs else tuning.random.randrange(tuning.pairs.instances)
        self._weighed_at = 0

    @property
    def holder(self) -> float:
        return float(self.centre.values[self.index])

    async def visit(self, increment: int) -> None:
        """One more stage of runs for each value in contention; the holder's first, as they set the caps."""
        stages = self._stages(self._decide(increment), increment)
        if not stages:
            self.settled_at = self.centre.moves
            return
        await self._run(self.records[self.holder], stages.pop(self.holder, []), increment, may_cap=False)
        rivals = [self._run(self.records[value], places, increment, True) for value, places in stages.items()]
        await all_of([self.tuning.spawn(rival) for rival in rivals])
        self._decide(increment)

    def forget_stale_runs(self) -> int:
        """Those that were made before the other parameters last moved. Returns their number."""
        forgotten = sum(record.forget(math.nextafter(1, 0)) for record in self.records.values())
        self.settled_at = 0 if forgotten else self.settled_at
        return forgotten

    def _decide(self, increment: int) -> Verdicts:
        """Change the holder and move the bracket, as far as the runs justify."""
        verdicts = self._verdicts()
        successor = verdicts.successor(self.holder, self._required)
        if successor != self.holder and self.centre.adopt(self.index, successor):
            self.changes += 1
            self._required = list(self.records[successor].runs)
            verdicts = self._verdicts()
        bracket = self.bracket.moved(verdicts.beats) if self.bracket else None
        if bracket and self.holder in bracket.points:
            self.bracket, self._weighed_at = bracket, 0
            self.records = {value: self.records.get(value) or Record() for value in bracket.points}
            self._lengthen(increment)
            verdicts = self._verdicts()
        return verdicts

    def _verdicts(self) -> Verdicts:
        tuning, settings = self.tuning, self.settings
        if self.holder not in self.records:
            self._open()
        if self._weighed_at != self.centre.moves:
            self._weighed_at, context = self.centre.moves, self.centre.context(self.index)
            for value, record in self.records.items():
                record.move_to(self._trial(context, value), tuning.space, settings.decay)
        return Verdicts(self.records, settings.alpha, settings.fewest_runs, len(tuning.pairs))

    def _open(self) -> None:
        space, index = self.tuning.space, self.index
        if space.categorical[index]:
            values = list(map(float, range(int(space.levels[index]))))
        else:
            axis = Axis(space.parameters[index])
            self.bracket = Bracket.around(axis, self.holder)
            few = {self.holder, *map(axis.value, (0, 0.5, 1))}
            values = list(self.bracket.points) if self.bracket else sorted(few)
        self.records, self._required, self._weighed_at = {value: Record() for value in values}, [], 0

    def _trial(self, context: Vector | None, value: float) -> Configuration | None:
        if context is None:
            return None
        space = self.tuning.space
        vector = space.settle(np.where(np.arange(len(context)) == self.index, value, context))
        return self.tuning.configuration(vector) if space.allowed(vector) else None

    def _stages(self, verdicts: Verdicts, increment: int) -> dict[float, list[int]]:
        """The places to run next for each value. Its runs double from stage to stage."""
        values = [value for value in self.records if not verdicts.beats(self.holder, value)]
        if self.bracket:
            _, c, d, _ = self.bracket.points
            values += [] if verdicts.beats(c, d) or verdicts.beats(d, c) else [c, d]
        contenders = {value: self.records[value].runs for value in values if not verdicts.eliminated[value]}
        if not contenders.keys() - {self.holder}:
            return {}
        if all(len(runs) >= self.length for runs in contenders.values()):
            self._lengthen(increment)
        stages = {
            value: [place for place in range(self.length) if place not in runs][: max(increment, len(runs))]
            for value, runs in contenders.items()
        }
        return {value: places for value, places in stages.items() if places}

    def _lengthen(self, increment: int) -> None:
        self.length = min(len(self.tuning.pairs), self.length + max(increment, self.length // 10))

    def _pair(self, place: int) -> Pair:
        """The job's passes over the instances, each begun at this parameter's own point."""
        instances = self.tuning.pairs.instances
        return self.tuning.pairs[place - place % instances + (place + self._offset) % instances]

    async def _run(self, record: Record, places: list[int], increment: int, may_cap: bool) -> None:
        tuning = self.tuning
        capping = may_cap and self.settings.capping and tuning.runtime
        rivals = [rival for rival in self.records.values() if capping and rival is not record]
        for start in range(0, len(places), increment):
            if record.trial is None or record.eliminated:
                return
            asked = {
                place: tuning.start(
                    record.trial,
                    self._pair(place),
                    min((record.cap(place, rival) for rival in rivals), default=math.inf),
                )
                for place in places[start : start + increment]
            }
            record.runs.update(zip(asked, await all_of(asked.values()), strict=True))
