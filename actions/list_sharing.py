"""Shares a list with another user of this bot, and ends that."""

from dataclasses import replace

from actions.action import Result, action
from actions.consent import ensure_asked, find_person, name_of, speaking_to
from actions.context import ActionContext
from actions.list_changes import receipt
from actions.list_updates import send_notice, store, tell_of_access
from actions.lists import require_owner
from agenda.lists import lookup
from agenda.lists.changes import MAX_MEMBERS, ListChange
from agenda.lists.lookup import VisibleList
from core.errors import Refusal
from core.i18n import _, lazy, ngettext
from core.message import Text
from storage import lists, users
from storage.lists import Member

ONLY_OWNER_UNSHARES = lazy("Only the owner of the {list} list can stop sharing it.")


@action(writes=True, tool="list_change")
async def share_list(ctx: ActionContext, target: VisibleList, who: str) -> Result[Member]:
    """Share a list. The other person sees it once they have agreed to take things from its owner."""
    require_owner(target, lazy("Only the owner of the {list} list can share it."))
    person = await find_person(ctx, who)
    members = {each.user_id: each for each in await lists.members(ctx.db, target.id)}
    before, member, name = members.pop(person.id, None), Member(person.id, target.id), name_of(person)
    if person.id in await lists.readers(ctx.db, target.id):
        raise Refusal(_("You share the {list} list with {name} already.", list=target.mention, name=name))
    if sum(not each.has_left for each in members.values()) >= MAX_MEMBERS:
        raise Refusal(
            ngettext(
                "A list can be shared with up to {count} person.",
                "A list can be shared with up to {count} people.",
                MAX_MEMBERS,
            )
        )
    change = await store(ctx, ListChange(target.id, members=((before, member),)))
    if not await ensure_asked(ctx, person):
        text = _("I've asked {name}, who will see the {list} list after agreeing.", name=name, list=target.mention)
        return await receipt(ctx, member, change, Text(text, untrusted=True))
    owner = await users.get(ctx.db, ctx.user_id)
    with speaking_to(ctx, person):
        theirs = await lookup.list_by_id(ctx.db, person.id, target.id)
        news = _("{name} has shared the {list} list with you.", name=name_of(owner), list=theirs.mention)
        await send_notice(ctx, person, target.id, "shared", news)
    text = _(
        "Shared the {list} list with {name}, who can now add, tick and remove items.", list=target.mention, name=name
    )
    return await receipt(ctx, member, change, Text(text, untrusted=True))


@action(writes=True, tool="list_change")
async def unshare_list(ctx: ActionContext, target: VisibleList, who: str = "") -> Result[list[Member]]:
    """Stop sharing a list with one person, or by default with everyone."""
    require_owner(target, ONLY_OWNER_UNSHARES)
    members = await lists.members(ctx.db, target.id)
    if who:
        person = await find_person(ctx, who)
        members, name = [each for each in members if each.user_id == person.id], name_of(person)
        refusal = _("You don't share the {list} list with {name}.", list=target.mention, name=name)
        text = _("You no longer share the {list} list with {name}.", list=target.mention, name=name)
    else:
        refusal = _("You don't share the {list} list with anyone.", list=target.mention)
        text = _("You no longer share the {list} list with anyone.", list=target.mention)
    if not members:
        raise Refusal(refusal)
    readers = await lists.readers(ctx.db, target.id)
    change = await store(ctx, ListChange(target.id, members=tuple((each, None) for each in members)))
    await tell_of_access(ctx, target.row, readers)
    return await receipt(ctx, members, change, Text(text, untrusted=True))


@action(writes=True, tool="list_change")
async def leave_list(ctx: ActionContext, target: VisibleList) -> Result[Member]:
    if not target.owner:
        raise Refusal(_("That list is your own. “/list unshare {list}” stops sharing it.", list=target.label))
    member = Member(ctx.user_id, target.id)
    left = replace(member, has_left=True)
    change = await store(ctx, ListChange(target.id, members=((member, left),)))
    text = _("You have left the {list} list. Its owner still has it.", list=target.mention)
    return await receipt(ctx, left, change, text, can_show=False)
