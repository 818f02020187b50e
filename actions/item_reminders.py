"""Keeps a list item in step with the reminder that was set for it."""

from dataclasses import replace

from actions.context import ActionContext
from actions.list_updates import store
from agenda.lists.changes import ListChange
from storage import lists
from storage.lists import Item
from storage.reminders import Reminder


async def tick_item_of_reminder(ctx: ActionContext, reminder: Reminder) -> None:
    """Tick the item of a reminder that is done, with no receipt or undo record. One turn of a repeat leaves it open."""
    if (item := await _item_of(ctx, reminder)) and not item.done_at:
        change = ListChange(item.list_id, ((item, replace(item, done_at=ctx.caller.now)),))
        await store(ctx, change, except_reminder=reminder.id)


async def untick_item_of_reminder(ctx: ActionContext, reminder: Reminder) -> None:
    """Open the item of a reminder that is no longer done, with no receipt or undo record."""
    if (item := await _item_of(ctx, reminder)) and item.done_at:
        change = ListChange(item.list_id, ((item, replace(item, done_at=None)),))
        await store(ctx, change, except_reminder=reminder.id)


async def _item_of(ctx: ActionContext, reminder: Reminder) -> Item | None:
    if reminder.item_id is None or reminder.series_id or reminder.repeat:
        return None
    return await lists.get_item(ctx.db, reminder.user_id, reminder.item_id)
