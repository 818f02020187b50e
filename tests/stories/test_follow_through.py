"""What is mentioned in passing is tracked as it moves, gets done or falls away, and is raised at the useful moment."""

import json
from itertools import pairwise

import pytest

from core.events import TextMessage
from tests.stories import town
from tests.stories.planning import calls, play
from tests.stories.world import labels, text

INSURANCE = "ugh, my car insurance runs out on the 20th"  # Today is Tuesday the 12th.
DENTIST = "I've got the dentist on Thursday at 3pm"
CLINIC = "Oakfield Surgery: you have an appointment with the asthma nurse on 15/01/2027 at 10:30. Reply NO to cancel."


async def raised(world, days):
    """Return each unasked message of the next days as its time and its text."""
    return [(f"{line.at:%d %H:%M}", text(line)) for line in await world.wait(days=days)]


async def open_titles(world):
    return await world.column("SELECT title FROM commitments WHERE status = 'open' ORDER BY id")


async def forward(ada, words):
    return "\n".join(map(text, await ada.do(TextMessage(words, forwarded=True))))


async def test_a_mention_has_a_one_line_receipt_and_is_raised_by_its_subject(world, ada):
    receipt = await ada.say(INSURANCE)
    assert receipt == "📌 Car insurance runs out in 8 days (Wed 20 Jan). I'll bring it up before then."
    assert labels(ada.last) == ["Change", "Drop it"]
    assert await raised(world, 8) == [
        ("13 09:00", "⏳ Car insurance runs out in a week (Wed 20 Jan)."),
        ("19 09:00", "⏳ Car insurance runs out tomorrow (Wed 20 Jan)."),
    ]
    assert INSURANCE in await ada.say("/why")
    assert "Car insurance" in await ada.say("/today")


async def test_a_dropped_mention_is_kept_and_comes_back_with_undo(world, ada):
    await ada.say(INSURANCE)
    await ada.tap("Drop it")
    assert await world.column("SELECT status FROM commitments") == ["cancelled"]
    await ada.tap("Undo")
    assert await open_titles(world) == ["Car insurance"]


@pytest.mark.parametrize(
    "words",
    [
        "remind me tomorrow at 9 to wash the car",
        "renewed the home insurance",
        "Bob renewed his car insurance",
        "did I renew my car insurance",
        "I haven't renewed the car insurance yet",
        "I wish I could just cancel the car insurance and cycle",
        "I got the car washed",
        "nearly finished the car insurance",
        "I hope they cancel the car insurance",
    ],
)
async def test_what_is_not_news_of_it_leaves_it_as_it_is(world, ada, words):
    await ada.say(INSURANCE)
    await world.wait(hours=1)
    await ada.say(words)
    assert await open_titles(world) == ["Car insurance"]
    assert [at for at, said in await raised(world, 8) if "Car insurance" in said] == ["13 09:00", "19 09:00"]


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (DENTIST, "might cancel the dentist"),
        (DENTIST, "I hope they move the dentist to Friday"),
        (DENTIST, "Leo's dentist has moved to Friday"),
        (DENTIST, "the dentist on the 28th is cancelled"),
        (DENTIST, "the dentist can't make Thursday"),
        ("I've got a meeting with Priya on Thursday at 2pm", "meeting with Raj is cancelled"),
        ("the gas bill is due on the 20th", "paid half the gas bill"),
        ("the gas bill is due on the 20th", "Tom paid the gas bill at his flat"),
        ("my passport expires on 20 June", "got my passport photos done"),
    ],
)
async def test_nothing_is_closed_or_moved_by_a_guess(world, ada, first, then):
    await ada.say(first)
    await world.wait(hours=2)
    await ada.say(then)
    assert (await world.column("SELECT status || version FROM commitments"))[0] == "open0"


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (DENTIST, "I've got the dentist on Friday at 9am"),
        ("my rent is due on the 15th", "my rent is due on 15 February"),
        (INSURANCE, "my home insurance runs out on the 20th"),
    ],
)
async def test_another_of_the_same_kind_is_kept_beside_it(world, ada, first, then):
    await ada.say(first)
    await ada.say(then)
    assert len(await open_titles(world)) == 2


async def test_a_delay_counts_from_the_old_time(world, ada):
    await ada.say("my flight is on Friday at 6am")
    await world.wait(hours=2)
    assert "Fri 15 Jan at 08:00" in await ada.say("the flight is delayed by 2 hours")


@pytest.mark.parametrize("answer", ["yes", "it came"])
async def test_what_was_owed_is_closed_by_a_typed_answer(world, ada, answer):
    await ada.say("the brewery will pay me by the 14th")
    await world.wait(hours=71)
    await ada.say(answer)
    assert await open_titles(world) == []


