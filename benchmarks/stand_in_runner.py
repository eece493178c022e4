"""A runner that speaks the real protocol but starts no solver."""

import heapq
import secrets
import threading
import time
import zlib
from functools import partial

from tunery_core.bus.interface import Bus, Delivery
from tunery_proto.channels import HEARTBEATS, RESULTS, runner_queue
from tunery_proto.runs import CancelRun, Heartbeat, RunRequest, RunResult, RunStatus


def pretended_seconds(request: RunRequest) -> float:
    """Around a second: a bowl over the numeric parameters, with noise."""
    numbers = [value for value in request.parameters.values() if isinstance(value, float)]
    bowl = sum((value - 0.3) ** 2 for value in numbers) / max(len(numbers), 1)
    noise = zlib.crc32(repr((request.instance.name, request.seed, numbers)).encode()) / 2**32
    return 0.7 + bowl + 0.3 * noise


class StandInRunner:
    def __init__(self, bus: Bus, cores: int, sleeps: bool = False, **offer: object) -> None:
        """It answers at once, or if it `sleeps`, after the time that it reports. `offer` changes its heartbeat."""
        self.id = f"stand-in-{secrets.token_hex(4)}"
        self.started: list[str] = []
        self.most_at_once = 0
        self._bus = bus
        self._sleeps = sleeps
        sizes = {"memory_bytes": 2**40, "cache_bytes": 2**40}
        self._offer = Heartbeat.model_validate(
            {"runner": self.id, "cpu_model": "stand-in", "cores": cores, **sizes, **offer}
        )
        self._changed = threading.Condition()
        self._running: dict[str, tuple[RunRequest, float]] = {}
        self._held: set[str] = set()
        self._endings: list[tuple[float, str]] = []
        self._stopped = threading.Event()
        self._subscription = bus.consume(runner_queue(self.id), self._receive, 1000)
        for work in (self._beat, self._end_runs):
            threading.Thread(target=work, daemon=True).start()

    def vanish(self) -> None:
        self._stopped.set()
        self._subscription.cancel()
        with self._changed:
            self._changed.notify()

    def answer(self, result: RunResult) -> None:
        self._bus.publish(RESULTS, result, partial(self._held.discard, result.run))

    def _receive(self, delivery: Delivery) -> None:
        message = delivery.message
        with self._changed:
            if isinstance(message, RunRequest) and message.run not in self._held:
                self._start(message)
            elif isinstance(message, CancelRun) and message.run in self._running:
                self._end(message.run, time.monotonic() - self._running[message.run][1])
        delivery.ack()

    def _start(self, request: RunRequest) -> None:
        self.started.append(request.run)
        self._held.add(request.run)
        self._running[request.run] = (request, now := time.monotonic())
        self.most_at_once = max(self.most_at_once, len(self._running))
        if self._sleeps:
            seconds = min(pretended_seconds(request), request.cap or float("inf"))
            heapq.heappush(self._endings, (now + seconds, request.run))
            self._changed.notify()
        else:
            self._end(request.run)

    def _end(self, run: str, cancelled_after: float = float("inf")) -> None:
        request, _ = self._running.pop(run)
        needed = pretended_seconds(request)
        seconds = min(needed, request.cap or needed, cancelled_after)
        stopped = RunStatus.TIMEOUT if seconds == request.cutoff else RunStatus.CAPPED
        result = RunResult(
            job=request.job,
            run=run,
            status=RunStatus.SOLVED if seconds == needed else stopped,
            seconds=seconds,
            cpu_seconds=seconds,
            wall_seconds=seconds,
            cancelled=seconds == cancelled_after,
            runner=self.id,
            cpu_model=self._offer.cpu_model,
        )
        self.answer(result)

    def _end_runs(self) -> None:
        with self._changed:
            while not self._stopped.is_set():
                wait = self._endings[0][0] - time.monotonic() if self._endings else None
                if wait is None or wait > 0:
                    self._changed.wait(wait)
                elif (run := heapq.heappop(self._endings)[1]) in self._running:
                    self._end(run)

    def _beat(self) -> None:
        while not self._stopped.is_set():
            self._bus.broadcast(HEARTBEATS, self._offer.model_copy(update={"runs": tuple(self._held)}))
            self._stopped.wait(1)
