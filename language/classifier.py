"""Picks a message's kind and marks its arguments, with two linear models that `language.train` has made."""

import json
import math
import zlib
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar, get_args
from zipfile import ZipFile

from core.i18n import cached_by_language
from language.features import Word, message_features, word_features, words_of
from language.intents import NO_REQUEST, IntentKind, Role

BEFORE, AFTER = "before", "after"  # The tags of words that are no argument, before and after the first `what`.
K = TypeVar("K", bound=StrEnum)


@dataclass(frozen=True)
class Task(Generic[K]):
    """One thing to learn from example sentences."""

    folder: Path  # It has a file of examples for each kind.
    weights: Path
    kind: type[K]
    roles: tuple[str, ...]
    untagged: frozenset[K]  # The kinds that have no arguments.
    features: Callable[[Sequence[Word]], list[set[str]]]
    word_features: Callable[[Sequence[Word], str, Collection[str], Collection[str]], list[list[str]]]
    loose_dates: bool = False
    fit: float = 1  # How closely the classifier follows its examples (an SVM's C).
    sharpness: float = 6  # Turns its margins into probabilities that suit its errors on held-out examples.
    forgetfulness: float = 0.15  # The share of features that the tagger is denied in training, so it leans on none.

    def words(self, text: str) -> list[Word]:
        return words_of(text, loosely=self.loose_dates)

    @property
    def tags(self) -> tuple[str, ...]:
        return (BEFORE, AFTER, *self.roles)


ENGLISH = Path(__file__).parent / "en"
REQUESTS = Task(
    ENGLISH / "examples",
    ENGLISH / "weights.zip",
    IntentKind,
    get_args(Role),
    NO_REQUEST,
    message_features,
    word_features,
)


def feature_id(feature: str) -> int:
    return zlib.crc32(feature.encode(errors="replace"))


def move_features(kind: str, previous: str) -> list[str]:
    """Return the features that weigh which tag follows another."""
    return [f"follows {previous}", f"{kind} follows {previous}"]


@dataclass(frozen=True)
class WeightTable:
    """One row of signed bytes for each feature, in the order of the features' ids."""

    ids: memoryview
    rows: memoryview

    @classmethod
    def from_bytes(cls, ids: bytes, rows: bytes) -> "WeightTable":
        return cls(memoryview(ids).cast("I"), memoryview(rows).cast("b"))

    def total(self, features: Iterable[str]) -> list[int]:
        """Add up the rows of those features that are known."""
        ids, width = self.ids, len(self.rows) // len(self.ids)
        found = [memoryview(bytes(width))]
        for wanted in map(feature_id, features):
            if (at := bisect_left(ids, wanted)) < len(ids) and ids[at] == wanted:
                found.append(self.rows[at * width : (at + 1) * width])
        return list(map(sum, zip(*found, strict=True)))


@dataclass(frozen=True)
class Model(Generic[K]):
    task: Task[K]
    kinds: Sequence[K]
    biases: Sequence[float]
    scale: float  # What one step of an intent weight is worth.
    intents: WeightTable
    tags: WeightTable
    frames: Mapping[str, frozenset[str]]  # For each kind, the words that its examples have outside their arguments.
    common: frozenset[str]  # All of those words.
    subjects: frozenset[str]  # Those of them that often name a subject as well.
    fingerprint: str

    def classify(self, words: Sequence[Word]) -> dict[K, float]:
        """Return the probability of each kind, likeliest first."""
        scores = list(self.biases)
        for group in filter(None, self.task.features(words)):
            weight = self.scale / math.sqrt(len(group))
            scores = [score + weight * total for score, total in zip(scores, self.intents.total(group), strict=True)]
        top = max(scores)
        odds = [math.exp(score - top) for score in scores]
        whole = sum(odds)
        return {kind: each / whole for each, kind in sorted(zip(odds, self.kinds, strict=True), reverse=True)}

    def knows(self, word: str) -> bool:
        """Whether a word is in enough of the examples to have a weight."""
        return any(self.intents.total([word]))

    def tag(self, words: Sequence[Word], kind: str, favour: int = 0) -> list[str]:
        """Return for each word its role in a message of some kind, or BEFORE or AFTER. `favour` is added to "what"."""
        scores = [
            self.tags.total(each) for each in self.task.word_features(words, kind, self.frames[kind], self.common)
        ]
        for row in scores:
            row[self.task.tags.index("what")] += favour
        moves = [self.tags.total(move_features(kind, previous)) for previous in (*self.task.tags, "^")]
        return [self.task.tags[each] for each in best_path(scores, moves)]


def best_path(scores: Sequence[Sequence[float]], moves: Sequence[Sequence[float]]) -> list[int]:
    """Return the tags with the highest total score (Viterbi). The last row of `moves` is for the first word."""
    paths: list[tuple[float, list[int]]] = [(0, [len(moves) - 1])]
    for row in scores:
        longer = []
        for tag, score in enumerate(row):
            total, path = max((total + moves[path[-1]][tag], path) for total, path in paths)
            longer.append((total + score, [*path, tag]))
        paths = longer
    return max(paths)[1][1:]


def load(task: Task[K]) -> Model[K]:
    with ZipFile(task.weights) as file:
        about = json.loads(file.read("about.json"))
        intents, tags = (
            WeightTable.from_bytes(file.read(f"{name}.ids"), file.read(f"{name}.rows")) for name in ("intents", "tags")
        )
    frames = {kind: frozenset(words.split()) for kind, words in about["frames"].items()}
    kinds, common = [task.kind(each) for each in frames], frozenset().union(*frames.values())
    subjects = frozenset(about["subjects"].split())
    return Model(
        task, kinds, about["biases"], about["scale"], intents, tags, frames, common, subjects, about["fingerprint"]
    )


@cache
def model() -> Model[IntentKind]:
    return load(REQUESTS)


@cached_by_language(64)
def classify(text: str) -> dict[IntentKind, float]:
    """Return the probability of each kind of intent for a text, likeliest first."""
    return model().classify(words_of(text))


@cached_by_language(16)
def tag(text: str, kind: IntentKind) -> list[tuple[Word, str]]:
    """Return each word of a text with its tag."""
    words = words_of(text)
    return list(zip(words, model().tag(words, kind), strict=True))
