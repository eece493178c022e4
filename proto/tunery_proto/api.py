"""What the HTTP API takes and gives, besides jobs themselves."""

from typing import Literal

from pydantic import Field

from tunery_proto.base import Document
from tunery_proto.files import Sha256
from tunery_proto.jobs import JobStatus

MOST_BLOBS_ASKED = 10_000


class Complaint(Document):
    loc: tuple[str | int, ...] = ()
    """The field that is wrong, such as ["body", "budget", "runs"]."""
    msg: str


class Refusal(Document):
    """The body of every error."""

    detail: tuple[Complaint, ...]


class JobPage(Document):
    jobs: tuple[JobStatus, ...]
    """The newest first."""
    next: int | None
    """Pass it as `before` to get the next page; null on the last."""


class LogEntry(Document):
    sequence: int
    seconds: float
    """On the job's wall clock, which starts again with the final test."""
    kind: Literal["workers", "budget", "incumbent", "notice", "state", "failure"]
    text: str


class LogPage(Document):
    entries: tuple[LogEntry, ...]
    """Empty once there are no more for now."""
    next: int
    """Pass it as `after` to get what follows."""


class BlobNames(Document):
    blobs: tuple[Sha256, ...] = Field(max_length=MOST_BLOBS_ASKED)


class PoolLoad(Document):
    """What a pool of runners has, and what is asked of it."""

    runners: int = 0
    cores: int = 0
    busy_cores: int = 0
    running: int = 0
    waiting: int = 0
    """Runs that would start if there were more cores."""
    wanted_cores: int = 0
    """The cores of the running and the waiting runs."""
