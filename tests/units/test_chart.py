"""The picture of a goal's progress, and its way to Telegram."""

import io
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from PIL import Image

from agenda.goals import chart
from bot.channels.telegram import markup
from bot.channels.telegram.api import connect
from bot.channels.telegram.channel import TelegramChannel
from core import i18n
from core.message import Message, Text, bold, button, say
from core.user import Caller, Preferences, User
from storage.codec import Codec
from storage.goals import Goal, Step, TimelineEntry
from storage.outbox import OutboxRow, Outgoing
from tests.standins.bot_api_rules import png_size

START = datetime(2030, 3, 4, 4, 40, tzinfo=UTC)
ZONE = ZoneInfo("Asia/Kolkata")


def day(number):
    return START + timedelta(days=number)


def story(dues, *, now, deadline=None, finished=()):
    """A goal, its timeline and a caller, all counted in days. The first steps are the finished ones."""
    steps = tuple(Step("Step", day(due), status="done" if n < len(finished) else "todo") for n, due in enumerate(dues))
    goal = Goal(1, "Write the report", START, START, None if deadline is None else day(deadline), steps)
    timeline = [TimelineEntry(day(at), "Finished", n / len(dues)) for n, at in enumerate((0, *finished))]
    return goal, timeline, Caller(1, ZONE, day(now))


STORIES = {
    "under way": story([8, 20, 30, 45, 60], now=33, deadline=60, finished=[6, 25]),
    "made a moment ago": story([7, 14, 21], now=0, deadline=21),
    "no deadline": story([2, 4, 6], now=3, finished=[1]),
    "deadline passed": story([7, 14, 21], now=23, deadline=21, finished=[12]),
    "an hour": story([1 / 72, 2 / 72, 3 / 72], now=0.02, deadline=1 / 24, finished=[0.01]),
    "overnight": story([0.3, 1, 1.5], now=1.4, deadline=1.5, finished=[0.2, 0.9, 1.3]),
    "years": story([400, 800, 1500], now=1200, deadline=1500, finished=[300, 1000]),
    "out of order": story([400, 60, 200, 300], now=100, deadline=300, finished=[20, 50]),
    "no span at all": story([0], now=0, deadline=0),
}


@pytest.mark.parametrize("name", STORIES)
async def test_any_goal_can_be_drawn(name):
    assert png_size(await chart.draw(*STORIES[name])) == (1200, 960)


async def test_the_users_words_stay_out_of_the_picture():
    goal, *rest = STORIES["under way"]
    other = replace(goal, title="$\\oops$ 報告", steps=tuple(replace(step, title="🏃") for step in goal.steps))
    assert await chart.draw(other, *rest) == await chart.draw(goal, *rest)


def test_the_plan_never_turns_back_or_outlasts_its_last_open_step():
    points = chart.planned(STORIES["out of order"][0])
    assert points == [(day(at).timestamp(), n / 4) for n, at in enumerate([0, 60, 200, 300, 300])]


def test_actual_progress_ends_now_and_falls_when_a_step_is_reopened():
    goal, timeline, _ = STORIES["under way"]
    timeline = [*timeline, TimelineEntry(day(30), "Reopened", 0.2), TimelineEntry(day(40), "Finished", 0.4)]
    points = chart.actual(goal, timeline, day(33))
    assert points[-3:] == [(day(at).timestamp(), share) for at, share in [(25, 0.4), (30, 0.2), (33, 0.2)]]


def test_ticks_are_round_in_the_users_zone():
    labels = chart.ticks(START.timestamp(), START.timestamp() + 3600, ZONE)
    assert list(labels.values()) == ["10:15", "10:30", "10:45", "11:00"]


@pytest.mark.parametrize("language", ["es", "pt", "de", "ru"])
def test_labels_need_no_letters_that_the_font_lacks(language):
    with i18n.speaking(language):
        for days in (0.1, 1.5, 30, 300, 3000):
            assert "".join(chart.ticks(START.timestamp(), day(days).timestamp(), ZONE).values()).isascii()


def test_every_span_has_a_few_ticks():
    for power in range(190):  # From ten minutes to centuries.
        assert 1 <= len(chart.ticks(START.timestamp(), START.timestamp() + 600 * 1.1**power, ZONE)) <= 4


@pytest.mark.parametrize("name", STORIES)
async def test_nothing_runs_off_the_picture(name):
    ink = Image.open(io.BytesIO(await chart.draw(*STORIES[name]))).convert("L").point(lambda shade: 255 - shade)
    left, top, right, bottom = ink.getbbox()
    assert min(left, top, ink.width - right, ink.height - bottom) > 0


def test_a_picture_survives_the_outbox():
    codec, message = Codec(Message), Message(Text("Caption"), picture=bytes(range(256)))
    assert codec.load(codec.dump(message)) == message
    assert codec.load('{"text": {"plain": "Older"}}') == Message(Text("Older"))


async def deliver(api, message):
    ada = api.user(1)
    ada.say("hello")
    user = User(1, ada.id, "Ada", "owner", None, Preferences(), False)
    async with connect(api.token, api.url) as connection:
        for piece in markup.split(message):
            await TelegramChannel(connection).deliver(
                user, OutboxRow(1, 1, Outgoing("reply", message), 0, 0, None), piece
            )
    return ada.messages


async def test_a_long_caption_runs_on_into_a_text(api):
    png = await chart.draw(*STORIES["under way"])
    message = replace(say(bold("😀 " * 500), buttons=[[button("Done", "done")]]), picture=png)
    first, second = await deliver(api, message)
    assert (first.photo, second.photo) == (png, None)
    assert first.text + second.text == message.text.plain
    assert first.entities
    assert (list(first.buttons), list(second.buttons)) == ([], ["Done"])
