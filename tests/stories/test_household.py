"""Consent, and reminders for someone else."""

import json

import pytest

from actions import sent_reminders
from actions.context import ActionContext
from actions.done_reports import report_done
from agenda.household.names import sender_name
from bot.channels.replay.play import play
from bot.channels.replay.script import ScriptEvent
from bot.settings import Settings
from core.events import ButtonTap, Quote, TextMessage
from core.message import RemoteFile
from handlers import household
from storage import export, reminders, users
from tests.stories.world import START, labels, text

BINS = "/household remind Ben tomorrow at 9 to take the bins out"


@pytest.fixture
async def ada(world):
    await (ada := world.person(1, "Ada Byron")).say("/household")
    return ada


@pytest.fixture
async def ben(world):
    await (ben := world.person(2, "Ben")).say("/household")
    return ben


@pytest.fixture
async def agreed(ada, ben):
    await ada.say(BINS)
    await ben.tap("Yes, allow")


@pytest.fixture
async def services(world, monkeypatch):
    """The running services, as a handler is given them."""
    seen, real = [], household.show_household

    async def spy(turn, page):
        seen.append(turn.services)
        return await real(turn, page)

    monkeypatch.setattr(household, "show_household", spy)
    await world.person(1).say("/household")
    return seen[0]


async def context(world, services, telegram_id):
    return ActionContext(services, services.defaults.caller(await users.find(world.db, telegram_id), world.clock.now()))


def heard(world, person):
    return "\n".join(text(line) for line in world.lines if line.user.telegram_id == person.id)


async def pending(world):
    return await world.column("SELECT text FROM reminders WHERE status = 'pending'")


async def exported(world, telegram_id):
    return export.as_json(await export.rows_of(world.db, (await users.find(world.db, telegram_id)).id))


async def test_a_reminder_waits_unseen_for_one_request_and_is_set_on_a_yes(world, ada, ben):
    assert "has to agree" in await ada.say(BINS)
    await ada.tap("Undo")
    await ada.say(BINS)
    assert heard(world, ben).count("Is that all right?") == 1
    assert "bins" not in heard(world, ben) + await exported(world, 2)
    assert await pending(world) == []
    assert "take the bins out" in await ben.tap("Yes, allow")
    assert "Ben has agreed" in text(ada.last)
    assert await pending(world) == ["take the bins out"]
    [alert] = [line for line in await world.wait(days=1) if "bins" in text(line)]
    assert (alert.user.telegram_id, alert.at.hour) == (2, 9)


async def test_a_refusal_drops_it_and_ends_the_asking_until_it_is_changed(world, ada, ben):
    await ada.say(BINS)
    assert "bins" not in await ben.tap("No")
    assert "bins" in text(ada.last)
    assert "isn't taking" in await ada.say(BINS)
    await ben.say("/household")
    await ben.tap("Allow Ada")
    assert await pending(world) == []
    assert "I'll remind Ben" in await ada.say(BINS)


async def test_forged_and_double_taps_change_nothing(world, ada, ben):
    for data in ("consent:1:1", "consent:2:1", "consent:999:1"):
        assert await ben.do(ButtonTap(data, 1)) == []
    assert await world.column("SELECT state FROM consents") == []
    await ada.say(BINS)
    request = ben.last
    await ada.do(ButtonTap(request.message.choices[0].data, 1))
    await ben.do(ButtonTap("unsend:1", 1))
    assert await world.column("SELECT state FROM consents") == ["asked"]
    await ben.tap("Yes", on=request)
    assert await ben.tap("Yes", on=request) == ""
    assert len(await pending(world)) == 1


async def test_neither_erasing_nor_changing_one_s_mind_can_pester(world, ada, ben):
    for _ in range(5):
        await ada.say(BINS)
        await ada.say("/forget everything")
        await ada.tap("Yes, erase")
    assert heard(world, ben).count("Is that all right?") == 3
    await ada.say("/household")  # Her name was erased too.
    await ben.say("/household remind ada in 2 hours to rest")
    for _ in range(6):
        await ada.say("/household allow Ben")
        await ada.say("/household stop ben")
    assert heard(world, ben).count("from you.") == 2 + 3


