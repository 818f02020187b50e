"""/household: consent, and reminders for someone else."""

from dataclasses import replace

from actions.consent import called, find_person, others
from actions.household import allow_sender, refuse_sender, show_household
from actions.sent_reminders import schedule_of, send_reminder, unsend_reminder
from agenda.household.messages import EXAMPLE
from core.errors import Gone, Refusal
from core.events import Attachment, TextMessage
from core.i18n import _, lazy
from core.message import say
from core.user import User
from handlers.parsing import split_word
from handlers.turn import ButtonHandler, Command, Turn, rewriting
from language import when

_MAX_NAME_WORDS = 4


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
