"""One job's runs on their way to the runners."""

import math
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from tunery_proto.files import BlobAccess
from tunery_proto.runs import Heartbeat, RunRequest
from tunery_proto.target import CommandTarget, FunctionTarget, WrapperTarget
from tunery_scheduler.dispatch.fleet import Member, Needs
from tunery_scheduler.fuse import Fuse
from tunery_scheduler.jobs.job import Job
from tunery_scheduler.search.flights import Flight

LOSSES_BEFORE_ALONE = 2
_NO_SEED = -1  # what SMAC and ParamILS pass to a deterministic solver


@dataclass(eq=False, slots=True)
class Placement:
    backlog: Backlog
    flight: Flight
    member: Member | None = None
    seen: float = 0.0
    """When it was sent, or last named in a heartbeat."""
    losses: int = 0
    lost_with: str | None = None
    """The runner whose silence was its last loss."""
    dismissed: tuple[str, ...] = ()
    """Runners that were told to stop their duplicate."""

    @property
    def alone(self) -> bool:
        return self.losses >= LOSSES_BEFORE_ALONE


class Unfit(NamedTuple):
    reason: str
    until: float


@dataclass(eq=False)
class Backlog:
    job: Job
    target: CommandTarget | WrapperTarget | FunctionTarget
    needs: Needs
    blobs: BlobAccess | None
    fuse: Fuse
    waiting: deque[Placement] = field(default_factory=deque)
    placed: int = 0
    last_served: int = 0
    unserved: str | None = None
    """Why no runner can serve it."""
    unfit: dict[str, Unfit] = field(default_factory=dict)
    """The runners that could not get its files or image, and are left alone for a while."""

    def unmet_by(self, offer: Heartbeat) -> str | None:
        if unfit := self.unfit.get(offer.runner):
            return f"can start its runs: {unfit.reason}"
        return self.needs.unmet_by(offer, self.cpu_model)

    @property
    def cpu_model(self) -> str | None:
        return None if self.job.spec.mix_cpu_models else self.job.cpu_model

    @property
    def _goes_without_seed(self) -> bool:
        target = self.target
        return (
            self.job.spec.deterministic and isinstance(target, WrapperTarget) and target.protocol == "classic"
        )

    def request(self, flight: Flight) -> RunRequest:
        job, spec, pending = self.job, self.job.spec, flight.pending
        instances = spec.train if job.phase == "search" else spec.test
        return RunRequest(
            job=job.id,
            run=flight.id,
            target=self.target,
            objective=spec.objective,
            parameters=job.space.values(pending.configuration.vector),
            configuration_id=pending.configuration.serial,
            instance_id=1 + pending.pair.instance,
            instance=instances[pending.pair.instance],
            seed=_NO_SEED if self._goes_without_seed else pending.pair.seed,
            cap=flight.cap if flight.cap < math.inf else None,
            cutoff=spec.cutoff,
            clock=spec.clock,
            memory_bytes=spec.memory_bytes,
            blobs=self.blobs,
        )
