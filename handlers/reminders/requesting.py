"""Recognises a message that asks for a reminder, or for one to come again."""

from agenda import when
from core.errors import Refusal
from core.events import Quote, Said
from handlers.reminders.asking import Draft, proceed
from handlers.turn import Command, Turn
from storage import outbox, reminders
from storage.reminders import Reminder

_POINTING = ("", "this", "that", "it", "this one", "this message", "of this", "again")
_SNOOZE_MINUTES = 10


async def try_request(turn: Turn, said: Said) -> bool:
    """A message that says outright that it wants a reminder."""
    text = _with_snooze_minutes(said.text)
    reading = when.read(text, turn.speaker)
    if reading.intent not in ("remind", "again"):
        return False
    pointing = reading.task.casefold() in _POINTING
    again = pointing and (reading.intent == "again" or reading.task.casefold() == "again")
    if reading.intent == "again" and not (pointing or "remind" in text.casefold()):
        return False  # "again, thanks for that"
    if pointing and (target := await _meant(turn, said.quote, again=again)):
        await proceed(turn, Draft((text,), target.text, target.id), reading)
    elif pointing and said.quote:
        await proceed(turn, Draft((text,), said.quote.text.strip()), reading)
    elif again:
        raise Refusal("I haven't reminded you of anything yet. Try “remind me in 3 hours to call Sam”.")
    else:
        await proceed(turn, Draft((text,), "" if pointing else reading.task), reading)
    return True


async def try_implied(turn: Turn, said: Said) -> bool:
    """Any other message with a task and a clear time, such as "dentist Monday 14:30"."""
    reading = when.read(said.text, turn.speaker)
    vague = reading.intent == "question" or reading.loose or not reading.has_time
    if not reading.task or (vague and reading.intent != "hint"):
        return False
    await proceed(turn, Draft((said.text,), reading.task), reading)
    return True


def _with_snooze_minutes(text: str) -> str:
    """A snooze with a bare number, or none, is in minutes."""
    match text.casefold().strip(" ./!").split():
        case ["snooze"]:
            return f"snooze {_SNOOZE_MINUTES} minutes"
        case ["snooze", number] | ["snooze", "for", number] if number.isdecimal():
            return f"snooze {number} minutes"
    return text


async def _meant(turn: Turn, quote: Quote | None, *, again: bool) -> Reminder | None:
    """The reminder that was replied to, else the last one delivered."""
    if quote is None:
        return await reminders.last_delivered(turn.db, turn.user.id) if again else None
    kind, _, number = (await outbox.subject_of(turn.db, turn.user.id, turn.channel, quote.message_id)).partition(":")
    return await reminders.get(turn.db, turn.user.id, int(number)) if kind == "reminder" else None


def _as_text(opening: str) -> Command:
    async def run(turn: Turn, argument: str) -> None:
        quote = turn.event.quote if isinstance(turn.event, Said) else None
        if not await try_request(turn, Said(f"/{opening} {argument}", quote)):
            raise Refusal(f"I didn't follow that. Try {_EXAMPLES[opening]}")

    return Command(opening, f"{_SUMMARIES[opening]}: {_EXAMPLES[opening]}", run)


_SUMMARIES = {"remind": "set a reminder", "snooze": "bring the last one back later"}
_EXAMPLES = {"remind": "/remind tomorrow 9am call the dentist", "snooze": "/snooze 20m"}

COMMANDS = (_as_text("remind"), _as_text("snooze"))