async def test_one_whose_time_has_passed_is_dropped_on_a_late_yes_and_a_repeat_starts_next_time(world, ada, ben):
    await ada.say("/household remind Ben in 1 hour to call Gran")
    await ada.say("/household remind Ben every day at 11am to stretch")
    await world.wait(hours=3)
    assert "tomorrow" in await ben.tap("Yes, allow")
    assert await pending(world) == ["stretch"]
    assert heard(world, ada).count("call Gran") == 2


async def test_the_sender_hears_when_the_time_comes_with_no_answer(world, ada, ben, services):
    await ada.say(BINS)
    await world.wait(days=1)
    assert await sent_reminders.drop_expired(services, (await context(world, services, 1)).caller) is None
    await world.wait(minutes=1)
    assert heard(world, ada).count("couldn't remind them") == 1
    assert "bins" not in await ada.say("/household")


async def test_each_side_sees_the_time_in_their_own_zone(world, ada, ben, agreed):
    await ben.say("/timezone Asia/Tokyo")
    assert "09:00" in await ada.say("/household Remind ben, to water the plants every day at 9am")
    assert "18:00" in text(ben.last)
    assert ben.last.message.text.untrusted
    await ben.tap("Cancel it")
    assert "plants" not in await ada.say("/household")


async def test_the_sender_takes_it_back_and_undoes_that(world, ada, ben, agreed):
    await ben.say("remind me tomorrow at 10 to buy a present")
    assert "present" not in await ada.say("/household")
    await ada.tap("Take back")
    assert "taken back" in text(ben.last)
    assert await pending(world) == ["buy a present"]
    await ada.tap("Undo")
    assert sorted(await pending(world)) == ["buy a present", "take the bins out"]


async def test_the_sender_hears_once_that_it_is_done_in_their_own_words(world, ada, ben, agreed, services):
    await world.db.run("UPDATE reminders SET text = 'a private note'")
    await world.wait(days=1)
    await ben.tap("Done")
    ctx = await context(world, services, 2)
    reminder = await reminders.get(world.db, ctx.user_id, 1)
    for _ in range(2):
        await report_done(ctx, reminder)
    await world.wait(minutes=1)
    assert heard(world, ada).count("Ben has marked this done: take the bins out") == 1
    assert "private" not in heard(world, ada) + await exported(world, 1)
    assert await sender_name(world.db, reminder) == "Ada Byron"


async def test_taking_consent_back_cancels_and_undo_never_agrees(world, ada, ben, agreed):
    await ada.say("/household remind Ben every day at 11am to stretch")
    await world.wait(hours=2)
    await ben.say("/household")
    assert "bins" in await ben.tap("Stop Ada")
    await ben.say("/undo")
    await ben.say("/undo")
    assert await world.column("SELECT DISTINCT status FROM reminders") == ["cancelled"]
    assert await world.column("SELECT state FROM consents") == ["refused"]


@pytest.mark.parametrize("leaver", [1, 2])
async def test_erasing_leaves_nothing_of_a_person_with_the_other(world, ada, ben, agreed, leaver):
    await ben.say("/household remind Ada on friday at 9 to book the vet")
    await ada.tap("Yes, allow")
    for person in (ada, ben):
        await person.tap("Cancel it")
        await person.tap("Undo")
        await person.say("/household")
        await person.say("remind me in 9 days to rest")
    await ada.say(BINS)
    await world.person(leaver).say("/forget everything")
    await world.person(leaver).tap("Yes, erase")
    left = await exported(world, 3 - leaver)
    assert ("Ada" if leaver == 1 else "Ben") not in left
    assert f'"sender_id": {leaver}' not in left
    assert [json.loads(left)[table] for table in ("consents", "contacts", "sent_reminders")] == [[], [], []]
    assert await pending(world) == ["rest"]
    assert "cancelled 2 reminders" in text(world.person(3 - leaver).last)


