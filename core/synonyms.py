"""Matches what a user types against a translated label, so that a command takes words of their language.

Such a label's translation is a list with commas: the name to show, and then other ways to say it. A label that has no
translation matches nothing, since English has word lists of its own.
"""

from collections.abc import Iterator

from core.i18n import LazyText
from core.zones import plain_name


def shown(label: LazyText) -> str:
    """Return the first of a label's names."""
    return str(label).partition(",")[0].strip()


def is_named(label: LazyText, text: str) -> bool:
    """Whether a text is one of a label's translated names, whatever its case, accents and punctuation."""
    return any(plain_name(text) == plain_name(name) for name in _names(label))


def splits(label: LazyText, text: str) -> Iterator[tuple[str, str]]:
    """Yield the words before and after each of a label's translated names in a text, the longest name first."""
    words = text.split()
    for name in sorted(_names(label), key=len, reverse=True):
        size, plain = len(name.split()), plain_name(name)
        for start in range(len(words) - size + 1):
            if plain_name(" ".join(words[start : start + size])) == plain:
                yield " ".join(words[:start]).rstrip(","), " ".join(words[start + size :])


def _names(label: LazyText) -> list[str]:
    translated = str(label)
    return [] if translated == label.message else [name for name in translated.split(",") if plain_name(name)]
