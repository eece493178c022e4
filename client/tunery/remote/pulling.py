"""Writing a cluster's job as an ordinary job folder."""

from contextlib import closing
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from tunery.folder import JobFolder
from tunery.remote.session import Session
from tunery_core.blobs import sha256_of
from tunery_core.errors import InputError, TuneryError
from tunery_core.shipped_files import with_files
from tunery_proto.files import File
from tunery_proto.jobs import JobStatus
from tunery_scheduler.journal.store import Journal


def pull(session: Session, job_path: str, destination: Path) -> JobStatus:
    """The journal appears whole or not at all."""
    folder = JobFolder(destination.absolute())
    if folder.journal_file.exists():
        raise InputError("this folder already holds a job", "Choose another folder.", file=destination)
    job = session.ask(JobStatus, "GET", job_path).job
    try:
        folder.path.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.path, prefix=".pulling-") as scratch:
            fetched = Path(scratch, folder.journal_file.name)
            session.download(f"{job_path}/journal", fetched)
            with closing(Journal(fetched)) as journal:
                stored = journal.job(job)
                fetch = cache(lambda file: _local_copy(session, file, folder.path / "files"))
                journal.replace_spec(stored.number, with_files(journal.spec(stored.number), fetch))
            fetched.replace(folder.journal_file)
    except OSError as error:
        raise InputError(
            f"cannot write here: {error.strerror}", "Choose another folder.", file=destination
        ) from None
    return stored.status


def _local_copy(session: Session, file: File, files: Path) -> File:
    """A file that is still where it was submitted from, unchanged, is used there."""
    if file.sha256 is None:
        return file
    path = Path(file.path or "")
    if not (
        path.is_absolute()
        and path.is_file()
        and path.stat().st_size == file.size
        and sha256_of(path) == file.sha256
    ):
        path = files / file.sha256[:16] / PurePosixPath(file.name).name
        path.parent.mkdir(parents=True, exist_ok=True)
        session.download(f"/blobs/{file.sha256}", path)
        if sha256_of(path) != file.sha256:
            raise TuneryError(f"{path} arrived with a wrong checksum")
        if file.executable:
            path.chmod(path.stat().st_mode | 0o100)
    return file.model_copy(update={"path": str(path), "sha256": None})
