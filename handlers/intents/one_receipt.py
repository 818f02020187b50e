"""Makes several changes in one turn, and shows them under one receipt with one Undo."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from actions.undo import undo_changes, undone_by
from core.errors import PositionNeeded, Refusal, ZoneNeeded
from core.i18n import _
from core.message import Text, button, joined, say
from handlers.turn import Turn
from storage import undo
from storage.outbox import Outgoing

_QUESTION_BUTTONS = ("drop:", "request_drop:")


async def do_each(turn: Turn, jobs: Sequence[Callable[[], Awaitable[None]]]) -> None:
    """Run each job. One that is refused says why, and holds up no other.

    Receipts and plain answers are joined. A question, or an answer with buttons, stays a message of its own.
    """
    start, first_undo = len(turn.outgoing), await _latest_undo(turn)
    joinable: list[Outgoing] = []
    apart: list[Outgoing] = []
    for job in jobs:
        before = await _latest_undo(turn)
        try:
            await job()
        except (ZoneNeeded, PositionNeeded):
            raise
        except Refusal as refusal:
            del turn.outgoing[start:]
            turn.reply(str(refusal))
        changed = await _latest_undo(turn) != before
        for each in turn.outgoing[start:]:
            message = each.message
            asks = any(choice.data.startswith(_QUESTION_BUTTONS) for choice in message.choices)
            (apart if asks or not message.is_only_text or (message.buttons and not changed) else joinable).append(each)
        del turn.outgoing[start:]
    if len(joinable) > 1:
        joinable = [await _joined(turn, joinable, await undo.ids_after(turn.db, turn.user.id, first_undo))]
    turn.outgoing += [*joinable, *apart]


async def _joined(turn: Turn, parts: list[Outgoing], undo_ids: list[int]) -> Outgoing:
    texts: list[Text] = [each.message.text for each in parts]
    buttons = []
    if len(undo_ids) > 1:
        undo_ids = [await undone_by(turn, "several", f"several {undo_ids[0]}", undo_changes, undo_ids)]
        buttons.append(button(_("Undo all"), "undo", undo_ids[0]))
    elif undo_ids:
        buttons.append(button(_("Undo"), "undo", undo_ids[0]))
    gap = "\n\n" if any("\n" in each.plain for each in texts) else "\n"
    return replace(parts[-1], message=say(joined(gap, texts), buttons=[buttons]))


async def _latest_undo(turn: Turn) -> int:
    record = await undo.latest(turn.db, turn.user.id)
    return record.id if record else 0
