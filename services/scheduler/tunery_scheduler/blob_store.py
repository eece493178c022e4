"""The files of all jobs, each stored once under its SHA-256."""

import hashlib
import hmac
import logging
import os
import re
import shutil
import stat
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO

from tunery_core.blobs import ROUTE, sha256_of
from tunery_core.errors import InputError, TuneryError
from tunery_core.shipped_files import Location, files_of, with_files
from tunery_proto.base import Document
from tunery_proto.files import BlobAccess, File
from tunery_scheduler.journal.blob_uses import BlobUses
from tunery_scheduler.refusals import FieldError

log = logging.getLogger(__name__)

LOST = "the scheduler's copy is missing or was damaged; submitting the scenario again uploads it"
UNUSED_SECONDS = 24 * 3600
"""How long an upload that no job names is kept, and a payload for another service."""


class Upload:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.digest = hashlib.sha256()

    def write(self, chunk: bytes) -> None:
        self._file.write(chunk)
        self.digest.update(chunk)

    def sync(self) -> None:
        self._file.flush()
        os.fsync(self._file.fileno())


class BlobStore:
    """An owner is a job or a study. A blob goes with its last owner."""

    def __init__(self, folder: Path, uses: BlobUses, url: str, secret: str) -> None:
        self._uploads, self._payloads, self.scratch = (
            folder / "blobs",
            folder / "payloads",
            folder / "scratch",
        )
        self._uses = uses
        self._url = url.rstrip("/")
        self._secret = secret.encode()
        self._lock = threading.Lock()  # a blob is not removed between being found and being claimed
        shutil.rmtree(self.scratch, ignore_errors=True)
        for part in (self._uploads, self._payloads, self.scratch):
            part.mkdir(mode=0o700, parents=True, exist_ok=True)

    def path(self, sha256: str) -> Path:
        return self._uploads / _plain(sha256)

    def has(self, sha256: str) -> bool:
        """Asking keeps an unused blob for another day."""
        with suppress(FileNotFoundError):
            os.utime(self.path(sha256))
            return True
        return False

    def read(self, sha256: str) -> bytes:
        self.drop_if_damaged(sha256)
        if not self.has(sha256):
            raise TuneryError(f"cannot read the blob {sha256}: {LOST}")
        return self.path(sha256).read_bytes()

    def drop_if_damaged(self, sha256: str) -> None:
        """Else it would count as uploaded, and never be sent again."""
        with suppress(FileNotFoundError):
            if sha256_of(self.path(sha256)) != sha256:
                log.error("dropped a damaged blob", extra={"blob": sha256[:16]})
                self.path(sha256).unlink()

    @contextmanager
    def receive(self, sha256: str) -> Iterator[Upload]:
        with self._writing(self.path) as upload:
            yield upload
            if (actual := upload.digest.hexdigest()) != sha256:
                raise InputError(f"the upload's SHA-256 is {actual}", "Put it under that name.")

    def put(self, owner: str, pieces: Iterable[bytes]) -> str:
        with self._writing(lambda sha256: self._payload(owner, sha256)) as upload:
            for piece in pieces:
                upload.write(piece)
        return upload.digest.hexdigest()

    def discard(self, owner: str, sha256: str) -> None:
        self._payload(owner, sha256).unlink(missing_ok=True)

    def access(self, owner: str) -> BlobAccess:
        signature = hmac.digest(self._secret, f"blobs of {owner}".encode(), "sha256").hex()
        return BlobAccess(url=f"{self._url}{ROUTE}{owner}", signature=signature)

    def is_signed(self, owner: str, signature: str) -> bool:
        return hmac.compare_digest(self.access(owner).signature.encode(), signature.encode())

    def owned_path(self, owner: str, sha256: str) -> Path | None:
        if (payload := self._payload(owner, sha256)).exists():
            return payload
        return self.path(sha256) if self._uses.owns(owner, sha256) else None

    def with_sizes[D: Document](self, document: D) -> D:
        """Check that every file can be found, and give each blob its true size."""
        sizes = {file: self._size(where, file) for where, file in files_of(document)}
        if all(file.size == size for file, size in sizes.items()):
            return document
        return with_files(document, lambda file: file.model_copy(update={"size": sizes[file]}))

    def keep[D: Document](self, owner: str, document: D) -> D:
        with self._lock:
            document = self.with_sizes(document)
            blobs = {file.sha256 for _, file in files_of(document) if file.sha256}
            self._uses.add(owner, blobs)
            for sha256 in blobs:
                self.path(sha256).chmod(stat.S_IRUSR)
        return document

    def release(self, owner: str, remove_unused: bool = True) -> None:
        with self._lock:
            unused = self._uses.remove(owner)
            for sha256 in unused if remove_unused else ():
                self.path(sha256).unlink(missing_ok=True)
        for payload in self._payloads.glob(f"{_plain(owner)}.*"):
            payload.unlink(missing_ok=True)

    def sweep(self) -> None:
        """A blob that a job has named is read-only. That saves it from a scheduler on the wrong database."""
        limit = time.time() - UNUSED_SECONDS
        with self._lock:
            used = self._uses.all()
            for path in (*self._uploads.iterdir(), *self._payloads.iterdir()):
                with suppress(FileNotFoundError):
                    status = path.stat()
                    if path.name not in used and status.st_mode & stat.S_IWUSR and status.st_mtime < limit:
                        path.unlink()

    def _payload(self, owner: str, sha256: str) -> Path:
        return self._payloads / f"{_plain(owner)}.{_plain(sha256)}"

    def _size(self, where: Location, file: File) -> int:
        name = PurePosixPath(file.name)
        if name.is_absolute() or ".." in name.parts or not name.parts or "\0" in file.name:
            raise FieldError((*where, "name"), "a file's name must be a relative path without '..'")
        if file.sha256 is None:
            if not file.path:
                raise FieldError(where, "a file needs a sha256, or a path that the runners can read")
            return file.size
        try:
            size = self.path(file.sha256).stat().st_size
            if file.size in (0, size):
                return size
            self.drop_if_damaged(file.sha256)
            return self.path(file.sha256).stat().st_size
        except FileNotFoundError:
            remedy = f"Upload it with PUT /v1/blobs/{file.sha256}."
            raise FieldError((*where, "sha256"), f"'{file.name}' has not been uploaded", remedy) from None

    @contextmanager
    def _writing(self, destination: Callable[[str], Path]) -> Iterator[Upload]:
        """`destination` is given the content's SHA-256."""
        descriptor, name = tempfile.mkstemp(dir=self.scratch)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield (upload := Upload(file))
            Path(name).replace(destination(upload.digest.hexdigest()))
        finally:
            Path(name).unlink(missing_ok=True)


def _plain(name: str) -> str:
    if not re.fullmatch(r"[\w-]{1,100}", name, re.ASCII):
        raise InputError("a blob's name is its SHA-256 in hexadecimal")
    return name
