"""Places runs on runners, fairly between jobs, and sees that every one comes back exactly once."""

from collections import defaultdict

from tunery_core.bus.interface import Bus
from tunery_proto.channels import runner_queue
from tunery_proto.runs import CancelRun, Failure, Heartbeat, RunResult, RunReturned, RunStatus
from tunery_scheduler.dispatch.backlog import LOSSES_BEFORE_ALONE, Backlog, Placement
from tunery_scheduler.dispatch.fleet import Fleet, Member
from tunery_scheduler.dispatch.shares import fair_shares
from tunery_scheduler.search.flights import Flight

SILENCE_SECONDS = 15.0
"""A runner or a run that no heartbeat has named for this long is lost."""


class Dispatcher:
    def __init__(self, bus: Bus, gathering_seconds: float) -> None:
        """It places nothing for `gathering_seconds`, in which runners tell which runs they already hold."""
        self._bus = bus
        self.fleet = Fleet()
        self.backlogs: dict[str, Backlog] = {}
        self._placements: dict[str, Placement] = {}
        self._now = 0.0
        """Stands still while the bus is down, when nobody can be heard."""
        self._gathering_seconds = gathering_seconds
        self._shares_are_stale = False
        self._sent = 0

    def add(self, backlog: Backlog) -> None:
        self.backlogs[backlog.job.id] = backlog
        flights = backlog.job.active.tuning.flights
        flights.changed[:] = flights.flying.values()
        self._collect(backlog)
        self._shares_are_stale = True

    def remove(self, job: str) -> None:
        if backlog := self.backlogs.pop(job, None):
            for placement in [each for each in self._placements.values() if each.backlog is backlog]:
                self._cancel_on_runner(placement)
                self._forget(placement)
            self._shares_are_stale = True

    def on_heartbeat(self, offer: Heartbeat) -> None:
        self._shares_are_stale |= self.fleet.hear(offer, self._now)
        member = self.fleet.members[offer.runner]
        for run in offer.runs:
            placement = self._placements.get(run)
            if placement is None:
                # Recorded from another runner, or of a job that is gone. If it has just ended, this is ignored.
                self._bus.publish(runner_queue(offer.runner), CancelRun(job="", run=run))
            elif placement.member is None:
                placement.backlog.waiting.remove(placement)
                self._assign(placement, member)
                if placement.flight.cancelled:
                    self._cancel_on_runner(placement)
            elif placement.member is member:
                placement.seen = self._now

    def on_result(self, result: RunResult) -> None:
        placement = self._placements.get(result.run)
        if placement is None:
            return
        if placement.member and placement.member.offer.runner != result.runner:
            self._cancel_on_runner(placement)
        self._forget(placement)
        placement.backlog.job.receive(placement.flight, result)
        self._collect(placement.backlog)

    def on_returned(self, returned: RunReturned) -> None:
        placement = self._placements.get(returned.run)
        if placement and placement.member and placement.member.offer.runner == returned.runner:
            self._retry(placement, None if returned.blameless else returned.reason)

    def pass_time(self, seconds: float) -> None:
        if not self._bus.connected:
            return
        self._now += seconds
        for member in list(self.fleet.members.values()):
            is_gone = self._now - member.heard > SILENCE_SECONDS
            if is_gone:
                self.fleet.remove(member)
                self._shares_are_stale = True
            for run in list(member.holds):
                placement = self._placements.get(run)
                if placement and is_gone:
                    self._retry(placement, None if member.offer.leaving else "its runner died")
                elif placement and member.heard - placement.seen > SILENCE_SECONDS:
                    # Its runner lives and does not have it, so the message went astray: not the run's fault.
                    self._retry(placement, None)

    def dispatch(self) -> None:
        """Send what is waiting: each free slot goes to the job that uses the fewest cores."""
        if self._now < self._gathering_seconds:
            return
        if self._shares_are_stale:
            self._share_out()
        for backlog in self.backlogs.values():
            self._collect(backlog)
        hungry = [backlog for backlog in self.backlogs.values() if backlog.waiting]
        draining: list[Member] = []
        while hungry and self.fleet.with_free_cores:
            backlog = min(hungry, key=lambda each: (each.placed * each.needs.cores, each.last_served))
            if not self._place_first(backlog, draining) or not backlog.waiting:
                hungry.remove(backlog)

    def _place_first(self, backlog: Backlog, draining: list[Member]) -> bool:
        placement, needs = backlog.waiting[0], backlog.needs
        nearest = None
        for member in self.fleet.with_free_cores:
            if member in draining or needs.unmet_by(member.offer, backlog.cpu_model):
                continue
            if member.has_room(needs, placement.alone):
                self._assign(backlog.waiting.popleft(), member)
                self._bus.publish(runner_queue(member.offer.runner), backlog.request(placement.flight))
                return True
            if nearest is None or member.used_cores < nearest.used_cores:
                nearest = member
        if nearest:
            # Smaller runs would otherwise take each core as it comes free, and this one would never fit.
            draining.append(nearest)
        return False

    def _assign(self, placement: Placement, member: Member) -> None:
        backlog = placement.backlog
        self.fleet.take(member, placement.flight.id, backlog.needs, placement.alone)
        placement.member, placement.seen = member, self._now
        backlog.placed += 1
        backlog.last_served = self._sent = self._sent + 1

    def _unassign(self, placement: Placement) -> None:
        if placement.member:
            self.fleet.release(placement.member, placement.flight.id)
            placement.member = None
            placement.backlog.placed -= 1
        else:
            placement.backlog.waiting.remove(placement)

    def _forget(self, placement: Placement) -> None:
        self._unassign(placement)
        del self._placements[placement.flight.id]

    def _retry(self, placement: Placement, blame: str | None) -> None:
        backlog, flight = placement.backlog, placement.flight
        self._unassign(placement)
        backlog.waiting.appendleft(placement)
        placement.losses += blame is not None
        if flight.cancelled:
            self._forget(placement)
            backlog.job.withdraw(flight)
        elif placement.losses > LOSSES_BEFORE_ALONE:
            failure = Failure(
                reason=f"lost {placement.losses} times, the last time alone on a runner: {blame}"
            )
            times = dict.fromkeys(("seconds", "cpu_seconds", "wall_seconds"), 0.0)
            lost = {"job": backlog.job.id, "run": flight.id, "status": RunStatus.CRASHED, "failure": failure}
            self.on_result(RunResult.model_validate(lost | times))

    def _collect(self, backlog: Backlog) -> None:
        """Take over what the job has launched or cancelled."""
        while changed := backlog.job.active.tuning.flights.changed:
            flights = changed[:]
            changed.clear()
            for flight in flights:
                if backlog.job.active.tuning.flights.flying.get(flight.id) is flight:
                    self._follow(backlog, flight)

    def _follow(self, backlog: Backlog, flight: Flight) -> None:
        placement = self._placements.get(flight.id)
        if placement is None:
            placement = self._placements[flight.id] = Placement(backlog, flight)
            backlog.waiting.append(placement)
        if flight.cancelled and placement.member:
            self._cancel_on_runner(placement)
        elif flight.cancelled:
            self._forget(placement)
            backlog.job.withdraw(flight)

    def _cancel_on_runner(self, placement: Placement) -> None:
        if placement.member:
            message = CancelRun(job=placement.backlog.job.id, run=placement.flight.id)
            self._bus.publish(runner_queue(placement.member.offer.runner), message)

    def _share_out(self) -> None:
        self._shares_are_stale = False
        rivals: defaultdict[str, list[tuple[Backlog, int]]] = defaultdict(list)
        for backlog in self.backlogs.values():
            job = backlog.job
            slots = self.fleet.slots_by_cpu_model(backlog.needs, backlog.cpu_model)
            if slots and not job.spec.mix_cpu_models and job.cpu_model is None:
                job.cpu_model = slots.most_common(1)[0][0]
                slots = self.fleet.slots_by_cpu_model(backlog.needs, job.cpu_model)
            backlog.unserved = None if slots else self.fleet.why_unserved(backlog.needs, backlog.cpu_model)
            if slots:
                rivals[backlog.needs.pool].append(
                    (backlog, min(slots.total(), job.spec.workers or slots.total()))
                )
            else:
                job.set_workers(0)
        for pool, entries in rivals.items():
            cores = sum(each.offer.cores for each in self.fleet.members.values() if each.offer.pool == pool)
            shares = fair_shares([limit * backlog.needs.cores for backlog, limit in entries], cores)
            for (backlog, _), share in zip(entries, shares, strict=True):
                backlog.job.set_workers(max(1, share // backlog.needs.cores))
