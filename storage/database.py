"""Connections, transactions and migrations."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.orm import Session

from storage.tables import MetaRow

MIGRATIONS = Path(__file__).parent / "migrations"


class NewerDataError(Exception):
    """The database was written by a later release."""


def sqlite_url(file: Path) -> str:
    """With the path escaped: a folder's name may hold ? or %."""
    return URL.create("sqlite", database=str(file)).render_as_string()


class Database:
    def __init__(self, file: Path) -> None:
        self.engine = create_engine(
            sqlite_url(file), connect_args={"timeout": 60}, pool_size=10, max_overflow=-1, hide_parameters=True
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
        self._locking = self.engine.execution_options(begin="BEGIN IMMEDIATE")
        # SQLite makes a blocked writer poll; threads of one process queue here instead.
        self._writer = threading.Lock()
        with FileLock(f"{file}.migrating"):
            self._migrate()

    @contextmanager
    def read(self) -> Iterator[Session]:
        with Session(self.engine) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction that holds the write lock from its start, so what it reads stays true."""
        with self._writer, Session(self._locking, expire_on_commit=False) as session, session.begin():
            yield session

    def meta(self, key: str) -> str | None:
        with self.read() as session:
            row = session.get(MetaRow, key)
            return row.value if row else None

    def checkpoint(self) -> None:
        """Empty the write-ahead log, which still holds what was just deleted."""
        with closing(self.engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _migrate(self) -> None:
        known = sorted(path.name.split("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
        with self.write() as session:
            connection = session.connection()
            current = None
            if inspect(connection).has_table("alembic_version"):
                current = connection.scalar(text("SELECT version_num FROM alembic_version"))
            if current == known[-1]:
                return
            if current is not None and current not in known:
                raise NewerDataError

            from alembic import command
            from alembic.config import Config

            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql(connection.get_execution_options().get("begin", "BEGIN"))
