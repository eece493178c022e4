"""The runs of the default that a job makes on its own, whichever configurator searches."""

from collections import deque

from tunery_proto.runs import Failure, RunStatus
from tunery_scheduler.search.flights import Pending
from tunery_scheduler.search.history import Configuration, Run
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.referee import Referee
from tunery_scheduler.search.tuning import Tuning

FAILURES_OF_THE_DEFAULT = 3
FAILURES_WITHOUT_A_DEFAULT = 20
AUDIT_SHARE = 0.1
BASELINE_PAIRS = 12
_FAILED = (RunStatus.CRASHED, RunStatus.WRONG)


def _ask_default(tuning: Tuning, pair: Pair) -> Pending:
    return tuning.flights.ask(tuning.default, pair, tuning.cutoff)


class SmokeTest:
    """Stops a job whose target does not work at all, before it burns the budget."""

    def __init__(self, tuning: Tuning) -> None:
        self._tuning = tuning
        self._failures: list[Failure] = []
        self._passed = False

    @property
    def in_doubt(self) -> bool:
        return bool(self._failures) and not self._passed and self._tuning.space.has_default

    @property
    def is_waiting(self) -> bool:
        """Enough runs have failed, but crashes land first: those still in flight may yet clear the target."""
        return not self._passed and len(self._failures) >= self._limit

    def recall(self, run: Run) -> None:
        """A success counts for good. Failures from before a restart do not, as their cause may be mended."""
        self._passed |= self._watches(run.configuration) and run.status not in (*_FAILED, RunStatus.CAPPED)

    def observe(self, run: Run, failure: Failure | None) -> None:
        self.recall(run)
        if self._passed or run.capped or not self._watches(run.configuration):
            return
        self._failures.append(failure or Failure(reason="it gave no cost"))
        if self.in_doubt and not self.is_waiting:
            tuning = self._tuning
            if pair := next((each for each in tuning.pairs if not tuning.default.has_measured(each)), None):
                tuning.flights.hurry(_ask_default(tuning, pair))

    def verdict(self, last_word: bool) -> Failure | None:
        """Why the job must stop. `last_word` is set when no more runs will come."""
        if self._passed or not self._failures or not (last_word or self.is_waiting):
            return None
        if any(self._watches(each.pending.configuration) for each in self._tuning.flights.flying.values()):
            return None
        first = self._failures[0]
        whose = "The default configuration" if self._tuning.space.has_default else "Every configuration"
        return first.model_copy(update={"reason": f"{whose} failed on the first runs: {first.reason}"})

    def _watches(self, configuration: Configuration) -> bool:
        return configuration is self._tuning.default or not self._tuning.space.has_default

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
            _ask_default(tuning, run.pair)
        if not self._busy and tuning.incumbent is not tuning.default and self._within_share():
            pair = self._next_pair()
            if pair:
                self._busy = True
                tuning.spawn(self._repeat(pair))

    async def _repeat(self, pair: Pair) -> None:
        self._instances[pair.instance] = None
        run = await _ask_default(self._tuning, pair)
        self._runs += 1
        self._seconds += run.seconds
        self._busy = False

    def _within_share(self) -> bool:
        ledger = self._tuning.ledger
        is_timed = ledger.budget.solver_time or ledger.budget.wall_time
        has_time = not is_timed or self._seconds <= AUDIT_SHARE * ledger.seconds
        return has_time and self._runs + 1 <= AUDIT_SHARE * ledger.runs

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
