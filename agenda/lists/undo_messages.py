"""Says what taking back a change to a list has done."""

from collections.abc import Mapping

from agenda.lists.changes import ItemEdit, ListChange
from agenda.lists.messages import named, reminders_cancelled
from agenda.lists.names import shown_name
from core.i18n import LazyText, _, lazy
from storage.lists import TODO, Item


def describe(back: ListChange, mention: str, names: Mapping[int, str]) -> str:
    """Describe a change that took another back. `names` has each of its members but the user, by id."""
    sentences = [*_of_items(back, mention), *_of_list(back, mention), *_of_members(back, mention, names)]
    return " ".join(sentences) + reminders_cancelled(back)


def _of_list(back: ListChange, mention: str) -> list[str]:
    before, after = back.row or (None, None)
    if before and after:
        return [_("The {list} list is called {name} again.", list=shown_name(before.name), name=shown_name(after.name))]
    if after:
        return [_("You have the {list} list again.", list=mention)]
    if before and not back.items:
        return [_("Deleted the {list} list.", list=mention)]
    return [_("The list was new, so it is gone too.")] if before and before.key != TODO else []


def _of_items(back: ListChange, mention: str) -> list[str]:
    by_wording: dict[LazyText, list[Item]] = {}
    for before, after in back.items:
        if item := after or before:
            by_wording.setdefault(_wording((before, after), one_list=len(back.list_ids) == 1), []).append(item)
    return [_(wording, items=named(items), list=mention) for wording, items in by_wording.items()]


def _wording(edit: ItemEdit, *, one_list: bool) -> LazyText:
    before, after = edit
    if after is None:
        return lazy("Removed {items} from the {list} list.") if one_list else lazy("Removed {items} from your lists.")
    if before is None:
        return lazy("Put {items} back on the {list} list.") if one_list else lazy("Put {items} back on your lists.")
    if before.text != after.text:
        return lazy("The item reads {items} again.")
    return lazy("Ticked off {items} again.") if after.done_at else lazy("Unticked {items}.")


def _of_members(back: ListChange, mention: str, names: Mapping[int, str]) -> list[str]:
    if any(after and after.user_id not in names for _before, after in back.members):
        return [_("You are back on the {list} list.", list=mention)]
    was = {before.user_id for before, _after in back.members if before and not before.has_left}
    now = {after.user_id for _before, after in back.members if after and not after.has_left}
    lost, gained = (", ".join(names[each] for each in sorted(ids)) for ids in (was - now, now - was))
    return [
        *([_("You no longer share the {list} list with {name}.", list=mention, name=lost)] if lost else []),
        # Translators: “it” is a list.
        *([_("You share it with {name} again.", name=gained)] if gained else []),
    ]
