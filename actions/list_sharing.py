"""Shares a list with another user of this bot, and ends that."""

from dataclasses import replace

from actions.action import Result, action
from actions.consent import ensure_asked, find_person, name_of
from actions.context import ActionContext
from actions.list_changes import receipt
from actions.list_updates import send_notice, store, tell_of_access
from actions.lists import require_owner
from agenda.lists import lookup
from agenda.lists.changes import MAX_MEMBERS, ListChange
from agenda.lists.lookup import VisibleList
from core.errors import Refusal
from core.message import Text
from storage import lists, users
from storage.lists import Member


@action(writes=True, tool="list_change")
async def share_list(ctx: ActionContext, target: VisibleList, who: str) -> Result[Member]:
    """Share a list. The other person sees it once they have agreed to take things from its owner."""
    require_owner(target, "share")
    person = await find_person(ctx, who)
    members = {each.user_id: each for each in await lists.members(ctx.db, target.id)}
    before, member, name = members.pop(person.id, None), Member(person.id, target.id), name_of(person)
    if person.id in await lists.readers(ctx.db, target.id):
        raise Refusal(f"You share {target.phrase} with {name} already.")
    if sum(not each.has_left for each in members.values()) >= MAX_MEMBERS:
        raise Refusal(f"A list can be shared with up to {MAX_MEMBERS} people.")
    change = await store(ctx, ListChange(target.id, members=((before, member),)))
    if not await ensure_asked(ctx, person):
        text = f"I've asked {name}, who will see {target.phrase} after agreeing."
        return await receipt(ctx, member, change, Text(text, untrusted=True))
    theirs, owner = await lookup.list_by_id(ctx.db, person.id, target.id), await users.get(ctx.db, ctx.user_id)
    await send_notice(ctx, person.id, target.id, "shared", f"{name_of(owner)} has shared {theirs.phrase} with you.")
    text = f"Shared {target.phrase} with {name}, who can now add, tick and remove items."
    return await receipt(ctx, member, change, Text(text, untrusted=True))


@action(writes=True, tool="list_change")
async def unshare_list(ctx: ActionContext, target: VisibleList, who: str = "") -> Result[list[Member]]:
    """Stop sharing a list with one person, or by default with everyone."""
    require_owner(target, "stop sharing")
    members, whom = await lists.members(ctx.db, target.id), "anyone"
    if who:
        person = await find_person(ctx, who)
        members, whom = [each for each in members if each.user_id == person.id], name_of(person)
    if not members:
        raise Refusal(f"You don't share {target.phrase} with {whom}.")
    readers = await lists.readers(ctx.db, target.id)
    change = await store(ctx, ListChange(target.id, members=tuple((each, None) for each in members)))
    await tell_of_access(ctx, target.row, readers)
    text = f"You no longer share {target.phrase} with {whom}."
    return await receipt(ctx, members, change, Text(text, untrusted=True))


@action(writes=True, tool="list_change")
async def leave_list(ctx: ActionContext, target: VisibleList) -> Result[Member]:
    if not target.owner:
        raise Refusal(f"That list is your own. “/list unshare {target.label}” stops sharing it.")
    member = Member(ctx.user_id, target.id)
    left = replace(member, has_left=True)
    change = await store(ctx, ListChange(target.id, members=((member, left),)))
    return await receipt(ctx, left, change, f"You have left {target.phrase}. Its owner still has it.", can_show=False)
