"""Queries for the full-text indexes."""

import re
from collections.abc import Iterable

from core.scripts import CYRILLIC, UNSPACED

_UNSPACED = re.compile(f"[{UNSPACED}]")
_INFLECTED = re.compile(f"[{CYRILLIC}]{{4,}}")


def any_of(user_id: int, terms: Iterable[str]) -> str:
    """Return a query for a user's rows with any of the terms. Each is quoted, so that none is read as an operator."""
    quoted = " OR ".join(map(_phrase, terms)) or '""'
    return f'user_id : "{user_id}" AND text : ({quoted})'


def _phrase(term: str) -> str:
    if _INFLECTED.fullmatch(term):  # The index takes off only English endings.
        return f'"{term[: max(4, len(term) - 2)]}" *'
    return '"' + term.replace('"', '""') + '"'


def unspaced_hits(terms: Iterable[str]) -> tuple[str, list[str]]:
    """Return SQL that counts the terms in `text` that the index can't find, and its values, if there are any.

    To the index, a whole clause of Japanese or Chinese is one word.
    """
    unspaced = [term for term in terms if _UNSPACED.match(term)]
    return " + ".join(["(instr(text, ?) > 0)"] * len(unspaced)), unspaced
