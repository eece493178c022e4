"""The scheduler as others see it. Its methods may be called from any thread."""

import secrets
import threading
from datetime import UTC, datetime

from tunery_core.bus.interface import Bus
from tunery_core.errors import InputError
from tunery_proto.jobs import Budget, JobSpec, JobState, JobStatus
from tunery_proto.runs import RunStatus
from tunery_scheduler.job_blobs import JobBlobs
from tunery_scheduler.jobs.job import Job
from tunery_scheduler.jobs.replay import restore
from tunery_scheduler.jobs.status import job_status
from tunery_scheduler.journal.store import Journal
from tunery_scheduler.loop import Loop, Patience


class Scheduler:
    def __init__(self, bus: Bus, journal: Journal, patience: Patience, blobs: JobBlobs | None = None) -> None:
        self.journal = journal
        self.loop = Loop(bus, journal, patience, blobs)
        # Jobs are built and replayed on the caller's thread, one at a time, so that the loop never waits.
        self._admission = threading.Lock()

    def start(self) -> None:
        """Go on with every job that the journal has open."""
        for stored in self.journal.open_jobs():
            self.loop.adopt(self.loop.prepare(restore(self.journal, stored)))
        self.loop.start()

    def stop(self) -> None:
        """Runs in flight are left to their runners, and asked for again at the next start."""
        self.loop.stop()

    def submit(self, spec: JobSpec, idempotency_key: str | None = None) -> JobStatus:
        with self._admission:
            if idempotency_key and (known := self.journal.job_with_key(idempotency_key)):
                return self.status(known.status.job)
            job = Job(secrets.token_hex(6), spec, datetime.now(UTC))
            prepared, status = self.loop.prepare(job), job_status(job)
            job.number = self.journal.create(spec, status, idempotency_key)
            self.loop.call(lambda: self.loop.adopt(prepared))
            return status

    def status(self, job: str) -> JobStatus:
        return self.loop.call(lambda: self.loop.status(job)) or self.journal.job(job).status

    def wait(self, job: str, seconds: float) -> JobStatus:
        """The status as soon as the job has ended, or else after so many seconds."""
        self.loop.wait_for_end(job, seconds)
        return self.status(job)

    def cancel(self, job: str) -> JobStatus:
        """Runs in flight are stopped and recorded, so the state follows a moment later."""
        self.loop.call(lambda: self.loop.cancel(job))
        return self.status(job)

    def extend(self, job: str, more: Budget | None = None) -> JobStatus:
        """Add to the budget. Also, with or without that, take up a job that was cancelled or has failed."""
        with self._admission:
            if self.loop.call(lambda: self.loop.extend_if_searching(job, lambda budget: _sum(budget, more))):
                return self.status(job)
            stored = self.journal.job(job)
            budget = _sum(stored.status.budget, more)
            _refuse_if_hopeless(stored.status)
            self.loop.call(lambda: self.loop.drop(job))
            restored = restore(self.journal, self.journal.job(job))
            if more or restored.search.halted:
                restored.extend(budget)
            prepared = self.loop.prepare(restored)
            self.loop.call(lambda: self.loop.adopt(prepared))
        return self.status(job)

    def delete(self, job: str) -> None:
        with self._admission:
            self.loop.call(lambda: self.loop.drop(job))
            self.journal.delete(job)


def _sum(budget: Budget, more: Budget | None) -> Budget:
    totals = budget.model_dump()
    for name, amount in more.model_dump(exclude_none=True).items() if more else ():
        if totals[name] is None:
            limits = " and ".join(budget.model_dump(exclude_none=True))
            raise InputError(f"this job has no limit on {name} to raise", f"Add to its {limits} instead.")
        totals[name] += amount
    return Budget.model_validate(totals)


def _refuse_if_hopeless(status: JobStatus) -> None:
    if status.state is JobState.FAILED and not {RunStatus.SOLVED, RunStatus.TIMEOUT} & status.statuses.keys():
        raise InputError(
            "this job failed before any run succeeded, so there is nothing to go on from",
            "Mend the scenario and run it as a new job.",
        )
