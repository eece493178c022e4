"""ParamILS: iterated local search in a discrete space (Hutter, Hoos, Leyton-Brown and Stützle, 2009)."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import ClassVar, Literal

from pydantic import Field

from tunery_scheduler.configurators.base import Configurator
from tunery_scheduler.configurators.shared.capping import TIE, Score, run_within
from tunery_scheduler.configurators.shared.sampling import exchanges, random_configurations
from tunery_scheduler.search.futures import Future, first_of
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.tuning import Tuning

USUAL_RUNS = {"focused": 2000, "basic": 100}


class ParamIls(Configurator):
    discrete: ClassVar[bool] = True

    approach: Literal["focused", "basic"] = "focused"
    """FocusedILS gives a comparison the runs that it needs; BasicILS gives each `most_runs`."""
    most_runs: int | None = Field(default=None, ge=1)
    """The length of the list of pairs. Default: 2000 if focused, 100 if basic."""
    bonus_runs: Literal["intensify", "counted"] = "intensify"
    """A winner's further runs: while they raise its mean (version 3), or one per comparison (version 2)."""
    random_starts: int = Field(default=10, ge=0)
    """Random configurations that challenge the default before the first descent."""
    perturbation_steps: int = Field(default=3, ge=1)
    """Random changes to a local optimum before the next descent."""
    restart_probability: float = Field(default=0.01, ge=0, le=1)
    """The chance to go on from a random configuration after a descent."""
    capping: bool = True
    """Stop a configuration once it has lost its comparison (runtime only)."""
    aggressive_capping: bool = True
    """With `capping`, also stop it at `bound_multiplier` times the incumbent's time."""
    bound_multiplier: float = Field(default=2, ge=1, allow_inf_nan=False)
    """See `aggressive_capping`."""

    async def search(self, tuning: Tuning) -> None:
        judge, randoms = Judge(self, tuning), random_configurations(tuning)
        await judge.evaluate(tuning.incumbent, judge.runs[tuning.incumbent])
        await judge.give_bonus(tuning.incumbent)
        first_rivals = chain(tuning.starting_points, islice(randoms, self.random_starts))
        start = await Walk(judge, tuning.incumbent).try_all(first_rivals)
        optimum = await Walk(judge, start).descend()
        while True:
            await tuning.vacancy()
            start = self._perturbed(tuning, optimum)
            await judge.give_bonus(start)
            found = await Walk(judge, start).descend()
            if await judge.at_least_as_good(found, optimum):
                optimum = found
            await judge.at_least_as_good(optimum, tuning.incumbent)
            if tuning.random.random() < self.restart_probability:
                optimum = next(randoms)

    def _perturbed(self, tuning: Tuning, configuration: Configuration) -> Configuration:
        for _ in range(self.perturbation_steps):
            configuration = next(exchanges(tuning, configuration), configuration)
        return configuration


