"""A database that the release wrote while in use, and the record of what it did with it. Never write them again."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from itertools import zip_longest
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.stories import town

DATABASE = Path(__file__).with_name("format-7-in-use.sqlite")
RECORD = json.loads(DATABASE.with_suffix(".json").read_text("utf-8"))
CASES = RECORD["cases"]


@pytest.fixture
def reopen(world, geo_api, search_api, tmp_path_factory):
    town.build(geo_api)
    search_api.pages["/shop"] = "<p>The shop is open.</p>"

    async def reopen(**options):
        """Starts on a fresh copy a minute after it was saved, and returns what is sent at once."""
        await world.stop()
        folder = tmp_path_factory.mktemp("in-use")
        with closing(sqlite3.connect(shutil.copy(DATABASE, folder / "betimes.db"))) as db, db:
            # A site that users named was a stand-in, whose port differs each time.
            db.execute("PRAGMA synchronous = OFF")
            db.execute("UPDATE history SET text = replace(text, ?, ?)", (RECORD["site"], search_api.url))
        world.clock.move_to(datetime.fromisoformat(RECORD["saved_at"]) + timedelta(minutes=1))
        world.lines.clear()
        await world.start(
            data_dir=folder, allowed_users=RECORD["allowed_users"], fetch_allowed_hosts="127.0.0.1", **options
        )
        return list(world.lines)

    return reopen


def old_message(case):
    """Returns as much of a message that the release sent as it takes to tap or quote it."""
    button = SimpleNamespace(label=case.get("label"), data=case.get("data"))
    message = SimpleNamespace(choices=[button], text=SimpleNamespace(plain=case.get("quote")))
    return SimpleNamespace(message_id=case["message_id"], message=message)


async def answer_to(world, case):
    """Taps or types, and returns the toast and the text of the answer."""
    person, world.transcript.last_toast = world.person(case["user"]), ""
    if "data" in case:
        answer = await person.tap(case["label"], on=old_message(case))
    else:
        answer = await person.say(case["say"], reply_to=old_message(case) if "quote" in case else None)
    return f"{world.transcript.last_toast}\n{answer}".strip()


def rounds(cases):
    """Groups cases that can share a copy: one for each user, and the owner's last, since it may remove someone."""
    by_user = [[case for case in cases if case["user"] == user] for user in reversed(RECORD["allowed_users"])]
    return [list(filter(None, row)) for row in zip_longest(*by_user)]
