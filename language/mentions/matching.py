"""Weighs which stored thing a remark is news of, also where it uses other words than the title does."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from itertools import pairwise

from core.user import Caller
from language.classifier import ENGLISH
from language.en.grammar_words import SMALL_WORDS
from language.intents import Thing
from language.keywords import keywords
from language.mentions.classifier import model
from language.titles import terms

# What one word of a remark is worth, by where the thing has it. A word that is not marked as the subject counts less.
_IN_TITLE, _LIKE_TITLE, _IN_SOURCE, _LIKE_SOURCE = 1, 0.7, 0.6, 0.25
_OWNER = re.compile(r"\b([A-Z][a-z]+)['’]s (\w+)")
_PARTNER = re.compile(r"\bwith ([A-Z][a-z]+)")
_DOER = re.compile(r"^([A-Z][a-z]+) (?:has |just )?(?:paid|sent|did|\w+ed) (?:the|his|her|their)\b")
_UNMARKED = 0.7
_MAYBE, _UNLIKELY = 0.4, 0.2
_TELLING, _A_SUBJECT = 0.4, 0.75  # Weights of a word.
_SAME_DAY, _OTHER_DAY = 0.7, -0.3


@dataclass(frozen=True)
class Match:
    thing: Thing
    score: float  # About 1 for each telling word in common.
    named: bool  # The remark's subject has a word of the title, or is like one and on the same day.
    doubtful: bool = False  # Something in the remark speaks for another person's thing, or another day's.


def matches(text: str, subject: str, days: Collection[date], things: Sequence[Thing], caller: Caller) -> list[Match]:
    """Return how well each thing fits a remark, best first, leaving out those that it tells apart from its subject.

    `subject` is the remark's own name for the thing, and `days` those that it says the thing was on.
    """
    marked = terms(subject)
    weights = {word: weight * (1 if word in marked else _UNMARKED) for word, weight in _weighed(text).items()}
    found = []
    for thing in things:
        title, source = terms(thing.title), _weighed(thing.said).keys()
        scores = sorted((weight * _worth(word, title, source) for word, weight in weights.items()), reverse=True)
        score = sum(each / rank for rank, each in enumerate(scores[:4], 1))
        score += _IN_SOURCE if _initials(thing.title) in set(re.findall(r"\b[A-Z]{2,4}\b", text)) else 0
        same_day = thing.at is not None and thing.at.astimezone(caller.zone).date() in days
        named = any(weights.get(word, 0) >= _TELLING for word in marked if _in_full(word, title) in title) or (
            same_day and score >= _LIKE_SOURCE
        )
        score += _SAME_DAY if same_day else _OTHER_DAY if days and thing.at else 0
        shared = _shared_by_another(subject, text, thing) if score > 0 else None
        if shared is None or not _is_a_kind(shared):  # "Tiny boots" may well be the "Shein boots", but that is unsure.
            doubtful = shared is not None or bool(days and thing.at and not same_day) or _is_anothers(text, thing)
            if _shares_only_a_modifier(weights.keys(), thing) and not same_day:
                score = min(score, _UNLIKELY)
            named = named and not doubtful and (same_day or _is_whole_name(subject, thing))
            found.append(Match(thing, score if shared is None else min(score, _MAYBE), named, doubtful))
    return sorted(found, key=lambda each: -each.score)


def _is_anothers(text: str, thing: Thing) -> bool:
    """Whether a remark gives the thing to someone whom it was never said to concern: "Leo's dentist", "Tom paid"."""
    known, title = terms(f"{thing.title} {thing.said}"), terms(thing.title)
    names = [name for name, word in _OWNER.findall(text) if terms(word) & title]
    names += _PARTNER.findall(text) if _PARTNER.search(thing.title) else []
    names += [name for name in _DOER.findall(text) if name.casefold() not in SMALL_WORDS and not name.endswith("ly")]
    return any(not terms(name) <= known for name in names)


def _shares_only_a_modifier(said: Collection[str], thing: Thing) -> bool:
    """Whether all that a remark has of a two-word title is a usual first word, as "car" is of "car insurance"."""
    title = [stem for word in keywords(thing.title) for stem in terms(word)]
    if len(title) != 2 or not _pairs(thing.title) or title[0] not in said or not _is_a_kind(title[0]):
        return False
    return not any(word != title[0] and _worth(word, title[1:], ()) for word in said)


def _is_whole_name(subject: str, thing: Thing) -> bool:
    """Whether a subject is the thing, and no mere part or relative of it: "car", "passport photos"."""
    ours = [stem for word in keywords(subject.partition(",")[0]) for stem in terms(word)]
    theirs = [stem for word in keywords(re.split(r"\(| from ", thing.title)[0]) for stem in terms(word)]
    shared = {full for word in ours if (full := _in_full(word, theirs)) in theirs}
    if not (ours and theirs and shared):  # It is named by whom it is with.
        return True
    ends_as_known = _worth(ours[-1], theirs, _weighed(thing.said)) > 0 or _weighed(subject).get(ours[-1], 0) < _TELLING
    return ends_as_known and (theirs[-1] in shared or len(shared) > 1 or not all(map(_is_a_kind, shared)))


def is_another(subject: str, text: str, thing: Thing) -> bool:
    """Whether a name is that of another thing of the same kind: "home insurance" or "car wash" to "car insurance"."""
    return _shared_by_another(subject, text, thing) is not None


@cache
def _kinds_of_thing() -> frozenset[str]:
    return frozenset(stem for word in model().common for stem in terms(word))


def _is_a_kind(stem: str) -> bool:
    """Whether a word is so usual that people have several such things."""
    return stem in _kinds_of_thing()


def _shared_by_another(subject: str, text: str, thing: Thing) -> str | None:
    """Return the word that a name shares with a thing's title, if the words beside it differ."""
    said, known = _weighed(text).keys(), _weighed(f"{thing.title} {thing.said}").keys()
    # In "got the car washed" the tagger may mark only "car". What follows tells as much, if it is no usual verb.
    following = [pair for pair in _pairs(text) if pair[0] in terms(subject) and _weighed(text).get(pair[1]) == 1]
    for ours in _pairs(subject) + following:
        for theirs in _pairs(thing.title):
            for shared, other in ((0, 1), (1, 0)):
                one, another = ours[other], theirs[other]
                differ = one not in known and another not in said and not _topics(one) & _topics(another)
                if ours[shared] == theirs[shared] and differ:
                    return ours[shared]
    return None


