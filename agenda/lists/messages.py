"""The messages that show lists, all built from stored rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from agenda.lists.changes import ListChange
from agenda.lists.lookup import VisibleList
from core import formatting
from core.i18n import _, lazy, ngettext, pgettext
from core.message import Button, Message, Text, bold, button, clip, joined, say
from core.subject import Subject, SubjectKind
from core.user import Caller
from language.when import TimeOption
from storage import lists
from storage.database import Database
from storage.lists import TODO, Item

PAGE = 20
REPEAT_GOES_ON = lazy("Your repeating reminder carries on. /reminders can cancel it.")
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
        return say(_heading(view), "\n", _("Nothing is on it."), " ", how_to_add(view.of))
    shown = view.items[page * PAGE : (page + 1) * PAGE]
    lines = "".join(f"\n{_line(item, view, caller)}" for item in shown)
    if editing:
        rows = [[button(f"✏️ {clip(item.text, 36)}", "item", item.id, page)] for item in shown]
        last = [button(_("‹ Back"), "list", list_id, page)]
        lines += "\n\n" + _("Pick an item to give it a time or remove it.")
    else:
        rows = [[_tick_button(item, page)] for item in shown]
        last = [button(pgettext("button", "Edit"), "list_edit", list_id, page)]
        if any(item.done_at for item in view.items):
            last.append(button(pgettext("button", "Clear ticked"), "list_clear", list_id))
    turns = _page_buttons(page, len(view.items), "list_edit" if editing else "list", list_id)
    return say(_heading(view), _page_note(page, len(view.items)), lines, buttons=[*rows, turns, last])


def whole_list(view: ListView, caller: Caller, most: int | None = None) -> str:
    """Write out a list with no pages, for a model or a script."""
    lines = [_line(item, view, caller) for item in view.items[:most]]
    left_out = len(view.items) - len(lines)
    more = [ngettext("…and {count} more.", "…and {count} more.", left_out)] if left_out else []
    return "\n".join([_heading(view).plain, *lines, *more])


def overview(known: Sequence[VisibleList], counts: dict[int, int], names: dict[int, list[str]], page: int) -> Message:
    if not known:
        return say(_("You have no lists yet. Start one like this: /list shopping milk, eggs"))
    page = _nearest_page(page, len(known))
    shown = known[page * PAGE : (page + 1) * PAGE]
    lines = "".join(f"\n• {_summary(each, counts, names)}" for each in shown)
    rows = [[button(_title(each), "list", each.id, 0)] for each in shown]
    turns = _page_buttons(page, len(known), "lists")
    return say(bold(_("Your lists")), _page_note(page, len(known)), lines, buttons=[*rows, turns])


def _summary(of: VisibleList, counts: dict[int, int], names: dict[int, list[str]]) -> str:
    left = ngettext("{count} item left", "{count} items left", counts[of.id]) if of.id in counts else _("nothing left")
    line = f"{_title(of)}: {left}"
    if of.owner:
        return f"{line}, " + pgettext("of a list", "shared by {name}", name=clip(of.owner, 30))
    if of.id in names:
        people = clip(", ".join(name or _("someone") for name in names[of.id]), 60)
        return f"{line}, " + pgettext("of a list", "shared with {names}", names=people)
    return line


def detail(item: Item, view: ListView, options: Sequence[TimeOption], caller: Caller) -> Message:
    last = [
        button(pgettext("button", "Remove"), "item_remove", item.id),
        button(_("‹ Back"), "list", item.list_id, view.page),
    ]
    if item.done_at:
        return say(
            bold(item.text), "\n", _("It is ticked off on the {list} list.", list=view.of.mention), buttons=[last]
        )
    if item.id in view.times:
        when = formatting.brief_moment(view.times[item.id], caller)
        where = _("It is on the {list} list, for {when}.", list=view.of.mention, when=when)
    else:
        where = _("It is on the {list} list.", list=view.of.mention)
    offer = _("Pick a time to be reminded, or give your own:")
    text = f"\n{where} {offer}\n{_time_example(item)}"
    return say(bold(item.text), text, buttons=[*time_buttons(item, options, caller), last])


def time_question(item: Item, problem: str, options: Sequence[TimeOption], caller: Caller) -> Message:
    question = _("When should I remind you of “{title}”? Pick a time, or give your own:", title=clip(item.text, 120))
    return say(f"{problem} {question}\n{_time_example(item)}".strip(), buttons=time_buttons(item, options, caller))


def time_buttons(item: Item, options: Sequence[TimeOption], caller: Caller) -> list[list[Button]]:
    moments = [option.schedule.first for option in options if not option.schedule.repeat]
    labels = {each: formatting.capitalized(formatting.brief_moment(each, caller)) for each in moments}
    return [[button(f"⏰ {label}", "item_time", item.id, int(at.timestamp()))] for at, label in labels.items()]


def named(items: Sequence[Item]) -> str:
    """Name some items in a sentence: "“milk”, “eggs” and “tea”"."""
    names = [_("“{title}”", title=clip(item.text, 80)) for item in items[:_MAX_NAMED]]
    if len(items) > _MAX_NAMED:
        # Translators: the last of a series of items, as in “milk”, “eggs” and 3 more.
        names.append(ngettext("{count} more", "{count} more", len(items) - _MAX_NAMED))
    return formatting.listed(names)


def already_there(items: Sequence[Item], of: VisibleList) -> str:
    if len(items) == 1:
        return _("{item} is on the {list} list already.", item=named(items), list=of.mention)
    return _("{items} are on the {list} list already.", items=named(items), list=of.mention)


def reminders_cancelled(change: ListChange) -> str:
    """Return a sentence to append about the reminders that went with removed items, or nothing."""
    if not change.cancelled:
        return ""
    return " " + (_("Its reminder is cancelled.") if len(change.items) == 1 else _("Their reminders are cancelled."))


def how_to_add(of: VisibleList) -> str:
    command = "/todo" if of.row.key == TODO and not of.owner else f"/list {of.label}"
    return _("To add items, write them after “{command}”.", command=command)


def show_button(list_id: int) -> Button:
    return button(_("Show list"), "list", list_id, 0)


def _time_example(item: Item) -> str:
    return _("/list remind “{item}” Friday 5pm", item=" ".join(item.key.split()[:6]))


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
    facts = [pgettext("of a list", "shared")] if view.shared else []
    if view.items:
        # Translators: how many items of a list are still open.
        facts.append(ngettext("{count} left", "{count} left", left) if left else pgettext("of a list", "all done"))
    return joined(" · ", [bold(_title(view.of)), *facts])


def _title(of: VisibleList) -> str:
    return formatting.capitalized(of.label)


def _nearest_page(page: int, total: int) -> int:
    return max(0, min(page, (total - 1) // PAGE))


def _page_note(page: int, total: int) -> str:
    pages = (total - 1) // PAGE + 1
    return " · " + _("page {page} of {pages}", page=page + 1, pages=pages) if pages > 1 else ""


def _page_buttons(page: int, total: int, handler: str, *ids: int) -> list[Button]:
    earlier = [button(_("‹ Previous page"), handler, *ids, page - 1)] if page else []
    return earlier + ([button(_("Next page ›"), handler, *ids, page + 1)] if (page + 1) * PAGE < total else [])
