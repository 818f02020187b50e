"""Turns what a user wrote into list names and items, and into the keys by which those are compared."""

import re
import unicodedata
from collections.abc import Collection

from core import formatting
from core.i18n import _, lazy_pgettext
from storage.lists import SHOPPING, TODO

_QUOTES = '"“”'
_AROUND_NAME = re.compile(r"^(?:my|the|our) |(?:^| )lists?$", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[-*•☐]|\d{1,3}[.)])\s+")
_QUOTED = r'["“][^"“”]*["”]'
_COMMA = r";|(?<!\d),|,(?!\d)"
# These lists are stored in English, so that one list serves people with different languages.
BUILT_IN = {
    # Translators: one word, as it stands alone. It fills {list} in “the {list} list”, and is typed after /list.
    TODO: lazy_pgettext("list name", "to-do"),
    # Translators: one word, as it stands alone. It fills {list} in “the {list} list”, and is typed after /list.
    SHOPPING: lazy_pgettext("list name", "shopping"),
}
_OTHER_NAMES = {
    # Translators: never shown. Give all the usual names of this list, with commas between them.
    TODO: lazy_pgettext("names that people type", "to-do list"),
    # Translators: never shown. Give all the usual names of this list, with commas between them.
    SHOPPING: lazy_pgettext("names that people type", "shopping list"),
}


def item_key(text: str) -> str:
    """Return text in lower case and without punctuation, unless it is nothing else."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("'", "")
    kept = "".join(" " if unicodedata.category(each)[0] == "P" and each != "#" else each for each in folded)
    return " ".join(kept.split()) or text


def list_name(words: str) -> str:
    """Return a list's name without the words around it: "my Shopping list" is "Shopping". No name is the to-do list."""
    name = _AROUND_NAME.sub("", " ".join(words.split()).strip(f"{_QUOTES}.:!? ")).strip()
    return TODO if item_key(name).replace(" ", "") in ("", "todo", "todos") else name


def list_key(words: str) -> str:
    name = list_name(words)
    return TODO if name == TODO else item_key(name)


def built_in(words: str) -> str | None:
    """Return the key of the built-in list that words name in English or the current language, whatever the accents."""
    typed = _unaccented(list_key(words))
    for key, name in BUILT_IN.items():
        spellings = (key, _(name), *filter(str.strip, _(_OTHER_NAMES[key]).split(",")))
        if any(typed == _unaccented(list_key(each)) for each in spellings):
            return key
    return None


def key_among(words: str, known: Collection[str]) -> str | None:
    """Return the key in `known` that words name. A list with that very name comes before a built-in one."""
    return next((key for key in (list_key(words), built_in(words)) if key in known), None)


def shown_name(name: str) -> str:
    """Return a list's stored name, or its translation if the list is built in."""
    key = list_key(name)
    return _(BUILT_IN[key]) if key in BUILT_IN and _(BUILT_IN[key]) != key else name


def _unaccented(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


def item_text(words: str) -> str:
    text = _BULLET.sub("", " ".join(words.split()))
    return text[1:-1].strip() if re.fullmatch(_QUOTED, text) else text


def split_items(text: str, *, tasks: bool = False) -> list[str]:
    """Split text at new lines, or else at commas and "and". What is in quotes stays whole.

    Among `tasks`, "and" only ends a series with commas, so that "call Mum and Dad" is one.
    """
    pieces = text.strip().splitlines()
    if len(pieces) == 1:
        *pieces, last = _split(text, _COMMA)
        pieces += [last] if tasks and not pieces else _split(last, rf"(?:^|\s)(?:and|{re.escape(_and())})\s")
    return [item for piece in pieces if (item := item_text(piece))]


def _and() -> str:
    """Return the current language's word for "and", which CLDR has only inside its pattern for lists."""
    return formatting.listed(["", ""]).strip() or "and"


def _split(text: str, separator: str) -> list[str]:
    pieces, start = [], 0
    for found in re.finditer(f"{_QUOTED}|({separator})", text, re.IGNORECASE):
        if found[1]:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [*pieces, text[start:]]
