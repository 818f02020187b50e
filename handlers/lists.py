"""/todo and /list, and the buttons on a list."""

from datetime import timedelta

from actions import lists as list_actions
from actions.list_requests import carry_out
from agenda.lists import lookup, messages, parse
from agenda.lists.parse import ListRequest
from core.errors import Gone
from core.i18n import _, lazy
from core.schedule import Schedule
from handlers.turn import ButtonHandler, Command, Turn
from language import when
from storage import lists
from storage.database import instant
from storage.lists import TODO

_FURTHEST = timedelta(days=36525)


async def _todo(turn: Turn, argument: str) -> None:
    request = parse.read_for_list(TODO, argument)
    # A to-do can begin with one of these verbs: "remove the stain". It is one if it names no item.
    may_be_todo = request.verb in ("remove", "delete", "rename", "remind") and request.items
    if may_be_todo and request.verb == "rename" and not request.value:
        request = ListRequest("add", TODO, argument)
    try:
        turn.reply(await carry_out(turn, request, turn.speaker))
    except lookup.NoSuchItem:
        if not may_be_todo:
            raise
        turn.reply(await list_actions.add_if_new(turn, argument))


async def _list(turn: Turn, argument: str) -> None:
    request = ListRequest("show")
    if argument:
        request = parse.read_list(argument, {TODO, *lookup.by_key(await lookup.all_lists(turn.db, turn.user.id))})
    turn.reply(await carry_out(turn, request, turn.speaker))


async def _show_all(turn: Turn, page: int) -> None:
    turn.rewrite(await list_actions.show_lists(turn, page))


async def _show(turn: Turn, list_id: int, page: int) -> None:
    turn.rewrite(await list_actions.show_list(turn, list_id, page))


async def _edit(turn: Turn, list_id: int, page: int) -> None:
    turn.rewrite(messages.listing(await _view(turn, list_id, page), turn.caller, editing=True))


async def _clear(turn: Turn, list_id: int) -> None:
    target = await lookup.list_by_id(turn.db, turn.user.id, list_id)
    turn.rewrite(await list_actions.clear_list(turn, target, only_ticked=True))


async def _tick(turn: Turn, item_id: int, done: int, page: int) -> None:
    """Put an item in the state that its button asks for, so that a second tap changes nothing."""
    item = await lookup.item_by_id(turn.db, turn.user.id, item_id)
    if bool(done) != bool(item.done_at):
        await (list_actions.tick_items if done else list_actions.untick_items)(turn, [item])
    await _show(turn, item.list_id, page)
    turn.toast = _("Ticked off. Tap it again to put it back.") if done else _("It is back on the list.")
    if done and await list_actions.has_repeat(turn, [item]):
        turn.toast = _("Ticked off.") + " " + _(messages.REPEAT_GOES_ON)


async def _open(turn: Turn, item_id: int, page: int) -> None:
    item = await lookup.item_by_id(turn.db, turn.user.id, item_id)
    options = when.usual_options(turn.caller)
    if not turn.caller.zone_known:  # Only "in an hour" means the same everywhere.
        options = (when.TimeOption(Schedule(turn.now + timedelta(hours=1))),)
    turn.rewrite(messages.detail(item, await _view(turn, item.list_id, page), options, turn.caller))


async def _remove(turn: Turn, item_id: int) -> None:
    turn.rewrite(await list_actions.remove_items(turn, [await lookup.item_by_id(turn.db, turn.user.id, item_id)]))


async def _set_time(turn: Turn, item_id: int, timestamp: int) -> None:
    item = await lookup.item_by_id(turn.db, turn.user.id, item_id)
    if not turn.now.timestamp() < timestamp < (turn.now + _FURTHEST).timestamp():
        raise Gone(_("That time has passed."))
    has_own = any(
        (each.user_id, each.status) == (turn.user.id, "pending")
        for each in await lists.reminders_of(turn.db, [item.id])
    )
    if has_own and (await lists.times(turn.db, item.list_id)).get(item.id) == instant(timestamp):
        raise Gone(_("It is set for that time already."))
    turn.rewrite(await list_actions.time_item(turn, item, Schedule(instant(timestamp))))


async def _view(turn: Turn, list_id: int, page: int) -> messages.ListView:
    target = await lookup.list_by_id(turn.db, turn.user.id, list_id)
    return await messages.load_view(turn.db, turn.caller, target, page)


COMMANDS = (
    Command("todo", lazy("see your to-dos, or add some: /todo call the bank"), _todo),
    Command("list", lazy("see, change and share lists: /list shopping milk, eggs"), _list),
)
BUTTONS: dict[str, ButtonHandler] = {
    "lists": _show_all,
    "list": _show,
    "list_edit": _edit,
    "list_clear": _clear,
    "item": _open,
    "item_tick": _tick,
    "item_remove": _remove,
    "item_time": _set_time,
}
