"""The messages that show lists, all built from stored rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from agenda.lists.changes import ListChange
from agenda.lists.lookup import VisibleList
from core import formatting
from core.message import Button, Message, Text, bold, button, clip, compose, say
from core.subject import Subject, SubjectKind
from core.user import Caller
from language.when import TimeOption
from storage import lists
from storage.database import Database
from storage.lists import TODO, Item

PAGE = 20
NO_TODOS = "Your to-do list is empty. Add to it like this: /todo call the bank, book the dentist"
REPEAT_GOES_ON = "Your repeating reminder carries on. /reminders can cancel it."
_NO_LISTS = "You have no lists yet. Start one like this: /list shopping milk, eggs"
_SINKS_AFTER = timedelta(hours=1)  # Until then a ticked item keeps its place, so buttons don't move under a thumb.
_MAX_NAMED = 8


@dataclass(frozen=True)
class ListView:
    of: VisibleList
    items: list[Item]  # All of them, in the order shown.
    times: dict[int, datetime]
    shared: bool
    page: int

    @property
    def subject(self) -> Subject:
        """The subject that marks a message as showing this page, so that it can be updated."""
        return Subject(SubjectKind.LIST, self.of.id, str(self.page))


async def load_view(db: Database, caller: Caller, of: VisibleList, page: int = 0) -> ListView:
    items = await lists.items(db, of.id)
    items.sort(key=lambda item: item.done_at is not None and caller.now - item.done_at > _SINKS_AFTER)
    shared = len(await lists.readers(db, of.id)) > 1
    return ListView(of, items, await lists.times(db, of.id), shared, _nearest_page(page, len(items)))


def listing(view: ListView, caller: Caller, *, editing: bool = False) -> Message:
    """Show a page of a list. A tap on an item ticks or unticks it or, while `editing`, opens it."""
    list_id, page = view.of.id, view.page
    if not view.items:
        return say(_heading(view), f"\nNothing is on it. {how_to_add(view.of)}")
    shown = view.items[page * PAGE : (page + 1) * PAGE]
    lines = "".join(f"\n{_line(item, view, caller)}" for item in shown)
    if editing:
        rows = [[button(f"✏️ {clip(item.text, 36)}", "item", item.id, page)] for item in shown]
        last = [button("‹ Back", "list", list_id, page)]
        lines += "\n\nPick an item to give it a time or remove it."
    else:
        rows = [[_tick_button(item, page)] for item in shown]
        last = [button("Edit", "list_edit", list_id, page)]
        if any(item.done_at for item in view.items):
            last.append(button("Clear ticked", "list_clear", list_id))
    turns = _page_buttons(page, len(view.items), "list_edit" if editing else "list", list_id)
    return say(_heading(view), _page_note(page, len(view.items)), lines, buttons=[*rows, turns, last])


def whole_list(view: ListView, caller: Caller, most: int | None = None) -> str:
    """Write out a list with no pages, for a model or a script."""
    lines = [_line(item, view, caller) for item in view.items[:most]]
    more = [f"…and {len(view.items) - len(lines)} more."] if len(lines) < len(view.items) else []
    return "\n".join([_heading(view).plain, *lines, *more])


def overview(known: Sequence[VisibleList], counts: dict[int, int], names: dict[int, list[str]], page: int) -> Message:
    if not known:
        return say(_NO_LISTS)
    page = _nearest_page(page, len(known))
    shown = known[page * PAGE : (page + 1) * PAGE]
    lines = "".join(f"\n• {_summary(each, counts, names)}" for each in shown)
    rows = [[button(_title(each), "list", each.id, 0)] for each in shown]
    turns = _page_buttons(page, len(known), "lists")
    return say(bold("Your lists"), _page_note(page, len(known)), lines, buttons=[*rows, turns])


def _summary(of: VisibleList, counts: dict[int, int], names: dict[int, list[str]]) -> str:
    line = f"{_title(of)}: {formatting.count(counts[of.id], 'item') if of.id in counts else 'nothing'} left"
    if of.owner:
        return f"{line}, shared by {clip(of.owner, 30)}"
    if of.id in names:
        return f"{line}, shared with {clip(', '.join(name or 'someone' for name in names[of.id]), 60)}"
    return line


def detail(item: Item, view: ListView, options: Sequence[TimeOption], caller: Caller) -> Message:
    last = [button("Remove", "item_remove", item.id), button("‹ Back", "list", item.list_id, view.page)]
    if item.done_at:
        return say(bold(item.text), f"\nIt is ticked off on {view.of.phrase}.", buttons=[last])
    due = f", for {formatting.brief_moment(view.times[item.id], caller)}" if item.id in view.times else ""
    text = f"\nIt is on {view.of.phrase}{due}. Pick a time to be reminded, or give your own:\n{_time_example(item)}"
    return say(bold(item.text), text, buttons=[*time_buttons(item, options, caller), last])


def time_question(item: Item, problem: str, options: Sequence[TimeOption], caller: Caller) -> Message:
    question = f"{problem} When should I remind you of “{clip(item.text, 120)}”?".strip()
    text = f"{question} Pick a time, or give your own:\n{_time_example(item)}"
    return say(text, buttons=time_buttons(item, options, caller))


def time_buttons(item: Item, options: Sequence[TimeOption], caller: Caller) -> list[list[Button]]:
    moments = [option.schedule.first for option in options if not option.schedule.repeat]
    return [
        [button(f"⏰ {_capital(formatting.brief_moment(each, caller))}", "item_time", item.id, int(each.timestamp()))]
        for each in moments
    ]


def named(items: Sequence[Item]) -> str:
    """Name some items in a sentence: "“milk”, “eggs” and “tea”"."""
    names = [f"“{clip(item.text, 80)}”" for item in items[:_MAX_NAMED]]
    names += [f"{len(items) - _MAX_NAMED} more"] if len(items) > _MAX_NAMED else []
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def already_there(items: Sequence[Item], of: VisibleList) -> str:
    return f"{named(items)} {'is' if len(items) == 1 else 'are'} on {of.phrase} already."


def reminders_cancelled(change: ListChange) -> str:
    """Return a sentence to append about the reminders that went with removed items, or nothing."""
    if not change.cancelled:
        return ""
    return " Its reminder is cancelled." if len(change.items) == 1 else " Their reminders are cancelled."


def how_to_add(of: VisibleList) -> str:
    return f"To add items, write them after “{'/todo' if of.label == TODO else f'/list {of.label}'}”."


def show_button(list_id: int) -> Button:
    return button("Show list", "list", list_id, 0)


def _time_example(item: Item) -> str:
    return f"/list remind “{' '.join(item.key.split()[:6])}” Friday 5pm"


def _tick_button(item: Item, page: int) -> Button:
    return button(f"{_box(item)} {clip(item.text, 36)}", "item_tick", item.id, int(not item.done_at), page)


def _line(item: Item, view: ListView, caller: Caller) -> str:
    due = view.times.get(item.id)
    time = f" · ⏰ {formatting.brief_moment(due, caller)}" if due else ""
    return f"{_box(item)} {clip(item.text, 120)}{time}"


def _box(item: Item) -> str:
    return "✅" if item.done_at else "☐"


def _heading(view: ListView) -> Text:
    left = sum(not item.done_at for item in view.items)
    state = f" · {left} left" if left else " · all done" if view.items else ""
    return compose(bold(_title(view.of)), " · shared" if view.shared else "", state)


def _title(of: VisibleList) -> str:
    return _capital(of.label)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _nearest_page(page: int, total: int) -> int:
    return max(0, min(page, (total - 1) // PAGE))


def _page_note(page: int, total: int) -> str:
    return f" · page {page + 1} of {(total - 1) // PAGE + 1}" if total > PAGE else ""


def _page_buttons(page: int, total: int, handler: str, *ids: int) -> list[Button]:
    earlier = [button("‹ Previous page", handler, *ids, page - 1)] if page else []
    return earlier + ([button("Next page ›", handler, *ids, page + 1)] if (page + 1) * PAGE < total else [])
