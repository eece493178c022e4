"""The runner on the bus: it accepts runs, gives them cores, and answers every one."""

import logging
import os
import secrets
import socket
import threading
import time
from collections import Counter, deque
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue

from tunery_core.bus.interface import Bus, Delivery, Subscription
from tunery_core.errors import TuneryError
from tunery_proto.channels import HEARTBEATS, RESULTS, runner_queue
from tunery_proto.runs import CancelRun, Heartbeat, RunRequest, RunResult, RunReturned, RunStatus
from tunery_runner import machine
from tunery_runner.cache import Cache
from tunery_runner.executor import Cancellation, UnfitError
from tunery_runner.pinning import Pins
from tunery_runner.settings import RunnerSettings
from tunery_runner.slot import DisturbedError, Site, Slot
from tunery_runner.workspace import Workspace
lazy from tunery_runner.containers.engine import connect

log = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 1.0
_STOPPING_SECONDS = 5.0
_PREFETCH = 256


@dataclass(eq=False, slots=True)
class _Run:
    request: RunRequest
    cores: int
    cancellation: Cancellation = field(default_factory=Cancellation)
    handed_back: bool = False


@dataclass(eq=False, slots=True)
class _Worker:
    slot: Slot
    inbox: SimpleQueue[_Run | None] = field(default_factory=SimpleQueue)
    cpus: tuple[int, ...] = ()


@dataclass
class Totals:
    """Since the runner started."""

    statuses: Counter[RunStatus] = field(default_factory=Counter)
    returned: int = 0
    cpu_seconds: float = 0
    core_seconds: float = 0
    """Wall time by cores. On a quiet node with busy solvers it equals the CPU time."""


