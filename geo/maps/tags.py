"""Turns tags, or everyday words, into a search by exact OpenStreetMap tags. Nothing typed can become query syntax."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib import resources

from core.i18n import _
from geo.maps.kinds import SEARCHABLE
from geo.maps.types import MapError

MAX_TAGS = 8
MAX_ALTERNATIVES = 32

# The keys that say what a thing is. Others, such as cuisine or wheelchair, say what it is like.
_COMMON_KINDS = ("amenity", "shop", "leisure", "tourism", "historic", "craft", "healthcare")
_OTHER_KINDS = ("office", "railway", "aeroway", "highway", "natural", "public_transport", "emergency", "man_made")
KINDS = _COMMON_KINDS + _OTHER_KINDS
_NAMES = ("name", "brand", "operator")
_GENERIC_ENDINGS = {"shop", "store", "place", "food", "joint"}
_TAG = re.compile(r"([a-z][a-z0-9_:]{0,39})(?:\s*=\s*(\*|\w[\w :'&-]{0,59}))?", re.IGNORECASE)

Tag = tuple[str, str]  # A key and its value. An empty value stands for any.


@dataclass(frozen=True)
class TagSearch:
    alternatives: tuple[tuple[Tag, ...], ...]  # A place has to have all the tags of one of them.
    words: str = ""  # What was asked for, if that was in words.
    guessed: bool = False  # The words are no known kind of place. They may be a name.

    def matches(self, tags: Mapping[str, str]) -> bool:
        return any(all(_has(tags, tag) for tag in each) for each in self.alternatives)

    @property
    def kinds(self) -> list[Tag]:
        """The tags that a geocoder can search by, or none if they would not do."""
        plain = not self.guessed and all(len(each) == 1 and each[0][0] in KINDS for each in self.alternatives)
        return [each[0] for each in self.alternatives] if plain else []


def search_by_tags(tags: Sequence[str]) -> TagSearch:
    """Return the search for some tags. Keys in KINDS, and values of one key, widen it; other keys narrow it."""
    if len(tags) > MAX_TAGS:
        raise MapError(_("That is too many tags. Give {limit} at most.", limit=MAX_TAGS))
    values: dict[str, list[Tag]] = {}
    for tag in tags:
        if not (match := _TAG.fullmatch(tag.strip())):
            raise MapError(_("Each OpenStreetMap tag should be key=value or a key alone, such as amenity=cafe."))
        key, value = match[1].lower(), (match[2] or "").strip("* ")
        spellings = _as_names(value) if key in _NAMES else [value.lower().replace(" ", "_") if key in KINDS else value]
        values.setdefault(key, []).extend((key, each) for each in spellings)
    alternatives: list[tuple[Tag, ...]] = [(tag,) for key in values if key in KINDS for tag in values[key]] or [()]
    for key in (each for each in values if each not in KINDS):
        alternatives = [(*each, tag) for each in alternatives for tag in values[key]]
    return TagSearch(tuple(dict.fromkeys(alternatives))[:MAX_ALTERNATIVES])


def search_by_words(text: str) -> TagSearch:
    """Return the search for a kind of place such as "gas station", or else a guess at what the words are."""
    text = " ".join(text[:60].replace("’", "'").split()).strip(" ?!.")
    if not (words := _words(text)):
        raise MapError(_("Tell me what to look for, such as a cafe or a pharmacy."))
    if tags := _tags_for(words, _phrases()):
        return replace(search_by_tags(tags[:MAX_TAGS]), words=text)
    if len(words) > 1 and _singular(words[-1]) in _GENERIC_ENDINGS:
        words = words[:-1]
    values = dict.fromkeys("_".join([*words[:-1], last]) for last in (words[-1], _singular(words[-1])))
    guesses = [(key, value) for key in (*_COMMON_KINDS, "cuisine", "sport") for value in values]
    guesses += [(key, name) for key in ("name", "brand") for name in _as_names(re.sub(r"[^\w '&.-]", "", text)) if name]
    return TagSearch(tuple((tag,) for tag in guesses), text, guessed=True)


def search_within(text: str) -> TagSearch | None:
    """Return the search for the longest known kind of place among other words: "gas station open now"."""
    words = _words(text[:60])
    spans = (words[start : start + length] for length in (3, 2, 1) for start in range(len(words) - length + 1))
    table = _phrases()
    return next((search_by_words(" ".join(each)) for each in spans if _tags_for(each, table)), None)


def is_category(text: str) -> bool:
    """Whether some words are known as a kind of place."""
    return bool(_tags_for(_words(text), _phrases()))


def _tags_for(words: Sequence[str], table: Mapping[str, list[str]]) -> list[str]:
    """Return the tags of a known phrase, or of one with known words around it: "good thai food"."""
    if (whole := table.get(_key(words))) is not None:
        return whole
    for cut in range(len(words) - 1, 0, -1):
        head = table.get(_key(words[:cut]))
        if head and cut == len(words) - 1 and _singular(words[-1]) in _GENERIC_ENDINGS:
            return head
        describes = head is not None and not any(tag.partition("=")[0] in KINDS for tag in head)
        if describes and (rest := _tags_for(words[cut:], table)):
            return [*rest, *(head or ())]
    return []


def _phrases() -> dict[str, list[str]]:
    """Return the tags of each phrase that is known in English or in the current language, which comes first."""
    return _with_translations(tuple((label.message, str(label)) for label in SEARCHABLE.values()))


@lru_cache(maxsize=8)
def _with_translations(labels: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
    translated: dict[str, list[str]] = {}
    for english, names in labels:
        for words in filter(None, map(_words, names.split(","))) if names != english else ():
            translated.setdefault(_key(words), _tags_for(_words(english), _categories()))
    return _categories() | translated


@cache
def _categories() -> dict[str, list[str]]:
    lines = resources.files("geo.maps").joinpath("categories.txt").read_text("utf-8").splitlines()
    rows = (line.split("->") for line in lines if line and not line.startswith("#"))
    return {_key(_words(phrase)): tags.split() for tags, phrases in rows for phrase in phrases.split(",")}


def _has(tags: Mapping[str, str], tag: Tag) -> bool:
    key, value = tag
    # One tag can hold several values: cuisine=pizza;kebab.
    return key in tags and (not value or value.casefold() in map(str.strip, tags[key].casefold().split(";")))


def _as_names(text: str) -> list[str]:
    return list(dict.fromkeys((text, " ".join(word.capitalize() for word in text.split()), text.upper())))


def _words(text: str) -> list[str]:
    plain = re.sub("[\u0300-\u036f']", "", unicodedata.normalize("NFD", text.casefold().replace("&", " and ")))
    letters = (char if unicodedata.category(char)[0] in "LMN" else " " for char in unicodedata.normalize("NFC", plain))
    return "".join(letters).split()


def _key(words: Sequence[str]) -> str:
    """Return a phrase as the table is indexed, alike in the singular and the plural."""
    return " ".join([*words[:-1], *(re.sub("ie$", "y", _singular(each)) for each in words[-1:])])


def _singular(word: str) -> str:
    if len(word) < 4 or word.endswith("ss"):
        return word
    return re.sub(r"ies$", "y", word) if word.endswith("ies") else re.sub(r"(?<=[hx])es$|(?<=ss)es$|s$", "", word)