class Judge:
    """Compares configurations on the beginning of one list of pairs, and keeps the incumbent."""

    def __init__(self, settings: ParamIls, tuning: Tuning) -> None:
        self.settings, self.tuning = settings, tuning
        self.most_runs = min(len(tuning.pairs), settings.most_runs or USUAL_RUNS[settings.approach])
        self.runs: defaultdict[Configuration, int] = defaultdict(int)
        """How far down the list each has been judged, even if capping spared it some of those runs."""
        self.runs[tuning.incumbent] = min(self.most_runs, max(1, len(tuning.incumbent.measured)))
        self.bonus = 0
        """The runs with which comparisons have opened since the last bonus."""
        self._scores: defaultdict[Configuration, list[Score]] = defaultdict(lambda: [Score()])
        self._capping = settings.capping and tuning.runtime

    async def at_least_as_good(self, newcomer: Configuration, holder: Configuration) -> bool:
        """Add runs to whichever has fewer, until one has at least as many and is better on those they share."""
        if newcomer is holder:
            return False
        if self.settings.approach == "basic":
            count = self.most_runs
        else:
            count = min(self.most_runs, min(self.runs[newcomer], self.runs[holder]) + 1)
            self.bonus += (self.runs[newcomer] < count) + (self.runs[holder] < count)
        while not (newcomer.disqualified or holder.disqualified):
            ours, theirs = await self._scores_on(count, newcomer, holder)
            # Two that were stopped on the same pair do not tie: the search would roam among hopeless ones.
            behind = theirs.beats(ours) or 0 < ours.unfinished == theirs.unfinished
            if not behind and self.runs[newcomer] >= self.runs[holder]:
                return True
            if behind and self.runs[holder] >= self.runs[newcomer]:
                if self.settings.bonus_runs == "intensify" and count == self.runs[holder]:
                    await self.give_bonus(holder)
                return False
            count = min(self.most_runs, count + 1)
        return not newcomer.disqualified

    async def _scores_on(
        self, count: int, newcomer: Configuration, holder: Configuration
    ) -> tuple[Score, Score]:
        """The one with more runs goes first and bounds the other, which changes no decision."""
        if self.runs[newcomer] > self.runs[holder]:
            ours = await self.evaluate(newcomer, count)
            return ours, await self.evaluate(holder, count, ours.bound)
        theirs = await self.evaluate(holder, count)
        return await self.evaluate(newcomer, count, theirs.bound), theirs

    async def give_bonus(self, configuration: Configuration) -> None:
        bonus, self.bonus = self.bonus, 0
        if self.settings.approach == "basic":
            return
        if self.settings.bonus_runs == "intensify":
            await self._intensify(configuration)
        elif bonus:
            await self.evaluate(configuration, min(self.most_runs, self.runs[configuration] + bonus))

    async def _intensify(self, configuration: Configuration) -> None:
        count = max(1, self.runs[configuration])
        before = await self.evaluate(configuration, count)
        while count < self.most_runs and not before.unfinished:
            after = await self.evaluate(configuration, count + 1)
            if after.total / (count + 1) <= before.total / count + TIE:
                return
            before, count = after, count + 1

    async def evaluate(self, configuration: Configuration, count: int, bound: float = math.inf) -> Score:
        """Its score on the first `count` pairs, which the incumbent always gets first."""
        tuning, incumbent = self.tuning, self.tuning.incumbent
        best = await self._run(incumbent, count, math.inf)
        if configuration is incumbent:
            return best
        if self.settings.aggressive_capping:
            bound = min(bound, self.settings.bound_multiplier * best.bound)
        result = await self._run(configuration, count, bound if self._capping else math.inf)
        if incumbent is not tuning.incumbent:
            return await self.evaluate(configuration, count, bound)
        if count >= self.runs[incumbent] and result.beats(best):
            tuning.announce(configuration)
        return result

    async def _run(self, configuration: Configuration, count: int, bound: float) -> Score:
        tuning, scores = self.tuning, self._scores[configuration]
        if len(scores) <= count:
            missing, allowance = (
                [tuning.pairs[at] for at in range(len(scores) - 1, count)],
                bound - scores[-1].total,
            )
            # The more runs it has survived, the more go at once.
            at_once = min(max(1, tuning.workers), count if math.isinf(bound) else len(scores))
            await run_within(tuning, configuration, missing, lambda: allowance, at_once)
            while len(scores) <= count and configuration.has_measured(pair := tuning.pairs[len(scores) - 1]):
                scores.append(scores[-1].plus(configuration.results[pair].cost))
        self.runs[configuration] = max(self.runs[configuration], count)
        if configuration.disqualified:
            return Score(count)
        done = min(count, bisect_right(scores, bound + TIE, key=lambda each: each.total) - 1)
        return scores[count] if done == count else Score(count - done)


@dataclass
class Walk:
    """Moves to the first rival that is at least as good. With several workers, several are tried at once."""

    judge: Judge
    current: Configuration
    _untried: Iterator[Configuration] = field(init=False)
    _descending: bool = False

    async def descend(self) -> Configuration:
        """Until no neighbour that is new to this descent is as good."""
        self._descending = True
        optimum = await self.try_all(exchanges(self.judge.tuning, self.current))
        await self.judge.give_bonus(optimum)
        return optimum

    async def try_all(self, rivals: Iterator[Configuration]) -> Configuration:
        tuning, visited = self.judge.tuning, {self.current: None}
        self._untried = rivals
        trials: list[Future[None]] = []
        while True:
            await tuning.vacancy()
            trials = [trial for trial in trials if not trial.done]
            room = len(trials) < max(1, tuning.workers)
            if room and (rival := next((each for each in self._untried if each not in visited), None)):
                visited[rival] = None
                trials.append(tuning.spawn(self._try(rival)))
            elif trials:
                await first_of(trials)
            else:
                return self.current

    async def _try(self, rival: Configuration) -> None:
        while await self.judge.at_least_as_good(rival, holder := self.current):
            if holder is self.current:
                self.current = rival
                if self._descending:
                    self._untried = exchanges(self.judge.tuning, rival)
                await self.judge.give_bonus(rival)
                return
