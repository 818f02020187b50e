"""Shows and changes lists and their items."""

from collections.abc import Sequence
from dataclasses import replace

from actions.action import Result, action
from actions.context import ActionContext
from actions.list_changes import receipt
from actions.list_updates import refresh_others, store, tell_of_access, tell_of_additions
from actions.reminders import NewReminder, move_reminder, move_reminder_to_place, set_reminder
from agenda.lists import changes, lookup, messages, names
from agenda.lists.changes import ListChange
from agenda.lists.lookup import VisibleList
from agenda.lists.messages import ListView, named
from agenda.lists.parse import OPENING_VERBS
from core.errors import Gone, Refusal
from core.i18n import LazyText, _, lazy, ngettext
from core.message import button, clip, say
from core.schedule import Schedule
from language.en.place_reminders import PlaceRequest
from storage import lists, reminders
from storage.lists import TODO, Item, ItemList
from storage.reminders import Attached, Reminder

MAX_ITEM_LENGTH = 500
MAX_NAME_LENGTH = 40


@action(tool="list_show")
async def show_lists(ctx: ActionContext, page: int = 0) -> Result[list[VisibleList]]:
    known = await lookup.all_lists(ctx.db, ctx.user_id)
    counts, members = await lists.count_open(ctx.db, ctx.user_id), await lists.member_names(ctx.db, ctx.user_id)
    return Result(known, messages.overview(known, counts, members, page))


@action(tool="list_show")
async def show_list(ctx: ActionContext, which: str | int = "", page: int = 0) -> Result[ListView | None]:
    """Show a list, given its name or id. The value is None for a to-do list that was never used."""
    if isinstance(which, int):
        found = await lookup.list_by_id(ctx.db, ctx.user_id, which)
    else:
        try:
            found = await lookup.list_named(ctx.db, ctx.user_id, which)
        except lookup.NoSuchItem:
            return Result(None, say(_(lookup.NO_TODOS)))
    view = await messages.load_view(ctx.db, ctx.caller, found, page)
    return Result(view, messages.listing(view, ctx.caller), about=view.subject)


@action(writes=True, tool="list_add")
async def add_items(
    ctx: ActionContext, items: Sequence[str] | str, list_name: str = "", *, attached: Attached | None = None
) -> Result[list[Item]]:
    """Add items to a list, making it if need be. One string is split into items; a sequence is taken as it is.

    The value has each item asked for, including those that were there already. A ticked one is opened again.
    `attached` is kept for the item's reminder. A full list loses its oldest ticked items.
    """
    wanted = _wanted(items, list_name)
    target, is_new = await _find_or_make(ctx, list_name)
    stored = await lists.items(ctx.db, target.id)
    there = {item.key: item for item in stored}
    if attached:
        wanted = dict(_numbered(text, attached, there) for text in wanted.values())
    evicted = changes.make_room(stored, wanted)
    already = [there[key] for key in wanted if key in there and not there[key].done_at]
    edits = tuple(
        (old, replace(old, done_at=None) if old else Item(0, target.id, text, key, attached=attached))
        for key, text in wanted.items()
        if (old := there.get(key)) is None or old.done_at
    )
    if not edits and not is_new:
        return _nothing_to_add(target, already)
    row = (None, target.row) if is_new else None
    change = await store(ctx, ListChange(target.id, (*edits, *((item, None) for item in evicted)), row=row))
    added = [after for _before, after in change.items if after]
    if not added:
        started = _("Started the {list} list.", list=target.mention)
        return await receipt(ctx, added, change, f"{started} {messages.how_to_add(target)}")
    await tell_of_additions(ctx, target.id, added)
    if is_new and target.row.key != TODO:
        text = _("Added {items} to a new list, {list}.", items=named(added), list=target.label)
    else:
        text = _("Added {items} to the {list} list.", items=named(added), list=target.mention)
    if already:
        text += " " + messages.already_there(already, target)
    if evicted:
        text += " " + ngettext(
            "To make room I cleared {count} ticked item.", "To make room I cleared {count} ticked items.", len(evicted)
        )
    return await receipt(ctx, added + already, change, text)


