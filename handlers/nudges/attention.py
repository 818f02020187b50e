"""/attention: what to watch for, and what to leave alone."""

import re

from core.errors import Refusal
from core.message import button, clip, say
from handlers.turn import STALE, ButtonHandler, Command, Turn
from language.keywords import keywords
from storage import attention
from storage.attention import AttentionNote

MAX_NOTES = 50
MAX_NOTE_LENGTH = 200

_USAGE = "Add one with “/attention watch my visa” or “/attention ignore the gym”."
_LABELS = {"watch": "Watch for", "leave": "Leave alone", "never": "Never about"}
_LEAVE = re.compile(
    r"(?:ignore|leave(?: alone)?|skip|avoid|mute|no|not|nothing about|never(?: about| mention)?"
    r"|(?:don['’]?t|do not|stop)"
    r"(?: \w+ me)?(?: about| mention\w*| bring up)?)\b[:\s]+(.+?)(?: alone)?\W*",
    re.IGNORECASE | re.DOTALL,
)
_WATCH = re.compile(r"^(?:add|watch(?: out)?(?: for)?|keep an eye on)\b[:\s]*", re.IGNORECASE)


async def _attention(turn: Turn, argument: str) -> None:
    notes = await attention.list_notes(turn.db, turn.user.id)
    if found := re.fullmatch(r"(?i)(?:remove|delete|lift) (\d{1,3})|clear", argument):
        if found[1] and not 1 <= int(found[1]) <= len(notes):
            raise Refusal("There is no note with that number. /attention lists them.")
        for note in [notes[int(found[1]) - 1]] if found[1] else notes:
            await attention.delete(turn.db, turn.user.id, note)
    elif leaving := _LEAVE.fullmatch(argument):
        await add(turn, AttentionNote("leave", leaving[1]))
    elif argument:
        await add(turn, AttentionNote("watch", _WATCH.sub("", argument)))
    await _list(turn)


async def add(turn: Turn, note: AttentionNote) -> None:
    if not keywords(note.text) or len(note.text) > MAX_NOTE_LENGTH:
        raise Refusal(f"Name the subject, in up to {MAX_NOTE_LENGTH} characters. {_USAGE}")
    if len(await attention.list_notes(turn.db, turn.user.id)) >= MAX_NOTES:
        raise Refusal(f"You have {MAX_NOTES} attention notes, which is the limit. /attention can remove some.")
    await attention.add(turn.db, turn.user.id, note)


async def _list(turn: Turn) -> None:
    notes = list(enumerate(await attention.list_notes(turn.db, turn.user.id), 1))
    lines = [f"{number}. {_LABELS[note.kind]}: {note.text}" for number, note in notes] or [
        "You have no attention notes."
    ]
    buttons = [[button(f"Lift {number}: {clip(note.text, 24)}", "attention_lift", note.id)] for number, note in notes]
    turn.rewrite(say("\n".join(lines), f"\n\n{_USAGE}", buttons=buttons[-MAX_NOTES:]))


async def _lift(turn: Turn, note_id: int) -> None:
    if note := next((each for each in await attention.list_notes(turn.db, turn.user.id) if each.id == note_id), None):
        await attention.delete(turn.db, turn.user.id, note)
        await _list(turn)
    else:
        turn.toast = STALE


COMMANDS = (Command("attention", "what to watch for, and what to leave alone", _attention),)
BUTTONS: dict[str, ButtonHandler] = {"attention_lift": _lift}
