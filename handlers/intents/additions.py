"""Carries out the intents that add something: reminders, timers, items, events, goals, habits and notes."""

import re
from dataclasses import replace

from actions import commitments, goals, habits, list_requests, lists
from actions.habit_groups import change_together
from agenda.commitments import parse
from agenda.goals.parse import parse_goal
from agenda.lists import lookup
from agenda.lists.parse import ListRequest
from agenda.reminders.drafts import Draft
from core import formatting
from core.errors import Refusal
from core.events import TextMessage
from core.i18n import _
from core.message import clip
from handlers import household, memory
from handlers.goals.commands import offer_goal
from handlers.intents import ask
from handlers.reminders import clarify, create
from handlers.turn import Turn
from language import when
from language.arguments import as_reminder_request
from language.en.habits import read_new_habits
from language.en.timers import read_alarm, read_timer
from language.intents import Intent, IntentKind
from language.titles import same_list
from language.when.reading import scanned

_SHOPPING = ("shopping", "groceries")
_SOMEONE_ELSE = re.compile(r"\bremind\s+(?!me\b|us\b)(.+)", re.IGNORECASE | re.DOTALL)
_GOING_ON = re.compile(r"^(?:(?:and|also|oh|then|plus(?! one| 1)),?\s+)+", re.IGNORECASE)
_PREPOSITION = re.compile(r"^(?:for|is|as)\s+", re.IGNORECASE)


async def reminder(turn: Turn, intent: Intent) -> None:
    if (own := household.for_me_alone(intent.text)) != intent.text:
        await create.request(turn, _as_message(turn, as_reminder_request(own)), earlier=intent.earlier)
        return household.say_only_you(turn)
    if (other := _SOMEONE_ELSE.search(intent.text)) and await household.send_if_named(turn, other[1]):
        return
    await create.request(turn, _as_message(turn, as_reminder_request(intent.text)), earlier=intent.earlier)


async def note_to_self(turn: Turn, intent: Intent) -> None:
    if intent.place:
        return await create.request(turn, _as_message(turn, f"remind me {intent.text}"))
    text = _GOING_ON.sub("", intent.text)
    reading = when.read(text, turn.speaker)
    await clarify.proceed(turn, Draft((text,), reading.task), reading)


async def snooze(turn: Turn, intent: Intent) -> None:
    words = intent.text
    if when.read(words, turn.speaker).intent != "again" or intent.what:
        words = f"snooze {intent.when}" if when.read(f"snooze {intent.when}", turn.speaker).has_time else "snooze"
    await create.request(turn, _as_message(turn, words))


async def alarm(turn: Turn, intent: Intent) -> None:
    if (found := read_alarm(intent.when, turn.speaker)) is None or found[1].task:
        return await ask.for_missing(turn, replace(intent, missing="when"), _("I can't read that time."))
    opener = scanned(intent.text).opener
    await clarify.proceed(
        turn, Draft((found[0],), intent.what or (opener.task if opener else ""), kind="alarm"), found[1]
    )


async def timer(turn: Turn, intent: Intent) -> None:
    reading = read_timer(intent.when.replace("-", " "), turn.speaker)
    if reading is None and (until := when.read_time(_PREPOSITION.sub("", intent.when), turn.speaker)).schedule:
        reading = until
    if reading is None or reading.task or (reading.ask and not reading.ask.refusal):
        return await ask.for_missing(turn, replace(intent, missing="when"), _("I can't read that length."))
    await clarify.proceed(turn, Draft(task=intent.what, kind="timer"), reading)


async def items(turn: Turn, intent: Intent) -> None:
    """Add items to a list, or start one. One item with a time also gets a reminder then."""
    name = await list_meant(turn, _SHOPPING[0] if intent.kind == IntentKind.SHOPPING_ADD else intent.list)
    reading = when.read_time(_PREPOSITION.sub("", intent.when), turn.speaker)
    if reading.schedule:
        turn.require_zone()
    what = intent.what if reading.schedule or not intent.what else f"{intent.what} {intent.when}".strip()
    turn.reply(added := await lists.add_if_new(turn, what, name))
    if reading.schedule and len(added.value) == 1 and not reading.loose:
        turn.reply(await lists.time_item(turn, added.value[0], reading.schedule))


async def share(turn: Turn, intent: Intent) -> None:
    """Share a list with someone, or stop that."""
    name = await list_meant(turn, intent.list)
    request = ListRequest("share" if intent.kind == IntentKind.LIST_SHARE else "unshare", name, value=intent.new)
    turn.reply(await list_requests.carry_out(turn, request, turn.speaker))


async def list_meant(turn: Turn, name: str) -> str:
    """Return the name of the user's list that some words mean, or else the words. Groceries are shopping."""
    known = [each.row.name for each in await lookup.all_lists(turn.db, turn.user.id)] if name else []
    names = [name, *_SHOPPING] if any(same_list(name, each) for each in _SHOPPING) else [name]
    return next((each for wanted in names for each in known if same_list(each, wanted)), name)


async def event(turn: Turn, intent: Intent) -> None:
    turn.require_zone()
    scan, title = scanned(intent.text), re.sub(r"^an? ", "", intent.what)
    kind = parse.KINDS["deadline" if "deadline" in intent.text.casefold() else "event"]
    kind = "occasion" if intent.kind == IntentKind.OCCASION_ADD else kind
    notice = (
        intent.text[scan.tokens[scan.opener_end].start :]
        if scan.opener_start and scan.opener_end < len(scan.tokens)
        else ""
    )
    words = _PREPOSITION.sub("", intent.when.replace(notice, "") if notice else intent.when)
    if _may_name_the_day(turn, title, words):
        return await ask.for_missing(turn, replace(intent, missing="when"), _("I can't be sure of the day."))
    try:
        timing = parse.timing(words.strip(), kind, turn.speaker)
    except Refusal:
        problem = _("I can't be sure of “{words}”.", words=clip(words, 60))
        return await ask.for_missing(turn, replace(intent, missing="when"), problem)
    notices = parse.notice(notice, turn.speaker) if notice else None
    turn.reply(await commitments.add_commitment(turn, parse.Request(title, timing, kind, intent.place, notices)))


def _may_name_the_day(turn: Turn, title: str, words: str) -> bool:
    """Whether the time has no day, and the title may hold it: "a Friday meeting" "at 5pm"."""
    alone, together = when.read(words, turn.speaker), when.read(f"{title} {words}", turn.speaker)
    return not (alone.slots.has_day or alone.slots.repeats) and together.schedule != alone.schedule


async def goal(turn: Turn, intent: Intent) -> None:
    turn.require_zone()
    if "goal" not in intent.text.casefold() and "plan" not in intent.text.casefold():
        return await offer_goal(turn, f"{intent.what} {intent.when}")
    words = f"{intent.what} {intent.when}".strip()
    turn.reply(await goals.add_goal(turn, parse_goal(formatting.capitalized(words), turn.speaker)))


async def habit(turn: Turn, intent: Intent) -> None:
    new = read_new_habits(f"{intent.what} {intent.when}")
    turn.reply(await change_together(turn, (habits.add_habit(turn, name, target) for name, target in new)))


async def note(turn: Turn, intent: Intent) -> None:
    await memory.remember(turn, intent.what)


def _as_message(turn: Turn, text: str) -> TextMessage:
    return replace(turn.event, text=text) if isinstance(turn.event, TextMessage) else TextMessage(text)
