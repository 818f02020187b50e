"""Compares the words of a request with the titles of stored things."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from language.en.grammar_words import EVERYTHING, IRREGULAR_VERBS, THING_NOUNS, VAGUE_NOUNS
from language.intents import Thing
from language.keywords import keywords, stem

_WEAKEST = 0.25  # Of a name's weight. With less in common, a thing is not even offered.
SEVERAL = re.compile(r",\s*(?:and\s+)?|\s+(?:and|&)\s+", re.IGNORECASE)


def is_past_form(word: str) -> bool:
    return word.endswith("ed") or word in IRREGULAR_VERBS


def by_name(name: str, things: Sequence[Thing]) -> tuple[list[Thing], bool]:
    """Return the things that fit a name, best first, and whether they have all of its words.

    A word that few titles share counts for most: "gas" more than "bill".
    """
    if not (wanted := terms(name)):
        return [], False
    opening = re.compile("|".join(re.escape(each[:3]) for each in wanted | _other_forms(wanted)), re.IGNORECASE)
    shared = {each: shared_terms(wanted, terms(each.title)) for each in things if opening.search(each.title)}
    if whole := [each for each, words in shared.items() if words == wanted]:
        return sorted(whole, key=lambda each: len(each.title)), True
    uses = Counter(word for words in shared.values() for word in words)
    weights = {word: 1 / math.sqrt(uses[word] or 1) for word in wanted}
    scores = {each: sum(weights[word] for word in words) / sum(weights.values()) for each, words in shared.items()}
    return sorted((each for each in scores if scores[each] >= _WEAKEST), key=lambda each: -scores[each]), False


@lru_cache(4096)
def terms(text: str) -> frozenset[str]:
    """Return the stems of the words that can tell one thing from another."""
    words = [word for word in keywords(text) if word not in EVERYTHING and word not in ("next", "last", "out", "off")]
    return frozenset(stem(IRREGULAR_VERBS.get(word, word)) for word in words if not _is_noun(word))


def _is_noun(word: str) -> bool:
    return word.removesuffix("s") in THING_NOUNS or word.removesuffix("s") in VAGUE_NOUNS


def same_list(one: str, other: str) -> bool:
    keys = [
        [stem(word) for word in re.findall(r"[^\W_]+", re.sub(r"to\W?dos?", "todo", each.casefold()))]
        for each in (one, other)
    ]
    return keys[0] == keys[1]


def shared_terms(wanted: frozenset[str], title: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in wanted if word in title or any(_is_slip(word, each) for each in title))


def _is_slip(word: str, other: str) -> bool:
    """Whether one stem is the other with a letter missing or two swapped. A changed letter makes another word."""
    if min(len(word), len(other)) < 5 or word[0] != other[0] or not (word + other).isalpha():
        return False
    return sorted(word) == sorted(other) or (
        len(word) == len(other) == 6 and SequenceMatcher(None, word, other).ratio() > 0.8
    )


def _other_forms(stems: frozenset[str]) -> set[str]:
    return {form for form, verb in IRREGULAR_VERBS.items() if stem(verb) in stems}
