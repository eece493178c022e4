"""A job's runs as columns, and the estimates that its report draws from them."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from operator import attrgetter

import numpy as np

from tunery_core.arrays import Flags, Floats, Integers
from tunery_proto.jobs import Incumbent, JobRecord
from tunery_proto.runs import RunStatus
from tunery_proto.surrogate import STATUS_CODES


@dataclass(frozen=True)
class Paired:
    """The default and the best on the instances that both ran."""

    phase: str
    default: Floats
    best: Floats
    """Mean cost by instance."""
    solved_default: Floats
    solved_best: Floats
    """Sorted costs of the solved runs."""
    runs: int


class JobRuns:
    def __init__(self, record: JobRecord) -> None:
        runs = record.runs
        self.record = record
        start = Incumbent(configuration=0, values={}, runs=0, solver_seconds=0, wall_seconds=0)
        self.incumbents = [start, *record.incumbents]
        self.best = self.incumbents[-1].configuration
        names: defaultdict[str, int] = defaultdict(count().__next__)
        self.instance: Integers = np.array([names[run.instance] for run in runs], dtype=np.int64)
        self.instances = len(names)
        self.status: Integers = np.array([STATUS_CODES[run.status] for run in runs], dtype=np.int64)
        self.search: Flags = np.array([run.phase == "search" for run in runs], dtype=bool)
        self.configuration: Integers = np.array([run.configuration for run in runs], dtype=np.int64)
        self.cost: Floats = np.array([run.cost for run in runs], dtype=float)
        self.seconds: Floats = np.array(
            list(map(attrgetter(f"{record.spec.clock}_seconds"), runs)), dtype=float
        )
        self.measured: Flags = ~self.ended(RunStatus.CAPPED) & np.isfinite(self.cost)

    def ended(self, status: RunStatus) -> Flags:
        return np.equal(self.status, STATUS_CODES[status])

    def by_instance(self, rows: Flags | Integers) -> Floats:
        """Mean cost; NaN where there is no run."""
        instances = self.instance[rows]
        sizes = np.bincount(instances, minlength=self.instances)
        sums = np.bincount(instances, self.cost[rows], self.instances)
        return np.where(sizes > 0, sums / sizes.clip(min=1), np.nan)

    def paired(self) -> Paired | None:
        """From the final test if there was one, else from the search. Only equal instances and seeds count."""
        for phase, rows in (("test", ~self.search), ("training", self.search)):
            default, best = (
                self._by_pair(np.flatnonzero(rows & (self.configuration == one))) for one in (0, self.best)
            )
            if common := [pair for pair in default if pair in best]:
                sides = [np.array([side[pair] for pair in common]) for side in (default, best)]
                means = [self.by_instance(side) for side in sides]
                solved = [np.sort(self.cost[side[self.ended(RunStatus.SOLVED)[side]]]) for side in sides]
                ran = ~np.isnan(means[0])
                return Paired(phase, means[0][ran], means[1][ran], solved[0], solved[1], len(common))
        return None

    def incumbent_costs(self) -> Floats:
        """Each incumbent's cost, scaled from the runs that it shares with the last; NaN if there are none.

        Incumbents have run on different instances and seeds, so their own means cannot be compared.
        """
        numbers = [incumbent.configuration for incumbent in self.incumbents]
        rows = np.flatnonzero(self.search & np.isin(self.configuration, numbers))
        owners = self.configuration[rows]
        last = self._by_pair(rows[owners == self.best])
        costs = np.full(len(numbers), np.nan)
        level = self.cost[list(last.values())].mean() if last else np.nan
        for position, number in enumerate(numbers):
            own = self._by_pair(rows[owners == number])
            if shared := [(row, last[pair]) for pair, row in own.items() if pair in last]:
                mean, last_mean = self.cost[np.array(shared)].mean(axis=0)
                is_ratio = self.record.spec.objective == "runtime" and last_mean > 0
                costs[position] = level * mean / last_mean if is_ratio else level + mean - last_mean
        return costs

    def _by_pair(self, rows: Integers) -> dict[tuple[str, int], int]:
        runs = self.record.runs
        return {(runs[row].instance, runs[row].seed): row for row in rows[self.measured[rows]].tolist()}
