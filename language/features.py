"""Turns a message into the features that the classifier and the tagger weigh. Training uses the same functions."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from language.when import parts
from language.when.reading import scanned
from language.when.scan import PhraseMatch, Scan

_FIRST_WORDS, _LAST_WORDS = 60, 20  # The middle of a longer message is not read.
_MAX_WORD_LENGTH = 24
_UNKNOWN = "<other>"


class Word(NamedTuple):
    key: str  # In lower case, without apostrophes.
    start: int
    end: int
    time: str  # The kind of time phrase that it is part of, if any.
    capital: bool


def words_of(text: str, *, loosely: bool = False) -> list[Word]:
    """Cut a message into words and marks, noting which of them the time grammar reads as a time.

    `loosely`, a date counts wherever it stands: "on the 25th instead".
    """
    scan = scanned(text)
    runs = [run for run in scan.times if not _is_only_a_zone(run)]  # "Wat" is a zone only beside a time.
    runs += [(found,) for found in scan.found if loosely and is_a_date(scan, found)]
    times = {at: _time_kind(found) for run in runs for found in run for at in range(found.start, found.end)}
    words = [
        Word(
            token.key.replace("'", "")[:_MAX_WORD_LENGTH],
            token.start,
            token.end,
            times.get(at, ""),
            token.text[0].isupper(),
        )
        for at, token in enumerate(scan.tokens)
    ]
    return words[:_FIRST_WORDS] + words[_FIRST_WORDS:][-_LAST_WORDS:]


def is_a_date(scan: Scan, found: PhraseMatch) -> bool:
    """Whether a phrase that the grammar is unsure of names a day. "The first" and "the second" seldom do."""
    ordinary = scan.key(found.end - 1) in ("first", "second", "third") and found.end - found.start < 3
    is_day = found.has(parts.Dates, parts.EitherOrder, parts.Week) and found.sure >= parts.Confidence.WEAK
    return is_day and not ordinary and (found.end - found.start > 1 or found.sure > parts.Confidence.WEAK)


def _is_only_a_zone(run: Sequence[PhraseMatch]) -> bool:
    return {type(part) for found in run for part in found.parts} == {parts.Zone}


def _time_kind(found: PhraseMatch) -> str:
    match next(iter(found.parts), None):
        case parts.PastPhrase():
            return "<past>"
        case parts.DaysAhead(days) if days < 0:
            return "<past>"
        case parts.Delay(length):
            return "<past>" if length.about < 0 else "<delay>"
        case parts.Times():
            return "<clock>"
        case parts.Cadence() | parts.OnDays():
            return "<repeat>"
        case parts.For():
            return "<length>"
        case parts.Until():
            return "<until>"
    return "<day>"


def message_features(words: Sequence[Word]) -> list[set[str]]:
    """Return a message's word features and its letter features. Times are masked, so that no date decides."""
    keys = [word.time or word.key for word in words if word.key not in ".,!"]
    keys = [key for at, key in enumerate(keys) if at == 0 or key != keys[at - 1]]
    padded = ["^", *keys, "$"]
    whole = {
        *keys,
        *(f"{a} {b}" for a, b in pairwise(padded)),
        " ".join(padded[:3]),
        f"length {min(len(keys), 24) // 3}",
    }
    # Words that stand apart tell "add … list" from "add … calendar".
    whole |= {f"{first} … {later}" for first in keys[:2] for later in keys[2:]}
    whole |= {f"time {word.key}" for word in words if word.time}
    spaced = [f" {key} " for key in keys if not key.startswith("<")]
    letters = {f"#{key[at : at + size]}" for key in spaced for size in (3, 4, 5) for at in range(len(key) - size + 1)}
    return [whole, letters]


def word_features(words: Sequence[Word], kind: str, own: Collection[str], common: Collection[str]) -> list[list[str]]:
    """Return the features of each word, by which the tagger tells an argument from the request around it.

    `own` are the words that frame requests of this kind in the examples, and `common` those that frame any.
    """
    keys = ["^", "^", *(word.key if word.key in common else word.time or _UNKNOWN for word in words), "$", "$"]
    shapes = ["^", "^", *(word.time or ("frame" if word.key in own else _UNKNOWN) for word in words), "$", "$"]
    features = []
    for at, word in enumerate(words, 2):
        far_left, left, key, right, far_right = keys[at - 2 : at + 3]
        shape = " ".join(shapes[at - 1 : at + 2])
        seen = _UNKNOWN in shapes[:at], _UNKNOWN in shapes[at + 1 :]
        near = [
            "any",
            f"is {key}",
            f"left {left}",
            f"right {right}",
            f"with left {left} {key}",
            f"with right {key} {right}",
            f"two left {far_left} {left}",
            f"two right {right} {far_right}",
            f"shape {shape}",
            f"others {seen} {shapes[at]}",
            f"others {seen} {key}",
            f"before {key} {shapes[at + 1]}",
            f"after {left} {shapes[at]}",
            f"capital {word.capital and at > 2}",
        ]
        wider = [f"word {word.key}", f"ending {word.key[-3:]}", f"start {word.key[:4]}", f"far right {far_right}"]
        features.append([*near, *wider, *(f"{kind} {each}" for each in near)])
    return features
