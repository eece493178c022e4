"""Reading and appending. Readers may use any thread; `append` belongs to one."""

import heapq
import logging
import struct
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, func, select, update

from tunery_core.bulk import collector_paused
from tunery_core.errors import InputError
from tunery_proto.jobs import JobSpec, JobState, JobStatus
from tunery_scheduler.journal import checksums, schema
from tunery_scheduler.journal.database import insert_new, open_database
from tunery_scheduler.journal.entries import Event, Kind, RunEntry
from tunery_scheduler.journal.turn import Turn

log = logging.getLogger(__name__)

PAGE = 5000
SYNC_SECONDS = 1.0
_TABLES = {RunEntry: (schema.runs, checksums.of_run), Event: (schema.events, checksums.of_event)}


class UnknownJobError(InputError):
    def __init__(self, job: str) -> None:
        super().__init__(f"there is no job '{job}'", "Check the id.")


class DamagedJournalError(InputError):
    def __init__(self, cause: str, file: Path | None) -> None:
        whole = "the whole folder from a copy" if file else "the database from a backup"
        super().__init__(
            f"the journal is damaged: {cause}", f"Restore {whole}, or start a new job.", file=file
        )


@dataclass(frozen=True)
class StoredJob:
    number: int
    status: JobStatus
    """As of the last checkpoint, which for an open job is a few seconds old."""


