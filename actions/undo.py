"""Takes a change back."""

import inspect
import json
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from pydantic_core import to_json

from actions.action import ACTIONS, Action, P, Result, action
from actions.context import ActionContext
from actions.done_reports import report_change
from actions.item_reminders import untick_item_of_reminder
from agenda.goals import messages as goal_messages
from agenda.goals import service as goal_service
from agenda.reminders import messages as reminder_messages
from agenda.reminders import service as reminder_service
from core.errors import Gone, Refusal
from core.i18n import _, lazy
from core.message import Text, clip, joined, nstyled, say, styled
from storage import reminders
from storage import undo as records
from storage.undo import UndoKind, UndoRecord

ONLY_FOR_UNDO = "It only takes another action back, and is reached through `undo`."
_LAST_CHANGE_WITHIN = timedelta(days=1)
_MAX_SUMMARY_LENGTH = 200
_NO_LONGER_SET = {
    "reminder": lazy("The reminder “{title}” is no longer set."),
    "timer": lazy("The timer “{title}” is no longer set."),
    "alarm": lazy("The alarm “{title}” is no longer set."),
}
_AS_IT_WAS = {
    "reminder": lazy("The reminder “{title}” is as it was."),
    "timer": lazy("The timer “{title}” is as it was."),
    "alarm": lazy("The alarm “{title}” is as it was."),
}


class CannotUndo(Gone):
    def __init__(self) -> None:
        super().__init__(_("That can't be undone any more: it has changed since."))


@dataclass(frozen=True)
class Reversal:
    """A change that was taken back."""

    result: Result[object]
    summary: Text  # Names it in a sentence or two, where the receipt would be too long.


async def undone_by(
    ctx: ActionContext, kind: UndoKind, key: str, opposite: Action[P, Any], *args: P.args, **kwargs: P.kwargs
) -> int:
    """Record the call that would take a change back, and return its undo id. `key` names the thing that changed.

    The action's name and its arguments' names are stored, so treat them as a button's: never rename them.
    """
    arguments = inspect.signature(opposite.run).bind(ctx, *args, **kwargs).arguments
    del arguments["ctx"]
    call = to_json({"action": opposite.run.__name__, "arguments": arguments}).decode()
    return await records.add(ctx.db, ctx.user_id, kind, call, ctx.caller.now, key)


@action(writes=True, tool="undo", no_undo="Undoing again takes back the change before.")
async def undo(ctx: ActionContext, undo_id: int | None = None) -> Result[object]:
    """Take back a change, by default the last. The value is the thing as it now stands."""
    record = await (last_change(ctx) if undo_id is None else records.usable(ctx.db, ctx.user_id, undo_id))
    if record is None or (last := await records.latest(ctx.db, ctx.user_id)) is None:
        raise CannotUndo
    try:
        result = (await _reverse(ctx, record)).result
    except Gone:
        if undo_id is not None:
            raise
        text = _("Nothing was undone: the last change can't be taken back. Undo again to take back the one before it.")
        result = Result(None, say(text))
    # The opposite action has left a record of its own, which would make the next undo a redo.
    await records.discard(ctx.db, ctx.user_id, record.id, and_after=last.id)
    return result


async def take_back(ctx: ActionContext, undo_id: int) -> Reversal:
    """Take back one change as a part of the caller's transaction. Refuse if anything later depends on it."""
    record = await records.usable(ctx.db, ctx.user_id, undo_id)
    if record is None or (last := await records.latest(ctx.db, ctx.user_id)) is None:
        raise CannotUndo
    if record.kind == "new goal" and await reminders.of_goal(ctx.db, json.loads(record.detail)["arguments"]["goal_id"]):
        raise CannotUndo
    reversal = await _reverse(ctx, record)
    await records.discard(ctx.db, ctx.user_id, record.id, and_after=last.id)
    return reversal


@action(writes=True, no_tool=ONLY_FOR_UNDO, no_undo=ONLY_FOR_UNDO)
async def undo_changes(ctx: ActionContext, undo_ids: list[int]) -> Result[None]:
    """Take back several changes, last first: all of them, or none."""
    async with ctx.db.savepoint():
        lines = [(await take_back(ctx, each)).summary for each in reversed(undo_ids)]
    return Result(None, say(joined("\n", reversed(lines))))


async def last_change(ctx: ActionContext) -> UndoRecord:
    last = await records.latest(ctx.db, ctx.user_id)
    if last is None or ctx.caller.now - last.at > _LAST_CHANGE_WITHIN:
        raise Refusal(_("There is nothing to undo from the last day."))
    return last


async def _reverse_reminders(ctx: ActionContext, record: UndoRecord) -> Reversal:
    if (undone := await reminder_service.undo_change(ctx.db, ctx.caller, record.detail)) is None:
        raise CannotUndo
    only_added = undone.was.is_open and undone.rows[0].status == "cancelled"  # Such as one moved turn of a repeat.
    if not only_added:
        await report_change(ctx, undone.was, undone.rows[0])
    shown = undone.shown
    receipt = reminder_messages.restored(shown, ctx.caller)
    if len(shown) > 1:
        summary = nstyled("{count} reminder is as it was.", "{count} reminders are as they were.", len(shown))
        return Reversal(Result(shown, receipt), summary)
    [reminder] = shown
    if reminder.status in ("pending", "fired"):
        await untick_item_of_reminder(ctx, reminder)
    standing = _NO_LONGER_SET if reminder.status == "cancelled" else _AS_IT_WAS
    summary = styled(standing[reminder.kind], title=_short(reminder.text))
    return Reversal(Result(reminder, receipt, about=reminder.subject), summary)


async def _reverse_goal(ctx: ActionContext, record: UndoRecord) -> Reversal:
    if (undone := await goal_service.undo_change(ctx.db, ctx.caller, record.detail)) is None:
        raise CannotUndo
    goal, what = undone
    plan = goal_messages.plan(goal, ctx.caller)
    receipt = say(_("Undone. I took back this change: {change}.", change=what), "\n", plan.text, buttons=plan.buttons)
    return Reversal(Result(goal, receipt), styled("The goal “{title}” is as it was.", title=_short(goal.title)))


async def _reverse(ctx: ActionContext, record: UndoRecord) -> Reversal:
    if record.kind == "barrier":
        raise CannotUndo
    if record.kind == "reminders":
        return await _reverse_reminders(ctx, record)
    if record.kind == "goals":
        return await _reverse_goal(ctx, record)
    call = json.loads(record.detail)
    opposite = ACTIONS[call["action"]]
    types = get_type_hints(opposite.run)
    arguments = {name: TypeAdapter(types[name]).validate_python(value) for name, value in call["arguments"].items()}
    result = await opposite(ctx, **arguments)
    buttons = result.receipt.buttons if record.kind == "lists" else ()  # A list is shown again, ready to tick.
    receipt = say(_("Undone."), " ", result.receipt.text, buttons=buttons)
    opening = " ".join(result.text.partition("\n\n")[0].split())
    summary = Text(result.summary or clip(opening, _MAX_SUMMARY_LENGTH))
    return Reversal(Result(result.value, receipt, about=result.about), summary)


def _short(title: str) -> str:
    return clip(" ".join(title.split()), 80)