async def add_if_new(ctx: ActionContext, items: Sequence[str] | str, list_name: str = "") -> Result[list[Item]]:
    """Add items, unless all are there. A repeated request then isn't a change, so "undo" still reaches the first."""
    if target := await lookup.find_list(ctx.db, ctx.user_id, list_name):
        wanted = _wanted(items, list_name)
        there = [item for item in await lists.items(ctx.db, target.id) if item.key in wanted and not item.done_at]
        if len(there) == len(wanted):
            return _nothing_to_add(target, there)
    return await add_items(ctx, items, list_name)


@action(writes=True, tool="list_change")
async def tick_items(ctx: ActionContext, items: Sequence[Item]) -> Result[list[Item]]:
    if not (to_tick := [item for item in items if not item.done_at]):
        raise Refusal(_("You have ticked off {items} already.", items=named(items)))
    edits = tuple((item, replace(item, done_at=ctx.caller.now)) for item in to_tick)
    on_one, on_several = lazy("Ticked off {items} on the {list} list."), lazy("Ticked off {items} on your lists.")
    return await _change_items(ctx, edits, on_one if _on_one_list(to_tick) else on_several)


@action(writes=True, tool="list_change")
async def untick_items(ctx: ActionContext, items: Sequence[Item]) -> Result[list[Item]]:
    if not (ticked := [item for item in items if item.done_at]):
        raise Refusal(_("You haven't ticked off {items}.", items=named(items)))
    edits = tuple((item, replace(item, done_at=None)) for item in ticked)
    on_one, on_several = lazy("Put {items} back on the {list} list."), lazy("Put {items} back on your lists.")
    return await _change_items(ctx, edits, on_one if _on_one_list(ticked) else on_several)


@action(writes=True, tool="list_change")
async def remove_items(ctx: ActionContext, items: Sequence[Item]) -> Result[list[Item]]:
    on_one, on_several = lazy("Removed {items} from the {list} list."), lazy("Removed {items} from your lists.")
    return await _change_items(
        ctx, tuple((item, None) for item in items), on_one if _on_one_list(items) else on_several
    )


@action(writes=True, tool="list_change")
async def clear_list(ctx: ActionContext, target: VisibleList, *, only_ticked: bool | None = None) -> Result[list[Item]]:
    """Remove a list's ticked items, or all of them. By default it is the ticked ones if there are any."""
    items = await lists.items(ctx.db, target.id)
    ticked = [item for item in items if item.done_at]
    only_ticked = bool(ticked) if only_ticked is None else only_ticked
    going = ticked if only_ticked else items
    if not going and only_ticked:
        raise Gone(_("Nothing is ticked on the {list} list.", list=target.mention))
    if not going:
        raise Gone(_("Nothing is on the {list} list.", list=target.mention))
    if len(going) < len(items):
        wording = lazy("Cleared what was ticked, {items}, from the {list} list.")
    else:
        wording = lazy("Cleared everything, {items}, from the {list} list.")
    return await _change_items(ctx, tuple((item, None) for item in going), wording)


@action(writes=True, tool="list_change")
async def rename_item(ctx: ActionContext, item: Item, text: str) -> Result[list[Item]]:
    text = _checked_text(names.item_text(text))
    renamed = replace(item, text=text, key=names.item_key(text))
    if any(each.key == renamed.key and each.id != item.id for each in await lists.items(ctx.db, item.list_id)):
        raise Refusal(_("{item} is on that list already.", item=named([renamed])))
    wording = lazy("Changed {items} to {new} on the {list} list.")
    return await _change_items(ctx, ((item, renamed),), wording, new=named([renamed]))


