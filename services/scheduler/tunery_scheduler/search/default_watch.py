"""The runs of the default that a job makes on its own, whichever configurator searches."""

from collections import deque

from tunery_proto.runs import Failure, RunStatus
from tunery_scheduler.search.history import Configuration, Run
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.referee import Referee
from tunery_scheduler.search.tuning import Tuning

FAILURES_OF_THE_DEFAULT = 3
FAILURES_WITHOUT_A_DEFAULT = 20
AUDIT_SHARE = 0.1
BASELINE_PAIRS = 12


class SmokeTest:
    """Stops a job whose target does not work at all, before it burns the budget."""

    def __init__(self, tuning: Tuning) -> None:
        self._tuning = tuning
        self._failures: list[Failure] = []
        self._passed = False

    @property
    def in_doubt(self) -> bool:
        return bool(self._failures) and not self._passed and self._tuning.space.has_default

    def observe(self, run: Run, failure: Failure | None) -> None:
        tuning = self._tuning
        if (
            self._passed
            or run.capped
            or (tuning.space.has_default and run.configuration is not tuning.default)
        ):
            return
        if run.status not in (RunStatus.CRASHED, RunStatus.WRONG):
            self._passed = True
            return
        self._failures.append(failure or Failure(reason="its answer is not the known one"))
        if self.in_doubt and len(self._failures) < self._limit:
            pair = next(pair for pair in tuning.pairs if not tuning.default.has_measured(pair))
            tuning.flights.hurry(tuning.start(tuning.default, pair))

    def verdict(self, last_word: bool) -> Failure | None:
        """Why the job must stop. `last_word` is set when no more runs will come."""
        if self._passed or len(self._failures) < (1 if last_word else self._limit):
            return None
        first = self._failures[0]
        whose = "The default configuration" if self._tuning.space.has_default else "Every configuration"
        return first.model_copy(update={"reason": f"{whose} failed on the first runs: {first.reason}"})

    @property
    def _limit(self) -> int:
        if self._tuning.space.has_default:
            return min(FAILURES_OF_THE_DEFAULT, len(self._tuning.pairs))
        return FAILURES_WITHOUT_A_DEFAULT


class Audit:
    """Repeats some of the incumbent's runs with the default.

    A configuration that gives up early is so fast that honest rivals are capped before they can contradict
    it. So a share of the budget buys the default's answers where only other configurations have answered. In a
    job without test instances it also buys the few pairs that the final comparison needs.
    """

    def __init__(self, tuning: Tuning, referee: Referee, needs_baseline: bool) -> None:
        self._tuning = tuning
        self._referee = referee
        self._needs_baseline = needs_baseline
        self._audited: Configuration | None = None
        self._seen = 0
        self._compared = 0
        self._candidates: deque[Pair] = deque()
        self._instances: dict[int, None] = {}
        self._busy = False
        self._runs = 0
        self._seconds = 0.0

    def observe(self, run: Run) -> None:
        tuning, instance = self._tuning, run.pair.instance
        if self._referee.is_disputed(instance) and instance not in self._instances:
            self._instances[instance] = None
            tuning.start(tuning.default, run.pair)
        if not self._busy and tuning.incumbent is not tuning.default and self._within_share():
            pair = self._next_pair()
            if pair:
                self._busy = True
                tuning.spawn(self._repeat(pair))

    async def _repeat(self, pair: Pair) -> None:
        self._instances[pair.instance] = None
        run = await self._tuning.start(self._tuning.default, pair)
        self._runs += 1
        self._seconds += run.seconds
        self._busy = False

    def _within_share(self) -> bool:
        ledger = self._tuning.ledger
        if ledger.budget.solver_time is None and ledger.budget.wall_time is None:
            return self._runs + 1 <= AUDIT_SHARE * ledger.runs
        return self._seconds <= AUDIT_SHARE * ledger.seconds and self._runs + 1 <= AUDIT_SHARE * ledger.runs

    def _next_pair(self) -> Pair | None:
        incumbent, default = self._tuning.incumbent, self._tuning.default
        if incumbent is not self._audited:
            self._audited, self._seen, self._compared = incumbent, 0, 0
            self._candidates.clear()
        for pair in incumbent.measured[self._seen :]:
            if default.has_measured(pair):
                self._compared += 1
            else:
                self._candidates.append(pair)
        self._seen = len(incumbent.measured)
        while self._candidates:
            pair = self._candidates.popleft()
            unverified = self._referee.is_unverified(pair.instance) and pair.instance not in self._instances
            if unverified or (self._needs_baseline and self._compared < BASELINE_PAIRS):
                self._compared += 1
                return pair
        return None
