"""Opening either database, and bringing it to the current format."""

from pathlib import Path
from sqlite3 import Connection as SqliteConnection

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text

from tunery_core.errors import InputError
from tunery_scheduler.journal.schema import FORMAT_VERSION


def open_database(location: Path | str) -> Engine:
    """A file is SQLite; text is a database URL."""
    url = URL.create("sqlite", database=str(location)) if isinstance(location, Path) else make_url(location)
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": 60})
        event.listen(engine, "connect", _configure_sqlite)
    else:
        engine = create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True)
    with engine.connect() as connection:
        if _version(connection) != FORMAT_VERSION:
            _migrate(connection)
    return engine


def _configure_sqlite(connection: SqliteConnection, _record: object) -> None:
    # A commit then survives the death of the process without waiting for the disk. `Journal` syncs each second.
    connection.execute("PRAGMA synchronous=NORMAL")


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def _migrate(connection: Connection) -> None:
    from alembic import command, config, util

    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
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
