"""Finds the list or the items that some words or an id name, among those that a user can see."""

from dataclasses import dataclass

from agenda.lists.names import item_key, item_text, list_key, list_name, split_items
from core.errors import Gone, Refusal
from core.message import clip
from storage import lists
from storage.database import Database
from storage.lists import TODO, Item, ItemList

_MAX_WORDS = 12
_MAX_NAMED = 5


class NoSuchItem(Refusal):
    """No item has these words."""


@dataclass(frozen=True)
class VisibleList:
    """A list as one user knows it."""

    row: ItemList
    label: str  # Its name, after its owner's where the name alone means another list: "Ada's shopping".
    owner: str  # Empty for the user's own.

    @property
    def id(self) -> int:
        return self.row.id

    @property
    def phrase(self) -> str:
        """Its name for use in a sentence: "the shopping list"."""
        return f"the {self.label} list" if self.label == self.row.name else f"{self.label} list"


async def all_lists(db: Database, user_id: int) -> list[VisibleList]:
    found, taken = [], {TODO}
    for row, name in await lists.visible(db, user_id):
        owner = "" if row.user_id == user_id else name.partition(" ")[0] or "Someone"
        label = f"{owner}'s {row.name}" if owner and row.key in taken else row.name
        taken.add(row.key)
        found.append(VisibleList(row, label, owner))
    return found


def by_key(known: list[VisibleList]) -> dict[str, VisibleList]:
    """Return lists by the key of each name that they answer to."""
    with_owner = {list_key(f"{each.owner}'s {each.row.name}"): each for each in reversed(known) if each.owner}
    return with_owner | {list_key(each.label): each for each in reversed(known)}


async def list_named(db: Database, user_id: int, name: str) -> VisibleList:
    if found := by_key(await all_lists(db, user_id)).get(list_key(name)):
        return found
    if list_key(name) == TODO:
        raise NoSuchItem("Your to-do list is empty. Add to it like this: /todo call the bank")
    name = clip(list_name(name), 40)
    raise Refusal(f"You have no list called “{name}”. Start it with “/list new {name}”, or see yours with /list.")


async def list_by_id(db: Database, user_id: int, list_id: int) -> VisibleList:
    for each in await all_lists(db, user_id):
        if each.id == list_id:
            return each
    raise Gone("That list is gone, or is no longer shared with you.")


async def item_by_id(db: Database, user_id: int, item_id: int) -> Item:
    if item := await lists.get_item(db, user_id, item_id):
        return item
    raise Gone("That item is gone, or its list is no longer shared with you.")


async def item_named(db: Database, user_id: int, words: str, name: str = "") -> Item:
    return await _one_match(db, await _scope(db, user_id, name), words, ticked=False)


async def items_named(db: Database, user_id: int, words: str, name: str = "", *, ticked: bool = False) -> list[Item]:
    """Return the one item or the several that some words name, in one list or in all.

    Where both an open and a ticked item fit, `ticked` says which is meant.
    """
    scope = await _scope(db, user_id, name)
    whole = await lists.search(db, [each.id for each in scope], item_key(item_text(words)), ())
    pieces = [words] if whole else list(dict.fromkeys(split_items(words))) or [words]
    return list(dict.fromkeys([await _one_match(db, scope, piece, ticked=ticked) for piece in pieces]))


async def _scope(db: Database, user_id: int, name: str) -> list[VisibleList]:
    return [await list_named(db, user_id, name)] if name else await all_lists(db, user_id)


async def _one_match(db: Database, scope: list[VisibleList], words: str, *, ticked: bool) -> Item:
    key, by_id = item_key(item_text(words)), {each.id: each for each in scope}
    stems = [word.removesuffix("s") if len(word) > 3 else word for word in key.split() if word not in ("the", "my")]
    found = await lists.search(db, by_id, key, stems[:_MAX_WORDS])
    found = [each for each in found if bool(each.done_at) == ticked] or found
    if len(found) == 1:
        return found[0]
    if not found:
        where = scope[0].phrase if len(scope) == 1 else "your lists"
        raise NoSuchItem(f"I can't find “{clip(words, 60)}” on {where}. /list shows what is there.")
    named = ", ".join(f"“{clip(each.text, 60)}” ({by_id[each.list_id].label})" for each in found[:_MAX_NAMED])
    more = " and more" if len(found) > _MAX_NAMED else ""
    raise Refusal(f"Several items fit: {named}{more}. Give the item's whole name and its list.")