class Runner:
    def __init__(self, bus: Bus, settings: RunnerSettings, *, embedded: bool = False) -> None:
        """An embedded runner lives in its user's own process, so a job may read its environment."""
        machine.require_linux()
        self.id = f"{socket.gethostname()[:63]}-{secrets.token_hex(4)}"
        self.cores = settings.cores or machine.usable_cores()
        self.busy_cores = 0
        self.totals = Totals()
        self._bus = bus
        self._settings = settings
        self._embedded = embedded
        self._lock = threading.Lock()
        self._held: dict[str, _Run] = {}
        self._waiting: deque[_Run] = deque()
        self._workers: dict[_Worker, threading.Thread] = {}
        self._idle: list[_Worker] = []
        self._last_busy = time.monotonic()
        self._leaving = threading.Event()
        self._subscription: Subscription | None = None

    @property
    def cache(self) -> Cache:
        return self._site.cache

    @property
    def workspace(self) -> Workspace:
        return self._site.workspace

    @property
    def idle_seconds(self) -> float:
        return 0 if self._held else time.monotonic() - self._last_busy

    def start(self) -> None:
        engine = None
        if self._settings.containers or (self._settings.containers is None and os.environ.get("DOCKER_HOST")):
            engine = connect(self.id)
        workspace = Workspace(self._settings)
        cache = Cache(f"{workspace.path}/cache", workspace.cache_bytes)
        self._site = Site(
            self.id,
            machine.cpu_model(),
            self.cores,
            workspace,
            cache,
            engine,
            self._settings.image,
            self._embedded,
        )
        self._pins = Pins(self.cores)
        self._idle.append(self._new_worker())
        self._subscription = self._bus.consume(runner_queue(self.id), self._receive, _PREFETCH)
        self._beat()
        self._heart = threading.Thread(target=self._keep_beating, name="runner-heartbeat", daemon=True)
        self._heart.start()

    def stop(self) -> None:
        """Hand back every run that has not ended, and leave nothing behind."""
        with self._lock:
            if self._leaving.is_set() or not self._subscription:
                return
            self._leaving.set()
            waiting, self._waiting = self._waiting, deque()
            runs = list(self._held.values())
        self._heart.join()
        self._beat()
        for run in runs:
            run.handed_back = not run.cancellation.requested
            run.cancellation.request()
        for run in waiting:
            self._answer(self._returned(run.request, "the runner is stopping"))
        self._end_workers()
        self._subscription.cancel()
        self._pins.close()
        self._site.workspace.close()
        if self._site.engine:
            self._site.engine.close()

    def _receive(self, delivery: Delivery) -> None:
        message = delivery.message
        if isinstance(message, RunRequest):
            self._accept(message)
        elif isinstance(message, CancelRun):
            self._cancel(message.run)
        else:
            delivery.reject(f"a runner cannot serve a {type(message).__name__}")
            return
        delivery.ack()

    def _accept(self, request: RunRequest) -> None:
        with self._lock:
            if request.run in self._held:
                return
            run = self._held[request.run] = _Run(request, min(request.target.cores, self.cores))
            if not self._leaving.is_set():
                self._waiting.append(run)
                self._dispatch()
                return
        self._answer(self._returned(request, "the runner is stopping"))

    def _cancel(self, name: str) -> None:
        with self._lock:
            if not (run := self._held.get(name)):
                return
            if was_waiting := run in self._waiting:
                self._waiting.remove(run)
                self._dispatch()
        run.cancellation.request()
        if was_waiting:
            self._answer(_as_cancelled(self._site.result(run.request)))

    def _dispatch(self) -> None:
        """With the lock held."""
        while self._waiting and self.busy_cores + self._waiting[0].cores <= self.cores:
            run = self._waiting.popleft()
            worker = self._idle.pop() if self._idle else self._new_worker()
            worker.cpus = self._pins.take(run.cores, worker.cpus)
            self.busy_cores += run.cores
            worker.inbox.put(run)

    def _new_worker(self) -> _Worker:
        worker = _Worker(Slot(self._site))
        self._workers[worker] = threading.Thread(
            target=self._work, args=(worker,), name="runner-slot", daemon=True
        )
        self._workers[worker].start()
        return worker

    def _work(self, worker: _Worker) -> None:
        worker.slot.warm_up()
        while run := worker.inbox.get():
            answer = self._execute(worker, run)
            with self._lock:
                self.busy_cores -= run.cores
                self._pins.give_back(worker.cpus)
                self._idle.append(worker)
                self._dispatch()
                if isinstance(answer, RunResult):
                    self.totals.statuses[answer.status] += 1
                    self.totals.cpu_seconds += answer.cpu_seconds
                    self.totals.core_seconds += answer.wall_seconds * run.cores
            self._answer(answer)
        worker.slot.close()

    def _execute(self, worker: _Worker, run: _Run) -> RunResult | RunReturned:
        request = run.request
        try:
            result = worker.slot.execute(request, worker.cpus, run.cancellation)
        except Exception as error:
            if not isinstance(error, TuneryError | DisturbedError):
                log.exception("a run could not be measured")
            # One that fails in this way again and again must not go round for ever, so it counts as lost.
            returned = self._returned(request, str(error) or repr(error), blameless=self._leaving.is_set())
            return returned.model_copy(update={"unfit": isinstance(error, UnfitError)})
        if run.handed_back and result.status is RunStatus.CAPPED:
            return self._returned(request, "the runner is stopping")
        return _as_cancelled(result) if run.cancellation.requested else result

    def _returned(self, request: RunRequest, reason: str, blameless: bool = True) -> RunReturned:
        self.totals.returned += 1
        return RunReturned(
            job=request.job, run=request.run, runner=self.id, reason=reason, blameless=blameless
        )

    def _answer(self, answer: RunResult | RunReturned) -> None:
        self._last_busy = time.monotonic()
        if isinstance(answer, RunResult):
            self._bus.publish(RESULTS, answer, partial(self._forget, answer.run))
        else:
            self._forget(answer.run)  # first, because the scheduler may send the same run straight back
            self._bus.publish(RESULTS, answer)

    def _forget(self, name: str) -> None:
        with self._lock:
            self._held.pop(name, None)

    def _end_workers(self) -> None:
        for worker in self._workers:
            worker.inbox.put(None)
        deadline = time.monotonic() + _STOPPING_SECONDS
        for worker, thread in self._workers.items():
            thread.join(max(deadline - time.monotonic(), 0))
            if thread.is_alive():
                worker.slot.kill()
                thread.join(_STOPPING_SECONDS)

    def _keep_beating(self) -> None:
        while not self._leaving.wait(_HEARTBEAT_SECONDS):
            self._beat()

    def _beat(self) -> None:
        with self._lock:
            runs = tuple(self._held)
        heartbeat = Heartbeat(
            runner=self.id,
            pool=self._settings.pool,
            cpu_model=self._site.cpu_model,
            cores=self.cores,
            memory_bytes=self.workspace.memory_bytes,
            cache_bytes=self.workspace.cache_bytes,
            containers=self._site.engine is not None,
            image=self._settings.image,
            runs=runs,
            leaving=self._leaving.is_set(),
        )
        self._bus.broadcast(HEARTBEATS, heartbeat)


def _as_cancelled(result: RunResult) -> RunResult:
    """A run that ended by itself all the same is still a measurement."""
    return result.model_copy(update={"cancelled": result.status is RunStatus.CAPPED})
