"""Sending a job's or a study's files to the scheduler, but for those that it has."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tunery.remote.session import RefusedError, Session
from tunery.remote.travel import is_under
from tunery_core.blobs import sha256_of
from tunery_core.errors import InputError
from tunery_core.shipped_files import files_of, with_files
from tunery_proto.api import MOST_BLOBS_ASKED, BlobNames
from tunery_proto.base import Document
from tunery_proto.files import File

_THREADS = 4
_CHUNK_BYTES = 2**20


def upload_files[D: Document](session: Session, document: D, shared: Iterable[Path] = ()) -> D:
    """The document with its files as blobs. Those under a `shared` folder stay paths."""
    folders = list(shared)
    files = {file for _, file in files_of(document)}
    paths = sorted({Path(file.path) for file in files if file.path and _travels(file, file.path, folders)})
    with ThreadPoolExecutor(_THREADS) as pool:
        names = dict(zip(paths, pool.map(_checksum, paths), strict=True))
        sources = {name: path for path, name in names.items()}
        list(pool.map(lambda name: _upload(session, name, sources[name]), _missing(session, list(sources))))

    def as_blob(file: File) -> File:
        name = file.path and names.get(Path(file.path))
        return file.model_copy(update={"sha256": name}) if name else file

    return with_files(document, as_blob)


def _travels(file: File, path: str, shared: list[Path]) -> bool:
    """A file that has a checksum is a blob wherever it lies. If it is not here, the scheduler may have it."""
    return Path(path).exists() if file.sha256 else not is_under(path, shared)


def _checksum(path: Path) -> str:
    try:
        return sha256_of(path)
    except OSError as error:
        remedy = "If only the runners have it, name its folder with --shared."
        raise InputError(f"cannot send this file: {error.strerror}", remedy, file=path) from None


def _missing(session: Session, names: list[str]) -> Iterator[str]:
    for start in range(0, len(names), MOST_BLOBS_ASKED):
        asked = BlobNames(blobs=tuple(names[start : start + MOST_BLOBS_ASKED]))
        yield from session.ask(BlobNames, "POST", "/blobs/missing", asked).blobs


def _upload(session: Session, name: str, path: Path) -> None:
    def attempt() -> None:
        with path.open("rb") as file:
            chunks = iter(partial(file.read, _CHUNK_BYTES), b"")
            headers = {"Content-Length": str(path.stat().st_size)}
            session.once("PUT", f"/blobs/{name}", content=chunks, headers=headers)

    try:
        session.patiently(attempt)
    except RefusedError as error:
        cause = "it changed while it was being sent" if error.status == 422 else error.cause
        raise InputError(f"cannot send this file: {cause}", error.remedy, file=path) from None