async def test_a_report_ticks_off_the_reminder_and_closes_the_thing(world, ada):
    await ada.say(INSURANCE)
    await ada.say("remind me on the 15th at 9am to renew the car insurance")
    await ada.say("renewed the car insurance")
    assert await world.wait(days=9) == []


async def test_what_is_done_takes_its_reminder_along_and_one_undo_brings_both_back(world, ada):
    await ada.say(INSURANCE)
    await ada.say("remind me on Friday at 9 to renew the car insurance")
    await ada.say("remind me on Friday at 9 to ask Jo what her car insurance costs")
    answer = await ada.say("finally got the car insurance sorted this morning, what a relief")
    assert ("Done: Car insurance" in answer, "still have the reminder “ask Jo" in answer) == (True, True)
    pending = "SELECT count(*) FROM reminders WHERE status = 'pending'"
    assert await world.column(pending) == [1]
    await ada.tap("Undo")
    assert (await open_titles(world), await world.column(pending)) == (["Car insurance"], [2])


async def test_a_move_takes_the_nudges_and_the_reminder_along(world, ada):
    await ada.say("I've got physio on the 22nd at 3, about time too")
    await ada.say("remind me on the 22nd at 1pm about physio")
    await world.wait(hours=2)
    assert "Fri 29 Jan at 15:00" in await ada.say("they bumped physio a week, to the 29th")
    times = [at for at, _ in await raised(world, 20)]
    assert times == ["28 18:00", "29 13:00"]


async def test_a_thing_and_its_date_may_come_in_two_messages(world, ada):
    await ada.say("omg my car registration")
    assert "Car registration" in await ada.say("its due the 19th")
    assert await world.column("SELECT kind FROM commitments") == ["deadline"]
    assert await world.column("SELECT id FROM reminders") == []


async def test_a_dictated_message_may_hold_two_things(world, ada):
    await ada.say(
        "the boiler man is coming on Friday at two which is a pain and also my library books are due back on the 25th"
    )
    assert await world.column("SELECT kind FROM commitments ORDER BY due_at") == ["event", "deadline"]


@pytest.mark.parametrize("forwarded", [False, True])
async def test_a_clinic_s_text_is_raised_the_evening_before_and_in_time_to_leave(world, ada, forwarded):
    await (forward(ada, CLINIC) if forwarded else ada.say(CLINIC))
    sent = await world.wait(days=5)
    assert [(f"{line.at:%d %H:%M}", line.kind) for line in sent] == [("14 18:00", "nudge"), ("15 08:30", "nudge")]
    assert {line.message.text.untrusted for line in sent} == {forwarded}


async def test_a_forward_changes_nothing_without_a_tap(world, ada):
    await ada.say(CLINIC)
    await forward(ada, "Oakfield Surgery: your asthma nurse appointment on 15/01 has been moved to 21/01 at 14:00.")
    assert await world.column("SELECT moves + (held_until NOTNULL) FROM commitments") == [0]
    assert "Thu 21 Jan at 14:00" in await ada.tap("Move")


@pytest.mark.parametrize(("answer", "nudges"), [(None, 0), ("No, leave it", 1)])
async def test_in_doubt_it_asks_and_holds_the_subject(world, ada, answer, nudges):
    await ada.say("I've got the dentist on Saturday, worst luck")
    await world.wait(hours=2)
    assert "Does that mean" in await ada.say("no filling for me after all, they had to call it off")
    if answer:
        await ada.tap(answer)
    assert (len(await open_titles(world)), len(await raised(world, 6))) == (1, nudges)


@pytest.mark.parametrize(
    ("said", "days", "first", "words"),
    [
        ("the brewery will pay me by the 14th", 9, "15 09:00", "Has it come?"),
        ("I have enough tablets until Friday week, and a prescription takes three days", 9, "15 09:00", "3 days"),
        ("Mia's passport expires in June", 70, "16 09:00", "runs out in June"),
        ("The tax credit form came. They want it back by the 21st", 9, "17 09:00", "credit form"),
        ("Mum's birthday is on 20 January, no idea what to get", 9, "14 09:00", "present"),
    ],
)
async def test_each_kind_has_its_own_moment(world, ada, said, days, first, words):
    await ada.say(said)
    (at, nudge), *_ = await raised(world, days)
    assert (at, words in nudge) == (first, True), nudge


async def test_a_birthday_comes_back_each_year(world, ada):
    await ada.say("Mum's birthday is on 20 January, no idea what to get")
    assert [line.at.year for line in await world.wait(days=380)] == [2027, 2027, 2028, 2028]


