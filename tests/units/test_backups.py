import asyncio
import sqlite3
import stat
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from core.errors import OperatorError
from storage import backup, daily_backups, erasure, faults, meta, schema
from storage.database import Database, open_database
from storage.restore import restore
from tests import damage

NOW = datetime(2027, 1, 11, 10, tzinfo=UTC)
DAY = timedelta(days=1)


@pytest.fixture
def path(tmp_path):
    schema.migrate(path := tmp_path / "my data #1" / "betimes.db")
    return path


def days_kept(path):
    return [(made_at - NOW).days for made_at in daily_backups.list_backups(path).values()]


def epoch(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT value FROM meta WHERE name = 'epoch'").fetchone()


async def open_and_close(path):
    async with open_database(path):
        pass


def test_one_private_backup_is_made_each_day_and_three_are_kept(path):
    for hours in range(0, 5 * 24, 12):
        if daily_backups.is_due(path, now := NOW + timedelta(hours=hours)):
            daily_backups.make(path, now, 3)
    assert days_kept(path) == [4, 3, 2]
    folder = path.with_name(daily_backups.FOLDER)
    assert [stat.S_IMODE(each.stat().st_mode) for each in (folder, *folder.iterdir())] == [0o700, 0o600, 0o600, 0o600]


def test_backups_go_on_after_a_clock_that_was_far_ahead(path):
    for days in (400, 401, 402):
        daily_backups.make(path, NOW + days * DAY, 3)
    assert daily_backups.is_due(path, NOW)
    for days in (0, 1):
        daily_backups.make(path, NOW + days * DAY, 3)
    assert days_kept(path) == [400, 1, 0]


@pytest.mark.parametrize("harm", [damage.zero_a_page, damage.cut_in_half, damage.empty, damage.zero_the_header])
async def test_damage_displaces_no_backup_and_the_newest_good_one_is_named(path, harm):
    for days in range(3):
        daily_backups.make(path, NOW + days * DAY, 3)
    newest, good, _ = daily_backups.list_backups(path)
    harm(path)
    harm(newest)
    with pytest.raises(backup.Damaged):
        daily_backups.make(path, NOW + 3 * DAY, 3)
    assert (days_kept(path), len([*good.parent.iterdir()])) == ([2, 1, 0], 3)
    with pytest.raises(faults.Unusable, match=f"2027-01-12 10:00 UTC, run `betimes restore '{good}'`"):
        await open_and_close(path)
    damaged = path.read_bytes()
    assert restore(good, path, "now").read_bytes() == damaged
    await open_and_close(path)


def test_a_backup_does_not_take_the_last_of_the_disk(path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=path.stat().st_size))
    with pytest.raises(OperatorError, match="too little free space"):
        daily_backups.make(path, NOW, 3)


async def test_a_big_file_opens_unchecked_until_any_task_meets_its_damage(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"INSERT INTO meta VALUES ('ballast', zeroblob({faults.CHECKED_AT_START_BYTES}))")
    damage.zero_a_page(path)
    opened = []

    async def serve():
        async with open_database(path) as db:
            opened.append(asyncio.create_task(db.all("SELECT * FROM reminders")))
            await asyncio.Event().wait()

    for _ in range(2):
        with pytest.raises(faults.Unusable, match="is damaged"):
            await asyncio.create_task(serve())
    assert len(opened) == 1


async def test_a_file_that_was_mended_by_hand_opens_again(path):
    sound = path.read_bytes()
    damage.zero_a_page(path)
    with pytest.raises(faults.Unusable):
        await open_and_close(path)
    path.write_bytes(sound)
    await open_and_close(path)
    assert not faults.is_suspect(path)


async def test_a_database_that_stops_taking_writes_is_named(path):
    async def write():
        async with open_database(path) as db:
            await db.run("PRAGMA query_only = ON")
            await meta.put(db, "a", "b")

    with pytest.raises(faults.Unusable, match="read-only"):
        await write()


def test_a_first_start_that_is_cut_off_leaves_no_database(tmp_path, monkeypatch):
    path, released = tmp_path / "betimes.db", schema.scripts()
    with monkeypatch.context() as patch:
        patch.setattr(schema, "scripts", lambda: [*released[:3], "nonsense;"])
        with pytest.raises(sqlite3.Error):
            schema.migrate(path)
    assert not path.exists()
    schema.migrate(path)
    assert (backup.format_of(path), stat.S_IMODE(path.stat().st_mode)) == (len(released), 0o600)


async def test_a_deleted_database_s_log_is_not_applied_and_its_backup_is_named(path, caplog):
    daily_backups.make(path, NOW, 3)
    async with open_database(path) as db:
        await meta.put(db, "old", "life")
        log = path.with_name("betimes.db-wal").read_bytes()
    path.unlink()
    path.with_name("betimes.db-wal").write_bytes(log)
    async with open_database(path) as db:
        assert await meta.get(db, "old") is None
    assert "daily-20270111-100000.db" in caplog.text


def test_each_restore_has_its_own_epoch_and_keeps_its_own_old_file(path, tmp_path):
    backup.copy(path, copy := tmp_path / "copy.db")
    before = copy.read_bytes()
    kept, epochs = zip(*((restore(copy, path, "now"), epoch(path)) for _ in range(3)), strict=True)
    assert (len(set(kept)), len(set(epochs) - {None}), copy.read_bytes()) == (3, 3, before)


def test_a_restore_that_is_killed_between_its_renames_is_finished_at_the_next_start(path, tmp_path, monkeypatch):
    backup.copy(path, copy := tmp_path / "copy.db")
    rename = backup.rename_durably

    def killed(source, target):
        if target == path:
            raise SystemExit
        rename(source, target)

    monkeypatch.setattr(backup, "rename_durably", killed)
    with pytest.raises(SystemExit):
        restore(copy, path, "now")
    schema.migrate(path)
    assert epoch(path)


async def erase(db):
    async with db.transaction():
        await erasure.erase_everything(db, 1)


async def test_an_erasure_calls_off_a_backup_that_has_already_read_the_data(path, monkeypatch):
    loop, check_parts = asyncio.get_running_loop(), schema.check_parts
    async with open_database(path) as db:

        def erased_meanwhile(partial):
            check_parts(partial)
            asyncio.run_coroutine_threadsafe(erase(db), loop).result()

        monkeypatch.setattr(schema, "check_parts", erased_meanwhile)
        with pytest.raises(backup.CopyCancelled):
            await asyncio.to_thread(daily_backups.make, path, NOW, 3)
    assert not [*path.with_name(daily_backups.FOLDER).iterdir()]


@pytest.mark.parametrize("obstacle", ["a crash", "a file in use"])
async def test_an_erasure_that_could_not_delete_the_backups_is_finished_later(path, monkeypatch, obstacle):
    def in_use(*_, **__):
        raise PermissionError(13, "In use")

    daily_backups.make(path, NOW, 3)
    async with open_database(path) as db:
        with monkeypatch.context() as patch:
            if obstacle == "a crash":
                patch.setattr(Database, "scrub", lambda *_, **__: None)
            else:
                patch.setattr(Path, "unlink", in_use)
            await erase(db)
    assert days_kept(path) == [0]
    async with open_database(path) as db:
        await db.finish_scrubbing()
    assert days_kept(path) == []
    daily_backups.make(path, NOW, 3)
    async with open_database(path) as db:
        await db.finish_scrubbing()
    assert days_kept(path) == [0]
