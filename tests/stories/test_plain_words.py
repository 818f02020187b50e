"""Requests in plain words, through the whole service and with no model. Today is Tuesday 12 January."""

from tests.stories.world import labels, text


async def waiting(world):
    return await world.column("SELECT text FROM reminders WHERE status = 'pending' ORDER BY due_at")


async def test_reminders_are_changed_by_name_and_by_it(world, ada):
    for words in ("dentist Thursday 10:15", "remind me tomorrow at 2pm plumber", "remind me Friday to pay the nursery"):
        await ada.say(words)
    assert "Fri 15 Jan at 14:00" in await ada.say("move the dentist to Friday at 2pm")
    assert "15:00" in await ada.say("push the plumber back an hour")
    assert "17:00" in await ada.say("no, 5pm")
    await ada.say("rename it to boiler man")
    await ada.say("I paid the nursery")
    await ada.say("cancel the dentist")
    assert await waiting(world) == ["boiler man"]
    await ada.say("undo")
    assert await waiting(world) == ["boiler man", "dentist"]


async def test_several_requests_have_one_receipt_and_one_undo(world, ada):
    seen = len(world.lines)
    await ada.say("remind me at 5 to call Jo and at 6 to call Al. Also add milk to the shopping list")
    (receipt,) = world.lines[seen:]
    assert all(each in text(receipt) for each in ("call Jo", "call Al", "milk"))
    await ada.tap("Undo all")
    assert await waiting(world) == []
    assert "milk" not in await ada.say("what's on my shopping list")


async def test_buttons_choose_between_things_and_many_at_once_take_a_tap(world, ada):
    for bill in ("gas", "water", "phone"):
        await ada.say(f"remind me on Friday to pay the {bill} bill")
    assert "Which one" in await ada.say("cancel the bill reminder")
    await ada.tap("water")
    await ada.say("delete all my reminders")
    assert await waiting(world) == ["pay the gas bill", "pay the phone bill"]
    await ada.tap("Yes")
    assert await waiting(world) == []


async def test_a_missing_piece_is_asked_for_and_the_question_lapses(world, ada):
    assert "How long" in await ada.say("start a timer")
    assert "10:20" in await ada.say("5 minutes")
    await ada.say("remind me at 5pm")
    await world.wait(days=1)
    assert "language model" in await ada.say("who wrote Middlemarch")
    assert await waiting(world) == []


async def test_notice_comes_before_the_appointment_and_names_it(world, ada):
    await ada.say("dentist Thursday 10:15, remind me the day before and an hour before")
    sent = await world.wait(days=3)
    assert [f"{each.at:%a %H:%M}" for each in sent] == ["Wed 10:15", "Thu 09:15"]
    assert all("10:15" in text(each) for each in sent)


async def test_an_event_whose_day_is_in_its_title_is_asked_about(world, ada):
    assert "When is it?" in await ada.say("schedule a Friday meeting at 5pm")
    assert "Fri 15 Jan at 17:00" in await ada.say("Friday at 5pm")


async def test_two_readings_of_one_time_make_one_button(world, ada):
    await ada.say("remind me to call Tue about the van at 6pm")
    assert len(set(labels(ada.last))) == len(labels(ada.last))


async def test_remarks_and_questions_ring_nothing(world, ada):
    for words in ("Leo was sick at 3am", "took my pill at 8", "am I free at five on Sunday", "cancel Friday at 3"):
        assert await ada.say(words)
    assert await world.wait(days=8) == []


async def test_two_reminders_at_once_are_ticked_off_one_after_the_other(world, ada):
    await ada.say("remind me at 11 to take my pills")
    await ada.say("remind me at 11 to feed the cat")
    await world.wait(hours=1)
    answers = await ada.say("done") + await ada.say("done")
    assert "✅ take my pills" in answers
    assert "✅ feed the cat" in answers
