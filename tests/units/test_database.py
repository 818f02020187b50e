import asyncio
import sqlite3
from contextlib import closing, suppress

import pytest

from core.errors import OperatorError, Refusal
from storage import meta, schema
from storage.database import open_database


@pytest.fixture
async def db(tmp_path):
    async with open_database(tmp_path / "betimes.db") as db:
        yield db


async def test_a_cancelled_transaction_is_not_saved_by_another_task_s_commit(db):
    written = asyncio.Event()

    async def half_done():
        async with db.transaction():
            await meta.put(db, "half", "done")
            written.set()
            await asyncio.Event().wait()

    first = asyncio.create_task(half_done())
    await written.wait()
    second = asyncio.create_task(meta.put(db, "whole", "done"))
    first.cancel()
    await second
    assert (await meta.get(db, "half"), await meta.get(db, "whole")) == (None, "done")


async def test_a_paused_transaction_lets_others_in_and_is_still_all_or_nothing(db):
    async def work():
        async with db.transaction():
            async with db.paused():
                await asyncio.create_task(meta.put(db, "other", "kept"))
            await meta.put(db, "mine", "lost")
            async with db.paused():
                pass

    with pytest.raises(RuntimeError, match="once it has written"):
        await work()
    assert (await meta.get(db, "other"), await meta.get(db, "mine")) == ("kept", None)


def test_a_failed_migration_leaves_the_old_version_whole(tmp_path, monkeypatch):
    path, released = tmp_path / "betimes.db", schema.scripts()
    schema.migrate(path)
    monkeypatch.setattr(schema, "scripts", lambda: [*released, "CREATE TABLE half (a); nonsense;"])
    with pytest.raises(sqlite3.Error):
        schema.migrate(path)
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (len(released),)
        assert connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'half'").fetchall() == []


def test_a_newer_format_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "betimes.db")) as connection:
        connection.execute("PRAGMA user_version=999")
    with pytest.raises(OperatorError, match="newer Betimes"):
        schema.migrate(tmp_path / "betimes.db")


async def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    path = tmp_path / "betimes.db"
    path.write_text("shopping list\n" * 100)
    with pytest.raises(OperatorError, match=r"betimes\.db is damaged"):
        async with open_database(path):
            pass
    assert path.read_text().startswith("shopping")


def test_a_table_without_row_ids_begins_with_its_key(tmp_path):
    """SQLite 3.40 calls any other such table damaged once it has a row, and Betimes would then refuse to start."""
    schema.migrate(path := tmp_path / "betimes.db")
    with closing(sqlite3.connect(path)) as connection:
        misplaced = connection.execute(
            "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c "
            "WHERE t.sql LIKE '%WITHOUT ROWID' AND c.pk "
            "AND c.cid >= (SELECT max(pk) FROM pragma_table_info(t.name))"
        ).fetchall()
    assert misplaced == []


async def test_a_refused_savepoint_is_taken_back_whole_after_one_inside_it_was_refused(db):
    async with db.transaction():
        with suppress(Refusal):
            async with db.savepoint():
                await meta.put(db, "outer", "lost")
                with suppress(Refusal):
                    async with db.savepoint():
                        raise Refusal
                raise Refusal
    assert await meta.get(db, "outer") is None
