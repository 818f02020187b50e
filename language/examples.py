"""Loads the example sentences: a file for each kind, a line for each message, with arguments as {role: words}."""

import re
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from language.classifier import AFTER, BEFORE, REQUESTS, Task
from language.features import Word
from language.intents import ONLY_READS, IntentKind
from language.mentions.classifier import COMING_UP, MENTIONS, RemarkKind

_EVERY_NTH_REMARK = 5
_MIN_REMARK_WORDS = 8  # A shorter one may well be a request too: "paid the rent".
_ARGUMENT = re.compile(r"\{(\w+): ([^{}]+)\}")


@dataclass(frozen=True)
class Example:
    kind: str
    text: str
    arguments: tuple[tuple[str, int, int], ...]  # Each role, and where its words start and end.

    def tags(self, words: list[Word]) -> list[str]:
        tags: list[str] = []
        for word in words:
            role = next((role for role, start, end in self.arguments if start <= word.start < end), None)
            tags.append(role or (AFTER if "what" in tags else BEFORE))
        return tags


def parse_example(task: Task[Any], kind: str, line: str) -> Example:
    """Read one line. Raises ValueError if its marks are wrong."""
    opening, *pieces = _ARGUMENT.split(line.strip())
    text, arguments = opening, []
    for role, words, following in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        arguments.append((role, len(text), len(text) + len(words)))
        text += words + following
    if {"{", "}"} & set(text) or any(role not in task.roles for role, _, _ in arguments):
        roles = ", ".join(task.roles)
        raise ValueError(f"{kind}.txt: write an argument as {{role: words}}, with one of {roles}: {line.strip()}")
    return Example(kind, text, tuple(arguments))


def load_examples(task: Task[Any]) -> list[Example]:
    return [
        parse_example(task, task.kind(path.stem).value, line)
        for path in sorted(task.folder.glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
        if line.strip()
    ]


def training_examples(task: Task[Any]) -> list[Example]:
    """Return a task's own examples, and some of the other task's, which it must leave alone."""
    return load_examples(task) + (_remarks() if task is REQUESTS else _questions())


def _remarks() -> list[Example]:
    return [
        Example(IntentKind.UPCOMING if each.kind in COMING_UP else IntentKind.REMARK, each.text, ())
        for each in load_examples(MENTIONS)[::_EVERY_NTH_REMARK]
        if len(each.text.split()) >= _MIN_REMARK_WORDS and each.kind not in (RemarkKind.CHAT, RemarkKind.WISH)
    ]


def _questions() -> list[Example]:
    """Return the questions and deletions that name a day. A date in those is nothing coming up."""
    kinds = ONLY_READS | {IntentKind.OTHER_REQUEST, IntentKind.LIST_DELETE, IntentKind.LIST_REMOVE}
    asking = (each for each in load_examples(REQUESTS) if each.kind in kinds)
    dated = [each for each in asking if any(word.time == "<day>" for word in MENTIONS.words(each.text))]
    return [Example(RemarkKind.CHAT, each.text, ()) for each in dated[::2]]


def fingerprint(task: Task[Any], examples: list[Example]) -> str:
    """Return a digest of the examples, and of the features of a sample, which shows when the weights are stale."""
    digest = sha256(repr(examples).encode())
    for example in examples[::10]:
        words = task.words(example.text)
        features = [*map(sorted, task.features(words)), *task.word_features(words, example.kind, (), ())]
        digest.update(repr(features).encode())
    return digest.hexdigest()
