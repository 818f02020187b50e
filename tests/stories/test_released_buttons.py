"""A database that a release wrote while in use opens whole, and the buttons that it sent still work.

The record lists what the release did with that database. Where wording changes, change a case's `expect` and no more.
"""

import json
import shutil
import sqlite3
from contextlib import closing

from storage import schema
from tests.formats.in_use import CASES, DATABASE, RECORD, answer_to, rounds
from tests.standins.model_api import Call
from tests.stories.world import text


def assert_as_recorded(lines, recorded):
    lines = sorted(lines, key=lambda line: line.user.telegram_id)
    sent = [(line.user.telegram_id, line.at.day, line.kind) for line in lines]
    assert sent == [(each["user"], each["day"], each["kind"]) for each in recorded]
    assert [
        each
        for line, each in zip(lines, recorded, strict=True)
        if each["expect"].removeprefix("my ").casefold() not in text(line).casefold()
    ] == []


def test_every_button_of_the_release_has_a_case():
    tapped = {case["data"].partition(":")[0] for case in CASES if "data" in case}
    assert tapped == set(RECORD["buttons"]) - set(RECORD["never_sent"])


async def test_what_was_waiting_is_sent_and_nothing_is_lost_or_repeated(world, reopen):
    assert_as_recorded(await reopen(), RECORD["start_up"])
    sent = [line for line in await world.wait(days=2) if "how did it go?" not in text(line)]  # The release didn't ask.
    assert_as_recorded(sent, RECORD["two_days"])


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


def test_the_migration_keeps_every_row_and_turns_wording_into_fields(tmp_path):
    schema.migrate(path := shutil.copy(DATABASE, tmp_path / "betimes.db"))
    with closing(sqlite3.connect(path)) as db:
        db.execute("ATTACH ? AS old", (str(tmp_path / "betimes.format-7.bak"),))
        converted = {"history": "text", "holds": "layer", "minds": "state", "leads": "candidate", "tasks": "detail"}
        converted |= {"attention": "subject", "outbox": "about message", "undo": "detail"}
        converted |= {"calendars": "body detail", "events": "calendar_id", "errands": "due_at"}
        for (table,) in db.execute(
            "SELECT name FROM old.sqlite_master WHERE type = 'table' AND name NOT LIKE '%index%'"
        ).fetchall():
            names = [row[1] for row in db.execute(f"PRAGMA old.table_info({table})")]
            kept = ", ".join(f'"{name}"' for name in names if name not in converted.get(table, "").split())
            moved = "remembered" if table == "memories" else table  # Follow-ups have become commitments.
            kept = kept.replace(', "vector", "vector_model"', "")
            before, after = (
                sorted(db.execute(f"SELECT {kept} FROM {source}"), key=repr) for source in (f"old.{table}", moved)
            )
            assert after == before, table

        def column(sql):
            return [row[0] for row in db.execute(sql)]

        assert column("SELECT body FROM calendar_texts ORDER BY copy_id") == column("SELECT body FROM old.calendars")
        unmoved = "SELECT due_at FROM {}errands WHERE kind != 'calendars' ORDER BY 1"
        assert column(unmoved.format("")) == column(unmoved.format("old."))
        attributed = "iif(forwarded, '(Forwarded; someone else wrote this.) ', '') || text"
        assert column(f"SELECT {attributed} FROM history ORDER BY id") == column(
            "SELECT text FROM old.history ORDER BY id"
        )
        assert column("SELECT sum(forwarded) > 0 AND sum(untrusted) > sum(forwarded) FROM history") == [1]
        assert {"passed_over", "handed_on", "expired"} < set(column("SELECT layer FROM holds"))
        assert column("SELECT count(DISTINCT layer) FROM holds") == column(
            "SELECT count(DISTINCT layer) FROM old.holds"
        )
        for topic, subject in db.execute("SELECT topic, subject FROM ledger"):
            kind, number, part = json.loads(subject).values()
            assert topic.startswith(f"{kind}:{'-'.join(map(str, filter(None, [number, part])))}".rstrip(":")), topic
