"""The scheduler's one thread. It owns all open jobs: each turn takes what has arrived, sends, and commits."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from sqlalchemy.exc import DBAPIError

from tunery_core.bus.interface import Bus, Delivery
from tunery_core.errors import TuneryError
from tunery_core.simulation import SolverModel, load_model
from tunery_proto import channels
from tunery_proto.base import Message
from tunery_proto.files import File
from tunery_proto.jobs import Budget, JobState, JobStatus
from tunery_proto.runs import Heartbeat, RunResult, RunReturned
from tunery_proto.simulation import SimulatedTarget
from tunery_proto.surrogate import SurrogateReply
from tunery_scheduler.dispatch.backlog import Backlog
from tunery_scheduler.dispatch.dispatcher import Dispatcher
from tunery_scheduler.dispatch.fleet import Needs
from tunery_scheduler.job_blobs import JobBlobs
from tunery_scheduler.jobs.job import Job
from tunery_scheduler.jobs.status import job_status
from tunery_scheduler.journal.store import Journal
from tunery_scheduler.simulator.virtual_clock import VirtualClock
from tunery_scheduler.surrogate_link import SurrogateLink

log = logging.getLogger(__name__)
T = TypeVar("T")

TICK_SECONDS = 0.05
CHECKPOINT_SECONDS = 2.0
# A longer gap between turns means that this process stood still, which is nobody's time or fault.
LONGEST_GAP_SECONDS = 2.0
PREFETCH = 1000
VIRTUAL_RUNS_PER_TURN = 100
# A simulated job waits for the surrogate at no cost, and stays reproducible by doing so.
SIMULATED_PATIENCE_SECONDS = 300.0


@dataclass(frozen=True)
class Patience:
    """What the scheduler waits for, which depends on how far away the other services are."""

    runners_seconds: float
    """After a start, for runners to tell which runs they still hold."""
    surrogate_seconds: float
    """For an answer, before idle workers go on without it."""
    database: bool
    """Whether a database that fails is waited for. If not, the scheduler stops."""


@dataclass(eq=False)
class OpenJob:
    job: Job
    link: SurrogateLink
    backlog: Backlog | None
    model: SolverModel | None
    ended: threading.Event
    clock: VirtualClock | None = None
    checkpointed: tuple[JobState, float, int] | None = None


class Loop:
    def __init__(self, bus: Bus, journal: Journal, patience: Patience, blobs: JobBlobs | None) -> None:
        self._bus = bus
        self._journal = journal
        self._patience = patience
        self._blobs = blobs
        self.dispatcher = Dispatcher(bus, patience.runners_seconds)
        self.jobs: dict[str, OpenJob] = {}
        self.reply_handlers: dict[type[Message], Callable[[Message], None]] = {}
        """For replies other than the surrogate's. They run on the loop's thread."""
        self.error: TuneryError | None = None
        self._inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._after_commit: list[Callable[[], None]] = []
        # Runners that start before this loop does are heard all the same.
        self._subscriptions = [bus.listen(channels.HEARTBEATS, partial(self._enqueue, self._on_heartbeat))]
        self._thread = threading.Thread(target=self._run, name="scheduler", daemon=True)
        self._stopping = False
        self._turned = self._ticked = time.monotonic()

    def start(self) -> None:
        deliver = partial(self._enqueue, self._on_delivery)
        self._subscriptions += [
            self._bus.consume(channels.RESULTS, deliver, PREFETCH),
            self._bus.consume(channels.REPLIES, deliver, PREFETCH),
        ]
        self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self._inbox.put(lambda: None)
        if self._thread.is_alive():
            self._thread.join()
        for subscription in self._subscriptions:
            subscription.cancel()

    def call(self, action: Callable[[], T]) -> T:
        """Run something on the loop's thread. It returns once what it changed is committed."""
        outcome: Future[T] = Future()

        def act() -> None:
            try:
                self._after_commit.append(partial(outcome.set_result, action()))
            except Exception as error:
                outcome.set_exception(error)

        self._inbox.put(act)
        while True:
            try:
                return outcome.result(timeout=0.2)
            except TimeoutError:
                if not self._thread.is_alive():
                    raise self.error or TuneryError("the scheduler has stopped") from None

    def prepare(self, job: Job) -> OpenJob:
        """The slow part of opening a job, which any thread may do."""
        target, backlog, model = job.spec.target, None, None
        if isinstance(target, SimulatedTarget):
            model = load_model(target, job.space, self._read)
        else:
            access = self._blobs.access(job.id) if self._blobs else None
            backlog = Backlog(job, target, Needs.of(job.spec, target), access)
        patience = SIMULATED_PATIENCE_SECONDS if model else self._patience.surrogate_seconds
        return OpenJob(
            job, SurrogateLink(job, self._bus, self._blobs, patience), backlog, model, threading.Event()
        )

    def wait_for_end(self, job: str, seconds: float) -> None:
        if opened := self.jobs.get(job):
            opened.ended.wait(seconds)

    # The rest runs on the loop's thread.

    def adopt(self, opened: OpenJob) -> None:
        self.jobs[opened.job.id] = opened
        if opened.backlog:
            self.dispatcher.add(opened.backlog)
        if opened.model:
            opened.clock = VirtualClock(opened.job, opened.model)

    def drop(self, job: str) -> None:
        if opened := self.jobs.get(job):
            self._commit()
            self._close(opened)

    def status(self, job: str) -> JobStatus | None:
        opened = self.jobs.get(job)
        if opened is None:
            return None
        status = job_status(opened.job)
        return status.model_copy(update={"waiting": opened.backlog.unserved}) if opened.backlog else status

    def cancel(self, job: str) -> None:
        if opened := self.jobs.get(job):
            opened.job.cancel()

    def extend_if_searching(self, job: str, raised: Callable[[Budget], Budget]) -> bool:
        opened = self.jobs.get(job)
        if opened is None or opened.job.state is not JobState.SEARCHING:
            return False
        opened.job.extend(raised(opened.job.search.tuning.ledger.budget))
        return True

    def _run(self) -> None:
        try:
            while not self._stopping:
                self._turn()
            self._commit(everything=True)
        except DBAPIError as error:
            self.error = TuneryError(f"cannot write the journal: {error.orig}. What was recorded is safe.")
        except Exception as error:
            log.exception("the scheduler failed")
            self.error = TuneryError(f"the scheduler failed: {error!r}")

    def _turn(self) -> None:
        is_simulating = any(opened.clock and opened.clock.can_step for opened in self.jobs.values())
        try:
            actions = [self._inbox.get(block=not is_simulating, timeout=TICK_SECONDS)]
        except queue.Empty:
            actions = []
        actions += [self._inbox.get() for _ in range(self._inbox.qsize())]
        self._advance_clocks()
        for action in actions:
            action()
        self._tick()
        self.dispatcher.dispatch()
        for opened in self.jobs.values():
            opened.link.send_new()
            for _ in range(VIRTUAL_RUNS_PER_TURN):
                if not (opened.clock and opened.clock.can_step):
                    break
                opened.clock.step()
                opened.link.send_new()
        self.dispatcher.dispatch()
        self._commit()

    def _advance_clocks(self) -> None:
        now = time.monotonic()
        passed, self._turned = min(now - self._turned, LONGEST_GAP_SECONDS), now
        for backlog in self.dispatcher.backlogs.values():
            # Waiting for runners, or behind other jobs, is not charged to a wall budget.
            if backlog.placed or (not backlog.waiting and backlog.job.active.tuning.workers):
                backlog.job.now += passed
                backlog.job.check_deadline()

    def _tick(self) -> None:
        passed = self._turned - self._ticked
        if passed >= TICK_SECONDS:
            self._ticked = self._turned
            self.dispatcher.pass_time(min(passed, LONGEST_GAP_SECONDS))
            for opened in self.jobs.values():
                opened.link.pass_time(min(passed, LONGEST_GAP_SECONDS))

    def _commit(self, everything: bool = False) -> None:
        opened_jobs = list(self.jobs.values())
        runs = [run for opened in opened_jobs for run in opened.job.new_runs]
        events = [event for opened in opened_jobs for event in opened.job.new_events]
        statuses = [job_status(opened.job) for opened in opened_jobs if self._checkpoint(opened, everything)]
        while runs or events or statuses:
            try:
                self._journal.append(runs, events, statuses)
                break
            except DBAPIError as error:
                if not self._patience.database or self._stopping:
                    raise
                log.warning("waiting for the database: %s", error.orig)
                time.sleep(0.5)
        for opened in opened_jobs:
            opened.job.new_runs.clear()
            opened.job.new_events.clear()
            if opened.job.state.ended:
                self._close(opened)
        for action in self._after_commit:
            action()
        self._after_commit.clear()

    def _checkpoint(self, opened: OpenJob, everything: bool) -> bool:
        """Whether the job's stored status is due to be rewritten, which is then taken as done."""
        job = opened.job
        if opened.checkpointed:
            state, moment, sequence = opened.checkpointed
            is_recent = self._turned - moment < CHECKPOINT_SECONDS and state is job.state and not everything
            if is_recent or sequence == job.sequence:
                return False
        opened.checkpointed = (job.state, self._turned, job.sequence)
        return True

    def _close(self, opened: OpenJob) -> None:
        self.jobs.pop(opened.job.id, None)
        self.dispatcher.remove(opened.job.id)
        opened.ended.set()

    def _enqueue(self, handler: Callable[[T], None], item: T) -> None:
        self._inbox.put(partial(handler, item))

    def _on_heartbeat(self, message: Message) -> None:
        if isinstance(message, Heartbeat):
            self.dispatcher.on_heartbeat(message)

    def _on_delivery(self, delivery: Delivery) -> None:
        match message := delivery.message:
            case RunResult():
                self.dispatcher.on_result(message)
            case RunReturned():
                self.dispatcher.on_returned(message)
            case SurrogateReply():
                if opened := self.jobs.get(message.job):
                    opened.link.on_reply(message)
            case _ if type(message) in self.reply_handlers:
                self.reply_handlers[type(message)](message)
            case _:
                delivery.reject(f"the scheduler takes no {type(message).__name__}")
                return
        self._after_commit.append(delivery.ack)

    def _read(self, file: File) -> bytes:
        return (
            self._blobs.read(file.sha256)
            if self._blobs and file.sha256
            else Path(file.path or "").read_bytes()
        )
