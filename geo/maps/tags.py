"""Turns tags, or a word, into Overpass filters. Nothing typed can become part of the query's syntax."""

import re
import unicodedata
from collections.abc import Sequence

from geo.maps.types import MapError

MAX_TAGS = 8

# The keys that say what a thing is. Others, such as cuisine or wheelchair, say what it is like.
_COMMON_KINDS = ("amenity", "shop", "leisure", "tourism", "historic", "craft", "healthcare")
_OTHER_KINDS = ("office", "railway", "aeroway", "highway", "natural", "public_transport", "emergency", "man_made")
KINDS = _COMMON_KINDS + _OTHER_KINDS
_SEARCHED = (*_COMMON_KINDS, "railway", "highway", "natural", "cuisine", "sport", "brand", "name")
_TAG = re.compile(r"([a-z][a-z0-9_:]{0,39})(?:\s*=\s*(\*|\w[\w :'&-]{0,59}))?", re.IGNORECASE)


def tag_filters(tags: Sequence[str]) -> list[str]:
    """Return alternative filters for tags. Keys in KINDS, and values of one key, widen a search; others narrow it."""
    if len(tags) > MAX_TAGS:
        raise MapError(f"That is too many tags. Give {MAX_TAGS} at most.")
    values: dict[str, list[str]] = {}
    for tag in tags:
        if not (match := _TAG.fullmatch(tag.strip())):
            raise MapError("Each OpenStreetMap tag should be key=value or a key alone, such as amenity=cafe.")
        values.setdefault(match[1].lower(), []).append(match[2] or "*")
    filters = {key: f'["{key}"]' if "*" in each else _one_of(key, each) for key, each in values.items()}
    qualities = "".join(each for key, each in filters.items() if key not in KINDS)
    return [each + qualities for key, each in filters.items() if key in KINDS] or [qualities]


def word_filters(word: str) -> list[str]:
    """Return alternative filters that match the word against the values of the usual keys."""
    text = unicodedata.normalize("NFC", word[:60].lower())
    words = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in text).split()
    if not words:
        raise MapError("Tell me what to look for, such as a cafe or a pharmacy.")
    phrases = [words]
    if len(words) > 1 and words[-1] in ("shop", "shops", "store", "stores"):
        phrases.append(words[:-1])
    # ".?" stands for an underscore, a space, an apostrophe or nothing.
    spelt = [".?".join([*phrase[:-1], last]) for phrase in phrases for last in _singular_and_plural(phrase[-1])]
    forms = [*spelt, *map(_unaccented, spelt)]
    return [_one_of(key, forms) for key in _SEARCHED]


def _one_of(key: str, values: Sequence[str]) -> str:
    # One tag can hold several values: cuisine=pizza;kebab.
    return f'["{key}"~"(^|; ?)({"|".join(dict.fromkeys(values))})(;|$)",i]'


def _singular_and_plural(word: str) -> list[str]:
    """Return a word's likely singular and plural, since the map has both `cafe` and `toilets`."""
    endings = (("ies", "y"), ("es", ""), ("s", ""))
    singulars = (word.removesuffix(old) + new for old, new in endings if word.endswith(old) and len(word) > 3)
    return [word, f"{word}s", *singulars]


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)))
