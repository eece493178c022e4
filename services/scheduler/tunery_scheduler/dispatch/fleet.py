"""The runners that are alive, and what each can still take."""

from dataclasses import dataclass, field

from tunery_proto.files import File
from tunery_proto.jobs import JobSpec
from tunery_proto.runs import Heartbeat
from tunery_proto.target import ProcessTarget


def _blob_bytes(files: tuple[File, ...]) -> int:
    """Any other file that does not fit into the cache is used where it lies."""
    return sum(file.size for file in files if file.sha256)


@dataclass(frozen=True)
class Needs:
    """What each run of one job asks of its runner."""

    pool: str
    cores: int
    memory_bytes: int
    file_bytes: int
    image: str | None

    @classmethod
    def of(cls, spec: JobSpec, target: ProcessTarget) -> Needs:
        largest = max(_blob_bytes(instance.files) for instance in (*spec.train, *spec.test))
        file_bytes = largest + _blob_bytes(target.files)
        return cls(spec.pool, target.cores, spec.memory_bytes or 0, file_bytes, target.image)

    def unmet_by(self, offer: Heartbeat, cpu_model: str | None) -> str | None:
        if offer.pool != self.pool:
            return f"is in the pool '{self.pool}'"
        if offer.cores < self.cores:
            return f"has the {self.cores} cores that a run needs"
        if offer.memory_bytes < self.memory_bytes:
            return f"has the {self.memory_bytes / 2**30:.1f} GiB of memory that a run may take"
        if offer.cache_bytes < self.file_bytes:
            return f"has room in RAM for a run's {self.file_bytes / 2**20:.0f} MiB of files"
        if self.image not in (None, offer.image) and not offer.containers:
            return f"runs the image {self.image} or can run containers"
        if cpu_model not in (None, offer.cpu_model):
            return f"has the CPU that the job was timed on ({cpu_model}), and mix_cpu_models is off"
        return None

    def slots_on(self, offer: Heartbeat) -> int:
        by_memory = offer.memory_bytes // self.memory_bytes if self.memory_bytes else offer.cores
        return min(offer.cores // self.cores, by_memory)


@dataclass(eq=False)
class Member:
    offer: Heartbeat
    heard: float
    used_cores: int = 0
    used_memory_bytes: int = 0
    holds: dict[str, tuple[int, int]] = field(default_factory=dict)
    """The cores and memory of each run that was sent to it."""

    def has_room(self, needs: Needs, alone: bool) -> bool:
        if alone:
            return not self.holds
        return (
            self.used_cores + needs.cores <= self.offer.cores
            and self.used_memory_bytes + needs.memory_bytes <= self.offer.memory_bytes
        )


class Fleet:
    def __init__(self) -> None:
        self.members: dict[str, Member] = {}
        self.with_free_cores: dict[Member, None] = {}

    def hear(self, offer: Heartbeat, now: float) -> bool:
        """True if this changes what the fleet can do."""
        member = self.members.get(offer.runner)
        changed = member is None or member.offer.leaving != offer.leaving
        member = self.members[offer.runner] = member or Member(offer, now)
        member.offer, member.heard = offer, now
        self._file(member)
        return changed

    def remove(self, member: Member) -> None:
        del self.members[member.offer.runner]
        self.with_free_cores.pop(member, None)

    def take(self, member: Member, run: str, needs: Needs, alone: bool) -> None:
        cores = member.offer.cores if alone else needs.cores
        member.holds[run] = (cores, needs.memory_bytes)
        member.used_cores += cores
        member.used_memory_bytes += needs.memory_bytes
        self._file(member)

    def release(self, member: Member, run: str) -> None:
        cores, memory_bytes = member.holds.pop(run, (0, 0))
        member.used_cores -= cores
        member.used_memory_bytes -= memory_bytes
        self._file(member)

    def offers(self) -> list[Heartbeat]:
        return [member.offer for member in self.members.values() if not member.offer.leaving]

    def _file(self, member: Member) -> None:
        is_present = self.members.get(member.offer.runner) is member and not member.offer.leaving
        if is_present and member.used_cores < member.offer.cores:
            self.with_free_cores[member] = None
        else:
            self.with_free_cores.pop(member, None)
