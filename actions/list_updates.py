"""Lets the other people on a shared list see a change."""

from collections.abc import Collection, Iterable
from datetime import timedelta

from actions.consent import tell, told_enough
from actions.context import ActionContext
from agenda.lists import changes, lookup, messages
from agenda.lists.changes import ListChange
from core.message import Text, say
from core.notification import Notification
from core.subject import Subject, SubjectKind
from storage import ledger, list_messages, lists, outbox, users
from storage.lists import Item, ItemList

_BETWEEN_NOTICES = timedelta(minutes=10)


async def refresh_others(ctx: ActionContext, list_ids: Iterable[int]) -> None:
    """Edit the message in which each other person has one of these lists open. An edit makes no sound."""
    db, now = ctx.db, ctx.caller.now
    for list_id in list_ids:
        for user_id in await _others(ctx, list_id):
            if (showing := await list_messages.latest(db, user_id, list_id)) is None:
                continue
            if showing.unsent_edit:
                await outbox.drop(db, showing.unsent_edit)
            caller = ctx.services.defaults.caller(await users.get(db, user_id), now)
            view = await messages.load_view(db, caller, await lookup.list_by_id(db, user_id, list_id), showing.page)
            message = messages.listing(view, caller)
            edit = outbox.Outgoing("edit", message, showing.channel, view.subject, edit_of=showing.message_id)
            await outbox.add(db, user_id, edit, now)


async def tell_of_additions(ctx: ActionContext, list_id: int, added: list[Item]) -> None:
    """Tell the others what is new. It names nobody, so that their chats keep nothing of one who is later erased."""
    for user_id in await _others(ctx, list_id):
        theirs = await lookup.list_by_id(ctx.db, user_id, list_id)
        has_owner_s_name = theirs.label != theirs.row.name
        phrase = f"the shared {theirs.row.name} list" if has_owner_s_name else theirs.phrase
        await send_notice(ctx, user_id, list_id, "added", f"New on {phrase}: {messages.named(added)}.")


async def tell_of_access(
    ctx: ActionContext, row: ItemList, readers_before: Collection[int], lost_reminders: Collection[int] = ()
) -> None:
    """Tell those who have just lost a list, or have it back, without naming its owner.

    `lost_reminders` has the users whose reminders went with it. A few such messages a day is all, so it can't pester.
    """
    readers, occasion = await lists.readers(ctx.db, row.id), f"list {row.id} access"
    for user_id in sorted({*readers_before} ^ {*readers}):
        person = await users.get(ctx.db, user_id)
        if user_id == ctx.user_id or await told_enough(ctx, person, occasion):
            continue
        if user_id in readers:
            text = f"The {row.name} list is shared with you again."
        elif readers:
            text = f"The {row.name} list is no longer shared with you."
        else:
            text = f"The {row.name} list that was shared with you has been deleted by its owner."
        text += " Your reminders of its items are cancelled." if user_id in lost_reminders else ""
        await tell(ctx, person, say(Text(text, untrusted=True)), occasion=occasion)


async def send_notice(ctx: ActionContext, user_id: int, list_id: int, reason: str, text: str) -> None:
    """Send a notice about a list, unless one has just been sent for the same reason."""
    now, occasion = ctx.caller.now, f"list {list_id} {reason}"
    if any(entry.occasion == occasion for entry in await ledger.since(ctx.db, user_id, now - _BETWEEN_NOTICES)):
        return
    message = say(Text(text, untrusted=True), buttons=[[messages.show_button(list_id)]])
    caller = ctx.services.defaults.caller(await users.get(ctx.db, user_id), now)
    await ctx.services.notify(caller, Notification("notice", message, Subject(SubjectKind.LIST, list_id), occasion))


async def _others(ctx: ActionContext, list_id: int) -> list[int]:
    return [user_id for user_id in await lists.readers(ctx.db, list_id) if user_id != ctx.user_id]


async def store(ctx: ActionContext, change: ListChange, *, except_reminder: int = 0) -> ListChange:
    """Store a change and show it to the list's other readers."""
    async with ctx.db.transaction():
        stored = await changes.apply(ctx.db, ctx.caller, change, except_reminder=except_reminder)
        await refresh_others(ctx, stored.list_ids)
    return stored
