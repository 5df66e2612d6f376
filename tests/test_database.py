"""Migrations."""

from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from agent.desk import Desk, DeskError
from storage.database import Database
from storage.tables import RunRow
from tests.support import ask, node_of
from tests.world import BUYER, FACTS, RELATED_QUESTION


def test_the_migrations_build_the_declared_tables(tmp_path: Path) -> None:
    database = Database(tmp_path / "desk.db")
    with database.engine.connect() as connection:
        # Full-text tables, and those that SQLite keeps behind them, have no declaration.
        virtual = tuple(connection.scalars(text("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%'")))
        options = {"include_name": lambda name, kind, _: kind != "table" or not name.startswith(virtual)}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), RunRow.metadata) == []
    database.engine.dispose()


def test_data_from_a_later_release_is_refused(home: Path) -> None:
    Desk().close()
    database = Database(home / "desk.db")
    with database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    database.engine.dispose()
    with pytest.raises(DeskError, match="newer release"):
        Desk()


@pytest.mark.usefixtures("environment")
def test_a_data_folder_may_have_any_name(tmp_path: Path) -> None:
    name = "資料 #1 100%20 what?"
    with Desk(tmp_path / name) as desk:
        desk.memory.approve([desk.memory.add(FACTS[BUYER]).id])
        assert node_of(ask(desk, RELATED_QUESTION), BUYER).from_memory
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert (tmp_path / name / "desk.db").exists()
