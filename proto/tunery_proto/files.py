"""Files and instances, wherever their bytes are."""

from typing import Annotated

from pydantic import Field

from tunery_proto.base import Document

Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class File(Document):
    """A file that a run needs: a blob if `sha256` is set, else `path` as the runner sees it."""

    name: str
    """The relative name that the staged copy keeps."""
    path: str | None = None
    sha256: Sha256 | None = None
    size: int = Field(default=0, ge=0)
    executable: bool = False


class BlobAccess(Document):
    """Lets a service fetch one job's blobs: GET `{url}/{sha256}?signature={signature}`."""

    url: str
    signature: str


class Instance(Document):
    """One problem for the solver."""

    name: str
    """Unique in its job. It is what the solver gets as `{instance}` when there are no files."""
    files: tuple[File, ...] = ()
    """Staged side by side; `{instance}` is the first."""
    arguments: str = ""
    """SMAC's instance specifics, or the extra arguments on a line of irace's list."""
    seed: int | None = None
    """Set when the list of instances prescribes the seed."""
    answer: str | None = None
    """The known right answer."""
