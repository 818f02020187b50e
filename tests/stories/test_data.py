import asyncio
import json
import sqlite3
import threading
from contextlib import closing

import pytest

from bot.runtime import lanes
from core.events import Account, ButtonTap, IncomingEvent, TextMessage
from core.message import button
from tests.standins.feed import calendar, event
from tests.standins.model_api import Call
from tests.stories.town import HOME, MUSEUM
from tests.stories.world import text


@pytest.fixture
async def lives(world, ada, ben, maps):
    for words in (
        "remember that my locker code is quokka",
        "remind me in 1 hour to ring wombat",
        "/goal add Learn numbat",
    ):
        await ada.say(words)
    await ada.say("/place bilby at Museum")
    await ada.say("by the way, my dunnart licence expires on the 20th")
    await ada.send("file", calendar(event("echidna", "20270113T120000Z")), name="a.ics")
    await ada.travel(HOME, MUSEUM, 20)
    await ben.say("remember that I like kiwis")
    await world.wait(days=1)


def on_disk(world):
    return b"".join(file.read_bytes() for file in world.options["data_dir"].rglob("*") if file.is_file())


async def test_an_export_has_all_of_one_user_s_data_and_no_other_s(world, ada, lives):
    data, track = (line.message.document for line in await ada.do(TextMessage("/export")))
    exported = json.loads(data.content)
    assert all(word in data.content.decode() for word in ("quokka", "wombat", "numbat", "bilby", "echidna"))
    assert (exported["reminders"][0]["due_at"], b"kiwis" in data.content) == ("2027-01-12T11:15:00+00:00", False)
    assert track.content.count(b"<trkpt") == len(exported["fixes"]) == 41


@pytest.mark.parametrize(
    ("what", "gone", "kept"),
    [
        ("Locations", ["bilby", "Museum", "51.5"], ["quokka", "wombat"]),
        ("Memories", ["quokka", "dunnart"], ["wombat", "numbat", "bilby"]),
        ("Everything", ["quokka", "wombat", "numbat", "bilby", "echidna", "dunnart", "51.5"], []),
    ],
)
async def test_forgetting_takes_a_confirmation_and_leaves_nothing_readable(world, ada, lives, what, gone, kept):
    await ada.say("/forget")
    await ada.tap(what)
    question = ada.last
    assert all(word.encode() in on_disk(world) for word in gone)
    await ada.tap("Yes")
    assert [word for word in [*gone, *kept, "kiwis"] if word.encode() in on_disk(world)] == [*kept, "kiwis"]
    await ada.say("remember that I am back")
    assert await ada.tap("Yes", on=question) == ""
    assert "I am back" in await ada.say("/memory")


async def test_a_flood_is_cut_off_with_one_notice_and_spares_others(world, ada, ben, monkeypatch):
    monkeypatch.setattr(lanes, "MAX_WAITING", 5)
    senders = [ada.id] * 20 + [ben.id]
    arrivals = [
        IncomingEvent(str(n), Account(each), world.clock.now(), TextMessage(f"remember that {n}"))
        for n, each in enumerate(senders)
    ]
    await world.service.lanes.accept(arrivals)
    await world.service.wait_until_idle()
    assert sum("the limit" in text(line) for line in world.lines) == 1
    assert len(await world.column("SELECT id FROM memories")) == 6
    assert "Noted" in await ada.say("remember that it is over")


HOSTILE = """<b>x</b> & *y* "z" \\ ') OR NEAR(a "] ;out; \x1b[2J %s {0} 🙂"""


@pytest.mark.parametrize("opening", ["remind me in 1 minute to", "remember that", "/goal add", "/attention watch"])
async def test_users_text_stays_text_in_messages_searches_and_exports(world, ada, maps, opening):
    assert HOSTILE in await ada.say(f"{opening} {HOSTILE}")
    for command in ("/memory", "/near", "/go", "/weather"):
        assert "went wrong" not in await ada.say(f"{command} {HOSTILE}")
    assert all(";out;" not in asked["data"] for asked in maps.asked("overpass"))
    [data, _] = await ada.do(TextMessage("/export"))
    assert json.dumps(HOSTILE, ensure_ascii=False)[1:-1] in data.message.document.content.decode()


