"""The configurations of a search and the runs that they have had."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from tunery_core.space import Vector
from tunery_proto.jobs import JobSpec
from tunery_proto.runs import RunStatus
from tunery_scheduler.search.pairs import Pair


class Configuration:
    """A point of the space. Equal points are the same object; keep them in lists and dicts, not in sets."""

    __slots__ = ("key", "longest", "measured", "number", "results", "serial", "wrong_runs")

    def __init__(self, key: bytes, serial: int) -> None:
        self.key = key
        self.serial = serial
        """Counts from 1 in the order of proposal; irace's runners name their files after it."""
        self.number: int | None = None
        """Its place in `History.configurations`, once it has a run."""
        self.results: dict[Pair, Run] = {}
        """The run that tells the most about each pair, which may be a capped one."""
        self.measured: list[Pair] = []
        """The pairs on which its cost is known."""
        self.longest = 0.0
        self.wrong_runs = 0

    @property
    def vector(self) -> Vector:
        return np.frombuffer(self.key)

    @property
    def disqualified(self) -> bool:
        """It gave a wrong answer. The default stays in all the same: there is nothing else to fall back on."""
        return self.wrong_runs > 0 and self.number != 0

    def has_measured(self, pair: Pair) -> bool:
        run = self.results.get(pair)
        return run is not None and not run.capped

    def total_cost(self, pairs: Iterable[Pair]) -> float:
        """The sum over pairs that it has results on; a lower bound if any of them is capped."""
        return sum(self.results[pair].cost for pair in pairs)


@dataclass(slots=True, eq=False)
class Run:
    """A finished run."""

    configuration: Configuration
    pair: Pair
    status: RunStatus
    cost: float
    """What is minimised: penalised time, or signed quality (inf for a failure). If capped, a lower bound."""
    seconds: float
    quality: float | None = None
    """Signed like `cost`. A capped anytime solver has the best that it reached."""
    number: int = -1
    """Its place in `History.runs`."""

    @property
    def capped(self) -> bool:
        return self.status is RunStatus.CAPPED


@dataclass(frozen=True)
class Scoring:
    """Turns how a run ended into the cost that configurators minimise."""

    runtime: bool
    failure_cost: float
    sign: int

    @classmethod
    def of(cls, spec: JobSpec) -> Self:
        runtime = spec.objective == "runtime"
        failure_cost = spec.penalty * spec.cutoff if runtime and spec.cutoff else math.inf
        return cls(runtime, failure_cost, -1 if spec.maximize else 1)

    def cost(self, status: RunStatus, seconds: float, quality: float | None) -> float:
        """`quality` is already signed."""
        if self.runtime:
            return seconds if status in (RunStatus.SOLVED, RunStatus.CAPPED) else self.failure_cost
        if status is RunStatus.CAPPED:
            return -math.inf
        usable = status in (RunStatus.SOLVED, RunStatus.TIMEOUT)
        return quality if usable and quality is not None else self.failure_cost


class History:
    """Append-only. The default is configuration 0."""

    def __init__(self, default: Vector) -> None:
        self._by_key: dict[bytes, Configuration] = {}
        self.configurations: list[Configuration] = []
        self.runs: list[Run] = []
        self.statuses: Counter[RunStatus] = Counter()
        self.disqualified: dict[Configuration, None] = {}
        self.default = self.configuration(default)
        self.number(self.default)

    def configuration(self, vector: Vector) -> Configuration:
        key = vector.tobytes()
        return self._by_key.get(key) or self._by_key.setdefault(
            key, Configuration(key, len(self._by_key) + 1)
        )

    def number(self, configuration: Configuration) -> int:
        if configuration.number is None:
            configuration.number = len(self.configurations)
            self.configurations.append(configuration)
        return configuration.number

    def add(self, run: Run) -> None:
        configuration = run.configuration
        self.number(configuration)
        run.number = len(self.runs)
        self.runs.append(run)
        self._count(run, 1)
        if configuration.has_measured(run.pair):
            return
        known = configuration.results.get(run.pair)
        if not run.capped:
            configuration.measured.append(run.pair)
            configuration.longest = max(configuration.longest, run.seconds)
        elif known and known.seconds >= run.seconds:
            return
        configuration.results[run.pair] = run

    def revise(self, run: Run, status: RunStatus, cost: float) -> None:
        """A later answer showed this run to be wrong, or right after all."""
        self._count(run, -1)
        run.status, run.cost = status, cost
        self._count(run, 1)

    def _count(self, run: Run, step: int) -> None:
        self.statuses[run.status] += step
        if run.status is RunStatus.WRONG:
            run.configuration.wrong_runs += step
            if run.configuration.disqualified:
                self.disqualified[run.configuration] = None
            else:
                self.disqualified.pop(run.configuration, None)
