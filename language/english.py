"""Tells whether a text is English, which is all that the classifiers can read."""

from core.i18n import ENGLISH
from core.user import Caller
from language.classifier import model
from language.features import words_of
from language.keywords import looks_english
from language.when.reading import scanned

_ENOUGH = 300  # Characters.
_FEW_WORDS = 4  # In fewer, names and typos may be all there is.


def may_be_english(text: str, caller: Caller) -> bool:
    """Whether to let the classifiers read a text. In an English chat, any doubt is in its favour."""
    if caller.language != ENGLISH:
        return not scanned(text).is_translated and is_plainly_english(text, caller)
    known, words = _words_known(text)
    return words < _FEW_WORDS or known * 4 > words or looks_english(text[:_ENOUGH])


def is_plainly_english(text: str, caller: Caller) -> bool:
    """Whether a text is English beyond doubt, so that what the reader makes of it can be held against a model."""
    known, words = _words_known(text)
    if caller.own_language != ENGLISH:
        return known >= 0.7 * words
    # Technical talk has few words that the reader knows, but English ones between them.
    return known >= 0.5 * words or (words > 4 and looks_english(text[:_ENOUGH]))


def _words_known(text: str) -> tuple[int, int]:
    """Count the words that the reader's examples have, and all words, leaving out times."""
    words = [word.key for word in words_of(text[:_ENOUGH]) if word.key.isalpha() and not word.time]
    return sum(word.isascii() and model().knows(word) for word in words), len(words)