@action(writes=True, tool="list_change")
async def time_item(ctx: ActionContext, item: Item, when: Schedule | PlaceRequest) -> Result[Reminder]:
    """Set the user a reminder of an item, at a time or a place, or move the one that they have."""
    if item.done_at:
        raise Gone(_("“{title}” is ticked off already.", title=clip(item.text, 60)))
    own = [each for each in await lists.reminders_of(ctx.db, [item.id]) if each.user_id == ctx.user_id]
    live = [each for status in ("pending", "fired") for each in own if each.status == status]
    if live and (reminder := await reminders.get(ctx.db, ctx.user_id, live[0].id)):
        if isinstance(when, PlaceRequest):
            result = await move_reminder_to_place(ctx, reminder, when)
        else:
            result = await move_reminder(ctx, reminder, when)
    else:
        is_member = (await lookup.list_by_id(ctx.db, ctx.user_id, item.list_id)).owner
        attached = None if is_member else item.attached  # Sharing a list shares its words, not its owner's files.
        result = await set_reminder(ctx, NewReminder(item.text, when, item_id=item.id, attached=attached))
    if await lists.get_item(ctx.db, ctx.user_id, item.id) != item:
        raise Refusal(_("That item changed while I looked for the place. Please try again."))
    await refresh_others(ctx, [item.list_id])
    buttons = [[button(_("Undo"), "undo", result.undo_id), messages.show_button(item.list_id)]]
    return replace(result, receipt=say(result.receipt.text, buttons=buttons), offers_undo=True)


@action(writes=True, tool="list_change")
async def rename_list(ctx: ActionContext, target: VisibleList, name: str) -> Result[ItemList]:
    require_owner(target, lazy("Only the owner of the {list} list can rename it."))
    renamed = replace(_new_row(ctx, name), id=target.id)
    if renamed.key == TODO != target.row.key and len(await lists.readers(ctx.db, target.id)) > 1:
        raise Refusal(_("That would share all your new to-dos too. Pick another name, or stop sharing the list first."))
    others = [each.row for each in await lookup.all_lists(ctx.db, ctx.user_id) if each.id != target.id]
    changes.require_room_for_list(others, renamed)
    change = await store(ctx, ListChange(target.id, row=(target.row, renamed)))
    text = _("Renamed the {list} list to {name}.", list=target.mention, name=names.shown_name(renamed.name))
    return await receipt(ctx, renamed, change, text)


@action(writes=True, tool="list_change")
async def delete_list(ctx: ActionContext, target: VisibleList) -> Result[ItemList]:
    require_owner(target, lazy("Only the owner of the {list} list can delete it."))
    items, readers = await lists.items(ctx.db, target.id), await lists.readers(ctx.db, target.id)
    of_items = await lists.reminders_of(ctx.db, [item.id for item in items])
    # The items go first, while it can still be told whose reminders go with them.
    emptied = await changes.apply(ctx.db, ctx.caller, ListChange(target.id, tuple((item, None) for item in items)))
    members = tuple((member, None) for member in await lists.members(ctx.db, target.id))
    await lists.delete(ctx.db, target.id)
    await tell_of_access(ctx, target.row, readers, {each.user_id for each in of_items if each.id in emptied.cancelled})
    text = _deleted(target, items, shared=len(readers) > 1) + messages.reminders_cancelled(emptied)
    change = replace(emptied, members=members, row=(target.row, None))
    return await receipt(ctx, target.row, change, text, can_show=False)


async def delete_item_quietly(ctx: ActionContext, item_id: int) -> Item | None:
    """Delete an item and cancel its reminders, with no receipt or undo record. Return it, if the user had it."""
    if item := await lists.get_item(ctx.db, ctx.user_id, item_id):
        await store(ctx, ListChange(item.list_id, ((item, None),)))
    return item


async def has_repeat(ctx: ActionContext, items: Sequence[Item]) -> bool:
    """Whether the user has a repeating reminder running for any of these items."""
    found = await lists.reminders_of(ctx.db, [item.id for item in items])
    return any(each.is_series and each.status == "pending" and each.user_id == ctx.user_id for each in found)


def require_owner(target: VisibleList, refusal: LazyText) -> None:
    """Refuse unless a list is the user's own. `refusal` has a place for {list}."""
    if target.owner:
        # Translators: “it” is a shared list.
        way_out = _("You can leave it: {command}", command=f"/list leave {target.label}")
        raise Refusal(f"{_(refusal, list=target.mention)} {way_out}")


