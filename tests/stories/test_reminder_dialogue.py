from datetime import timedelta

import pytest

from actions import reminders
from core.events import Quote, TextMessage
from tests.stories.world import labels, text


def stamps(lines):
    return [f"{line.at:%d %H:%M}" for line in lines]


async def test_with_no_time_it_offers_some_and_a_tap_sets_it_once(world, ada):
    await ada.say("remind me to call May")
    question = ada.last
    assert labels(question) == ["In 1 hour", "Today at 18:00", "Tomorrow at 09:00", "Never mind"]
    await ada.tap("18:00", on=question)
    await ada.tap("1 hour", on=question)
    assert stamps(await world.wait(days=2)) == ["12 18:00"]


@pytest.mark.parametrize(
    ("request_", "answer", "confirmed"),
    [
        ("remind me to pay", "friday 5pm", "Fri 15 Jan at 17:00: pay"),
        ("remind me tomorrow at 9:75 to pay", "9:45", "Wed 13 Jan, at 09:45: pay"),
        ("remind me on 03/04 at 2pm to pay", "3 april", "Sat 3 Apr at 14:00: pay"),
        ("remind me today at 8am to pay", "yes", "Wed 13 Jan, at 08:00: pay"),
        ("remind me tomorrow", "call Sam at 5pm", "Wed 13 Jan, at 17:00: call Sam"),
        ("remind me friday", "remind me to buy eggs", "Fri 15 Jan at 09:00: buy eggs"),
        ("remind me tomorrow", "pay the 5pm bill", "Wed 13 Jan, at 09:00: pay the 5pm bill"),
    ],
)
async def test_the_next_message_answers_and_keeps_what_was_clear(ada, request_, answer, confirmed):
    await ada.say(request_)
    assert confirmed in await ada.say(answer)


async def test_a_new_request_is_not_taken_for_an_answer(world, ada):
    await ada.say("remind me to pay")
    await ada.say("remind me at 5pm to stretch")
    await ada.say("6pm")
    assert await world.column("SELECT text FROM reminders") == ["stretch"]


async def test_the_order_of_a_date_is_asked_once_for_each_user(ada, ben):
    await ada.say("remind me on 03/04 to pay")
    await ada.tap("4 Mar")
    assert "6 May" in await ada.say("remind me on 05/06 to pay")
    assert "Which date" in await ben.say("remind me on 05/06 to pay")


async def test_a_task_with_a_clear_time_needs_no_remind_me_but_chat_sets_nothing(world, ada):
    for chat in ("what is on tomorrow?", "good morning", "I had a fine day today", "tomorrow"):
        await ada.say(chat)
    await ada.say("dentist monday 14:30")
    assert await world.column("SELECT text FROM reminders") == ["dentist"]


async def test_a_reply_makes_that_message_the_task(world, ada):
    await ada.do(TextMessage("remind me about this tomorrow", Quote(900, "Sale ends Friday at 5pm <b>")))
    [alert] = await world.wait(days=5)
    assert (stamps([alert]), text(alert)) == (["13 09:00"], "⏰ Sale ends Friday at 5pm <b>")


async def test_a_message_forwarded_after_its_comment_becomes_the_task(ada):
    await ada.say("remind me tomorrow")
    [reply] = await ada.do(TextMessage("/help us move on Friday", forwarded=True))
    assert text(reply).endswith("09:00: /help us move on Friday")


@pytest.mark.parametrize(
    ("words", "again"),
    [
        ("again in 3h", "12 13:20"),
        ("remind me again tonight", "12 20:00"),
        ("snooze 20m", "12 10:40"),
        ("/snooze 5", "12 10:25"),
    ],
)
async def test_again_moves_the_last_one_delivered(world, ada, words, again):
    await ada.say("remind me in 1 minute to stretch")
    await ada.say("remind me in 2 minutes to drink")
    await world.wait(minutes=5)
    await ada.say(words)
    [alert] = await world.wait(days=1)
    assert (text(alert), stamps([alert])) == ("⏰ drink", [again])


