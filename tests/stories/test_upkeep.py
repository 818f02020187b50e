"""The daily backups and the watchdog, beside the rest of the service."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from bot.runtime import backups, status, watchdog
from bot.runtime.watchdog import run_watchdog
from bot.settings import Settings
from storage import backup, daily_backups
from tests.stories.test_data import on_disk


@pytest.fixture(autouse=True)
def _quick_rounds(monkeypatch):
    monkeypatch.setattr(backups, "ROUND_SECONDS", 0.01)
    monkeypatch.setattr(watchdog, "HEARTBEAT_SECONDS", 0.01)


@pytest.fixture
def database(world):
    return world.options["data_dir"] / "betimes.db"


@asynccontextmanager
async def watched(world, **settings):
    async with run_watchdog(world.service, Settings(data_dir=world.options["data_dir"], **settings)) as running:
        yield running


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110 (a file gives no signal)
            await asyncio.sleep(0.01)


@pytest.mark.parametrize(
    ("said", "asked", "button"),
    [
        ("remember that I keep a zebrafish", "/forget everything", "Yes"),
        ("remember that I keep a zebrafish", "/forget memories", "Yes"),
        ("/place zebrafish", "/forget locations", "Yes"),
        ("remember that I keep a zebrafish", None, "Undo"),
    ],
)
async def test_forgetting_reaches_the_backups_and_a_fresh_one_follows(world, ada, ben, database, said, asked, button):
    await ben.say("remember that I like kiwis")
    await ada.at((60.17, 24.94))
    await ada.say(said)
    async with watched(world):
        await until(lambda: daily_backups.list_backups(database))
        [made] = daily_backups.list_backups(database)
        assert b"zebrafish" in made.read_bytes()
        backup.copy(database, made.with_name("daily-20200101-000000.db.partial"))
        if asked:
            for name in ("betimes.format-7.bak", "betimes.before-restore-20270101-000000.bak"):
                backup.copy(database, database.with_name(name))
            await ada.say(asked)
        await ada.tap(button)
        assert b"zebrafish" not in on_disk(world)
        await until(lambda: daily_backups.list_backups(database))
    [fresh] = daily_backups.list_backups(database)
    assert (b"zebrafish" in on_disk(world), b"kiwis" in fresh.read_bytes()) == (False, True)


async def test_undoing_a_note_spares_the_way_back_from_an_upgrade(ada, database):
    backup.copy(database, kept := database.with_name("betimes.format-7.bak"))
    await ada.say("remember that I keep a zebrafish")
    await ada.tap("Undo")
    assert kept.exists()


async def test_a_backup_is_made_while_a_transaction_holds_the_database(world, database):
    async with world.db.transaction():
        await backups.Backups(world.db, world.clock, 3).make_if_due()
    assert daily_backups.newest_good(database)


async def test_daily_backups_can_be_turned_off(world, database):
    await backups.Backups(world.db, world.clock, 0).make_if_due()
    assert not daily_backups.list_backups(database)


async def test_a_backup_that_fails_is_reported_once_until_one_works(world, database, monkeypatch, caplog):
    monkeypatch.setattr(backups, "RETRY_SECONDS", 0)
    (obstacle := database.with_name(daily_backups.FOLDER)).touch()
    async with watched(world):
        await until(lambda: "daily backup failed" in database.with_name("status").read_text())
        obstacle.unlink()
        await until(lambda: not database.with_name("status").read_text())
    assert caplog.text.count("daily backup failed") == 1


@pytest.mark.usefixtures("errors_expected")
async def test_a_job_that_keeps_failing_is_reported_until_it_works(world, ada, monkeypatch):
    await ada.say("remind me in 5 minutes to stretch")
    async with watched(world, daily_backups=0) as running:
        assert await running.problems() == []
        monkeypatch.setattr(watchdog, "QUICK_WORK_SECONDS", 0)
        with monkeypatch.context() as patch:
            patch.setattr("bot.runtime.jobs.fire_due", None)
            await world.wait(minutes=6)
            await running.problems()
            [problem] = await running.problems()
        assert "jobs, timer for reminders" in problem
        await world.wait(minutes=2)
        assert await running.problems() == []


@pytest.mark.usefixtures("errors_expected")
async def test_loops_that_hang_or_have_died_are_reported(world, database, monkeypatch):
    monkeypatch.setattr(watchdog, "SLOW_WORK_SECONDS", 0)
    monkeypatch.setattr(backups.Backups, "_is_due", None)
    world.service.jobs.last_tick -= 3600
    with world.service.sender.workers.steps.step("never ends"):
        async with watched(world):
            await until(lambda: "daily backups" in database.with_name("status").read_text())
            assert "outbox, timer for nudges, daily backups" in database.with_name("status").read_text()
    assert status.read(database.parent) is None
