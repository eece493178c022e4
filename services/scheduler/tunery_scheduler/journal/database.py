"""Where the two databases differ: opening them, migrating them, and inserting many rows."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pydantic_core import to_json
from sqlalchemy import Connection, Engine, Table, create_engine, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError
lazy from alembic import command, config, util

from tunery_core.errors import InputError
from tunery_scheduler.journal.schema import FORMAT_VERSION
from tunery_scheduler.journal.sqlite_file import copy_in_memory, create_sqlite_engine

# Without these, a server whose machine has vanished holds a call for hours.
_IMPATIENCE = {
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
}
# After a failover, a standby would otherwise be kept and refuse every commit.
_ONLY_PRIMARIES = {"target_session_attrs": "read-write"}


def open_database(location: Path | str, read_only: bool) -> Engine:
    """A file is SQLite; text is a PostgreSQL URL."""
    if isinstance(location, Path):
        engine = create_sqlite_engine(location, read_only)
    else:
        engine = create_postgresql_engine(location)
    with engine.connect() as connection:
        if _version(connection) == FORMAT_VERSION:
            return engine
    if read_only:
        engine = copy_in_memory(engine)
    with engine.connect() as connection:
        _migrate(connection)
    return engine


def create_postgresql_engine(location: str) -> Engine:
    try:
        url = make_url(location)
        if url.get_backend_name() not in ("postgresql", "postgres"):
            raise ValueError(url.drivername)
    except ArgumentError, ValueError:
        remedy = (
            "Write postgresql://USER:PASSWORD@HOST:5432/DATABASE, with special characters percent-encoded."
        )
        raise InputError("TUNERY_DATABASE_URL is not a PostgreSQL URL", remedy) from None
    options = {
        name: value for name, value in (_IMPATIENCE | _ONLY_PRIMARIES).items() if name not in url.query
    }
    options["client_encoding"] = "utf8"  # or a database in SQL_ASCII gives bytes for text
    return create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, connect_args=options)


def require_usable(connection: Connection) -> None:
    """Of PostgreSQL, at the start: a character that it cannot store would stop the scheduler in mid-job."""
    encoding = connection.scalar(text("SHOW server_encoding"))
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise InputError(
            f"the database of TUNERY_DATABASE_URL has the encoding {encoding}, which lacks most characters",
            "Make it with CREATE DATABASE … ENCODING 'UTF8' TEMPLATE template0.",
        )
    if not connection.scalar(text("SELECT has_schema_privilege(current_schema(), 'CREATE')")):
        raise InputError(
            "the user of TUNERY_DATABASE_URL may not create tables",
            "Make it the database's owner, or GRANT CREATE ON SCHEMA public to it.",
        )


def trouble(error: Exception) -> str:
    """What the database said, as that its disk is full. Nothing of its address: probes show this to anyone."""
    said = error.orig if isinstance(error, DBAPIError) else None
    if getattr(said, "sqlstate", None):
        return f"the scheduler's database refuses: {str(said).splitlines()[0]}"
    return "the scheduler cannot reach its database"


def insert_new(connection: Connection, table: Table, rows: Sequence[tuple[object, ...]]) -> None:
    """Rows that are already there are skipped: a commit whose confirmation got lost is sent again.

    The SQL is written out because SQLAlchemy's work on each row would cost more than the commit.
    """
    names = _column_names(table)
    if connection.dialect.name == "sqlite":
        values = ",".join("?" * len(names))
        connection.exec_driver_sql(
            f"INSERT INTO {table.name} VALUES ({values}) ON CONFLICT DO NOTHING", list(rows)
        )
    else:
        records = to_json(
            [dict(zip(names, row, strict=True)) for row in rows], inf_nan_mode="strings"
        ).decode()
        source = f"json_populate_recordset(NULL::{table.name}, %s::json)"
        connection.exec_driver_sql(
            f"INSERT INTO {table.name} SELECT * FROM {source} ON CONFLICT DO NOTHING", (records,)
        )


@cache
def _column_names(table: Table) -> list[str]:
    return [str(column.name) for column in table.columns]


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def _migrate(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        # The driver would otherwise commit each CREATE alone, and a kill could leave half a schema.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option(
        "script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%")
    )
    try:
        command.upgrade(settings, "head")
    except util.CommandError:
        raise InputError(
            f"the journal has format {_version(connection)}, and this Tunery knows up to {FORMAT_VERSION}",
            "Upgrade Tunery.",
        ) from None
    connection.commit()
