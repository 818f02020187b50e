"""/attention: what to watch for, and what to leave alone."""

import re

from actions import attention
from core.errors import Gone, Refusal
from core.i18n import _, lazy
from handlers.turn import ButtonHandler, Command, Turn
from storage.attention import AttentionNote

_LEAVE = re.compile(
    r"(?:ignore|leave(?: alone)?|skip|avoid|mute|no|not|nothing about|never(?: about| mention)?"
    r"|(?:don['’]?t|do not|stop)"
    r"(?: \w+ me)?(?: about| mention\w*| bring up)?)\b[:\s]+(.+?)(?: alone)?\W*",
    re.IGNORECASE | re.DOTALL,
)
_WATCH = re.compile(r"^(?:add|watch(?: out)?(?: for)?|keep an eye on)\b[:\s]*", re.IGNORECASE)


async def _attention(turn: Turn, argument: str) -> None:
    result = await attention.list_attention_notes(turn)
    if found := re.fullmatch(r"(?i)(?:remove|delete|lift) (\d{1,3})|clear", argument):
        if found[1] and not 1 <= int(found[1]) <= len(result.value):
            raise Refusal(_("There is no note with that number. /attention lists them."))
        notes = [result.value[int(found[1]) - 1]] if found[1] else result.value
        result = await attention.remove_attention_notes(turn, notes)
    elif named := [each for each in result.value if argument.casefold() == f"remove {each.text.casefold()}"]:
        result = await attention.remove_attention_notes(turn, named)
    elif argument:
        leaving = _LEAVE.fullmatch(argument)
        note = AttentionNote("leave", leaving[1]) if leaving else AttentionNote("watch", _WATCH.sub("", argument))
        result = await attention.add_attention_notes(turn, [note])
    turn.reply(result)


async def _lift(turn: Turn, note_id: int) -> None:
    if not (notes := [each for each in (await attention.list_attention_notes(turn)).value if each.id == note_id]):
        raise Gone
    turn.rewrite(await attention.remove_attention_notes(turn, notes))


COMMANDS = (Command("attention", lazy("what to watch for, and what to leave alone"), _attention),)
BUTTONS: dict[str, ButtonHandler] = {"attention_lift": _lift}
