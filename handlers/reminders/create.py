"""Carries out a request for a reminder, or for one to come again."""

import re
from dataclasses import replace

from actions.context import LocationsOff
from actions.reminders import NewReminder, move_reminder_to_place, set_reminder
from agenda.reminders.drafts import Draft
from core.errors import Refusal
from core.events import Attachment, Quote, TextMessage
from core.i18n import LazyText, _, lazy
from core.message import clip
from core.subject import Subject, SubjectKind
from geo.maps.types import MapError
from geo.place_resolver import PlaceNotFound, find_saved
from handlers import household
from handlers.reminders.clarify import ask, attached_in, proceed, read_draft
from handlers.turn import Command, Turn
from language import when
from language.en.grammar_words import POINTING
from language.en.place_reminders import PlaceRequest, read_place_change, read_place_request
from storage import outbox, places, reminders
from storage.reminders import Reminder

_AGAIN = ("again", "later", "again later")
_NOTHING_YET = lazy("I haven't reminded you of anything yet. Try “remind me in 3 hours to call Sam”.")
_SOME_TIME = r"(?:later(?: on)?|some ?time(?: later)?|at some point|in a (?:bit|while))\b"
_ASKS_FOR_SOME_TIME = re.compile(rf"\bremind(?: me)?[\s,]+{_SOME_TIME}", re.IGNORECASE)
_OPENS_WITH_SOME_TIME = re.compile(rf"^{_SOME_TIME}[\s,:]*(?:(?:to|about|that|of)\s+)?", re.IGNORECASE)
_SNOOZE_MINUTES = 10


async def request(turn: Turn, said: TextMessage, *, earlier: str = "") -> None:
    """Set a reminder or snooze one. It shares the day of an `earlier` request in the same message."""
    if await _snoozed_to_place(turn, said):
        return None
    if place := read_place_request(said.text, turn.speaker):
        return await _set_at_place(turn, said, place)
    text = _with_snooze_minutes(said.text)
    reading = when.read(text, turn.speaker)
    if _ASKS_FOR_SOME_TIME.search(text):  # "Later" is no time, and no part of the task either.
        reading = replace(reading, task=_OPENS_WITH_SOME_TIME.sub("", reading.task) or "later")
    task = reading.task.casefold()
    pointing = task in POINTING + _AGAIN
    if earlier and reading.has_time and not pointing:
        draft = Draft((earlier, text), reading.task)
        return await proceed(turn, draft, await read_draft(turn, draft))
    if not pointing:
        context = said.quote.text if said.quote and not await _quoted(turn, said.quote) else ""
        task = f"{reading.task}\n“{clip(context, 500)}”" if context else reading.task
        return await proceed(turn, Draft((text,), task), reading)
    again = reading.intent == "again" or task in _AGAIN or reading.slots.nag is not None
    if target := await (delivered(turn, said.quote) if again else _quoted(turn, said.quote)):
        if reading.slots.nag and not reading.has_time:
            reading = when.read(f"{text} every {when.NAG_SECONDS} seconds", turn.speaker)
        await proceed(turn, Draft((text,), target.text, target.id), reading)
    elif said.quote or reading.intent != "again":
        await proceed(turn, Draft((text,), _pointed_at(turn, said)), reading)
    else:
        raise Refusal(_(_NOTHING_YET))


def _pointed_at(turn: Turn, said: TextMessage) -> str:
    """Return the task of a request that names none: the quoted text, or else the name of its file."""
    attached = attached_in(turn)
    return (said.quote.text.strip() if said.quote else "") or (
        attached.file.label if attached and attached.file else ""
    )


