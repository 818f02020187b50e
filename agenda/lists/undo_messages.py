"""Says what taking back a change to a list has done."""

from collections.abc import Mapping

from agenda.lists.changes import ItemEdit, ListChange
from agenda.lists.messages import named, reminders_cancelled
from storage.lists import TODO, Item


def describe(back: ListChange, phrase: str, names: Mapping[int, str]) -> str:
    """Describe a change that took another back. `names` has each of its members but the user, by id."""
    sentences = [*_of_items(back, phrase), *_of_list(back, phrase), *_of_members(back, phrase, names)]
    return " ".join(sentences) + reminders_cancelled(back)


def _of_list(back: ListChange, phrase: str) -> list[str]:
    before, after = back.row or (None, None)
    if before and after:
        return [f"The {before.name} list is called {after.name} again."]
    if after:
        return [f"You have {phrase} again."]
    if before and not back.items:
        return [f"Deleted {phrase}."]
    return ["The list was new, so it is gone too."] if before and before.key != TODO else []


def _of_items(back: ListChange, phrase: str) -> list[str]:
    by_wording: dict[str, list[Item]] = {}
    for before, after in back.items:
        if item := after or before:
            by_wording.setdefault(_wording((before, after)), []).append(item)
    where = phrase if len(back.list_ids) == 1 else "your lists"
    return [wording.format(items=named(items), list=where) for wording, items in by_wording.items()]


def _wording(edit: ItemEdit) -> str:
    before, after = edit
    if after is None:
        return "Removed {items} from {list}."
    if before is None:
        return "Put {items} back on {list}."
    if before.text != after.text:
        return "The item reads {items} again."
    return "Ticked off {items} again." if after.done_at else "Unticked {items}."


def _of_members(back: ListChange, phrase: str, names: Mapping[int, str]) -> list[str]:
    if any(after and after.user_id not in names for _, after in back.members):
        return [f"You are back on {phrase}."]
    was = {before.user_id for before, _ in back.members if before and not before.has_left}
    now = {after.user_id for _, after in back.members if after and not after.has_left}
    lost, gained = (", ".join(names[each] for each in sorted(ids)) for ids in (was - now, now - was))
    return [
        *([f"You no longer share {phrase} with {lost}."] if lost else []),
        *([f"You share it with {gained} again."] if gained else []),
    ]
