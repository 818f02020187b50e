"""Tells English from other languages, in a note that is too short for its small words to show which it is."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from language.en import words

_ONLY_ENGLISH = frozenset(("the", "to", "with", "my", "our", "and", "about", "from", "up", "out", "off", "at", "on"))
# English words that other languages use as their own.
_BORROWED = ("meeting", "call", "training", "party", "lunch", "yoga", "tennis", "fitness", "test", "demo", "sport")
_NAME_FOLLOWS = words.TITLES | words.CONTACT_VERBS | {"take", "buy", "get", "pay", "watch", "feed", "walk", "collect"}


def is_foreign(said: Sequence[str]) -> bool:
    """Whether at least half of some words are unknown, and nothing shows the sentence to be English."""
    keys = [word.casefold() for word in said]
    if not said or keys[0] in _NAME_FOLLOWS or _ONLY_ENGLISH.intersection(keys):
        return False
    after_a_name = said[1:] if said[0].istitle() and said[0].isascii() else ()  # "Leo swimming"
    if after_a_name and all(_is_common(word) and word not in _BORROWED for word in after_a_name):
        return False
    telling = [
        word for word in said if not word.isascii() or (len(word) > 2 and not (word.isupper() and len(word) < 5))
    ]
    known = [_is_common(re.sub(r"['’]s$", "", word.casefold())) for word in telling]
    return bool(known) and 2 * sum(known) <= len(known)


def _is_common(word: str) -> bool:
    return word in _common() or word.removesuffix("s") in _common()


@cache
def _common() -> frozenset[str]:
    """Return the words of the reader's example sentences, which stand in for a dictionary.

    Those of `other_request` are left out, since some are in other languages.
    """
    paths = files("language.en").joinpath("examples").iterdir()
    texts = (each.read_text("utf-8").casefold() for each in paths if each.name != "other_request.txt")
    return frozenset(word for text in texts for word in re.findall("[a-z]+", text))
