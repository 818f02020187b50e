"""A database of every released format opens whole."""

import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from storage import schema
from tests.stories.town import HOME, LIDL
from tests.stories.world import text

FORMATS = sorted((Path(__file__).parents[1] / "formats").glob("format-*[0-9].sqlite"))


def counts(path):
    with closing(sqlite3.connect(path)) as db:
        tables = db.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE '%\\_index%' ESCAPE '\\'"
        )
        return {name: db.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for (name,) in tables.fetchall()}


def test_the_current_format_has_its_file():
    assert f"format-{len(schema.scripts())}" in [each.stem for each in FORMATS]


@pytest.mark.parametrize("old", FORMATS, ids=lambda path: path.stem)
async def test_it_keeps_its_rows_and_goes_on_working(world, ada, ben, old, tmp_path):
    (folder := tmp_path / "old").mkdir()
    before = counts(path := shutil.copy(old, folder / "betimes.db"))
    schema.migrate(path)
    after = counts(path)
    after["memories"] += after["commitments"] - before.get("commitments", 0)  # Follow-ups have become commitments.
    assert after.items() >= before.items()
    await world.restart(down=timedelta(days=14, hours=1), data_dir=folder)
    expected = {
        "/reminders": "every Monday at 09:00",
        "/goals": "50%",
        "/memory": "spare key",
        "/visits": "home",
        "/routines": "(active)",
        "/attention": "my visa",
        "/diary": "On track.",
        "/settings dnd": "weekends 07:00-10:00",
        "/calendar 6 February": "Choir",
        "/go": "Museum",
    }
    assert [words for words, part in expected.items() if part not in await ada.say(words)] == []
    assert "pay the rent" in await ben.say("/reminders")
    assert "buy milk" in text((await ada.travel(HOME, LIDL, 12) + await world.wait(minutes=3))[-1])


def test_a_migration_takes_a_copy_first(tmp_path, monkeypatch):
    path, steps = shutil.copy(FORMATS[-1], tmp_path / "betimes.db"), schema.scripts()
    schema.migrate(path)
    monkeypatch.setattr(schema, "scripts", lambda: [*steps, "DELETE FROM reminders;"])
    schema.migrate(path)
    assert (counts(path)["reminders"], counts(tmp_path / f"betimes.format-{len(steps)}.bak")["reminders"] > 0) == (
        0,
        True,
    )
