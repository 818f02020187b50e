"""Spots the sentences that name a change without asking for it: negations, conditions and questions about it."""

import re
from itertools import takewhile

from language.classifier import classify
from language.corrections import put_right
from language.en.grammar_words import HEDGES, IN_PART
from language.features import words_of
from language.intents import CHANGES_THING, IntentKind

_NEGATION = re.compile(r"(?:(?:no|but|oh|wait|please|pls|actually)\W+)*(?:don['’]?t|do not|never)\s+(.+)", re.I | re.S)
_ASKED_WITH_A_NO = (IntentKind.MUTE, IntentKind.QUIET_HOURS, IntentKind.FEWER_NUDGES, IntentKind.DROP_SUBJECT)
_CONDITIONS = ("if", "unless")
_ASKS_ABOUT_IT = ("why", "whose", "who")
_SUBJECTS = ("i", "we", "you", "u")


def forbids(kind: IntentKind, text: str) -> bool:
    """Whether a text is "don't" and then a request of this kind. "Don't remind me" is a request of another."""
    negated = _NEGATION.match(text)
    if negated is None or kind in _ASKED_WITH_A_NO:
        return False
    if {"me", "forget"} & set(negated[1].casefold().split()[:2]):  # "Don't remind me", "don't forget to add milk".
        return False
    return classify(negated[1]).get(kind, 0) >= 0.3


def only_wonders(kind: IntentKind, text: str) -> bool:
    """Whether a text asks about a change, makes it depend on something, or is only a time, so that it needs a tap."""
    words = words_of(text)
    if kind in (IntentKind.MUTE, IntentKind.QUIET_HOURS) and all(word.time for word in words):  # "For 3 weeks".
        return True
    first, second, *_ = *(word.key for word in words), "", ""
    if kind in CHANGES_THING and is_hedged(kind, text):
        return True
    if kind in (IntentKind.CANCEL, IntentKind.SKIP) and put_right(text):  # It may be a move.
        return True
    if first in _CONDITIONS:
        return kind in CHANGES_THING and second not in ("you", "u", "possible")
    if first in ("did", "have", "has", "should", "shall", "was", "were"):  # Not "did the bins", or "we're out".
        return second in _SUBJECTS
    return first in _ASKS_ABOUT_IT and second not in ("dont", "not")


def is_hedged(kind: IntentKind, text: str) -> bool:
    """Whether a change is only wished for, or a thing only partly done: "might cancel it", "paid half of it"."""
    opening = {word.key for word in takewhile(lambda word: word.key not in ",.!", words_of(text)) if not word.time}
    return bool(opening & HEDGES or (kind == IntentKind.FINISH and opening & IN_PART))
