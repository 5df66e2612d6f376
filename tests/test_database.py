"""Migrations."""

from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from agent.desk import Desk, DeskError
from storage.tables import RunRow
from tests.support import ask, node_of
from tests.world import BUYER, FACTS, RELATED_QUESTION


@pytest.mark.both_stores
def test_the_migrations_build_the_declared_tables(desk: Desk) -> None:
    with desk._home.db.engine.connect() as connection:
        # The word indexes, and the tables that SQLite keeps behind them, have no declaration.
        options = {"include_name": lambda name, *_: "_words" not in (name or "")}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), RunRow.metadata) == []


@pytest.mark.both_stores
def test_data_from_a_later_release_is_refused() -> None:
    with Desk() as desk, desk._home.db.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(DeskError, match="newer release"):
        Desk()


@pytest.mark.usefixtures("environment")
@pytest.mark.slow
def test_a_data_folder_may_have_any_name(tmp_path: Path) -> None:
    name = "資料 #1 100%20 what?"
    with Desk(tmp_path / name) as desk:
        desk.memory.approve([desk.memory.add(FACTS[BUYER]).id])
        assert node_of(ask(desk, RELATED_QUESTION), BUYER).from_memory
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert (tmp_path / name / "desk.db").exists()