async def _snoozed_to_place(turn: Turn, said: TextMessage) -> bool:
    """Put off the quoted or last reminder until a place, if the message asks for that. Return whether it did."""
    reading = when.read(said.text, turn.speaker)
    if reading.intent not in ("again", "remind") or (reading.intent == "remind" and not said.quote):
        return False
    request = read_place_change(said.text, turn.speaker, "it")
    if request is None and reading.intent == "again" and not reading.has_time:  # "/snooze home"
        place = find_saved(await places.saved_places(turn.db, turn.user.id), reading.task)
        request = PlaceRequest("it", place.name) if place else None
    if request is None:
        return False
    if target := await delivered(turn, said.quote):
        turn.reply(await move_reminder_to_place(turn, target, request))
    elif not said.quote:
        raise Refusal(_(_NOTHING_YET))
    return target is not None


async def _set_at_place(turn: Turn, said: TextMessage, request: PlaceRequest) -> None:
    if request.task.casefold() in POINTING:
        request = replace(request, task=_pointed_at(turn, said) or request.task)
    if not request.task:
        raise Refusal(_("What should I remind you of there? Try: remind me to buy milk when I get home"))
    try:
        turn.reply(await set_reminder(turn, replace(NewReminder.at_place(request), attached=attached_in(turn))))
    except (LocationsOff, PlaceNotFound, MapError) as error:
        problem = _("Locations are turned off on this bot.") if isinstance(error, LocationsOff) else error
        await offer(turn, request.task, f"{problem} " + _("Shall I remind you at a time instead?"))


async def offer(turn: Turn, task: str, question: str = "") -> None:
    """Offer a reminder of a task, with the usual times as buttons."""
    turn.require_zone()
    await ask(
        turn, Draft(task=task, options=when.usual_options(turn.caller)), question or _("Shall I remind you of this?")
    )


def _with_snooze_minutes(text: str) -> str:
    """Rewrite "snooze" or "snooze 20" as a number of minutes."""
    match text.casefold().strip(" ./!").split():
        case ["snooze"]:
            return f"snooze {_SNOOZE_MINUTES} minutes"
        case ["snooze", number] | ["snooze", "for", number] if number.isdecimal():
            return f"snooze {number} minutes"
    return text


async def delivered(turn: Turn, quote: Quote | None) -> Reminder | None:
    """Return the quoted reminder, or else the last one delivered. For a series, return its last occurrence."""
    if quote is None:
        return await reminders.last_delivered(turn.db, turn.user.id)
    target = await _quoted(turn, quote)
    if target and target.is_series:
        return await reminders.last_delivered(turn.db, turn.user.id, target.id) or target
    return target


async def _quoted(turn: Turn, quote: Quote | None) -> Reminder | None:
    if quote is None:
        return None
    return await _reminder(turn, await outbox.subject_of(turn.db, turn.user.id, turn.channel, quote.message_id))


async def _reminder(turn: Turn, subject: Subject) -> Reminder | None:
    return await reminders.get(turn.db, turn.user.id, subject.id) if subject.kind == SubjectKind.REMINDER else None


def _command(name: str, summary: LazyText, example: LazyText) -> Command:
    """Return a command that is read like any other request for a reminder."""

    async def run(turn: Turn, argument: str) -> None:
        if name == "remind" and (own := household.for_me_alone(f"remind {argument}")) != f"remind {argument}":
            await run(turn, own.removeprefix("remind "))
            return household.say_only_you(turn)
        if name == "remind" and await household.send_if_named(turn, argument):
            return
        said = turn.event.caption if isinstance(turn.event, Attachment) else turn.event
        message = TextMessage(f"/{name} {argument}", said.quote if isinstance(said, TextMessage) else None)
        task = when.read(_with_snooze_minutes(message.text), turn.speaker).task.casefold()
        if name == "remind" or task in POINTING + _AGAIN:
            await request(turn, message)
        elif not await _snoozed_to_place(turn, message):
            raise Refusal(_("I didn't follow that. Try {example}", example=example))

    return Command(name, summary, run)


COMMANDS = (
    _command(
        "remind",
        lazy("set a reminder: /remind tomorrow 9am call the dentist"),
        lazy("/remind tomorrow 9am call the dentist"),
    ),
    _command("snooze", lazy("bring the last one back later: /snooze 20m"), lazy("/snooze 20m")),
)
