"""The classifier and tagger for remarks, which are trained on the sentences in `en/mentions/`."""

import re
from collections.abc import Sequence
from enum import StrEnum, auto
from functools import cache
from itertools import groupby

from core.i18n import cached_by_language
from language.classifier import AFTER, ENGLISH, Model, Task, load
from language.en.grammar_words import SMALL_WORDS
from language.en.words import SHORT_DAY_NAMES
from language.features import Word
from language.mentions.features import remark_features, remark_word_features


class RemarkKind(StrEnum):
    """What a remark is. Each has a file of its name in `en/mentions/`."""

    EVENT = auto()
    BIG_EVENT = auto()  # A friend would ask afterwards how it went.
    NOTICE = auto()  # A pasted text about an appointment or a delivery.
    BILL_NOTICE = auto()
    DEADLINE = auto()
    EXPIRY = auto()
    DOCUMENT = auto()  # It expires, and takes weeks to renew.
    PROMISE = auto()
    BIRTHDAY = auto()
    OCCASION = auto()
    OWED = auto()
    MOVED = auto()
    DONE = auto()
    CANCELLED = auto()
    DATE_ONLY = auto()  # It gives the date of what the message before it named.
    OTHERS = auto()
    WISH = auto()
    DECLINED = auto()
    NOT_YET = auto()
    PAST = auto()
    CHAT = auto()


def _kinds(names: str) -> frozenset[RemarkKind]:
    return frozenset(map(RemarkKind, names.split()))


COMING_UP = _kinds("event big_event notice bill_notice deadline expiry document promise birthday occasion owed")
NOTHING_TO_TRACK = _kinds("others wish declined not_yet past chat")


_AMOUNT = re.compile(r"\d+,\d{3}")
_FAVOUR = 20  # A title with a word too many is better than one with a word too few.
MENTIONS = Task(
    ENGLISH / "mentions",
    ENGLISH / "mention_weights.zip",
    RemarkKind,
    ("what", "who", "when", "old", "lead"),
    NOTHING_TO_TRACK,
    remark_features,
    remark_word_features,
    loose_dates=True,
    fit=0.3,
    sharpness=4.5,
    forgetfulness=0.3,
)


@cache
def model() -> Model[RemarkKind]:
    return load(MENTIONS)


@cached_by_language(32)
def classify(text: str) -> dict[RemarkKind, float]:
    """Return the probability of each kind of remark for a text, likeliest first."""
    return model().classify(MENTIONS.words(text))


@cached_by_language(32)
def marked(text: str, kind: RemarkKind, *, insist: bool = False) -> dict[str, list[str]]:
    """Return the stretches of a text that play each role in a remark of some kind. A time phrase is never cut.

    With `insist`, it looks harder for a subject.
    """
    words = MENTIONS.words(text)
    tags = model().tag(words, kind, 4 * _FAVOUR if insist else _FAVOUR)
    for _, some in groupby(range(len(words)), lambda at: words[at].time):
        phrase = [at for at in some if words[at].time]
        roles = {tags[at] for at in phrase} & {"when", "old"}
        for at in phrase if len(roles) == 1 else ():
            tags[at] = next(iter(roles))
    for at in range(1, len(words)):  # Nor is a word such as "five-a-side" or "3,460".
        if words[at - 1].end == words[at].start and _is_one_word(words, at) and "what" in tags[at - 1 : at + 1]:
            start = at
            while start and words[start - 1].end == words[start].start:
                start -= 1
            tags[start : at + 1] = ["what"] * (at + 1 - start)
    for at in range(1, len(words)):  # "Public health" goes on with "nurse".
        if tags[at - 1] == "what" and tags[at] == AFTER and _may_go_on_a_name(words[at]):
            tags[at] = "what"
    found: dict[str, list[str]] = {role: [] for role in MENTIONS.roles}
    for role, stretch in groupby(zip(words, tags, strict=True), lambda each: each[1]):
        first, *rest = (word for word, _ in stretch)
        if role == "when" and not (rest or first.time or first.capital) and first.key in SHORT_DAY_NAMES:
            continue  # "A kite sat on the fence".
        if role == "when" and _AMOUNT.match(text, first.start):
            continue
        if role in found and (piece := text[first.start : (rest or [first])[-1].end].strip(' \n,.;:!?"“”()-')):
            found[role].append(" ".join(piece.split()))
    return found


def _is_one_word(words: Sequence[Word], at: int) -> bool:
    """Whether a token goes on with the word before it, and is no closing mark."""
    goes_on = at + 1 < len(words) and words[at].end == words[at + 1].start and words[at + 1].key.isalnum()
    return not words[at].time and (words[at].key.isalnum() or goes_on)


def _may_go_on_a_name(word: Word) -> bool:
    is_verb = word.key.endswith(("ed", "ing"))
    return word.key in model().subjects and not (word.time or is_verb or word.key in SMALL_WORDS or word.capital)
