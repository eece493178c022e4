"""`auto`'s main loop: one run for each proposal, a new model every few runs, a race before the budget ends."""

from collections import deque

from pydantic import Field

from tunery_core.arrays import pack
from tunery_proto.runs import RunStatus
from tunery_proto.surrogate import Answer, Ingredients, Proposals
from tunery_scheduler.configurators.auto.belief import Belief
from tunery_scheduler.configurators.auto.closing_race import ClosingRace
from tunery_scheduler.configurators.auto.pacing import Pacing
from tunery_scheduler.configurators.base import Configurator
from tunery_scheduler.configurators.roar import Roar
from tunery_scheduler.configurators.shared.intensification import Intensifier
from tunery_scheduler.configurators.shared.sampling import random_configurations
from tunery_scheduler.search.flights import Pending
from tunery_scheduler.search.futures import Future
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.tuning import Tuning

REFIT_SHARE = 0.07
"""The model is fitted again when the runs have grown by this share."""
REFIT_RUNS = (3, 1000)
RANDOM_SHARE = 0.1
RANDOM_UNTIL = 0.3
"""Early on, some proposals are random: a poor default is left quickest by a leap."""
RUNS_PER_STARTING_POINT = 4
# So many proposals in a row that have all been run: first leap at random, then let a race decide.
REPEATS_BEFORE_LEAPING = 10
REPEATS_BEFORE_RACING = 60


class Auto(Ingredients, Configurator):
    cheap_instances: bool = True
    """Run more often on the instances that take little time."""
    race_share: float = Field(default=0.15, ge=0, lt=1)
    """The last share of the budget, in which the closing race comes first."""

    async def search(self, tuning: Tuning) -> None:
        await _Search(tuning, self).run()


