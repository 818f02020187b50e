"""Finds the list or the items that some words or an id name, among those that a user can see."""

from dataclasses import dataclass

from agenda.lists.names import built_in, item_key, item_text, key_among, list_key, list_name, shown_name, split_items
from core.errors import Gone, Refusal
from core.i18n import _, lazy, pgettext
from core.message import clip
from storage import lists
from storage.database import Database
from storage.lists import TODO, Item, ItemList

NO_TODOS = lazy("Your to-do list is empty. Add to it like this: /todo call the bank, book the dentist")
_MAX_WORDS = 12
_MAX_NAMED = 5


class NoSuchItem(Refusal):
    """No item has these words."""


@dataclass(frozen=True)
class VisibleList:
    """A list as one user knows it."""

    row: ItemList
    name: str  # Translated, if the list is built in.
    owner: str = ""  # Empty for the user's own.
    needs_owner: bool = False  # The name alone means another list.

    @property
    def id(self) -> int:
        return self.row.id

    @property
    def label(self) -> str:
        """Its name, with its owner's where that is needed: "Ada's shopping"."""
        return _with_owner(self) if self.needs_owner else self.name

    @property
    def mention(self) -> str:
        """Its label as it fills "the {list} list"."""
        # Translators: a name such as “Ada's shopping”. Drop the quotes if your sentences put their own around {list}.
        return pgettext("inside “the {list} list”", "“{list}”", list=self.label) if self.needs_owner else self.name


async def all_lists(db: Database, user_id: int) -> list[VisibleList]:
    rows = await lists.visible(db, user_id)
    found, taken, keys = [], {TODO}, {row.key for row, _owner in rows}
    for row, owner_name in rows:
        owner = "" if row.user_id == user_id else owner_name.partition(" ")[0] or _("Someone")
        name = shown_name(row.name)
        if list_key(name) in keys:  # A translation gives way to a list that really has that name.
            name = row.name
        found.append(VisibleList(row, name, owner, bool(owner) and row.key in taken))
        taken.add(row.key)
    return found


def by_key(known: list[VisibleList]) -> dict[str, VisibleList]:
    """Return lists by the key of each name that they answer to."""
    found: dict[str, VisibleList] = {}
    for each in known:
        found.setdefault(list_key(each.label) if each.needs_owner else each.row.key, each)
    for each in known:
        for name in (f"{each.owner}'s {each.row.name}", _with_owner(each)) if each.owner else ():
            found.setdefault(list_key(name), each)
    return found


def _with_owner(of: VisibleList) -> str:
    # Translators: a list's name with its owner's, which people also type after /list. Use no comma, colon or quotes.
    return _("{name}'s {list}", name=of.owner, list=of.name)


async def find_list(db: Database, user_id: int, name: str) -> VisibleList | None:
    known = by_key(await all_lists(db, user_id))
    return known[key] if (key := key_among(name, known)) else None


async def list_named(db: Database, user_id: int, name: str) -> VisibleList:
    if found := await find_list(db, user_id, name):
        return found
    if built_in(name) == TODO:
        raise NoSuchItem(_(NO_TODOS))
    name = clip(list_name(name), 40)
    raise Refusal(
        _("You have no list called “{list}”. Start it with “/list new {list}”, or see yours with /list.", list=name)
    )


async def list_by_id(db: Database, user_id: int, list_id: int) -> VisibleList:
    for each in await all_lists(db, user_id):
        if each.id == list_id:
            return each
    raise Gone(_("That list is gone, or is no longer shared with you."))


async def item_by_id(db: Database, user_id: int, item_id: int) -> Item:
    if item := await lists.get_item(db, user_id, item_id):
        return item
    raise Gone(_("That item is gone, or its list is no longer shared with you."))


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
    if not found and len(scope) == 1:
        raise NoSuchItem(
            _(
                "I can't find “{title}” on the {list} list. /list shows what is there.",
                title=clip(words, 60),
                list=scope[0].mention,
            )
        )
    if not found:
        raise NoSuchItem(_("I can't find “{title}” on your lists. /list shows what is there.", title=clip(words, 60)))
    named = ", ".join(
        _("“{title}” ({list})", title=clip(each.text, 60), list=by_id[each.list_id].label)
        for each in found[:_MAX_NAMED]
    )
    if len(found) > _MAX_NAMED:
        raise Refusal(_("Several items fit: {items} and more. Give the item's whole name and its list.", items=named))
    raise Refusal(_("Several items fit: {items}. Give the item's whole name and its list.", items=named))
