"""`auto`'s main loop: one run for each proposal, a new model every few runs, a race before the budget ends."""

import math
from collections import deque

from pydantic import Field

from tunery_core.arrays import pack
from tunery_proto.surrogate import Answer, Ingredients, Proposals
from tunery_scheduler.configurators.auto.audit import Audit
from tunery_scheduler.configurators.auto.belief import Belief, Standing
from tunery_scheduler.configurators.auto.closing_race import (
    GAIN_WORTH_A_RISK,
    PROOF_DEVIATIONS,
    ClosingRace,
    has_crashed,
)
from tunery_scheduler.configurators.auto.opening import open_search
from tunery_scheduler.configurators.auto.pacing import Pacing
from tunery_scheduler.configurators.auto.suspects import Suspects
from tunery_scheduler.configurators.auto.traps import cleared, survivors
from tunery_scheduler.configurators.base import Configurator
from tunery_scheduler.configurators.roar import Roar
from tunery_scheduler.configurators.shared.intensification import Intensifier
from tunery_scheduler.configurators.shared.sampling import random_configurations
from tunery_scheduler.search.futures import Future
from tunery_scheduler.search.history import Configuration, History
from tunery_scheduler.search.tuning import Tuning

REFIT_SHARE = 0.1
"""The model is fitted again when the runs have grown by this share."""
REFIT_RUNS = (3, 1000)
RANDOM_SHARE = 0.2
RANDOM_UNTIL = 0.3
"""Early on, some proposals are random: a poor default is left quickest by a leap."""
RUNS_PER_STARTING_POINT = 4
# So many proposals in a row that have all been run: first leap at random, then let a race decide.
REPEATS_BEFORE_LEAPING = 10
REPEATS_BEFORE_RACING = 60
FEWEST_RACE_RUNS = 8
WORTH_ANOTHER_RACE = 0.25
"""The share of the budget that an early race must leave. On less, a short race would overturn a longer one."""


class Auto(Ingredients, Configurator):
    cheap_instances: bool = True
    """Run more often on the instances that tell most per second."""
    audit: bool = True
    """Look for changes that ruin a share of the runs."""
    race_share: float = Field(default=0.08, ge=0, lt=1)
    """The last share of the budget, in which the closing race comes first."""

    async def search(self, tuning: Tuning) -> None:
        await _Search(tuning, self).run()


class _Search:
    def __init__(self, tuning: Tuning, settings: Auto) -> None:
        self._tuning = tuning
        self._settings = settings
        self._belief = Belief(tuning.incumbent)
        self._pacing = Pacing(tuning, settings.cheap_instances)
        self._audit = Audit(tuning)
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
        await open_search(tuning, self._pacing)
        while True:
            await tuning.vacancy()
            if self._race_is_due():
                await self._start_race()
                continue
            await self._refresh()
            if self._surrogate_is_away:
                self._race_a_neighbour()
            elif not (self._race is None and self._audit.takes_turn(self._belief)):
                self._try(self._next_proposal())

    def _try(self, configuration: Configuration) -> None:
        pending = self._tuning.start(*self._pacing.place(self._belief, configuration))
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

    def _ask(self, for_race: bool = False) -> Future[Answer | None]:
        tuning = self._tuning
        self._asked_at = len(tuning.history.runs)
        favourite = tuning.incumbent if self._surrogate_is_away else self._belief.favourite
        entrants = [tuning.incumbent, *survivors(tuning.history)] if for_race else []
        suspects = self._audit.suspects
        # A race is too short to see a gamble for what it is.
        entrants = [tuning.default if suspects.is_charged(each.vector) else each for each in entrants]
        entrants += _best_initial(tuning, suspects) if for_race else []
        question = Proposals(
            favourite=pack(favourite.vector[None]),
            count=min(self._batch + 2 * tuning.workers, 100_000),
            learned=self._belief.learned,
            entrants=pack([each.vector for each in entrants]) if entrants else None,
            tolls=pack(suspects.tolls) if suspects.tolls.any() else None,
            ingredients=Ingredients(**self._settings.model_dump(include=set(Ingredients.model_fields))),
        )
        return tuning.ask(question)

    def _learn(self, answer: Answer | None) -> None:
        tuning, old = self._tuning, self._belief
        self._asked, self._surrogate_is_away = None, True
        if not (answer and answer.assessment):
            old.learned = None  # it may be another version's, and the very reason for a refusal
            return
        self._surrogate_is_away = False
        if not cleared([tuning.incumbent], tuning.history):
            tuning.announce(tuning.default)
        if not cleared([tuning.nominee], tuning.history):
            tuning.nominate(tuning.default)
        # Once a race has been held, only another race changes the answer.
        if self._race is None and _is_plainly_ahead(old, tuning.history):
            tuning.announce(old.favourite)
        self._belief = Belief.of(tuning, answer.vectors, answer.assessment)
        if self._belief.favourite is not old.favourite or not old.favourite.measured:
            self._belief.proposals.appendleft(self._belief.favourite)
        self._pacing.update(self._belief)
        if self._settings.audit and tuning.runtime:
            self._audit.update(self._belief)

    def _race_is_due(self) -> bool:
        ledger = self._tuning.ledger
        if (self._race and not self._race.done) or self._surrogate_is_away:
            return False
        if ledger.budget is not self._raced_under:
            self._race, self._raced_under = None, ledger.budget
            self._race_due = 1 - self._settings.race_share * (1 - ledger.progress)
        committed = self._committed()
        is_last_chance = self._race is None and committed >= 0.5 and self._committed(FEWEST_RACE_RUNS) >= 1
        is_stuck = self._repeats == REPEATS_BEFORE_RACING
        return committed >= self._race_due or is_stuck or (is_last_chance and self._settings.race_share > 0)

    def _committed(self, further_runs: int = 0) -> float:
        """Runs in flight count too, or many workers would take the last of the budget before the race is due."""
        ledger = self._tuning.ledger
        runs = ledger.runs + len(self._tuning.flights.flying) + further_runs
        return max(ledger.progress, ledger.share(runs, ledger.seconds * runs / max(1, ledger.runs)))

    async def _start_race(self) -> None:
        """Its runs come first, and the search goes on with whatever workers and budget it leaves."""
        tuning = self._tuning
        self._repeats += 1
        self._learn(await self._ask(for_race=True))
        if self._surrogate_is_away:
            return
        self._race = tuning.spawn(ClosingRace(tuning, self._belief).run())
        is_early = 1 - self._committed() > self._settings.race_share + WORTH_ANOTHER_RACE
        self._race_due = 1 - self._settings.race_share if is_early else math.inf


def _best_initial(tuning: Tuning, suspects: Suspects) -> list[Configuration]:
    """The one that most often beat its caps. Changes that pay only all together mislead the model and the audit."""
    shares = {each: len(each.measured) / len(each.results) for each in tuning.initial if each.measured}
    fit = [
        each
        for each, share in shares.items()
        if not each.disqualified and (share == 1 or not suspects.is_charged(each.vector))
    ]
    return sorted(fit, key=shares.__getitem__)[-1:]


def _is_plainly_ahead(belief: Belief, history: History) -> bool:
    error = belief.rivals.get(history.default, Standing()).error
    is_ahead = belief.sober_gain(history.default) > PROOF_DEVIATIONS * error + GAIN_WORTH_A_RISK
    return is_ahead and not has_crashed(belief.favourite) and bool(cleared([belief.favourite], history))
