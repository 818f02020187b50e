"""Editing a message corrects what it did, and never doubles or loses anything."""

import asyncio
import threading
from datetime import timedelta

import pytest

from core.events import Account, IncomingEvent, TextMessage
from storage import meta
from tests.standins.model_api import Call
from tests.stories.world import START, text

WAITING = "SELECT text FROM reminders WHERE status = 'pending' ORDER BY id"
TOOK_BACK = "I took back"
REFUSED = "changed nothing"


async def due(world):
    return await world.column("SELECT due_at FROM reminders WHERE status = 'pending'")


def after(**length):
    return [(START + timedelta(**length)).timestamp()]


async def test_an_edit_replaces_a_reminder_and_counts_from_the_first_message_each_time(world, ada):
    await ada.say("remind me in 20 minutes to call Mum")
    await world.wait(minutes=5)
    first, *rest = (await ada.edit("remind me in 30 minutes to call Dad")).splitlines()
    assert (TOOK_BACK in first, "call Mum" in first, "call Dad" in "".join(rest)) == (True, True, True)
    assert (await world.column(WAITING), await due(world)) == (["call Dad"], after(minutes=30))
    await world.restart(down=timedelta(minutes=5))
    assert "“call Dad” is no longer set" in await ada.edit("remind me in 40 minutes to call Jo")
    assert (await world.column(WAITING), await due(world)) == (["call Jo"], after(minutes=40))
    assert await world.column("SELECT text FROM history WHERE role = 'user'") == ["remind me in 40 minutes to call Jo"]
    await ada.say("/undo")
    assert await world.column(WAITING) == []


async def test_the_same_text_and_an_unknown_message_do_nothing(world, ada, ben):
    await ada.say(words := "remind me in 20 minutes to stretch")
    assert await ada.edit(words) == ""
    assert await ada.edit("remind me in 1 hour to eat", TextMessage("", message_id=999)) == ""
    assert await ben.edit("remind me in 1 hour to eat", ada.said) == ""
    assert await world.person(3).edit("hello", ada.said) == ""
    assert await world.column(WAITING) == ["stretch"]
    assert await world.column("SELECT text FROM history WHERE role = 'user'") == [words]


@pytest.mark.parametrize("words", ["/remnid in 20 minutes stretch", "/reminders", "xyzzy"])
async def test_an_edit_of_a_message_that_did_nothing_is_a_new_message(world, ada, words):
    await ada.say(words)
    await world.wait(minutes=5)
    assert TOOK_BACK not in await ada.edit("/remind in 20 minutes stretch")
    assert await due(world) == after(minutes=25)


@pytest.mark.parametrize(
    ("before", "edited", "shown_by", "old", "new"),
    [
        ("/list shopping milk, eggs", "/list shopping oats, eggs", "/list shopping", "milk", "oats"),
        ("/todo fix the tap", "/todo fix the door", "/todo", "tap", "door"),
        ("remember that the key is with Ana", "remember that the key is with Bo", "/memory", "Ana", "Bo"),
        ("/goal add Learn Greek", "/goal add Learn Welsh", "/goals", "Greek", "Welsh"),
        ("/event Dentist Friday 3pm", "/event Doctor Friday 3pm", "/agenda", "Dentist", "Doctor"),
        ("/habits add swim every day", "/habits add read every day", "/habits", "Swim", "Read"),
        ("/timer 10 minutes", "/timer 15 minutes", "/reminders", "10 minutes", "15 minutes"),
        ("/place gym at Lidl", "/place pool at Museum", "/place", "gym", "pool"),
    ],
)
async def test_each_kind_of_change_is_taken_back_by_name(ada, maps, before, edited, shown_by, old, new):
    await ada.say(before)
    first = (await ada.edit(edited)).splitlines()[0]
    assert (TOOK_BACK in first, old in first) == (True, True), first
    shown = await ada.say(shown_by)
    assert (old in shown, shown.count(new) > 0) == (False, True), shown


async def test_an_earlier_message_can_be_edited_and_later_ones_stay(world, ada):
    await ada.say("remind me at 5pm to call Mum")
    first = ada.said
    await ada.say("remind me at 6pm to cook")
    await ada.edit("remind me at 5pm to call Dad", first)
    assert await world.column(WAITING) == ["cook", "call Dad"]


async def test_a_reminder_that_has_rung_is_left_alone_and_that_is_said_once(world, ada):
    await ada.say("remind me in 5 minutes to stretch")
    await world.wait(minutes=6)
    assert REFUSED in await ada.edit("remind me in 50 minutes to stretch")
    assert await ada.edit("remind me in 50 minutes to stretch") == ""
    assert await world.column(WAITING) == []


