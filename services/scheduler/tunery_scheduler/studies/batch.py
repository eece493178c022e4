"""Running many jobs on a scheduler, a few at a time."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from sqlalchemy.exc import OperationalError

from tunery_core.errors import InputError, TuneryError
from tunery_proto.jobs import JobSpec, JobState, JobStatus
from tunery_scheduler.refusals import TooManyJobsError, UnavailableError
from tunery_scheduler.service import Scheduler
from tunery_scheduler.studies.plan import PlannedJob

POLL_SECONDS = 0.2
SIMULATED_AT_ONCE = 4
MOST_AT_ONCE = 256


class InterruptedStudyError(Exception):
    pass


def cores_of(spec: JobSpec) -> int:
    """For each run."""
    return 0 if spec.target.kind == "simulated" else spec.target.cores


class Batch:
    """Each job's key makes posting it again harmless, so a batch that is run again goes on where it was."""

    def __init__(self, scheduler: Scheduler, study: str, interrupt: threading.Event) -> None:
        self._scheduler = scheduler
        self._study = study
        self._interrupt = interrupt
        self._open: dict[str, tuple[str, JobSpec]] = {}
        self.waiting: str | None = None
        self.most_cores: dict[str, int] = {}
        """The most that each pool has offered."""

    def run(
        self, jobs: Sequence[PlannedJob], on_end: Callable[[], None] = lambda: None
    ) -> dict[str, JobStatus]:
        """The jobs' last statuses, by key."""
        waiting, ended = deque(jobs), dict[str, JobStatus]()
        self._open = {}
        while waiting or self._open:
            self.check()
            if waiting and self._start(waiting[0]):
                waiting.popleft()
            else:
                self._wait()
            for job in [job for job in self._open if job not in self._scheduler.loop.jobs]:
                if (status := self._scheduler.status(job)).state.ended:
                    ended[self._open.pop(job)[0]] = status
                    on_end()
        self.waiting = None
        return ended

    def check(self) -> None:
        if self._interrupt.is_set():
            raise InterruptedStudyError

    def cancel_open_jobs(self) -> None:
        for job in self._open:
            with suppress(TuneryError, OperationalError):  # it is deleted, or will end by itself
                self._scheduler.cancel(job)

    def _start(self, job: PlannedJob) -> bool:
        with suppress(TooManyJobsError, UnavailableError):
            if self._has_room(spec := job.spec):
                self._open[self._post(job.key, spec).job] = job.key, spec
                return True
        return False

    def _wait(self) -> None:
        with suppress(UnavailableError):
            if self._open:
                self.waiting = self._scheduler.wait(next(iter(self._open)), POLL_SECONDS).waiting
                return
        self._interrupt.wait(POLL_SECONDS)

    def _post(self, key: str, spec: JobSpec) -> JobStatus:
        """A job that was cancelled or has failed gets another chance."""
        scheduler, key = self._scheduler, f"{self._study}/{key}"
        status = scheduler.submit(spec, key)
        if status.state not in (JobState.CANCELLED, JobState.FAILED):
            return status
        try:
            return scheduler.extend(status.job)
        except InputError:  # none of its runs succeeded
            scheduler.delete(status.job)
            return scheduler.submit(spec, key)

    def _has_room(self, spec: JobSpec) -> bool:
        if spec.target.kind == "simulated":
            return len(self._open) < SIMULATED_AT_ONCE
        load = self._scheduler.load().get(spec.pool)
        cores = load.cores if load else 0
        self.most_cores[spec.pool] = max(cores, self.most_cores.get(spec.pool, 0))
        jobs = [spec, *(one for _, one in self._open.values() if one.pool == spec.pool)]
        wanted = sum((one.workers or 1) * cores_of(one) for one in jobs)
        # Against the clock, a search must have its cores to itself. Otherwise a backlog lets a pool grow.
        room = cores if any(one.budget.wall_time for one in jobs) else 2 * cores
        return len(jobs) == 1 or (wanted <= room and len(self._open) < MOST_AT_ONCE)
