"""What the scheduler needs of a blob store. The embedded mode has none: there, files are read where they lie."""

from typing import Protocol

from tunery_proto.files import BlobAccess


class JobBlobs(Protocol):
    def access(self, job: str) -> BlobAccess: ...

    def put(self, job: str, content: bytes) -> str:
        """Store a payload for another service to fetch, and return its SHA-256."""

    def read(self, sha256: str) -> bytes: ...
