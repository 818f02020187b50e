"""Lets the other people on a shared list see a change."""

from collections.abc import Collection, Iterable
from datetime import timedelta

from actions.consent import caller_for, speaking_to, tell, told_enough
from actions.context import ActionContext
from agenda.lists import changes, lookup, messages
from agenda.lists.changes import ListChange
from agenda.lists.names import shown_name
from core.i18n import _, speaking
from core.message import Text, say
from core.notification import Notification
from core.subject import Subject, SubjectKind
from core.user import User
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
            caller = caller_for(ctx, await users.get(db, user_id))
            with speaking(caller.language):
                theirs = await lookup.list_by_id(db, user_id, list_id)
                view = await messages.load_view(db, caller, theirs, showing.page)
                message = messages.listing(view, caller)
            edit = outbox.Outgoing("edit", message, showing.channel, view.subject, edit_of=showing.message_id)
            await outbox.add(db, user_id, edit, now)


async def tell_of_additions(ctx: ActionContext, list_id: int, added: list[Item]) -> None:
    """Tell the others what is new. It names nobody, so that their chats keep nothing of one who is later erased."""
    for user_id in await _others(ctx, list_id):
        person = await users.get(ctx.db, user_id)
        with speaking_to(ctx, person):
            theirs, items = await lookup.list_by_id(ctx.db, user_id, list_id), messages.named(added)
            if theirs.needs_owner:
                text = _("New on the shared {list} list: {items}.", list=theirs.name, items=items)
            else:
                text = _("New on the {list} list: {items}.", list=theirs.name, items=items)
            await send_notice(ctx, person, list_id, "added", text)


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
        with speaking_to(ctx, person):
            name = shown_name(row.name)
            if user_id in readers:
                text = _("The {list} list is shared with you again.", list=name)
            elif readers:
                text = _("The {list} list is no longer shared with you.", list=name)
            else:
                text = _("The {list} list that was shared with you has been deleted by its owner.", list=name)
            if user_id in lost_reminders:
                # Translators: follows a sentence about a list.
                text += " " + _("Your reminders of its items are cancelled.")
        await tell(ctx, person, say(Text(text, untrusted=True)), occasion=occasion)


async def send_notice(ctx: ActionContext, person: User, list_id: int, reason: str, text: str) -> None:
    """Send a notice about a list, unless one has just been sent for the same reason. Call it in `speaking_to`."""
    now, occasion = ctx.caller.now, f"list {list_id} {reason}"
    if any(entry.occasion == occasion for entry in await ledger.since(ctx.db, person.id, now - _BETWEEN_NOTICES)):
        return
    message = say(Text(text, untrusted=True), buttons=[[messages.show_button(list_id)]])
    caller = caller_for(ctx, person)
    await ctx.services.notify(caller, Notification("notice", message, Subject(SubjectKind.LIST, list_id), occasion))


async def _others(ctx: ActionContext, list_id: int) -> list[int]:
    return [user_id for user_id in await lists.readers(ctx.db, list_id) if user_id != ctx.user_id]


async def store(ctx: ActionContext, change: ListChange, *, except_reminder: int = 0) -> ListChange:
    """Store a change and show it to the list's other readers."""
    async with ctx.db.transaction():
        stored = await changes.apply(ctx.db, ctx.caller, change, except_reminder=except_reminder)
        await refresh_others(ctx, stored.list_ids)
    return stored
