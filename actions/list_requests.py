"""Finds what a request from a command or a tool names, and calls its action."""

import re
from typing import Any

from actions import list_sharing
from actions import lists as list_actions
from actions.action import Result
from actions.context import ActionContext
from agenda.lists import lookup, messages
from agenda.lists.parse import EVERYTHING, ListRequest, Verb
from core.errors import Refusal
from core.i18n import LazyText, _, lazy
from core.message import clip
from core.user import Caller
from language import when
from language.en.place_reminders import read_place_request
from storage.lists import Item

_ME_TO = re.compile(r"^me (?:(?:of|about|to) )?", re.IGNORECASE)
_WHEN_I = re.compile(r"\s(?:when|whenever|once)\s+(?:i|we)\b.*", re.IGNORECASE | re.DOTALL)
_EXAMPLES: dict[Verb, LazyText] = {
    "tick": lazy("Which item is done? Try: /list done milk"),
    "untick": lazy("Which item isn't done after all? Try: /list untick milk"),
    "remove": lazy("Which item should I remove? Try: /list remove milk"),
    "clear": lazy("Which list should I clear? Try: /list clear shopping"),
    # Translators: Keep “/list rename” and “to” in English.
    "rename": lazy("What should I rename, and to what? Try: /list rename shopping to groceries"),
    "delete": lazy("Which list should I delete? Try: /list delete packing"),
    # Translators: Keep “/list share” and “with” in English.
    "share": lazy("Which list should I share, and with whom? Try: /list share shopping with Sam"),
    "unshare": lazy("Which list should I stop sharing? Try: /list unshare shopping"),
    "leave": lazy("Which list do you want to leave? Try: /list leave shopping"),
    # Translators: Keep “/list remind” in English.
    "remind": lazy("Which item should I remind you of, and when? Try: /list remind milk tomorrow 5pm"),
}


async def carry_out(ctx: ActionContext, request: ListRequest, speaker: Caller) -> Result[Any]:
    """Do what a request asks. Times count from `speaker`. Where a time is unclear, the result is a question."""
    verb, name = request.verb, request.name
    if verb == "show":
        return await (list_actions.show_list(ctx, name) if name else list_actions.show_lists(ctx))
    if verb == "add":
        return await list_actions.add_if_new(ctx, request.items, name)
    if verb in ("rename", "share") and not request.value:
        raise Refusal(_(_EXAMPLES[verb]))
    if request.items and verb in ("tick", "untick", "remove", "delete", "rename", "remind", "clear"):
        return await _change_items(ctx, request, speaker)
    if not name or verb in ("tick", "untick", "remove", "remind"):
        raise Refusal(_(_EXAMPLES[verb]))
    target = await lookup.list_named(ctx.db, ctx.user_id, name)
    match verb:
        case "clear":
            only_ticked = request.value.casefold() not in EVERYTHING if request.value else None
            return await list_actions.clear_list(ctx, target, only_ticked=only_ticked)
        case "rename":
            return await list_actions.rename_list(ctx, target, request.value)
        case "delete":
            return await list_actions.delete_list(ctx, target)
        case "share":
            return await list_sharing.share_list(ctx, target, request.value)
        case "unshare" if not target.owner:
            return await list_sharing.unshare_list(ctx, target, request.value)
        case "unshare" if request.value:
            list_actions.require_owner(target, list_sharing.ONLY_OWNER_UNSHARES)
    return await list_sharing.leave_list(ctx, target)


async def names_a_list(ctx: ActionContext, words: str) -> bool:
    return bool(words) and await lookup.find_list(ctx.db, ctx.user_id, words) is not None


async def _change_items(ctx: ActionContext, request: ListRequest, speaker: Caller) -> Result[Any]:
    db, verb = ctx.db, request.verb
    if verb == "remind":
        return await _give_time(ctx, request, speaker)
    if verb == "rename":
        item = await lookup.item_named(db, ctx.user_id, request.items, request.name)
        return await list_actions.rename_item(ctx, item, request.value)
    items = await lookup.items_named(db, ctx.user_id, request.items, request.name, ticked=verb == "untick")
    if verb == "tick":
        return await list_actions.tick_items(ctx, items)
    return await (list_actions.untick_items if verb == "untick" else list_actions.remove_items)(ctx, items)


async def _give_time(ctx: ActionContext, request: ListRequest, speaker: Caller) -> Result[Any]:
    words, time_words = request.items, request.value
    if not time_words and (quoted := re.fullmatch(r'["“](.*?)["”](.*)', words, re.DOTALL)):
        words, time_words = quoted[1], quoted[2].strip() or "later"
    if time_words:
        place = read_place_request(time_words, speaker, words)
    else:
        place = read_place_request(f"remind me to {_ME_TO.sub('', words)}", speaker)
    if place:
        return await list_actions.time_item(ctx, await _item_to_time(ctx, place.task, request.name), place)
    reading = when.read_time(time_words, speaker) if time_words else when.read(words, speaker)
    words = words if time_words else _ME_TO.sub("", reading.task)
    # With no time, words that name no item may be a to-do themselves: "remind Sam about the keys".
    if words and not reading.has_time and not _WHEN_I.search(words):
        item = await lookup.item_named(ctx.db, ctx.user_id, words, request.name)
    else:
        item = await _item_to_time(ctx, words if reading.has_time else _WHEN_I.sub("", words), request.name)
    if reading.ask and reading.ask.refusal:
        raise Refusal(reading.ask.problem)
    if reading.ask or reading.needs_zone:
        ctx.require_zone()
    if reading.ask:
        options = [each for each in reading.ask.options if not each.schedule.repeat] or when.usual_options(ctx.caller)
        return Result(reading.ask, messages.time_question(item, reading.ask.problem, options, ctx.caller))
    assert reading.schedule
    return await list_actions.time_item(ctx, item, reading.schedule)


async def _item_to_time(ctx: ActionContext, words: str, list_name: str) -> Item:
    """Return the item that is plainly being given a time or a place, or refuse."""
    if not words:
        raise Refusal(_(_EXAMPLES["remind"]))
    try:
        return await lookup.item_named(ctx.db, ctx.user_id, words, list_name)
    except lookup.NoSuchItem:
        if list_name:
            problem = _("I can't find “{title}” on that list, so nothing is set.", title=clip(words, 60))
        else:
            problem = _("I can't find “{title}” on your lists, so nothing is set.", title=clip(words, 60))
        advice = _("Add it first, or use /remind for a reminder with no item.")
        raise Refusal(f"{problem} {advice}") from None
