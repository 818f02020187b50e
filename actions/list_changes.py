"""Stores a change to a list, gives it a receipt, and takes it back."""

from typing import TypeVar

from actions.action import Result, action
from actions.consent import name_of
from actions.context import ActionContext
from actions.list_updates import store, tell_of_access
from actions.undo import ONLY_FOR_UNDO, CannotUndo, undone_by
from agenda.lists import changes, lookup, messages, undo_messages
from agenda.lists.changes import ListChange
from agenda.lists.lookup import VisibleList
from core.i18n import _
from core.message import Text, button, say
from core.subject import Subject, SubjectKind
from storage import lists, users

T = TypeVar("T")


async def receipt(
    ctx: ActionContext, value: T, change: ListChange, text: str | Text, *, can_show: bool = True
) -> Result[T]:
    """Record how to undo a stored change, and return its result."""
    item_ids = [item.id for before, after in change.items if (item := before or after)]
    member_ids = [each.user_id for before, after in change.members if (each := before or after)]
    key = f"list {change.list_id} items {item_ids} members {member_ids}"
    undo_id = await undone_by(ctx, "lists", key, restore_list, change)
    buttons = [button(_("Undo"), "undo", undo_id), *([messages.show_button(change.list_id)] if can_show else [])]
    return Result(value, say(text, buttons=[buttons]), undo_id, Subject(SubjectKind.LIST, change.list_id), True)


@action(writes=True, no_tool=ONLY_FOR_UNDO, no_undo=ONLY_FOR_UNDO)
async def restore_list(ctx: ActionContext, change: ListChange) -> Result[None]:
    if (back := await changes.opposite(ctx.db, ctx.caller, change)) is None:
        raise CannotUndo
    was, readers = await _visible(ctx, change.list_id), await lists.readers(ctx.db, change.list_id)
    back = await store(ctx, back)
    now = await _visible(ctx, change.list_id)
    if (target := now or was) is None:
        raise CannotUndo
    await tell_of_access(ctx, target.row, readers)
    member_ids = {each.user_id for pair in back.members for each in pair if each} - {ctx.user_id}
    names = {each: name_of(await users.get(ctx.db, each)) for each in member_ids}
    undone = Text(undo_messages.describe(back, target.mention, names), untrusted=bool(names))
    if now is None:
        return Result(None, say(undone))
    view = await messages.load_view(ctx.db, ctx.caller, now)
    shown = messages.listing(view, ctx.caller)
    return Result(None, say(undone, "\n\n", shown.text, buttons=shown.buttons), about=view.subject)


async def _visible(ctx: ActionContext, list_id: int) -> VisibleList | None:
    return next((each for each in await lookup.all_lists(ctx.db, ctx.user_id) if each.id == list_id), None)
