"""What the scheduler needs of a blob store. The embedded mode has none: there, files are read where they lie."""

from collections.abc import Iterable
from typing import Protocol

from tunery_proto.base import Document
from tunery_proto.files import BlobAccess


class JobBlobs(Protocol):
    def access(self, owner: str, /) -> BlobAccess: ...

    def put(self, owner: str, pieces: Iterable[bytes], /) -> str:
        """Store a payload for another service to fetch, and return its SHA-256."""

    def discard(self, owner: str, sha256: str, /) -> None:
        """Remove a payload before its day is over."""

    def read(self, sha256: str) -> bytes: ...

    def with_sizes[D: Document](self, document: D) -> D: ...

    def keep[D: Document](self, owner: str, document: D, /) -> D:
        """Hold on to the blobs that a job or a study names, until it is released."""

    def release(self, owner: str, /, remove_unused: bool = True) -> None: ...