async def test_removing_someone_ends_it_all_and_their_request_is_void(world, ada, ben, agreed):
    await ben.say("/household remind Ada on friday at 9 to book the vet")
    request = ada.last
    await ada.say("/remove Ben")
    await ada.tap("Yes", on=request)
    assert (await pending(world), await world.column("SELECT state FROM consents")) == ([], [])
    await ada.tap("Erase their data")
    await ada.tap("Yes, erase")
    assert "Ben" not in await exported(world, 1)


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("remind Zed at 5pm to call", "can't tell who"),
        ("remind me at 5pm to call", "/remind"),
        ("remind Ben to call", "needs a time"),
        ("remind Ben at 5pm", "remind them of"),
        ("remind Ben yesterday at 5pm to call", "Nothing is set"),
        ("remind Ben on 03/04 to pay", "3 Apr"),
        ("remind Ben at 5pm to " + "call " * 120, "500 characters"),
        ("allow Ben", "no request"),
        ("dance", "/household remind"),
    ],
)
async def test_bad_input_is_explained_and_asks_nobody(world, ada, ben, words, answer):
    assert answer in await ada.say(f"/household {words}")
    assert await world.column("SELECT state FROM consents") == []


async def test_both_limits_hold_and_a_long_list_is_paged(world, ada, ben, agreed, monkeypatch):
    assert "already" in await ada.say(BINS)
    with monkeypatch.context() as patch:
        patch.setattr(sent_reminders, "MAX_PENDING", 1)
        assert "can't take any more" in await ada.say(f"{BINS} again")
    for number in range(sent_reminders.MAX_OPEN):
        answer = await ada.say(f"{BINS} of room {number}")
    assert "limit" in answer
    assert "page 1 of 5" in await ada.say("/household")
    assert len(labels(ada.last)) == 12


@pytest.mark.parametrize(("name", "taken"), [("Ben Okri", True), ("Tomorrow", False), ("Me", False), ("At", False)])
async def test_a_name_opens_a_reminder_unless_it_is_part_of_one_s_own(world, ada, name, taken):
    await world.person(2, name).say("/household")
    words = {"At": "at 5pm call Gran"}.get(name, f"{name} at 5pm to call Gran")
    await ada.say(f"/household {words}")
    assert await world.column("SELECT text FROM sent_reminders") == (["call Gran"] if taken else [])


async def test_a_replay_s_users_have_their_names(world):
    events = [("ada", {"say": BINS}), ("ben", {"tap": "allow"})]
    script = [(1, ScriptEvent(at=START, user=user, **event)) for user, event in events]
    lines = []
    await play(Settings(**world.options), script, lambda line, user: lines.append((user, text(line))))
    assert any(user == "ben" and said.startswith("ada has set a reminder") for user, said in lines)


async def test_the_sender_hears_of_an_untick_and_of_the_real_tick(world, ada, ben, agreed):
    await world.wait(days=1)
    for label, news in (("Done", "marked this done"), ("Undo", "hasn't done this"), ("Done", "marked this done")):
        await ben.tap(label)
        assert news in text(ada.last)
    for _ in range(5):
        await ben.tap("Undo")
        await ben.tap("Done")
    assert heard(world, ada).count("hasn't done this") == 3


async def test_the_sender_hears_of_a_cancellation_and_of_its_undoing(ada, ben, agreed):
    await ben.say("/reminders cancel bins")
    assert "Ben has cancelled this: take the bins out" in text(ada.last)
    await ben.tap("Undo")
    assert "Ben has brought this back" in text(ada.last)


async def test_undoing_a_turn_s_early_tick_is_reported_and_undoing_its_move_is_not(world, ada, ben, agreed):
    await ada.say("/remind Ben every day at 6pm to stretch")
    await ben.say("/done stretch")
    await ben.tap("Undo")
    assert "hasn't done one turn" in text(ada.last)
    await ben.say("/reminders")
    for label in ("stretch", "Reschedule", "In 1 hour", "Undo"):
        await ben.tap(label)
    assert "cancelled" not in heard(world, ada)


@pytest.mark.parametrize("command", ["/remind", "/household remind"])
@pytest.mark.parametrize("as_caption", [True, False])
async def test_a_reminder_on_a_file_is_sent_and_the_file_is_said_to_stay(world, ada, ben, agreed, command, as_caption):
    words = f"{command} Ben in 5 minutes to sign this form"
    if as_caption:
        await ada.send("file", b"PDF", words, name="form.pdf")
    else:
        await ada.do(TextMessage(words, Quote(900, "", RemoteFile("document", "id", "form.pdf"))))
    assert "The file doesn't go with it" in text(ada.last)
    [alert] = await world.wait(minutes=5)
    assert (alert.user.telegram_id, "sign this form" in text(alert)) == (2, True)