class Journal:
    def __init__(self, location: Path | str, turn: Turn | None = None, read_only: bool = False) -> None:
        """With a `turn`, it appends only while that lasts. A file that is `read_only` is not migrated."""
        self._turn = turn
        self.file = location if isinstance(location, Path) else None
        try:
            self.engine = open_database(location, read_only)
        except ValueError, KeyError:
            raise self.damage("a status cannot be read") from None
        self._writer: Connection | None = None
        self._synced = 0.0
        # Before 3.51.3, SQLite can lose pages if one connection commits while another starts a checkpoint.
        self._one_writer = threading.Lock() if self.file else nullcontext()

    def damage(self, cause: str) -> DamagedJournalError:
        return DamagedJournalError(cause, self.file)

    def close(self) -> None:
        if self._writer:
            self._writer.close()
            self._writer = None
        self.engine.dispose()

    def create(self, spec: JobSpec, status: JobStatus, idempotency_key: str | None = None) -> int:
        with self._one_writer, self.engine.begin() as connection:
            row = {"id": status.job, "idempotency_key": idempotency_key, **_status_columns(status)}
            number: int = connection.execute(
                schema.jobs.insert().returning(schema.jobs.c.number), row
            ).scalar_one()
            connection.execute(schema.specs.insert(), {"job": number, **_spec_columns(spec)})
        return number

    def append(
        self, runs: Sequence[RunEntry], events: Sequence[Event], statuses: Sequence[JobStatus] = ()
    ) -> None:
        """Commit all of it or none. It is safe to repeat after an error."""
        writer = self._writing_connection()
        with self._one_writer, writer.begin():
            if not (runs or events or statuses):
                writer.exec_driver_sql("SELECT 1").close()
            if runs:
                insert_new(writer, schema.runs, [(*run, checksums.of_run(run)) for run in runs])
            if events:
                insert_new(writer, schema.events, [(*event, checksums.of_event(event)) for event in events])
            if statuses:
                _store_statuses(writer, statuses)
        if self.file and time.monotonic() - self._synced >= SYNC_SECONDS:
            with self._one_writer, writer.begin():
                writer.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").close()
            self._synced = time.monotonic()

    def replace_status(self, status: JobStatus) -> None:
        """For a job that no loop has open."""
        with self._one_writer, self.engine.begin() as connection:
            _store_statuses(connection, [status])

    def replace_spec(self, number: int, spec: JobSpec) -> None:
        with self._one_writer, self.engine.begin() as connection:
            connection.execute(update(schema.specs).where(schema.specs.c.job == number), _spec_columns(spec))

    def delete(self, job: str) -> None:
        number = self._row_of(job).number
        with self._one_writer, self.engine.begin() as connection:
            for table in (schema.runs, schema.events, schema.specs):
                connection.execute(delete(table).where(table.c.job == number))
            connection.execute(delete(schema.jobs).where(schema.jobs.c.number == number))

    def job(self, job: str) -> StoredJob:
        return self._stored(self._row_of(job))

    def job_with_key(self, idempotency_key: str) -> StoredJob | None:
        rows = self._rows(select(schema.jobs).where(schema.jobs.c.idempotency_key == idempotency_key))
        return self._stored(rows[0]) if rows else None

    def open_jobs(self, limit: int | None = None) -> list[StoredJob]:
        """The oldest first. A limit leaves out the oldest."""
        is_open = schema.jobs.c.state.in_([state for state in JobState if not state.ended])
        return self._jobs(is_open, limit=limit)[::-1]

    def count_by_state(self) -> dict[str, int]:
        state = schema.jobs.c.state
        return {
            row.state: row.jobs
            for row in self._rows(select(state, func.count().label("jobs")).group_by(state))
        }

    def jobs(self, limit: int, before: int | None = None) -> list[StoredJob]:
        """The newest first. `before` is the number of the previous page's last job."""
        return self._jobs(*([] if before is None else [schema.jobs.c.number < before]), limit=limit)

    @collector_paused()
    def spec(self, number: int) -> JobSpec:
        return JobSpec.model_validate_json(self.spec_json(number))

    def spec_json(self, number: int) -> str:
        for row in self._rows(select(schema.specs).where(schema.specs.c.job == number)):
            self._check(row, lambda row: checksums.of_text(row.spec), "the scenario")
            return str(row.spec)
        raise UnknownJobError(str(number))

    def runs(self, number: int, after: int = 0) -> Iterator[RunEntry]:
        return self._read(RunEntry, number, after)

    def failed_runs(self, number: int, after: int = 0) -> Iterator[RunEntry]:
        return self._read(RunEntry, number, after, schema.runs.c.failure.is_not(None))

    def first_runs(self, number: int) -> Iterator[RunEntry]:
        """Of each configuration but the default, in the order of their numbers."""
        return self._read(RunEntry, number, 0, schema.runs.c.parameters.is_not(None))

    def events(self, number: int, kinds: Iterable[Kind] = tuple(Kind), after: int = 0) -> Iterator[Event]:
        return self._read(Event, number, after, schema.events.c.kind.in_(list(kinds)))

    def entries(self, number: int) -> Iterator[RunEntry | Event]:
        """The whole journal of one job, in order, up to its latest commit."""
        last = self.last_sequence(number)
        events = self._read(Event, number, 0)
        entries: Iterator[RunEntry | Event] = heapq.merge(
            self.runs(number), events, key=attrgetter("sequence")
        )
        for expected in range(1, last + 1):
            entry = next(entries, None)
            if entry is None or entry.sequence != expected:
                raise self.damage(f"entry {expected} of {last} is missing")
            yield entry

    def last_sequence(self, number: int) -> int:
        last = (
            select(func.max(table.c.sequence)).where(table.c.job == number)
            for table in (schema.runs, schema.events)
        )
        return max(int(self._rows(query)[0][0] or 0) for query in last)

    def _writing_connection(self) -> Connection:
        if self._turn:
            return self._turn.connection()
        self._writer = self._writer or self.engine.connect()
        return self._writer

    def _jobs(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[StoredJob]:
        query = select(schema.jobs).where(*conditions).order_by(schema.jobs.c.number.desc()).limit(limit)
        found = []
        for row in self._rows(query):
            try:
                found.append(self._stored(row))
            except DamagedJournalError as error:
                if self.file:
                    raise
                log.error(error.cause)  # in a cluster, one job must not hide all others
        return found

    def _row_of(self, job: str) -> Row[Any]:
        for row in self._rows(select(schema.jobs).where(schema.jobs.c.id == job)):
            return row
        raise UnknownJobError(job)

    def _stored(self, row: Row[Any]) -> StoredJob:
        self._check(row, lambda row: checksums.of_text(row.state + row.status), f"the status of job {row.id}")
        return StoredJob(row.number, JobStatus.model_validate_json(row.status))

    def _read[E: (RunEntry, Event)](
        self, kind: type[E], number: int, after: int, *conditions: ColumnElement[bool]
    ) -> Iterator[E]:
        table, checksum = _TABLES[kind]
        sequence = table.c.sequence
        query = select(table).where(table.c.job == number, *conditions).order_by(sequence)
        # A page at a time, so that a slow reader holds neither a connection nor the whole job. It is bounded
        # at both ends: with a LIMIT and stale statistics, PostgreSQL sorts all later rows for each page.
        following = select(func.min(sequence)).where(table.c.job == number)
        while start := self._rows(following.where(sequence > after))[0][0]:
            if not isinstance(start, int):
                raise self.damage(f"the entry after {after} has no number")
            page = self._rows(query.where(sequence.between(start, start + PAGE)))
            for row in page:
                self._check(row, checksum, f"entry {row.sequence}")
                yield kind._make(row[:-1])
            after = start + PAGE

    def _check(self, row: Any, checksum: Callable[[Any], int], name: str) -> None:
        try:
            if row[-1] is None or row[-1] == checksum(row):
                return
        except TypeError, struct.error:  # SQLite lets a column hold any type
            pass
        raise self.damage(f"{name} is not as it was written")

    def _rows(self, query: Any) -> Sequence[Row[Any]]:
        with self.engine.connect() as connection:
            return connection.execute(query).all()


def _store_statuses(connection: Connection, statuses: Sequence[JobStatus]) -> None:
    rows = [{"job": status.job, **_status_columns(status)} for status in statuses]
    connection.execute(update(schema.jobs).where(schema.jobs.c.id == bindparam("job")), rows)


def _status_columns(status: JobStatus) -> dict[str, object]:
    state, text = status.state.value, status.model_dump_json()
    return {"state": state, "status": text, "checksum": checksums.of_text(state + text)}


def _spec_columns(spec: JobSpec) -> dict[str, object]:
    # With its defaults, so that a later release that changes one still reads the job that was run.
    text = spec.model_dump_json()
    return {"spec": text, "checksum": checksums.of_text(text)}
