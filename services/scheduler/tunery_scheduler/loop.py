"""The scheduler's one thread. It owns all open jobs: each turn takes what has arrived, sends and commits."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from sqlalchemy.exc import DataError, DBAPIError

from tunery_core.bus.interface import Bus, Delivery
from tunery_core.errors import TuneryError
from tunery_proto import channels
from tunery_proto.base import Message
from tunery_proto.jobs import Budget, JobState, JobStatus
from tunery_proto.runs import Heartbeat, RunResult, RunReturned
from tunery_proto.surrogate import SurrogateReply
from tunery_scheduler.dispatch.dispatcher import Dispatcher
from tunery_scheduler.jobs.extension import raised_budget
from tunery_scheduler.journal.database import trouble
from tunery_scheduler.journal.entries import Event, RunEntry
from tunery_scheduler.journal.store import Journal
from tunery_scheduler.open_job import OpenJob
from tunery_scheduler.refusals import UnavailableError

log = logging.getLogger(__name__)

TICK_SECONDS = 0.05
# A longer gap between turns means that this process stood still, which is nobody's time or fault.
LONGEST_GAP_SECONDS = 2.0
# Even with nothing to write, a scheduler must notice that it has lost its database, and so perhaps its turn.
LONGEST_COMMIT_GAP_SECONDS = 1.0
PREFETCH = 1000
VIRTUAL_RUNS_PER_TURN = 100
NO_BROKER = "The broker is away, or low on disk or memory. The scheduler's log says which."


@dataclass(frozen=True)
class Patience:
    """What the scheduler waits for, which depends on how far away the other services are."""

    runners_seconds: float
    """After a start, for runners to tell which runs they still hold."""
    surrogate_seconds: float
    """For an answer, before idle workers go on without it."""
    database: bool
    """Whether a database that fails is waited for. If not, the scheduler stops."""


class Loop:
    def __init__(self, bus: Bus, journal: Journal, patience: Patience) -> None:
        self._bus = bus
        self._journal = journal
        self._patience = patience
        self.dispatcher = Dispatcher(bus)
        self.jobs: dict[str, OpenJob] = {}
        self.reply_handlers: dict[type[Message], Callable[[Message], None]] = {}
        """For replies other than the surrogate's. They run on the loop's thread."""
        self.error: TuneryError | None = None
        self.busy_seconds = self.commit_seconds = 0.0
        self.commits = 0
        self._inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._after_commit: list[Callable[[], None]] = []
        self._heartbeats: dict[str, Heartbeat] = {}
        """Each runner's latest, so that they do not pile up during a replay or an outage of the database."""
        # Runners that start before this loop does are heard all the same.
        self._subscriptions = [bus.listen(channels.HEARTBEATS, self._keep_heartbeat)]
        self._thread = threading.Thread(target=self._run, name="scheduler", daemon=True)
        self._stopping = False
        self._stalled: str | None = None
        self._turned = self._ticked = self._committed = time.monotonic()

    def start(self) -> None:
        if self.dispatcher.backlogs:
            self.dispatcher.gathering_seconds = self._patience.runners_seconds
        self._subscriptions += [
            self._bus.consume(channels.RESULTS, self._keep_delivery, PREFETCH),
            self._bus.consume(channels.REPLIES, self._keep_delivery, PREFETCH),
        ]
        self._turned = self._ticked = time.monotonic()
        self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self._inbox.put(lambda: None)
        if self._thread.is_alive():
            self._thread.join()
        for subscription in self._subscriptions:
            subscription.cancel()

    def refuse_if_stalled(self) -> None:
        if self._stalled:
            raise UnavailableError(self._stalled)

    def call[T](self, action: Callable[[], T], read_only: bool = False) -> T:
        """Run something on the loop's thread. It returns once what it saw and changed is committed."""
        outcome: Future[T] = Future()

        def act() -> None:
            try:
                self._after_commit.append(partial(outcome.set_result, action()))
            except Exception as error:
                outcome.set_exception(error)

        self.refuse_if_stalled()
        self._inbox.put(act)
        while True:
            try:
                return outcome.result(timeout=0.2)
            except TimeoutError:
                if not self._thread.is_alive():
                    raise self.error or UnavailableError("the scheduler has stopped") from None
                if read_only:
                    self.refuse_if_stalled()

    def wait_for_end(self, job: str, seconds: float) -> None:
        if opened := self.jobs.get(job):
            opened.ended.wait(seconds)

    def _keep_delivery(self, delivery: Delivery) -> None:
        self._inbox.put(partial(self._on_delivery, delivery))

    def _keep_heartbeat(self, message: Message) -> None:
        if isinstance(message, Heartbeat):
            self._heartbeats[message.runner] = message

    # The rest runs on the loop's thread.

    def adopt(self, opened: OpenJob) -> None:
        self.jobs[opened.job.id] = opened
        opened.begin()
        if opened.backlog:
            self.dispatcher.add(opened.backlog)

    def drop(self, job: str) -> None:
        if opened := self.jobs.get(job):
            self._commit()
            self._close(opened)

    def status(self, job: str) -> JobStatus | None:
        opened = self.jobs.get(job)
        if opened is None:
            return None
        if opened.backlog is None:
            return opened.status()
        waiting = opened.backlog.unserved if self._bus.connected else NO_BROKER
        return opened.status().model_copy(update={"waiting": waiting})

    def cancel(self, job: str) -> None:
        if opened := self.jobs.get(job):
            opened.fuse.guard(opened.job.cancel)

    def extend_if_searching(self, job: str, more: Budget | None) -> bool:
        opened = self.jobs.get(job)
        if opened is None or opened.job.state is not JobState.SEARCHING:
            return False
        opened.fuse.guard(opened.job.extend, raised_budget(opened.status(), more))
        return True

    def _run(self) -> None:
        try:
            while not self._stopping:
                self._turn()
            self._commit(last=True)
        except DBAPIError as error:
            self.error = TuneryError(f"cannot write the journal: {error.orig}. What was recorded is safe.")
        except TuneryError as error:
            self.error = error
        except Exception as error:
            log.exception("the scheduler failed")
            self.error = TuneryError(f"the scheduler failed: {error!r}")

    def _turn(self) -> None:
        simulations = sum(opened.is_simulating for opened in self.jobs.values())
        try:
            actions = [self._inbox.get(block=not simulations, timeout=TICK_SECONDS)]
        except queue.Empty:
            actions = []
        actions += [self._inbox.get() for _ in range(self._inbox.qsize())]
        self._advance_clocks()
        for runner in list(self._heartbeats):
            self.dispatcher.on_heartbeat(self._heartbeats.pop(runner))
        for action in actions:
            action()
        self._tick()
        self.dispatcher.dispatch()
        virtual_runs = 1 + VIRTUAL_RUNS_PER_TURN // max(1, simulations)
        for opened in self.jobs.values():
            opened.fuse.guard(opened.work, virtual_runs)
        self.dispatcher.dispatch()
        self._commit()
        self.busy_seconds += time.monotonic() - self._turned

    def _advance_clocks(self) -> None:
        now = time.monotonic()
        passed, self._turned = min(now - self._turned, LONGEST_GAP_SECONDS), now
        for backlog in self.dispatcher.backlogs.values():
            # Waiting for runners, or behind other jobs, is not charged to a wall budget.
            if backlog.placed or (not backlog.waiting and backlog.job.active.tuning.workers):
                backlog.job.now += passed
                backlog.fuse.guard(backlog.job.check_deadline)

    def _tick(self) -> None:
        passed = min(self._turned - self._ticked, LONGEST_GAP_SECONDS)
        if passed >= TICK_SECONDS:
            self._ticked = self._turned
            self.dispatcher.pass_time(passed)
            for opened in self.jobs.values():
                opened.fuse.guard(opened.link.pass_time, passed)

    def _commit(self, last: bool = False) -> None:
        opened_jobs = list(self.jobs.values())
        runs = [run for opened in opened_jobs for run in opened.job.new_runs]
        events = [event for opened in opened_jobs for event in opened.job.new_events]
        statuses = [status for opened in opened_jobs if (status := opened.checkpoint(self._turned, last))]
        is_overdue = self._patience.database and self._turned - self._committed > LONGEST_COMMIT_GAP_SECONDS
        if runs or events or statuses or is_overdue:
            self._write(runs, events, statuses)
        for opened in opened_jobs:
            opened.job.new_runs.clear()
            opened.job.new_events.clear()
            if opened.is_over:
                self._close(opened)
        for action in self._after_commit:
            action()
        self._after_commit.clear()

    def _write(
        self, runs: Sequence[RunEntry], events: Sequence[Event], statuses: Sequence[JobStatus]
    ) -> None:
        started = time.monotonic()
        while True:
            try:
                self._journal.append(runs, events, statuses)
                break
            except (DBAPIError, UnavailableError) as error:
                if not self._patience.database or self._stopping or isinstance(error, DataError):
                    raise
                if not self._stalled:
                    log.warning(
                        "waiting for the database", extra={"reason": str(getattr(error, "orig", error))}
                    )
                self._stalled = trouble(error)
                time.sleep(0.25)
        self._stalled = None
        self._committed = time.monotonic()
        self.commits += 1
        self.commit_seconds += self._committed - started

    def _close(self, opened: OpenJob) -> None:
        if self.jobs.pop(opened.job.id, None):
            log.info("job closed", extra={"job": opened.job.id, "state": opened.job.state})
        self.dispatcher.remove(opened.job.id)
        opened.ended.set()

    def _on_delivery(self, delivery: Delivery) -> None:
        match message := delivery.message:
            case RunResult():
                self.dispatcher.on_result(message)
            case RunReturned():
                self.dispatcher.on_returned(message)
            case SurrogateReply():
                if opened := self.jobs.get(message.job):
                    opened.fuse.guard(opened.link.on_reply, message)
            case _ if type(message) in self.reply_handlers:
                self.reply_handlers[type(message)](message)
            case _:
                delivery.reject(f"the scheduler takes no {type(message).__name__}")
                return
        self._after_commit.append(delivery.ack)