def is_telling(title: str) -> bool:
    """Whether a title names anything. "Pay" alone does not, nor "Should pay"."""
    words = [word for word in title.casefold().split() if word not in SMALL_WORDS] or title.casefold().split()
    return len(words) > 1 or sum(word in frame for word in words for frame in model().frames.values()) < 5


def _in_full(word: str, title: Collection[str]) -> str:
    """Return the word of a title that a word is short for, as "cert" is, or else the word."""
    longer = (each for each in title if len(word) > 3 and len(each) > len(word) + 1 and each.startswith(word))
    return word if word in title else next(longer, word)


def _worth(word: str, title: Collection[str], source: Collection[str]) -> float:
    if _in_full(word, title) in title:
        return _IN_TITLE
    topics = _topics(word)
    if topics and any(topics & _topics(each) for each in title):
        return max(
            _LIKE_TITLE * len(topics) ** -0.3, _IN_SOURCE if word in source else 0
        )  # Less, if it has many senses.
    if word in source:
        return _IN_SOURCE
    return _LIKE_SOURCE if topics and any(topics & _topics(each) for each in source) else 0


@lru_cache(1024)
def _pairs(name: str) -> list[tuple[str, str]]:
    """Return the telling words of a name that stand side by side."""
    pieces = re.findall(r"[^\W_]+|[,()]", re.sub(r"['’]s\b", "", name))
    return [pair for pair in pairwise(next(iter(terms(each)), "") for each in pieces) if all(pair)]


@lru_cache(1024)
def _weighed(text: str) -> dict[str, float]:
    """Return the stems of a text's words, each with how much it tells. One that frames many remarks tells little."""
    frames = model().frames.values()
    weights = {}
    for word in keywords(text, 60):
        for stem in terms(word) if len(word) > 1 else ():
            weights[stem] = max(
                min(1, 2 / (1 + sum(word in frame for frame in frames))), _A_SUBJECT if word in model().subjects else 0
            )
    return weights


def _initials(title: str) -> str:
    return "".join(word[0] for word in keywords(title.partition("(")[0])).upper()


def related_to(words: Iterable[str]) -> list[str]:
    """Return other words for the matters that these words name."""
    numbers = {number for stem in terms(" ".join(words)) for number in _topics(stem)}
    return [word for number in sorted(numbers) for word in _lines()[number].split()][:200]


@cache
def _lines() -> list[str]:
    return (ENGLISH / "related_words.txt").read_text("utf-8").splitlines()


def _topics(stem: str) -> frozenset[int]:
    return _related().get(stem, frozenset())


@cache
def _related() -> dict[str, frozenset[int]]:
    """Return for each stem the lines of `related_words.txt` that have it. A line is the words for one matter."""
    lines: dict[str, set[int]] = {}
    for number, line in enumerate(_lines()):
        for stem in terms(line):
            lines.setdefault(stem, set()).add(number)
    return {stem: frozenset(numbers) for stem, numbers in lines.items()}