def _deleted(target: VisibleList, items: Sequence[Item], *, shared: bool) -> str:
    if shared and items:
        return _("Deleted the {list} list for everyone, with {items}.", list=target.mention, items=named(items))
    if shared:
        return _("Deleted the {list} list for everyone.", list=target.mention)
    if items:
        return _("Deleted the {list} list, with {items}.", list=target.mention, items=named(items))
    return _("Deleted the {list} list.", list=target.mention)


def _on_one_list(items: Sequence[Item]) -> bool:
    return len({item.list_id for item in items}) == 1


async def _change_items(
    ctx: ActionContext, edits: tuple[tuple[Item, Item | None], ...], wording: LazyText, **values: str
) -> Result[list[Item]]:
    """Store edits to items. The receipt is `wording`, filled with {items}, {list} and `values`."""
    target = await lookup.list_by_id(ctx.db, ctx.user_id, edits[0][0].list_id)
    # A repeat goes on if its item is ticked off, or is removed after that.
    repeats = await has_repeat(ctx, [before for before, after in edits if (after or before).done_at])
    change = await store(ctx, ListChange(target.id, edits))
    text = _(wording, items=named([before for before, _after in edits]), list=target.mention, **values)
    text += messages.reminders_cancelled(change) + (f" {_(messages.REPEAT_GOES_ON)}" if repeats else "")
    return await receipt(ctx, [after or before for before, after in edits], change, text)


def _wanted(items: Sequence[str] | str, list_name: str) -> dict[str, str]:
    """Return the texts to add by their keys, with no duplicates."""
    if isinstance(items, str):
        items = names.split_items(items, tasks=names.built_in(list_name) == TODO)
    wanted: dict[str, str] = {}
    for text in filter(None, map(names.item_text, items)):
        wanted.setdefault(names.item_key(text), _checked_text(text))
    return wanted


def _numbered(text: str, attached: Attached, there: dict[str, Item]) -> tuple[str, str]:
    """Return the key and text for an item, numbered if another has its words but not its file or links: "Photo (2)"."""
    candidate, number = text, 1
    while (item := there.get(key := names.item_key(candidate))) and item.attached != attached:
        if not attached.file and all(link in item.text for link in attached.links):
            break
        number += 1
        suffix = f" ({number})"
        candidate = text[: MAX_ITEM_LENGTH - len(suffix)] + suffix
    return key, candidate


def _nothing_to_add(target: VisibleList, there: list[Item]) -> Result[list[Item]]:
    text = (
        messages.already_there(there, target) if there else _("You have the {list} list already.", list=target.mention)
    )
    return Result(there, say(text, buttons=[[messages.show_button(target.id)]]))


async def _find_or_make(ctx: ActionContext, name: str) -> tuple[VisibleList, bool]:
    """Return the list with a name, and whether it had to be made."""
    if found := await lookup.find_list(ctx.db, ctx.user_id, name):
        return found, False
    known = await lookup.all_lists(ctx.db, ctx.user_id)
    changes.require_room_for_list([each.row for each in known], row := _new_row(ctx, name))
    return VisibleList(await lists.save(ctx.db, row), names.shown_name(row.name)), True


def _new_row(ctx: ActionContext, words: str) -> ItemList:
    name, key = names.list_name(words), names.list_key(words)
    if (built_in := names.built_in(words)) and built_in != key:
        name = key = built_in
    if len(name) > MAX_NAME_LENGTH:
        raise Refusal(
            ngettext(
                "That name is too long. A list's name has up to {count} character.",
                "That name is too long. A list's name has up to {count} characters.",
                MAX_NAME_LENGTH,
            )
        )
    if key in OPENING_VERBS:
        raise Refusal(
            _(
                "A list can't be called “{name}”, since “/list {keyword}” means something else. Pick another name.",
                name=name,
                keyword=key,
            )
        )
    return ItemList(0, ctx.user_id, name, key)


def _checked_text(text: str) -> str:
    if not text:
        raise Refusal(_("An item needs some words."))
    if len(text) > MAX_ITEM_LENGTH:
        raise Refusal(
            ngettext(
                "That is too long for a list. An item has up to {count} character.",
                "That is too long for a list. An item has up to {count} characters.",
                MAX_ITEM_LENGTH,
            )
        )
    return text
