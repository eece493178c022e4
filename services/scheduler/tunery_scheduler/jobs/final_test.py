"""After the search: the default and the best, side by side on the test instances."""

from typing import NamedTuple

from tunery_core.space import Space
from tunery_proto.jobs import Budget, Comparison, JobSpec
from tunery_scheduler.configurators.given import Given
from tunery_scheduler.jobs.pairing import beside_default
from tunery_scheduler.search.engine import Outcome, Search
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.tuning import Tuning

BUDGET_SHARE = 0.25
# With fewer test instances than this, further seeds make up the number of pairs.
WANTED_PAIRS = 10


class EarlierRun(NamedTuple):
    """Its configurations are the search's."""

    best: Configuration
    """Whose test paid for it."""
    configuration: Configuration
    pair: Pair
    outcome: Outcome


class FinalTest:
    """It is opened anew whenever the search ends, and repeats none of the test runs made before.

    Each best has the whole test budget: else the default's earlier runs could leave a new best none.
    """

    def __init__(self, spec: JobSpec, space: Space, salt: bytes) -> None:
        self._spec = spec
        self._space = space
        self._salt = salt
        self.search: Search | None = None
        self.earlier: list[EarlierRun] = []
        self.elapsed = 0.0

    def open(self, finished: Search) -> bool:
        spec, tuning = self._spec, finished.tuning
        if not spec.test or finished.failure or finished.halted:
            return False
        rivals = [tuning.default, tuning.candidate] if self._space.has_default else [tuning.candidate]
        budget = spec.test_budget or _share_of(tuning.ledger.budget)
        if tuning.candidate is tuning.default:
            budget = budget.model_copy(update={"runs": min(budget.runs or WANTED_PAIRS, WANTED_PAIRS)})
        initial = tuple(self._space.values(rival.vector) for rival in rivals)
        test = spec.model_copy(update={"train": spec.test, "test": (), "initial": initial, "budget": budget})
        program = Given(repetitions=-(-WANTED_PAIRS // len(spec.test)))
        self.search = Search(test, self._space, program, self._salt)
        for run in self.earlier:
            configuration = self.search.tuning.configuration(run.configuration.vector)
            self.search.recall(configuration, run.pair, run.outcome, charged=run.best is tuning.candidate)
        self.search.tuning.ledger.elapsed = self.elapsed
        return True

    def trial_of_nominee(self, finished: Tuning) -> Comparison | None:
        if self.search is None or not self.search.finished or finished.candidate is finished.incumbent:
            return None
        return beside_default(self.search.tuning, finished.nominee, is_test=True)

    def close(self) -> None:
        self.search = None
        self.elapsed = 0.0


def _share_of(budget: Budget) -> Budget:
    return Budget(
        solver_time=budget.solver_time and budget.solver_time * BUDGET_SHARE,
        wall_time=budget.wall_time and budget.wall_time * BUDGET_SHARE,
        runs=budget.runs and max(2, int(budget.runs * BUDGET_SHARE)),
    )
