"""Reading and appending. Readers may use any thread; `append` belongs to one."""

import heapq
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Table, bindparam, delete, func, select, update

from tunery_core.errors import InputError
from tunery_proto.jobs import JobSpec, JobState, JobStatus
from tunery_scheduler.journal import schema
from tunery_scheduler.journal.database import insert_new, open_database
from tunery_scheduler.journal.entries import Event, Kind, RunEntry
from tunery_scheduler.journal.turn import Turn

PAGE = 5000
SYNC_SECONDS = 1.0


class UnknownJobError(InputError):
    def __init__(self, job: str) -> None:
        super().__init__(f"there is no job '{job}'", "Check the id.")


@dataclass(frozen=True)
class StoredJob:
    number: int
    status: JobStatus
    """As of the last checkpoint, which for an open job is a few seconds old."""


class Journal:
    def __init__(self, location: Path | str, turn: Turn | None = None) -> None:
        """With a `turn`, it appends only while that lasts."""
        self._turn = turn
        self.engine = open_database(location)
        self._writer: Connection | None = None
        self._synced = 0.0
        self._is_sqlite = self.engine.dialect.name == "sqlite"

    def close(self) -> None:
        if self._writer:
            self._writer.close()
            self._writer = None
        self.engine.dispose()

    def create(self, spec: JobSpec, status: JobStatus, idempotency_key: str | None = None) -> int:
        with self.engine.begin() as connection:
            row = {"id": status.job, "idempotency_key": idempotency_key, **_status_columns(status)}
            number: int = connection.execute(
                schema.jobs.insert().returning(schema.jobs.c.number), row
            ).scalar_one()
            connection.execute(schema.specs.insert(), {"job": number, "spec": _spec_text(spec)})
        return number

    def append(
        self, runs: Sequence[RunEntry], events: Sequence[Event], statuses: Sequence[JobStatus] = ()
    ) -> None:
        """Commit all of it or none. It is safe to repeat after an error."""
        writer = self._writing_connection()
        with writer.begin():
            if not (runs or events or statuses):
                writer.exec_driver_sql("SELECT 1").close()
            for table, rows in ((schema.runs, runs), (schema.events, events)):
                if rows:
                    insert_new(writer, table, rows)
            if statuses:
                _store_statuses(writer, statuses)
        if self._is_sqlite and time.monotonic() - self._synced >= SYNC_SECONDS:
            with writer.begin():
                writer.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").close()
            self._synced = time.monotonic()

    def replace_status(self, status: JobStatus) -> None:
        """For a job that no loop has open."""
        with self.engine.begin() as connection:
            _store_statuses(connection, [status])

    def replace_spec(self, number: int, spec: JobSpec) -> None:
        with self.engine.begin() as connection:
            connection.execute(
                update(schema.specs).where(schema.specs.c.job == number), {"spec": _spec_text(spec)}
            )

    def delete(self, job: str) -> None:
        number = self.job(job).number
        with self.engine.begin() as connection:
            for table in (schema.runs, schema.events, schema.specs):
                connection.execute(delete(table).where(table.c.job == number))
            connection.execute(delete(schema.jobs).where(schema.jobs.c.number == number))

    def job(self, job: str) -> StoredJob:
        found = self._jobs(schema.jobs.c.id == job)
        if not found:
            raise UnknownJobError(job)
        return found[0]

    def job_with_key(self, idempotency_key: str) -> StoredJob | None:
        return next(iter(self._jobs(schema.jobs.c.idempotency_key == idempotency_key)), None)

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

    def spec(self, number: int) -> JobSpec:
        for row in self._rows(select(schema.specs.c.spec).where(schema.specs.c.job == number)):
            return JobSpec.model_validate_json(row.spec)
        raise UnknownJobError(str(number))

    def runs(self, number: int, after: int = 0) -> Iterator[RunEntry]:
        return map(RunEntry._make, self._pages(schema.runs, number, after))

    def failed_runs(self, number: int, after: int = 0) -> Iterator[RunEntry]:
        return map(
            RunEntry._make, self._pages(schema.runs, number, after, schema.runs.c.failure.is_not(None))
        )

    def events(self, number: int, kinds: Iterable[Kind] = tuple(Kind), after: int = 0) -> Iterator[Event]:
        return map(
            Event._make, self._pages(schema.events, number, after, schema.events.c.kind.in_(list(kinds)))
        )

    def entries(self, number: int) -> Iterator[RunEntry | Event]:
        """The whole journal of one job, in order."""
        return heapq.merge(self.runs(number), self.events(number), key=attrgetter("sequence"))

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
        jobs = schema.jobs.c
        query = select(jobs.number, jobs.status).where(*conditions).order_by(jobs.number.desc()).limit(limit)
        return [StoredJob(row.number, JobStatus.model_validate_json(row.status)) for row in self._rows(query)]

    def _pages(
        self, table: Table, number: int, after: int, *conditions: ColumnElement[bool]
    ) -> Iterator[Row[Any]]:
        # A page at a time, so that a slow reader holds neither a connection nor the whole job.
        query = select(table).where(table.c.job == number, *conditions).order_by(table.c.sequence).limit(PAGE)
        while page := self._rows(query.where(table.c.sequence > after)):
            yield from page
            after = page[-1].sequence

    def _rows(self, query: Any) -> Sequence[Row[Any]]:
        with self.engine.connect() as connection:
            return connection.execute(query).all()


def _store_statuses(connection: Connection, statuses: Sequence[JobStatus]) -> None:
    rows = [{"job": status.job, **_status_columns(status)} for status in statuses]
    connection.execute(update(schema.jobs).where(schema.jobs.c.id == bindparam("job")), rows)


def _status_columns(status: JobStatus) -> dict[str, str]:
    return {"state": status.state.value, "status": status.model_dump_json()}


def _spec_text(spec: JobSpec) -> str:
    # With its defaults, so that a later release that changes one still reads the job that was run.
    return spec.model_dump_json()
