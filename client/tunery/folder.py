"""A job's folder: its journal, and the lock that keeps a second process out."""

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import SQLITE_CORRUPT, SQLITE_NOTADB

from sqlalchemy.exc import DBAPIError

from tunery_core.errors import InputError, TuneryError
from tunery_proto.jobs import JobRecord
from tunery_scheduler.journal.records import JobReader
from tunery_scheduler.journal.store import DamagedJournalError, Journal

_LEAST_ROOM_BYTES = 2**16


class JobFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.journal_file = self.path / "journal.sqlite"

    @contextmanager
    def writing(self) -> Iterator[Journal]:
        """The folder's journal, made if there is none, for this process alone."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = (self.path / "lock").open("a")
        except OSError as error:
            raise InputError(
                f"cannot write here: {error.strerror}", "Choose another folder.", file=self.path
            ) from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                remedy = "Wait for it to end, or choose another folder."
                raise InputError("another Tunery is using this folder", remedy, file=self.path) from None
            except OSError as error:
                remedy = "The journal needs file locks. Choose a folder on another file system."
                raise InputError(f"cannot lock here: {error.strerror}", remedy, file=self.path) from None
            with self._journal() as journal:
                yield journal

    @contextmanager
    def reading(self) -> Iterator[JobReader]:
        """The job, also while it is running."""
        self.require_journal()
        with self._journal(read_only=True) as journal, self.decoding():
            yield JobReader(journal, self.job_in(journal))

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Around reads of the journal: rows from format 1 have no checksum, so damage shows as nonsense."""
        try:
            yield
        except UnicodeEncodeError:
            raise
        except ValueError, IndexError:
            raise self._damaged("an entry cannot be read") from None

    def record(self) -> JobRecord:
        with self.reading() as reader:
            return reader.record()

    def require_journal(self) -> None:
        if not self.journal_file.is_file():
            raise InputError(
                "there is no job here", "Give the folder that was `tunery run`'s --out.", file=self.path
            )

    def job_in(self, journal: Journal) -> str:
        jobs = journal.jobs(limit=2)
        if not jobs:
            raise InputError("the job here never started", "Start it with `tunery run`.", file=self.path)
        if len(jobs) > 1:
            raise InputError("this folder holds a study, not a job", "Use `tunery study`.", file=self.path)
        return jobs[0].status.job

    @contextmanager
    def _journal(self, read_only: bool = False) -> Iterator[Journal]:
        try:
            with closing(Journal(self.journal_file, read_only=read_only)) as journal:
                yield journal
        except DBAPIError as error:
            if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF in (SQLITE_CORRUPT, SQLITE_NOTADB):
                raise self._damaged(str(error.orig)) from None
            is_full = shutil.disk_usage(self.path).free < _LEAST_ROOM_BYTES  # SQLite may only say "I/O error"
            cause = "the disk is full. What was recorded is safe." if is_full else error.orig
            raise TuneryError(f"{self.journal_file}: cannot use the journal: {cause}") from None

    def _damaged(self, cause: str) -> InputError:
        return DamagedJournalError(cause, self.journal_file)
