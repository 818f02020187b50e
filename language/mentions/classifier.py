"""The classifier and tagger for remarks, which are trained on the sentences in `en/mentions/`."""

from collections.abc import Sequence
from enum import StrEnum, auto
from functools import cache, lru_cache
from itertools import groupby, pairwise

from language.classifier import ENGLISH, Model, Task, load
from language.en.grammar_words import SMALL_WORDS
from language.features import Word, message_features, words_of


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


def _features(words: Sequence[Word]) -> list[set[str]]:
    """Return a remark's words, pairs, words near a time, sentence shapes and letter groups."""
    keys = [key for key, _ in groupby(word.time or word.key for word in words)]
    near = {
        f"{'left' if other < at else 'right'} {keys[other]}"
        for at, key in enumerate(keys)
        if key.startswith("<")
        for other in range(max(0, at - 4), min(len(keys), at + 3))
        if other != at
    }
    near |= {f"first {key}" for key in keys[:3]} | {f"time {word.key}" for word in words if word.time}
    outline = ["^", *(key for key, _ in groupby(map(_shape, words))), "$"]
    shapes = {f"shape {outline[at : at + size]}" for size in (2, 3) for at in range(len(outline) - size + 1)}
    pairs = {f"{one} {other}" for one, other in pairwise(["^", *keys, "$"])}
    return [set(keys), pairs, near, shapes, message_features(words)[1]]


def _shape(word: Word) -> str:
    """Return a small word as it is, and of any other only its class. So "my sister is" is like "my uncle is"."""
    if word.time or word.key in SMALL_WORDS or not word.key.isalnum():
        return word.time or word.key
    ending = next((each for each in ("ed", "ing") if word.key.endswith(each) and len(word.key) > 4), "")
    return f"-{ending}" if ending else "Name" if word.capital else "word"


MENTIONS = Task(
    ENGLISH / "mentions",
    ENGLISH / "mention_weights.zip",
    RemarkKind,
    ("what", "who", "when", "old", "lead"),
    NOTHING_TO_TRACK,
    _features,
    fit=0.25,
)


@cache
def model() -> Model[RemarkKind]:
    return load(MENTIONS)


@lru_cache(32)
def classify(text: str) -> dict[RemarkKind, float]:
    """Return the probability of each kind of remark for a text, likeliest first."""
    return model().classify(words_of(text))


@lru_cache(32)
def marked(text: str, kind: RemarkKind) -> dict[str, list[str]]:
    """Return the stretches of a text that play each role in a remark of some kind. A time phrase is never cut."""
    words = words_of(text)
    tags = model().tag(words, kind)
    for _, some in groupby(range(len(words)), lambda at: words[at].time):
        phrase = [at for at in some if words[at].time]
        roles = {tags[at] for at in phrase} & {"when", "old"}
        for at in phrase if len(roles) == 1 else ():
            tags[at] = next(iter(roles))
    found: dict[str, list[str]] = {role: [] for role in MENTIONS.roles}
    for role, stretch in groupby(zip(words, tags, strict=True), lambda each: each[1]):
        first, *rest = (word for word, _ in stretch)
        if role in found and (piece := text[first.start : (rest or [first])[-1].end].strip(' \n,.;:!?"“”()-')):
            found[role].append(" ".join(piece.split()))
    return found