@pytest.mark.parametrize(("report", "asked"), [("", 1), ("the interview went really well I think", 0)])
async def test_after_something_that_mattered_it_asks_once(world, ada, report, asked):
    await ada.say("so nervous, my job interview is on Thursday at 10")
    await world.wait(days=2, hours=3)
    if report:
        await ada.say(report)
    assert ["how did it go?" in said for _, said in await raised(world, 10)] == [True] * asked


async def test_several_at_once_are_a_short_list_with_a_button_each(world, ada):
    for words in (INSURANCE, "my railcard expires on the 20th as well, annoyingly"):
        await ada.say(words)
    [both] = await world.wait(days=1)
    assert (len(text(both).splitlines()), labels(both)) == (2, ["Car insurance: Done", "Railcard: Done"])
    await ada.tap("Railcard")
    assert await open_titles(world) == ["Car insurance"]


async def test_a_stalled_goal_comes_back_weekly_with_one_offer_until_it_is_paused(world, ada):
    await ada.say("/goal add Learn to juggle by 2027-06-01\nBuy balls\nOne ball\nTwo\nThree\nFour\nFive\nSix\nShow")
    stalls = [line for line in await world.wait(days=55) if "🐢" in text(line)]
    assert {(b.at - a.at).days for a, b in pairwise(stalls)} == {7}
    assert (len(stalls) > 3, {text(line).count("Shall I") for line in stalls}) == (True, {1})
    await ada.tap("Pause", on=stalls[-1])
    assert await world.wait(days=30) == []


@pytest.mark.parametrize("deadline", ["tomorrow", "friday 4pm", "2027-06-01", "5pm"])
async def test_no_last_step_falls_on_the_deadline(world, ada, deadline):
    await ada.say(f"/goal add Write the report by {deadline}")
    [spare] = await world.column("SELECT deadline - (SELECT max(due_at) FROM steps) FROM goals")
    assert spare > 1800


async def test_no_thanks_to_a_suggested_goal_is_a_no(world, ada, model):
    play(model, memory=json.dumps({"summary": "", "wishes": [{"text": "Learn Spanish"}]}))
    await ada.say("one day I would love to learn Spanish")
    await world.wait(hours=1)
    await ada.tap("No thanks")
    assert await world.column("SELECT outcome FROM ledger WHERE kind = 'nudge'") == ["dismissed"]


async def test_the_end_of_a_live_share_is_not_told_while_muted(world, ada, maps):
    await ada.say("remind me to buy milk when I get to Lidl")
    await ada.say("/mute 2h")
    assert await ada.at(town.HOME, "stop") == ""


async def test_the_bot_s_own_question_is_never_taken_for_advice(world, ada):
    await ada.say("the printer is broken again and keeps crashing, can you make sure I deal with it")
    await ada.say("my broken laptop's warranty runs out on the 30th")
    assert [said for _, said in await raised(world, 1) if "suggestion" in said] == []


async def test_the_model_adds_to_what_the_reader_finds_and_doubles_nothing(world, ada, model):
    found = [{"text": "renew car insurance", "when": "on the 20th"}, {"text": "find the lost spare key"}]
    play(model, memory=json.dumps({"summary": "", "follow_ups": found}))
    await ada.say(INSURANCE)
    await world.wait(minutes=1)
    await ada.say("still can't find the spare key, it's lost somewhere")
    [receipt] = await world.wait(minutes=15)
    assert ("spare key" in text(receipt), labels(receipt)) == (True, ["Change", "Drop it"])
    assert len(await open_titles(world)) == 2


@pytest.mark.parametrize(
    ("said", "still_open"), [("I finished the book", 1), ("seguro del coche: ¡ya está pagado!", 0)]
)
async def test_the_model_closes_a_thing_only_on_the_user_s_word_and_with_undo(world, ada, model, said, still_open):
    play(model)
    await ada.say(INSURANCE)
    await world.wait(minutes=15)
    play(model, memory=json.dumps({"summary": "", "resolved": await world.column("SELECT id FROM commitments")}))
    await ada.say(said)
    assert [labels(line) for line in await world.wait(minutes=15)] == [["Undo"]] * (1 - still_open)
    assert len(await open_titles(world)) == still_open


async def test_the_planner_sees_the_reminders(world, ada, model):
    play(model)
    await ada.say(INSURANCE)
    await ada.say("remind me on the 18th at 9 to ring the broker")
    await world.wait(days=1)
    assert "ring the broker" in calls(model, "planner")[-1]
