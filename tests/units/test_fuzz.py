"""Our own parsers on input that nobody meant. Each may refuse, and none may crash."""

import inspect
import random
from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.channels.replay.script import read_script
from core.errors import Refusal
from core.events import TextMessage
from core.user import Caller
from geo import tracks
from geo.stays import detect
from handlers import buttons
from handlers.buttons import BUTTONS
from handlers.commands import COMMANDS
from language import when
from language.en import place_reminders, quiet_requests
from language.when.arrival import split_arrival
from language.when.past import moment_or_period_in
from tests.formats.in_use import CASES, answer_to, rounds
from tests.stories.conftest import ada, maps, reopen, world  # noqa: F401
from tests.stories.examples import FEATURES

WORDS = """
remind me to at in on by every until before after and the next last of for ago when I get leave home tomorrow
tonight today monday weekdays february month year week day hours minutes noon midnight half past am pm 0 1 7
12 24 29 31 60 99999999999 1st 31st 2027 9999 0001-01-01 9999-12-31 29/02 3:30 24:00 1.5 ² ٣ - : , . ? / 🙂
UTC+99 don't message add done step 1 list remove off watch
""".split()  # noqa: SIM905
PHRASES = st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=10).map(" ".join)
CALLER = Caller(1, ZoneInfo("Europe/London"), datetime(2027, 3, 28, 0, 30, tzinfo=UTC))
SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
SAMPLES = {
    "a.gpx": b'<gpx><trk><trkseg><trkpt lat="1" lon="2"><time>2027-01-01T10:00Z</time></trkpt></trkseg></trk></gpx>',
    "a.csv": b"time,lat,lon,accuracy\n2027-01-01 10:00,1.5,2,10\n1798797900,1.5,2,\n",
    "a.jsonl": b'{"at": "2027-01-01T10:00:00Z", "location": [1, 2], "live": true, "user": 3}\n',
}
EDITS = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 6),
        st.binary(max_size=3) | st.sampled_from([b"9" * 20, b"nan", b"-", b'"', b"\n"]),
    ),
    max_size=4,
)


@settings(SEEDED, max_examples=1500)
@given(PHRASES)
def test_phrases_give_a_time_to_come_or_a_question(text):
    reading = when.read(text, CALLER)
    assert (reading.schedule is None) != (reading.ask is None)
    assert reading.schedule is None or reading.schedule.first >= CALLER.now
    place_reminders.read_place_request(f"remind me when I get to {text}", CALLER)
    moment_or_period_in(text, CALLER)
    with suppress(Refusal):
        quiet_requests.quiet_windows(text, CALLER)
    with suppress(Refusal):
        split_arrival(f"home {text}", CALLER)


@pytest.mark.parametrize("name", SAMPLES)
@settings(SEEDED, max_examples=250)
@given(edits=EDITS)
def test_a_damaged_file_is_read_or_refused_in_words(tmp_path, name, edits):
    data = SAMPLES[name]
    for share, length, new in edits:
        start = int(share * len(data))
        data = data[:start] + new + data[start + length :]
    (path := tmp_path / name).write_bytes(data)
    try:
        outcome = read_script(path) if name.endswith("jsonl") else detect(tracks.read(path).fixes)
    except Refusal as refusal:
        outcome = str(refusal)
        assert edits
    assert isinstance(outcome, list) or len(outcome) > 10


async def test_commands_with_any_arguments_never_fail(world, ada, maps):  # noqa: F811
    chance = random.Random(1)
    await ada.say("/goal add Paint the door by friday")
    await ada.say("remind me every day at 9 to stretch")
    await world.wait(days=1)
    for _ in range(12):
        for command in COMMANDS:
            words = " ".join(chance.choices(WORDS, k=chance.randrange(5)))
            assert "went wrong" not in await ada.say(f"/{command.name} {words}"), (command.name, words)

    assert await ada.do(TextMessage("/help"))


async def test_every_button_is_reached_and_none_fails_on_any_numbers(world, reopen, monkeypatch, geo_api):  # noqa: F811
    """Each is tapped with real ids first, so that its work is done, and then with those ids shuffled and garbled."""
    chance, worked = random.Random(1), set()
    for point in ((42.1, -72.59), (39.8, -89.64)):
        geo_api.add("Springfield", *point, "place=city")
    taps, handle = [], buttons.handle

    async def spy(turn, tap):
        await handle(turn, tap)
        taps.append({"user": turn.user.telegram_id, "data": tap.data, "label": "", "message_id": tap.message_id})

    async def garble(some):
        for case in some * 5:
            name, *real = case["data"].split(":")
            assert len(real) == len(inspect.signature(BUTTONS[name]).parameters) - 1
            numbers = [chance.choice([each, each, chance.choice(real), "0", "1", "9" * 15]) for each in real]
            tap = case | {"data": ":".join([name, *numbers]), "user": chance.choice([case["user"]] * 4 + [2])}
            assert "went wrong" not in await answer_to(world, tap), tap

    for feature in FEATURES:
        await world.restart(data_dir=world.options["data_dir"].with_name(feature.__name__))
        with monkeypatch.context() as patch:
            patch.setattr(buttons, "handle", spy)
            await feature.tap_every_button(world, world.person(1), world.person(2))
        worked |= {tap["data"].partition(":")[0] for tap in taps}
        await garble(taps)
        taps.clear()

    cases = [case for case in CASES if "data" in case]
    # No recorded message has these, so each borrows the id of a button that acts on the same kind of row.
    for name, lender in {"step_start": "step", "goal_pause": "goal_smaller"}.items():
        case = next(case for case in cases if case["data"].startswith(f"{lender}:"))
        cases.append(case | {"data": case["data"].replace(lender, name)})
    for some in rounds(cases):
        await reopen()
        for case in some:
            if "no longer in use" not in await answer_to(world, case):
                worked.add(case["data"].partition(":")[0])
        await garble(some)
    assert worked == set(BUTTONS)
