"""Turns what a user wrote into list names and items, and into the keys by which those are compared."""

import re
import unicodedata

from storage.lists import TODO

_QUOTES = '"“”'
_AROUND_NAME = re.compile(r"^(?:my|the|our) |(?:^| )lists?$", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[-*•☐]|\d{1,3}[.)])\s+")
_QUOTED = r'["“][^"“”]*["”]'
_COMMA = r";|(?<!\d),|,(?!\d)"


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
        pieces += [last] if tasks and not pieces else _split(last, r"(?:^|\s)and\s")
    return [item for piece in pieces if (item := item_text(piece))]


def _split(text: str, separator: str) -> list[str]:
    pieces, start = [], 0
    for found in re.finditer(f"{_QUOTED}|({separator})", text, re.IGNORECASE):
        if found[1]:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [*pieces, text[start:]]