async def test_again_in_reply_moves_that_one(world, ada):
    await ada.say("remind me in 1 minute to stretch")
    await ada.say("remind me in 2 minutes to drink")
    first, _ = await world.wait(minutes=5)
    await ada.say("again in 1h", reply_to=first)
    assert [text(line) for line in await world.wait(days=1)] == ["⏰ stretch"]


async def test_snoozing_an_occurrence_leaves_its_series_alone(world, ada):
    assert "Repeats every day at 11:00" in await ada.say("remind me daily at 11am to stretch")
    await world.wait(minutes=45)
    await ada.tap("1 hour")
    assert stamps(await world.wait(days=2)) == ["12 12:00", "13 11:00", "14 11:00"]


async def test_a_daily_one_that_missed_three_days_arrives_once_and_says_so(world, ada):
    await ada.say("remind me daily at 9am to take my pill")
    [alert] = await world.restart(down=timedelta(days=3))
    assert "1 hour 15 minutes late" in text(alert)
    assert "2 earlier ones" in text(alert)
    assert stamps(await world.wait(days=1)) == ["16 09:00"]


async def test_a_counted_repeat_ends(world, ada):
    await ada.say("remind me every 2 hours, 3 times, to drink")
    assert stamps(await world.wait(days=2)) == ["12 12:15", "12 14:15", "12 16:15"]
    assert "No reminders" in await ada.say("/reminders")


async def test_until_i_confirm_stops_at_done_on_any_of_its_messages_or_at_its_bound(world, ada):
    await ada.say("remind me at 11am to take my pill every 5 minutes until I confirm")
    first, *later = await world.wait(minutes=56)
    assert stamps(later) == ["12 11:05", "12 11:10"]
    await ada.tap("Done", on=first)
    await ada.say("keep reminding me to call the bank at noon")
    alerts = await world.wait(days=2)
    assert (len(alerts), {"bank" in text(line) for line in alerts}) == (12, {True})
    assert "stop here" in text(alerts[-1])


async def test_change_keeps_the_day_and_the_other_reading_is_a_tap_away(world, ada):
    await ada.say("remind me friday at 9 to pay")
    assert "21:00" in await ada.tap("Make it")
    await ada.say("/reminders")
    await ada.tap("pay")
    await ada.tap("Reschedule")
    await ada.say("4pm")
    assert stamps(await world.wait(days=7)) == ["15 16:00"]


async def test_the_list_is_paged_soonest_first(ada):
    for day in range(25, 15, -1):
        await ada.say(f"remind me on {day} jan to do job {day}")
    await ada.say("/reminders")
    assert labels(ada.last) == [*(f"{n}. do job {n + 15}" for n in range(1, 9)), "Next page ›"]
    await ada.tap("Next page")
    assert labels(ada.last) == ["9. do job 24", "10. do job 25", "‹ Earlier"]


@pytest.mark.parametrize("undone", [False, True])
@pytest.mark.parametrize(
    ("action", "answer", "then"),
    [
        ("Skip next", None, ["13 11:00 stretch"]),
        ("Cancel", None, []),
        ("Edit text", "walk", ["12 11:00 walk", "13 11:00 walk"]),
        ("Reschedule", "3pm", ["12 15:00 stretch", "13 15:00 stretch"]),
        ("Reschedule", "in 2 hours", ["12 12:15 stretch", "13 11:00 stretch"]),
        ("Reschedule", "every wednesday", ["13 11:00 stretch"]),
    ],
)
async def test_each_change_to_a_series_works_and_can_be_undone(world, ada, action, answer, then, undone):
    await ada.say("remind me every day at 11am to stretch")
    await ada.say("/reminders")
    await ada.tap("stretch")
    await ada.tap(action)
    if answer:
        await ada.say(answer)
    if undone:
        receipt = ada.last
        await ada.tap("Undo", on=receipt)
        await ada.tap("Undo", on=receipt)
        then = ["12 11:00 stretch", "13 11:00 stretch"]
    assert [f"{line.at:%d %H:%M} {text(line)[2:]}" for line in await world.wait(hours=36)] == then