class _Search:
    def __init__(self, tuning: Tuning, settings: Auto) -> None:
        self._tuning = tuning
        self._settings = settings
        self._belief = Belief(tuning.incumbent)
        self._pacing = Pacing(tuning, settings.cheap_instances)
        self._random = random_configurations(tuning)
        self._unaided = Intensifier(tuning, Roar(slack_seconds=0.01))
        others = [each for each in tuning.starting_points[1:] if not each.measured]
        self._starting_points = deque(others * RUNS_PER_STARTING_POINT)
        self._asked: Future[Answer | None] | None = None
        self._asked_at = 0
        self._surrogate_is_away = False
        self._repeats = 0
        self._race: Future[None] | None = None
        self._race_due = 1 - settings.race_share
        self._raced_under = tuning.ledger.budget

    async def run(self) -> None:
        tuning = self._tuning
        await self._open()
        while True:
            await tuning.vacancy()
            if self._race_is_due():
                await self._start_race()
                continue
            await self._refresh()
            if self._surrogate_is_away:
                self._race_a_neighbour()
            else:
                self._try(self._next_proposal())

    async def _open(self) -> None:
        """Nothing can be capped before the first run ends, so the other workers race against that one."""
        tuning, pair = self._tuning, self._tuning.pairs[0]
        first, blind = tuning.start(tuning.incumbent, pair), list[Pending]()
        if not first.done:
            near = tuning.rng.permutation(tuning.space.neighbours(tuning.incumbent.vector, tuning.rng))
            tries = deque(map(tuning.configuration, near))

            async def fill() -> None:
                await tuning.vacancy()
                while not first.done:
                    blind.append(tuning.start(tries.pop() if tries else next(self._random), pair))
                    await tuning.vacancy()

            tuning.spawn(fill())
        await first
        for pending in blind if tuning.runtime else ():
            tuning.cancel(pending)

    def _try(self, configuration: Configuration) -> None:
        pair = self._pacing.pair(configuration)
        pending = self._tuning.start(configuration, pair, self._pacing.cap(self._belief, configuration, pair))
        self._repeats = self._repeats + 1 if pending.done else 0

    def _next_proposal(self) -> Configuration:
        tuning, proposals = self._tuning, self._belief.proposals
        if self._starting_points:
            return self._starting_points.popleft()
        is_early = tuning.random.random() < RANDOM_SHARE * (1 - tuning.ledger.progress / RANDOM_UNTIL)
        if is_early or not proposals or self._repeats >= REPEATS_BEFORE_LEAPING:
            return next(self._random)
        return proposals.popleft()

    def _race_a_neighbour(self) -> None:
        """Without the surrogate, this is a local search under ROAR's race."""
        tuning = self._tuning
        if self._starting_points:
            challenger = self._starting_points.popleft()
        elif len(near := tuning.space.neighbours(tuning.incumbent.vector, tuning.rng, draws=1)):
            challenger = tuning.configuration(near[tuning.random.randrange(len(near))])
        else:
            challenger = next(self._random)
        tuning.spawn(self._unaided.race(challenger))

    async def _refresh(self) -> None:
        """Ask in good time, and go on with the last answer's spare proposals until the next one comes."""
        is_out = not self._belief.proposals and not self._surrogate_is_away
        if self._asked is None and (is_out or len(self._tuning.history.runs) - self._asked_at >= self._batch):
            self._asked = self._ask()
        if self._asked and (is_out or self._asked.done):
            self._learn(await self._asked)

    @property
    def _batch(self) -> int:
        grown = int(REFIT_SHARE * len(self._tuning.history.runs))
        return max(min(max(grown, REFIT_RUNS[0]), REFIT_RUNS[1]), self._tuning.workers // 4)

    def _ask(self, finalists: bool = False) -> Future[Answer | None]:
        tuning = self._tuning
        self._asked_at = len(tuning.history.runs)
        favourite = tuning.incumbent if self._surrogate_is_away else self._belief.favourite
        question = Proposals(
            favourite=pack(favourite.vector[None]),
            count=min(2 * self._batch + tuning.workers, 100_000),
            boldness=self._pacing.boldness,
            finalists=finalists,
            ingredients=Ingredients(**self._settings.model_dump(include=set(Ingredients.model_fields))),
        )
        return tuning.ask(question)

    def _learn(self, answer: Answer | None) -> None:
        tuning, old = self._tuning, self._belief
        self._asked, self._surrogate_is_away = None, answer is None
        if answer is None:
            return
        # Once a race has been held, only another race changes the answer.
        if self._race is None and old.gain > 2 * old.gain_error + 0.05 and _has_only_succeeded(old.favourite):
            tuning.announce(old.favourite)
        self._belief = Belief.of(tuning, answer)
        if self._belief.favourite is not old.favourite or not old.favourite.measured:
            self._belief.proposals.appendleft(self._belief.favourite)
        self._pacing.update(self._belief)

    def _race_is_due(self) -> bool:
        tuning, ledger = self._tuning, self._tuning.ledger
        if (self._race and not self._race.done) or self._surrogate_is_away:
            return False
        if ledger.budget is not self._raced_under:
            self._race, self._raced_under = None, ledger.budget
            self._race_due = 1 - self._settings.race_share * (1 - ledger.progress)
        # Runs in flight count too, or many workers would take the last of the budget before the race is due.
        runs = ledger.runs + len(tuning.flights.flying)
        committed = max(ledger.progress, ledger.share(runs, ledger.seconds * runs / max(1, ledger.runs)))
        return committed >= self._race_due or self._repeats == REPEATS_BEFORE_RACING

    async def _start_race(self) -> None:
        """Its runs come first, and the search goes on with whatever workers and budget it leaves."""
        tuning = self._tuning
        holder = tuning.incumbent
        self._repeats += 1
        self._learn(await self._ask(finalists=True))
        finalists = [self._belief.favourite, *self._belief.rivals, holder]
        self._race = tuning.spawn(ClosingRace(tuning, self._belief, finalists).run())
        left = 1 - tuning.ledger.progress
        # What a quick verdict leaves over may be worth another search and another race.
        self._race_due = 1 - self._settings.race_share * (1 if left > 0.5 else left) if left > 0.03 else 2


def _has_only_succeeded(configuration: Configuration) -> bool:
    statuses = {run.status for run in configuration.results.values()}
    return bool(configuration.measured) and not statuses & {RunStatus.CRASHED, RunStatus.MEMOUT}