@pytest.mark.parametrize(
    ("words", "since"),
    [
        ("remind me at 5pm to call Mum", "no, 6pm"),
        ("remind me at 5pm to call Mum", "/undo"),
        ("remind me to call Mum", "5pm"),
        ("/list shopping milk, eggs", "/done milk"),
        ("/goal add Learn Greek", "/goal step 1 done"),
        ("/goal add Learn Greek", "remind me at 5pm to buy a book for goal 1"),
        ("/invite", "/people"),
    ],
)
async def test_what_has_changed_since_or_is_for_good_stays(world, ada, words, since):
    await meta.put(world.db, meta.BOT_USERNAME, "a_bot")
    await ada.say(words)
    said = ada.said
    await ada.say(since)
    before = await world.column(WAITING)
    assert REFUSED in await ada.edit("remind me at 8pm to sing", said)
    assert await world.column(WAITING) == before


async def test_an_edited_undo_does_not_undo_twice(world, ada):
    for words in ("remind me at 5pm to cook", "remind me at 6pm to eat", "/undo"):
        await ada.say(words)
    assert REFUSED in await ada.edit("/undo that")
    assert await world.column(WAITING) == ["cook"]


async def test_an_edit_closes_the_question_that_its_message_opened(world, ada):
    await ada.say("remind me to call Mum")
    question = ada.last
    await ada.edit("remind me at 5pm to call Mum")
    await ada.tap("In 1 hour", on=question)
    assert await world.column(WAITING) == ["call Mum"]
    assert await due(world) == after(hours=6, minutes=45)
    assert "call Mum" not in await ada.say("/todo")


@pytest.mark.parametrize("opening", ["remind me to call Mum", "remind me at 4pm to call Mum"])
async def test_an_edited_answer_or_correction_applies_to_the_same_reminder(world, ada, opening):
    await ada.say(opening)
    await ada.say("make it 5pm")
    await ada.edit("make it 6pm")
    await ada.edit("make it 7pm")
    assert (await world.column(WAITING), await due(world)) == (["call Mum"], after(hours=8, minutes=45))


async def test_a_message_that_waits_for_the_zone_is_replaced(world, ada):
    await world.restart(timezone=None)
    await ada.say("remind me at 5pm to call Mum")
    await ada.edit("remind me at 5pm to call Dad")
    await ada.say("London")
    assert await world.column(WAITING) == ["call Dad"]


async def test_a_message_that_waits_for_a_position_is_replaced(ada, geo_api):
    await ada.say("/near pharmacy")
    await ada.edit("/near zoo")
    answer = await ada.at((51.5, -0.1), "once")
    assert ("zoo" in answer, "pharmacy" in answer) == (True, False)


async def test_all_of_a_model_s_changes_are_taken_back_or_none(world, ada, model):
    def both(note, task):
        model.script([Call("memory_save", {"text": note}), Call("list_add", {"items": [task]})], "Fine.")

    both("Jo likes figs", "buy figs")
    await ada.say("Jo likes figs so I should get some")
    both("Jo likes dates", "buy dates")
    first = (await ada.edit("Jo likes dates so I should get some")).splitlines()[0]
    assert ("Jo likes figs" in first, "buy figs" in first) == (True, True)
    assert "figs" not in str(model.requests[-1]["messages"])
    said = ada.said
    await ada.say("/memory edit dates: Jo loves dates")
    assert REFUSED in await ada.edit("Jo likes plums so I should get some", said)
    assert "buy dates" in await ada.say("/todo")


async def test_a_tap_made_while_the_model_thought_is_not_taken_back(world, ada, model):
    await ada.say("remind me in 1 minute to stretch")
    await world.wait(minutes=2)
    asked, tapped = threading.Event(), threading.Event()

    def slowly(_):
        asked.set()
        tapped.wait(10)
        return Call("memory_save", {"text": "Jo likes figs"})

    model.script(slowly, "Fine.")
    saying = asyncio.create_task(ada.say("Jo is fond of figs"))
    await asyncio.to_thread(asked.wait, 10)
    tap = IncomingEvent("tap", Account(1), world.clock.now(), world.transcript.find(1, "Done"))
    await world.service.lanes.accept([tap])
    await world.service.lanes.workers.idle()
    tapped.set()
    await saying
    assert TOOK_BACK in await ada.edit("Jo is fond of nothing")
    assert await world.column("SELECT status FROM reminders") == ["done"]


async def test_the_record_is_pruned_and_erased(world, ada):
    await ada.say("/reminders")
    await world.restart(down=timedelta(days=31))
    assert await ada.edit("/remind 5pm cook") == ""
    await ada.say("/forget everything")
    assert await world.column("SELECT count(*) FROM handled_messages") == [1]
    await ada.tap("Yes")
    assert "erased" in text(ada.last)
    assert await world.column("SELECT count(*) FROM handled_messages") == [0]


@pytest.mark.parametrize("with_model", [False, True])
@pytest.mark.parametrize("edited", ["my passport expires in April", "my passport expires in March!"])
async def test_a_date_mentioned_in_passing_is_neither_doubled_nor_lost(world, ada, model, with_model, edited):
    if not with_model:
        await world.restart(llm_url=None, llm_model=None)
    await ada.say("my passport expires in March")
    await world.wait(minutes=30)
    assert "assport" in (await ada.edit(edited)).splitlines()[0]
    await world.wait(minutes=30)
    assert await world.column("SELECT said FROM commitments WHERE status = 'open'") in ([edited], [edited.rstrip("!")])