async def test_a_new_zone_moves_repeats_and_not_single_reminders(world, ada):
    await ada.say("remind me every day at 9am to stretch")
    await ada.say("remind me tomorrow at 11am to call")
    await ada.say("remind me every day at noon London time to check")
    answer = await ada.say("/timezone New York")
    assert "keep their clock time" in answer
    assert "same instant" in answer
    assert stamps(await world.wait(hours=30)) == ["12 12:00", "13 11:00", "13 12:00", "13 14:00"]


async def test_a_reminder_for_a_goal_names_it_and_stands_in_for_its_nudge(world, ada):
    await ada.say("/goal add Write the report by 2027-01-20")
    assert "no goal 7" in await ada.say("remind me at noon to write for goal 7")
    await ada.say("remind me on 19 jan at 6am to write for goal 1 step 2")
    await world.wait(days=6, hours=12)
    [alert] = await world.wait(days=1)
    assert text(alert) == "⏰ write\n🎯 Write the report: Do the main part"


async def test_with_no_desktop_a_desktop_reminder_comes_in_the_chat(world, ada):
    await ada.say("remind me in 5 minutes to stretch as a desktop notification")
    assert [text(line) for line in await world.wait(hours=1)] == ["⏰ stretch"]


async def test_one_reminder_too_many_is_refused(world, ada, monkeypatch):
    monkeypatch.setattr(reminders, "MAX_PENDING", 2)
    answers = [await ada.say(f"remind me tomorrow to do job {n}") for n in range(3)]
    assert ["limit" in answer for answer in answers] == [False, False, True]


@pytest.mark.parametrize(("words", "replying"), [("no, 10am", False), ("make it 10am", True), ("10am", True)])
async def test_a_correction_moves_the_reminder_and_sets_no_other(world, ada, words, replying):
    await ada.say("remind me tomorrow at 9am to pay")
    await ada.say(words, reply_to=ada.last if replying else None)
    assert stamps(await world.wait(days=2)) == ["13 10:00"]


@pytest.mark.parametrize(
    ("words", "on_alert", "then"),
    [
        ("snooze 20m", False, ["12 11:20", "13 11:00"]),
        ("remind me every day at 10am", True, ["13 10:00"]),
        ("remind me tomorrow at 11am", True, ["13 11:00"]),
    ],
)
async def test_a_reply_about_a_series_neither_loses_nor_doubles_it(world, ada, words, on_alert, then):
    await ada.say("remind me daily at 11am to stretch")
    confirmation = ada.last
    [alert] = await world.wait(minutes=45)
    await ada.say(words, reply_to=alert if on_alert else confirmation)
    assert stamps(await world.wait(hours=30)) == then


async def test_keep_reminding_me_takes_up_the_last_one_and_a_typed_done_ends_it(world, ada):
    await ada.say("remind me at 11am to stretch")
    await world.wait(minutes=45)
    await ada.say("keep reminding me")
    assert stamps(await world.wait(minutes=25)) == ["12 11:10", "12 11:20"]
    assert "Done" in await ada.say("done")
    assert await world.wait(days=1) == []


async def test_a_question_outlasts_a_muddle_and_a_typed_date_teaches_the_order(ada):
    await ada.say("remind me on 03/04 to pay")
    assert "still need a time" in await ada.say("blah")
    await ada.say("3 april")
    assert "5 Jun" in await ada.say("remind me on 05/06 to pay")


async def test_travelling_east_skips_no_occurrence(ada):
    await ada.say("remind me daily at 5pm to take my pill")
    answer = await ada.say("/timezone Tokyo")
    assert "comes now" in answer
    assert answer.endswith("⏰ take my pill")
