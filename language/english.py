"""Tells whether a text is English, so that what the reader makes of it can be held against a model."""

from core.i18n import ENGLISH
from core.user import Caller
from language.classifier import model
from language.features import words_of
from language.keywords import looks_english

_ENOUGH = 300  # Characters.


def is_plainly_english(text: str, caller: Caller) -> bool:
    """Whether the reader knows enough of a text's words. It takes more where the user has another language."""
    words = [word.key for word in words_of(text[:_ENOUGH]) if word.key.isalpha() and not word.time]
    known = sum(word.isascii() and model().knows(word) for word in words)
    if caller.own_language != ENGLISH:
        return known >= 0.7 * len(words)
    # Technical talk has few words that the reader knows, but English ones between them.
    return known >= 0.5 * len(words) or (len(words) > 4 and looks_english(text[:_ENOUGH]))
