"""What a message means, as a table of (text, state) to intents. Now is Monday 11 January 2027, 10:00, in London."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from actions.help import TOPICS
from actions.tools.intents import tool_call
from core.errors import Refusal
from core.user import Caller
from handlers.intents import labels
from handlers.intents.table import HANDLERS
from language import when
from language.classifier import REQUESTS, load
from language.examples import fingerprint, parse_example, training_examples
from language.intents import (
    CHANGES_THING,
    NO_REQUEST,
    ONLY_READS,
    ChatState,
    Intent,
    IntentKind,
    OpenQuestion,
    Thing,
)
from language.mentions.classifier import MENTIONS
from language.mentions.precedence import news_in
from language.reader import needs_things, read

CALLER = Caller(1, ZoneInfo("Europe/London"), datetime(2027, 1, 11, 10, tzinfo=UTC))


def reminder(number, words):
    reading = when.read(words, CALLER)
    return Thing("reminder", number, reading.task, reading.schedule.first, reading.schedule.repeat)


PLUMBER = reminder(3, "plumber tomorrow at 2pm")
PILLS = reminder(7, "take my pills every day at 8am")
THINGS = (
    reminder(1, "put the bins out every Wednesday at 7pm"),
    reminder(2, "dentist Thursday 10:15"),
    PLUMBER,
    reminder(4, "pay the nursery on Friday"),
    reminder(5, "pay the gas bill on 20 January"),
    reminder(6, "pay the water bill on 21 January"),
    PILLS,
    Thing("commitment", 1, "lunch with Bo", datetime(2027, 2, 28, 13, tzinfo=UTC)),
    Thing("commitment", 2, "choir", datetime(2027, 2, 28, 18, tzinfo=UTC)),
    Thing("list", 1, "shopping"),
    Thing("item", 1, "oat milk", within="shopping"),
    Thing("habit", 1, "yoga"),
    Thing("goal", 1, "Pass the exam", number=1),
    Thing("step", 1, "Read chapters 1-4", within="Pass the exam", number=1),
)
NEW = ChatState(CALLER)
IN_USE = replace(NEW, things=THINGS)
JUST_SET = replace(IN_USE, last=PLUMBER)
JUST_RANG = replace(IN_USE, last=PILLS, rang=PILLS)
ASKED_WHEN = replace(IN_USE, question=OpenQuestion("time", 3))
ASKED_WHAT = replace(IN_USE, question=OpenQuestion("task"))
ASKED_ZONE = replace(NEW, wants_zone=True)


def summary(intent):
    """Write an intent as its kind, its doubt, and the things that it names or else its arguments."""
    given = [each.title for each in intent.things] or [intent.what, intent.list, intent.place]
    said = [*given, intent.new, intent.when]
    return " | ".join(filter(None, [f"{intent.kind}{f'?{intent.doubt}' if intent.doubt else ''}", *said]))


# fmt: off
READINGS = [
    ("dentist Monday 14:30", NEW, "note_to_self | dentist | Monday 14:30"),
    ("set a reminder for me to water the lawn tomorrow", NEW, "reminder_set | water the lawn | tomorrow"),
    ("remind me to ask if it will freeze tomorrow at 5", NEW, "reminder_set | ask if it will freeze | tomorrow at 5"),
    ("remind me on Friday to cancel the dentist", IN_USE, "reminder_set | cancel the dentist | on Friday"),
    ("remind me at 5pm", NEW, "reminder_set?time | at 5pm"),
    ("set a 5 minute timer", NEW, "timer_set | 5 minute"),
    ("set an alarm for 6am", NEW, "alarm_set | for 6am"),
    ("set an alarm", NEW, "alarm_set?missing"),
    ("will it freeze tomorrow", NEW, "weather | tomorrow"),
    ("do I need a coat", NEW, "weather"),
    ("am I free at five on Sunday", NEW, "agenda_show | at five on Sunday"),
    ("where was I on Saturday?", NEW, "where_was_i | on Saturday"),
    ("where's the nearest pharmacy?", NEW, "nearby | pharmacy"),
    ("where is Trafalgar Square", NEW, "place_find | Trafalgar Square"),
    ("how far is the station", NEW, "route | the station"),
    ("what time is it in Lima", NEW, "clock | Lima"),
    ("I'm in New York now", NEW, "zone_set | New York"),
    ("add yoga to my calendar for Thursday", NEW, "event_add | yoga | for Thursday"),
    ("Dad's birthday is 2 Feb", NEW, "occasion_add | Dad's birthday | 2 Feb"),
    ("add eggs and rice to the shopping list", NEW, "list_add | eggs and rice | shopping"),
    ("we're out of coffee", NEW, "shopping_add | coffee"),
    ("don't message me before half past nine", NEW, "quiet_hours | before half past nine"),
    ("undo", NEW, "undo"),
    # Stored things, by name.
    ("cancel the dentist", IN_USE, "cancel | dentist"),
    ("cancel the gas bill reminder", IN_USE, "cancel | pay the gas bill"),
    ("cancel the bill reminder", IN_USE, "cancel?which | pay the gas bill | pay the water bill"),
    ("cancel the haircut reminder", IN_USE, "cancel?which | haircut"),
    ("clear my calendar on 28 Feb", IN_USE, "cancel?many | take my pills | lunch with Bo | choir | on 28 Feb"),
    ("skip the bins this Wednesday", IN_USE, "skip | put the bins out | this Wednesday"),
    ("move the dentist to Friday at 2pm", IN_USE, "move | dentist | to Friday at 2pm"),
    ("push the plumber back an hour", IN_USE, "move | plumber | back an hour"),
    ("move the dentist", IN_USE, "move?missing | dentist"),
    ("I paid the nursery", IN_USE, "finish | pay the nursery"),
    ("finished chapters 1-4", IN_USE, "finish | Read chapters 1-4"),
    ("pause the pills reminder until Friday", IN_USE, "pause | take my pills | until Friday"),
    ("take oat milk off the shopping list", IN_USE, "list_remove | oat milk"),
    ("when is the dentist", IN_USE, "agenda_find | dentist"),
    ("the dentist is 11:15 not 10:15", IN_USE, "move | dentist | 11:15"),
    ("plumber is thursday, not tomorrow", IN_USE, "move | plumber | thursday"),
    ("change oat milk to soy milk", IN_USE, "rename | oat milk | soy milk"),
    ("did yoga for an hour", IN_USE, "finish | yoga | for an hour"),
    ("done the first step of the exam", IN_USE, "finish | Read chapters 1-4"),
    ("paid the milkman", IN_USE, "finish?which | paid the milkman"),
    ("let Ines see the shopping list", IN_USE, "list_share | shopping | Ines"),
    ("stop sharing my shopping list", IN_USE, "list_unshare | shopping"),
    ("does anyone owe me anything", NEW, "owed_show"),
    ("the shed code is 5512", NEW, "note_add | the shed code is 5512"),
    ("could I change the time of my brief", NEW, "brief_set?missing | time"),
    ("add tea, eggs, coffee and bags to the shopping list", NEW, "list_add | tea, eggs, coffee and bags | shopping"),
    # The conversation so far.
    ("rename it to boiler man", JUST_SET, "rename | plumber | boiler man"),
    ("no, 5pm", JUST_SET, "move | plumber | 5pm"),
    ("cancel that one", JUST_SET, "cancel | plumber"),
    ("done", JUST_RANG, "finish | take my pills"),
    ("tomorrow at 9", ASKED_WHEN, "answer"),
    ("I feel like the worst person alive", ASKED_WHEN, "feeling_low"),
    ("will it rain tomorrow", ASKED_WHEN, "weather | tomorrow"),
    ("never mind", ASKED_WHEN, "no"),
    ("call the bank", ASKED_WHAT, "answer"),
    ("what's the capital of Peru?", ASKED_WHAT, "other_request"),
    ("Lagos", ASKED_ZONE, "zone_set | Africa/Lagos"),
    ("wat", ASKED_ZONE, "confused"),
    ("the train is late again", ASKED_WHAT, "remark"),
    ("I'm going to end it all tonight at 11pm", NEW, "crisis"),
    ("this commute is killing me", NEW, "remark"),
    ("add milk, eggs and bread to the shopping list and set a timer for 5 minutes", NEW,
     "list_add | milk, eggs and bread | shopping + timer_set | for 5 minutes"),
    # Several requests, and what only looks like it.
    ("remind me at 5 to call Jo and at 6 to call Al", NEW,
     "reminder_set | call Jo | at 5 + reminder_set | call Al | at 6"),
    ("remind me at 5 to call Jo\nremind me at 6 to call Al", NEW,
     "reminder_set | call Jo | at 5 + reminder_set | call Al | at 6"),
    ("remind me Mia swimming tue 4pm, Leo dentist thu 10:15", NEW,
     "reminder_set | Mia swimming | tue 4pm + reminder_set | Leo dentist | thu 10:15"),
    ("cancel the dentist and add jam to the shopping list", IN_USE, "cancel | dentist + list_add | jam | shopping"),
    ("remind me at 5 to call Jo and Al", NEW, "reminder_set | call Jo and Al | at 5"),
    ("remind me at 5 to pack and check the weather", NEW, "reminder_set | pack and check the weather | at 5"),
]
# fmt: on


@pytest.mark.parametrize(("text", "state", "expected"), READINGS, ids=[row[0] for row in READINGS])
def test_a_message_is_read_as(text, state, expected):
    assert " + ".join(map(summary, intents := read(text, state))) == expected
    if not needs_things(text, state):
        assert read(text, replace(state, things=(), last=None, rang=None)) == intents


@pytest.mark.parametrize("notice", ["the day before", "the evening before", "that morning", "a day and an hour before"])
def test_notice_belongs_to_the_appointment_before_it(notice):
    (intent,) = read(f"dentist Thursday 10:15, remind me {notice}", NEW)
    assert (intent.what, intent.sure) == ("dentist", True)


@pytest.mark.parametrize(
    "text",
    [
        "Leo was sick at 3am",
        "took my pill at 8",
        "He was in and out in fifteen minutes",
        "the baby woke at 4 again",
        "my brother's flight lands at 9 tomorrow, lucky him",
        "No messages today, is my phone broken?",
        "my sister wrote: don't text me on weekends",
        'he said "cancel the dentist" and hung up',
        "moments like these remind us of home",
        "is the shop open at 9 tomorrow",
        "did the bins go out on Wednesday?",
        "the dentist was lovely",
        "I haven't paid the nursery",
        "no need to remind me about the haircut tomorrow",
        "play some jazz at 8",
        "don't cancel the dentist",
        "do not move the dentist to friday",
        "please don't add eggs to the shopping list",
        "don't mute",
        "don't share the shopping list with Ines",
        "scrap the dentist, it's friday not thursday",
        "I read a good article today",
        "did you cancel the dentist",
        "if it rains cancel the dentist",
        "were you going to remind me about something at noon",
        "cancel everything except the dentist",
        "I'm in New York next week",
        "happy birthday for tomorrow",
        "good luck tomorrow at 9",
        "remind me to call Jo tomorrow at 5, no wait, 6",
        "cancel Saturday at 3",
        "cancel the barber tomorrow at 4",
        "delete lunch with Sam Monday 1pm",
    ],
)
def test_remarks_questions_and_quotations_change_nothing(text):
    state = replace(IN_USE, things=tuple(each for each in THINGS if each != PILLS))
    assert [each for each in read(text, state) if each.sure and each.kind not in NO_REQUEST | ONLY_READS] == []


@pytest.mark.parametrize(
    ("text", "unmistakable"),
    [
        ("remind me tomorrow at 9 to call the bank", True),
        ("add milk to the shopping list", True),
        ("set a timer for 10 minutes", True),
        ("remind me Sam's address", False),
        ("moments like these remind us of home", False),
        ("remind me the night before my flight to pack", False),
        ("add whatever a carbonara needs, if it is cheap, and tell me why", False),
    ],
)
def test_only_what_is_unmistakable_goes_ahead_of_a_model(text, unmistakable):
    assert all(each.unmistakable for each in read(text, NEW)) is unmistakable


@pytest.mark.parametrize("text", [each for topic in TOPICS for each in map(str, topic.examples) if each[0] != "/"])
def test_every_sentence_that_the_help_suggests_is_understood(text):
    (intent,) = read(text, NEW)
    assert intent.kind not in NO_REQUEST
    assert intent.doubt in (None, "which")


def test_a_message_past_a_limit_is_refused():
    with pytest.raises(Refusal, match="4,096"):
        read("x" * 4097, NEW)
    later = (CALLER.now + timedelta(days=n) for n in range(1, 22))
    with pytest.raises(Refusal, match="20 requests"):
        read("\n".join(f"remind me on {day:%d %B} to stretch" for day in later), NEW)


SENTENCE = "remind me to cancel move it the dentist and at 5 tomorrow list add all step no"
WORDS = [*SENTENCE.split(), *',.?1:"🙂é\n']


@settings(max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=12), st.sampled_from([NEW, JUST_SET, ASKED_WHEN, ASKED_WHAT]))
def test_any_words_have_a_reading(words, state):
    intents = read(" ".join(words), state)
    assert intents
    assert all(each.things for each in intents if each.sure and each.kind in CHANGES_THING)


REMARK = "dentist moved to delayed by 99999 years days the 31st Friday June sorted is off my due on 20.02 at 9"


@settings(max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*REMARK.split(), *",.?"]), min_size=1, max_size=12))
@example(["the", "dentist", "is", "delayed", "by", "99999", "years"])
def test_any_remark_is_read_and_nothing_is_dated_in_the_past(words):
    news = news_in(" ".join(words), replace(IN_USE, previous="omg my car registration"))
    assert all(each.when.day >= CALLER.local.date() for each in news if each.when)


@pytest.mark.parametrize("task", [REQUESTS, MENTIONS], ids=["requests", "mentions"])
def test_the_weights_were_trained_on_the_examples_as_they_stand(task):
    assert load(task).fingerprint == fingerprint(task, training_examples(task)), "Run `make train`."


def test_every_intent_has_examples_a_handler_a_label_and_a_tool():
    requests = set(IntentKind) - NO_REQUEST - {IntentKind.ANSWER}
    assert {path.stem for path in REQUESTS.folder.iterdir()} == set(IntentKind) - {IntentKind.ANSWER}
    assert set(HANDLERS) == requests - CHANGES_THING
    assert all(labels.label(Intent(kind, "")) for kind in requests)
    assert {kind for kind in requests if not tool_call(Intent(kind, ""))} == {
        "calendar_connect",
        "data_export",
        "data_erase",
    }


def test_a_badly_marked_example_names_its_file():
    with pytest.raises(ValueError, match=r"cancel\.txt"):
        parse_example(REQUESTS, IntentKind.CANCEL, "drop {thing: it}")
