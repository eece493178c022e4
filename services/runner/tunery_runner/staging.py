"""Bringing a run's files into the cache, unpacked, before its clock starts."""

import bz2
import errno
import gzip
import lzma
import stat
import time
import zlib
from collections.abc import Callable
from functools import partial
from io import BufferedIOBase
from pathlib import Path

from tunery_core.errors import TuneryError
from tunery_proto.files import BlobAccess, File
from tunery_runner.cache import Cache, CacheFullError, Entry
from tunery_runner.executor import Cancellation, RefusedError, UnfitError
lazy from tunery_core.blobs import BlobError, fetch_blob

Opener = Callable[[str], BufferedIOBase]

_UNPACKERS: dict[str, Opener] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open, "lzma": lzma.open}
_CHUNK_BYTES = 2**20
_PAUSES = (0.05, 0.2, 0.5, 1, 1, 2)
"""Seconds between tries on a full volume. A run that fills it is soon stopped, and its files removed."""
NO_ROOM = "the RAM volume is full. Make room there, or choose another by TUNERY_RAM_DIR"


class StagingError(TuneryError):
    """A file of the run cannot be had."""


class UnreachableFileError(StagingError, UnfitError):
    """The cause lies with this runner, its mounts or the scheduler, not in the file's content."""


class _NoRoomError(Exception):
    pass


def staged_name(file: File, unpack: bool) -> str:
    """The file's name within a run's folder, which it must not lead out of."""
    parts = file.name.split("/")
    if ".." in parts or not parts[0] or parts[-1] in ("", ".") or "\0" in file.name:
        raise StagingError(f"the file name {file.name!r} leads out of the run's folder")
    return file.name.rpartition(".")[0] if unpack and _unpacker(file) else file.name


class Staging:
    """The cache entries that one run holds."""

    def __init__(self, cache: Cache, blobs: BlobAccess | None, cancellation: Cancellation) -> None:
        self._cache = cache
        self._blobs = blobs
        self._cancellation = cancellation
        self._entries: list[Entry] = []

    def stage(self, files: dict[str, tuple[File, bool]]) -> dict[str, str]:
        """For each name's file, and whether to unpack it, the path of its bytes."""
        pauses = iter(_PAUSES)
        while True:
            try:
                return {name: self._source(*wanted) for name, wanted in files.items()}
            except _NoRoomError as error:
                self.release()
                self._cache.drop_unused()
                if (pause := next(pauses, None)) is None:
                    raise self._failed_here(f"cannot stage {error}: {NO_ROOM}") from None
                time.sleep(pause)
            except CacheFullError as full:
                needed = full.wanted_bytes + sum(entry.size for entry in self._entries)
                self.release()  # two runs that each kept a part could wait for each other for ever
                if needed > self._cache.limit_bytes:
                    raise self._failed_here(
                        f"the run's files need more than the {self._cache.limit_bytes} bytes of the cache."
                        " Unpack them beforehand, or raise TUNERY_CACHE_SIZE"
                    ) from None
                self._cache.wait_for_release(1)
            self._give_up_if_cancelled()

    def release(self) -> None:
        if self._entries:
            self._cache.release(self._entries)
            self._entries = []

    def _source(self, file: File, unpack: bool) -> str:
        unpacker = _unpacker(file) if unpack else None
        try:
            if file.sha256:
                return self._acquire(
                    (file.sha256, unpacker, file.executable), partial(self._fetch, file, unpacker)
                )
            return self._local(file, unpacker)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            number = getattr(error, "errno", None)
            if number == errno.ENOSPC:
                raise _NoRoomError(file.path or file.name) from None
            cause = getattr(error, "strerror", None) or error
            problem = f"cannot stage {file.path or file.name}: {cause}"
            # The unpackers' complaints about content have no errno. No runner would do better.
            raise (RefusedError(problem) if number is None else self._failed_here(problem)) from None

    def _failed_here(self, problem: str) -> TuneryError:
        """A job without blobs has this machine alone, and stops. Crashes would count against configurations."""
        return RefusedError(problem) if self._blobs is None else UnreachableFileError(problem)

    def _local(self, file: File, unpacker: Opener | None) -> str:
        if file.path is None:
            raise StagingError(f"the file {file.name!r} has neither a path nor a checksum")
        status = Path(file.path).stat()
        if stat.S_ISREG(status.st_mode):
            executable = file.executable or bool(status.st_mode & stat.S_IXUSR)
            key = (file.path, status.st_size, status.st_mtime_ns, unpacker, executable)
            try:
                return self._acquire(key, partial(self._copy, file.path, unpacker, executable, 0))
            except CacheFullError:
                if unpacker:
                    raise
        return str(Path(file.path).absolute())  # a folder, or too large: it is used where it is

    def _acquire(self, key: tuple[object, ...], fill: Callable[[Entry], None]) -> str:
        self._entries.append(self._cache.acquire(key, fill))
        return self._entries[-1].path

    def _fetch(self, file: File, unpacker: Opener | None, entry: Entry) -> None:
        if not (self._blobs and file.sha256):
            raise StagingError(f"the request does not say where to fetch {file.name}")
        self._cache.resize(entry, file.size)
        fetched = Path(entry.path + ".packed" if unpacker else entry.path)
        try:
            fetch_blob(
                self._blobs,
                file.sha256,
                fetched,
                max_bytes=file.size or self._cache.limit_bytes,
                abandoned=lambda: self._cancellation.requested,
            )
        except BlobError as error:
            raise UnreachableFileError(f"cannot stage {file.name}: {error}") from None
        if not unpacker:
            fetched.chmod(_mode(file.executable))
            return
        try:
            self._copy(str(fetched), unpacker, file.executable, file.size, entry)
        finally:
            fetched.unlink()

    def _copy(self, source: str, unpacker: Opener | None, executable: bool, held: int, entry: Entry) -> None:
        """`held` is what the entry needs beside the copy, while that is made."""
        self._cache.resize(entry, Path(source).stat().st_size)
        with (
            unpacker(source) if unpacker else Path(source).open("rb") as reader,
            Path(entry.path).open("xb") as writer,
        ):
            while chunk := reader.read(_CHUNK_BYTES):
                self._give_up_if_cancelled()
                self._cache.resize(entry, max(entry.size, held + writer.tell() + len(chunk)))
                writer.write(chunk)
        Path(entry.path).chmod(_mode(executable))

    def _give_up_if_cancelled(self) -> None:
        if self._cancellation.requested:
            raise StagingError("the run was cancelled")


def _unpacker(file: File) -> Opener | None:
    stem, _, suffix = file.name.rpartition("/")[2].rpartition(".")
    return _UNPACKERS.get(suffix.lower()) if stem.strip(".") else None


def _mode(executable: bool) -> int:
    return 0o500 if executable else 0o400
