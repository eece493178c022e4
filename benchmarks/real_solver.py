"""A scenario's real solver, run one call at a time and timed by Tunery's runner."""

import math
import queue
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from statistics import fmean

from tunery.embedded import runner_for
from tunery_core.bus.in_process import InProcessBus
from tunery_core.errors import TuneryError
from tunery_core.simulation import SimulatedRun
from tunery_core.space import Space, Vector
from tunery_proto.base import Values
from tunery_proto.channels import RESULTS, runner_queue
from tunery_proto.files import Instance
from tunery_proto.jobs import JobSpec
from tunery_proto.runs import RunRequest, RunResult, RunStatus
from tunery_runner.service import Runner
from tunery_scheduler.search.history import Scoring


class RealSolver:
    def __init__(self, spec: JobSpec, bus: InProcessBus, runner: str) -> None:
        self._spec, self._bus, self._queue = spec, bus, runner_queue(runner)
        self._space = Space(spec.space)
        self._numbers = count()
        self._scores: dict[bytes, float] = {}
        self._results: queue.SimpleQueue = queue.SimpleQueue()
        bus.consume(RESULTS, lambda delivery: (self._results.put(delivery.message), delivery.ack()), 1)

    def solve(self, vector: Vector, instance: int, seed: int, cap: float) -> SimulatedRun:
        """A run on a training instance, for a peer."""
        result = self._run(vector, self._spec.train[instance], seed, cap)
        stopped = result.status in (RunStatus.TIMEOUT, RunStatus.CAPPED)
        failed = not stopped and result.status is not RunStatus.SOLVED
        return SimulatedRun(
            math.inf if stopped else result.seconds, failed, None if failed else result.quality
        )

    def score(self, values: Values) -> float:
        """The mean cost on the test instances, with the same seeds for all. It is measured once."""
        spec, vector, scoring = self._spec, self._space.vector(values), Scoring.of(self._spec)
        if vector.tobytes() not in self._scores:
            instances = enumerate(spec.test or spec.train, start=1)
            results = [
                self._run(vector, instance, seed, spec.cutoff or math.inf) for seed, instance in instances
            ]
            self._scores[vector.tobytes()] = fmean(
                scoring.cost(each.status, each.seconds, each.quality and scoring.sign * each.quality)
                for each in results
            )
        return self._scores[vector.tobytes()]

    def _run(self, vector: Vector, instance: Instance, seed: int, cap: float) -> RunResult:
        spec = self._spec
        request = RunRequest(
            job=spec.name,
            run=f"benchmark-{next(self._numbers)}",
            target=spec.target,
            objective=spec.objective,
            parameters=self._space.values(vector),
            instance=instance,
            # The peers draw 31 bits, more than some solvers take.
            seed=seed % 10**9,
            cap=cap if cap < math.inf else None,
            cutoff=spec.cutoff,
            clock=spec.clock,
            memory_bytes=spec.memory_bytes,
        )
        self._bus.publish(self._queue, request)
        result = self._results.get()
        if not isinstance(result, RunResult) or (result.failure and result.failure.fatal):
            raise TuneryError(f"the solver cannot be run: {result}")
        return result


@contextmanager
def real_solver(spec: JobSpec) -> Iterator[RealSolver]:
    with closing(InProcessBus()) as bus:
        runner = Runner(bus, runner_for(spec.model_copy(update={"workers": 1})))
        runner.start()
        try:
            yield RealSolver(spec, bus, runner.id)
        finally:
            runner.stop()