@pytest.mark.parametrize("answer", ["Zebrafish are nice.", Call("memory_save", {"text": "has a zebrafish"})])
async def test_forgetting_everything_takes_the_messages_that_wait_for_a_model(world, ada, model, answer):
    asked, release = threading.Event(), threading.Event()
    model.default = lambda _: asked.set() or (release.wait(20) and answer)
    await ada.say("/forget everything")
    events = [
        TextMessage("I have a pet zebrafish"),
        TextMessage("my friend okapi is nice"),
        world.transcript.find(ada.id, "Yes"),
    ]
    for number, each in enumerate(events):
        await world.service.lanes.accept([IncomingEvent(str(number), Account(ada.id), world.clock.now(), each)])
        await world.service.lanes.workers.idle()
        assert await asyncio.to_thread(asked.wait, 20)
    release.set()
    await world.wait(hours=1)
    assert "erased everything" in text(ada.last)
    assert [word for word in (b"ebrafish", b"okapi") if word in on_disk(world)] == []


async def test_what_a_reader_kept_in_the_log_goes_once_it_has_left(world, ada):
    await ada.say("remember that I keep a zebrafish")
    await ada.say("/forget everything")
    with closing(sqlite3.connect(world.options["data_dir"] / "betimes.db")) as reader:
        reader.executescript("BEGIN; SELECT * FROM memories")
        assert "erased everything" in await ada.tap("Yes")
        assert b"zebrafish" in on_disk(world)
    await world.db.finish_scrubbing()
    assert b"zebrafish" not in on_disk(world)


@pytest.mark.parametrize("what", ["locations", "memories", "everything"])
async def test_no_erases_nothing(world, ada, what):
    await ada.say("remember that I keep a zebrafish")
    await ada.say(f"/forget {what}")
    assert "nothing is erased" in await ada.tap("No")
    assert "zebrafish" in await ada.say("/memory")


async def test_only_the_owner_erases_another_s_data_and_only_once_they_are_removed(world, ada, ben):
    await ben.say("remember that I like kiwis")
    ben_id, ada_id = (world.lines[-1].user.id, (await ada.do(TextMessage("/people")))[0].user.id)
    for person, target in ((ada, ben_id), (ben, ada_id), (ben, ben_id)):
        assert await person.do(ButtonTap(button("", "erase_user", target).data, None)) == []
    await ada.say("/remove 2")
    assert "Erase all their data?" in await ada.tap("Erase their data")
    assert "Erase all their data?" in await ada.say("/remove 2")
    assert b"kiwis" in on_disk(world)
    await ada.tap("Yes")
    assert b"kiwis" not in on_disk(world)


@pytest.mark.parametrize("words", ["/done", "done", "undo", "/undo", "cancel this", "make it 5pm"])
async def test_a_reply_to_a_message_from_before_an_erasure_reaches_no_new_thing(world, ada, words):
    await ada.say("remind me in 1 minute to take the pills")
    [old] = await world.wait(minutes=2)
    await ada.say("/forget everything")
    await ada.tap("Yes")
    await ada.say("remind me in 1 minute to call the bank")
    await world.wait(minutes=2)
    await ada.say(words, reply_to=old)
    assert await world.column("SELECT status FROM reminders WHERE text = 'call the bank'") == ["fired"]


async def test_forgetting_everything_takes_the_first_language(world):
    ana = world.person(2, language="fr")
    await ana.say("/forget everything")
    assert await world.column("SELECT first_language FROM users WHERE telegram_id = 2") == ["fr"]
    await ana.tap("Yes")
    assert await world.column("SELECT first_language FROM users WHERE telegram_id = 2") == [None]
