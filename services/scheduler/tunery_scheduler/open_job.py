"""A job that has not ended, with all that serves it."""

import threading
from functools import partial
from pathlib import Path

from tunery_core.bus.interface import Bus
from tunery_core.errors import InputError
from tunery_core.simulation import SolverModel, load_model
from tunery_proto.files import File
from tunery_proto.jobs import JobState, JobStatus
from tunery_proto.runs import Failure
from tunery_proto.simulation import SimulatedTarget
from tunery_scheduler.dispatch.backlog import Backlog
from tunery_scheduler.dispatch.fleet import Needs
from tunery_scheduler.fuse import Fuse
from tunery_scheduler.job_blobs import JobBlobs
from tunery_scheduler.jobs.job import Job
from tunery_scheduler.jobs.status import job_status
from tunery_scheduler.simulator.virtual_clock import VirtualClock
from tunery_scheduler.surrogate_link import SurrogateLink

CHECKPOINT_SECONDS = 2.0
# A simulated job waits for the surrogate at no cost, and stays reproducible by doing so.
SIMULATED_PATIENCE_SECONDS = 300.0


class OpenJob:
    def __init__(self, job: Job, bus: Bus, blobs: JobBlobs | None, surrogate_seconds: float) -> None:
        """The slow part of opening a job, which any thread may do. All else belongs to the loop's."""
        self.job = job
        self.fuse = Fuse()
        self.ended = threading.Event()
        self.backlog: Backlog | None = None
        self._model: SolverModel | None = None
        self._clock: VirtualClock | None = None
        target = job.spec.target
        if isinstance(target, SimulatedTarget):
            self._model = load_model(target, job.space, partial(_read, blobs))
        else:
            access = blobs.access(job.id) if blobs else None
            self.backlog = Backlog(job, target, Needs.of(job.spec, target), access, self.fuse)
        patience = SIMULATED_PATIENCE_SECONDS if self._model else surrogate_seconds
        self.link = SurrogateLink(job, bus, blobs, patience)
        self.latest = job_status(job)
        self._checkpointed: tuple[JobState, float, int] | None = None

    @property
    def is_over(self) -> bool:
        return self.job.state.ended or self.fuse.failure is not None

    @property
    def is_simulating(self) -> bool:
        return self._clock is not None and self._clock.can_step

    def begin(self) -> None:
        if self._model:
            self._clock = self.fuse.guard(VirtualClock, self.job, self._model)

    def work(self, virtual_runs: int) -> None:
        self.link.send_new()
        for _ in range(virtual_runs):
            if not (self._clock and self._clock.can_step):
                break
            self._clock.step()
            self.link.send_new()

    def status(self) -> JobStatus:
        self.latest = self.fuse.guard(job_status, self.job) or self.latest
        return as_failed(self.latest, self.fuse.failure) if self.fuse.failure else self.latest

    def checkpoint(self, now: float, last: bool) -> JobStatus | None:
        """The status to store, if one is due."""
        job = self.job
        if self._checkpointed and not self.fuse.failure:
            state, moment, sequence = self._checkpointed
            is_recent = now - moment < CHECKPOINT_SECONDS and state is job.state and not last
            if is_recent or sequence == job.sequence:
                return None
        self._checkpointed = (job.state, now, job.sequence)
        return self.status()


def as_failed(status: JobStatus, failure: Failure) -> JobStatus:
    changes = {"state": JobState.FAILED, "running": 0, "failure": failure, "verdict": failure.reason}
    return status.model_copy(update=changes)


def _read(blobs: JobBlobs | None, file: File) -> bytes:
    if blobs is None:
        return Path(file.path or "").read_bytes()
    if file.sha256 is None:
        # Whoever posts a job may read the runners' files, but not the scheduler's.
        raise InputError(f"'{file.name}' must be uploaded as a blob", "Give its sha256.")
    return blobs.read(file.sha256)
