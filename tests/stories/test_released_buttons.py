"""A database that a release wrote while in use opens whole, and the buttons that it sent still work.

The record lists what the release did with that database. Where wording changes, change a case's `expect` and no more.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from itertools import zip_longest
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.standins.model_api import Call
from tests.stories import town
from tests.stories.world import text

DATABASE = Path(__file__).parents[1] / "formats" / "format-7-in-use.sqlite"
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


def assert_as_recorded(lines, recorded):
    lines = sorted(lines, key=lambda line: line.user.telegram_id)
    sent = [(line.user.telegram_id, line.at.day, line.kind) for line in lines]
    assert sent == [(each["user"], each["day"], each["kind"]) for each in recorded]
    assert [each for line, each in zip(lines, recorded, strict=True) if each["expect"] not in text(line)] == []


def test_every_button_of_the_release_has_a_case():
    tapped = {case["data"].partition(":")[0] for case in CASES if "data" in case}
    assert tapped == set(RECORD["buttons"]) - set(RECORD["never_sent"])


async def test_what_was_waiting_is_sent_and_nothing_is_lost_or_repeated(world, reopen):
    assert_as_recorded(await reopen(), RECORD["start_up"])
    assert_as_recorded(await world.wait(days=2), RECORD["two_days"])


async def test_old_buttons_and_typed_messages_are_answered_as_they_were(world, reopen):
    stale = await answer_to(world, {"user": 1, "label": "Gone", "data": "no_such_button", "message_id": 1})
    wrong = []
    for cases in rounds([case for case in CASES if "model_calls" not in case]):
        await reopen()
        for case in cases:
            answer = await answer_to(world, case)
            if stale in answer or case["expect"] not in answer:
                wrong.append(f"{case} got {answer!r}")
    assert not wrong, "\n".join(wrong)


async def test_the_model_still_has_to_ask_first_after_someone_else_s_words(world, reopen, model_api):
    for cases in rounds([case for case in CASES if "model_calls" in case]):
        await reopen(llm_url=model_api.url, llm_model="stand-in")
        for case in cases:
            call = Call(*case["model_calls"])
            model_api.default = lambda request, call=call: "OK." if request["messages"][-1]["role"] == "tool" else call
            assert case["expect"] in await answer_to(world, case), case
