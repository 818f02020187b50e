"""/household: consent, and reminders for someone else."""

import re
from dataclasses import replace
from datetime import timedelta

from actions.consent import called, find_person, others
from actions.household import allow_sender, refuse_sender, show_household
from actions.sent_reminders import schedule_of, send_reminder, unsend_reminder
from agenda.commitments import moves
from agenda.household.messages import EXAMPLE
from core.errors import Gone, Refusal
from core.events import Attachment, TextMessage
from core.i18n import _, lazy
from core.message import say
from core.schedule import Schedule
from core.user import User
from handlers.parsing import split_word
from handlers.turn import ButtonHandler, Command, Turn, rewriting
from language import when
from storage import users
from storage.sent_reminders import SentReminder

_MAX_NAME_WORDS = 4
_SOMEONE = r"(?:(?:my|our|the) )?(?!(?:me|to|then|i)\b)[^\W\d]+"
_WITH_OTHERS = re.compile(
    rf"""(\bremind\s+)(?:us\ (?:both|two|all(?!\ (?:day|week|month)))|(?:both|all|each|the\ two)\ of\ us
    |(?-x:(?:both )?(?:me (?:and|&) {_SOMEONE}|{_SOMEONE} (?:and|&) (?:me|I|myself))))\b""",
    re.IGNORECASE | re.VERBOSE,
)


async def _command(turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if verb in ("", "list", "show", "sent", "reminders", "cancel"):
        await _show(turn, 0)
    elif verb.isdecimal() and len(verb) < 6 and not rest:
        await _show(turn, int(verb) - 1)
    elif verb in ("remind", "send") and rest:
        name, words = _split_name(rest, await others(turn))
        if name.casefold() == "me":
            raise Refusal(
                _("For a reminder of your own, try: {example}", example=_("/remind tomorrow 9am call the dentist"))
            )
        await _send(turn, name, words)
    elif verb in ("allow", "accept", "stop", "refuse", "block") and rest:
        answer = allow_sender if verb in ("allow", "accept") else refuse_sender
        turn.reply(await answer(turn, (await find_person(turn, rest)).id))
    elif not await send_if_named(turn, argument):
        usage = _("/household shows who can send you things, and what you have sent. To set a reminder for someone:")
        raise Refusal(f"{usage}\n{EXAMPLE}")


async def send_if_named(turn: Turn, argument: str) -> bool:
    """Set a reminder for the user whose name the words begin with, and return whether they begin with one."""
    everyone = await others(turn)
    name, words = _split_name(argument, everyone)
    if not called(name, everyone):
        return False
    # People choose their own names. One called "Me" or "Tomorrow" must not be sent the caller's own reminders.
    first, task = split_word(name)[0].strip("@,:"), when.read(f"remind me {argument}", turn.speaker).task
    if first in ("me", "myself", "us") or split_word(task)[0].strip("@,:") != first:
        return False
    await _send(turn, name, words)
    return True


def _split_name(text: str, everyone: list[User]) -> tuple[str, str]:
    """Return the longest opening that is someone's name, or else the first word, and then the rest."""
    for length in range(_MAX_NAME_WORDS, 0, -1):
        words = text.split(maxsplit=length)
        name = " ".join(words[:length])
        if called(name, everyone):
            break
    return name, "".join(words[length:])


async def _send(turn: Turn, name: str, words: str) -> None:
    person, reading = await find_person(turn, name), when.read(f"remind me {words}", turn.speaker)
    result = await send_reminder(
        turn, person, reading.task, schedule_of(turn, reading, _("Try: {example}", example=EXAMPLE))
    )
    if _has_file(turn):
        note = _("The file doesn't go with it: a reminder for someone else is only words. Send it to them yourself.")
        result = replace(result, receipt=say(result.receipt.text, "\n📎 ", note, buttons=result.receipt.buttons))
    turn.reply(result)


async def send_anew(turn: Turn, sent_id: int, words: str, task: str) -> None:
    """Take back a reminder for someone else, and set it again with the time in `words` or another `task`."""
    async with turn.db.savepoint():
        turn.reply(taken_back := await unsend_reminder(turn, sent_id))
        sent = taken_back.value
        schedule = _moved(turn, sent, words) if words else Schedule(sent.due_at, sent.repeat, sent.nag_seconds)
        turn.reply(await send_reminder(turn, await users.get(turn.db, sent.recipient_id), task or sent.text, schedule))


def _moved(turn: Turn, sent: SentReminder, words: str) -> Schedule:
    if shift := moves.shift(words, turn.speaker):
        moved = (sent.due_at + timedelta(seconds=shift[0].about)).astimezone(turn.caller.zone)
        words = f"{moved:%Y-%m-%d at %I:%M %p}"
    reading = when.read_time(words, turn.speaker, given=when.slots_at(sent.due_at, turn.caller), moving=sent.due_at)
    schedule = replace(schedule_of(turn, reading, _("Try: {example}", example=EXAMPLE)), nag_seconds=sent.nag_seconds)
    if sent.repeat and not schedule.repeat:
        if when.read(words, turn.speaker).slots.has_day:
            raise Refusal(_("To change a repeat's time of day, say the repeat too, as in “every Monday 9am”."))
        return when.retimed(sent.repeat, schedule, turn.now) or schedule
    return schedule


def for_me_alone(text: str) -> str:
    """Reword "remind us both" or "remind me and Sam" as "remind me"."""
    return _WITH_OTHERS.sub(r"\1me", text, count=1)


def say_only_you(turn: Turn) -> None:
    turn.reply(_("That reminder is only for you. To remind someone else too: {example}", example=EXAMPLE), kept=False)


def _has_file(turn: Turn) -> bool:
    """Whether the message being handled is a file, or replies to one."""
    quote = turn.event.quote if isinstance(turn.event, TextMessage) else None
    return isinstance(turn.event, Attachment) or bool(quote and quote.file)


async def _show(turn: Turn, page: int) -> None:
    turn.rewrite(await show_household(turn, page))


async def _consent(turn: Turn, sender_id: int, agrees: int) -> None:
    if agrees not in (0, 1):
        raise Gone
    turn.rewrite(await (allow_sender if agrees else refuse_sender)(turn, sender_id))


COMMANDS = (Command("household", lazy("remind someone else, and choose who can remind you"), _command),)
BUTTONS: dict[str, ButtonHandler] = {
    "consent": _consent,
    "household": _show,
    "unsend": rewriting(unsend_reminder, lazy("Taken back.")),
}
