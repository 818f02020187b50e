"""Loads the example sentences: a file for each intent, a line for each message, with arguments as {role: words}."""

import re
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import get_args

from language.classifier import AFTER, BEFORE
from language.features import Word, message_features, word_features, words_of
from language.intents import IntentKind, Role

FOLDER = Path(__file__).parent / "en" / "examples"
_ARGUMENT = re.compile(r"\{(\w+): ([^{}]+)\}")


@dataclass(frozen=True)
class Example:
    kind: IntentKind
    text: str
    arguments: tuple[tuple[str, int, int], ...]  # Each role, and where its words start and end.

    def tags(self, words: list[Word]) -> list[str]:
        tags: list[str] = []
        for word in words:
            role = next((role for role, start, end in self.arguments if start <= word.start < end), None)
            tags.append(role or (AFTER if "what" in tags else BEFORE))
        return tags


def parse_example(kind: IntentKind, line: str) -> Example:
    """Read one line. Raises ValueError if its marks are wrong."""
    opening, *pieces = _ARGUMENT.split(line.strip())
    text, arguments = opening, []
    for role, words, following in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        arguments.append((role, len(text), len(text) + len(words)))
        text += words + following
    if {"{", "}"} & set(text) or any(role not in get_args(Role) for role, _, _ in arguments):
        roles = ", ".join(get_args(Role))
        raise ValueError(f"{kind}.txt: write an argument as {{role: words}}, with one of {roles}: {line.strip()}")
    return Example(kind, text, tuple(arguments))


def load_examples() -> list[Example]:
    return [
        parse_example(IntentKind(path.stem), line)
        for path in sorted(FOLDER.glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
        if line.strip()
    ]


def fingerprint(examples: list[Example]) -> str:
    """Return a digest of the examples, and of the features of a sample, which shows when the weights are stale."""
    digest = sha256(repr(examples).encode())
    for example in examples[::10]:
        words = words_of(example.text)
        features = [*map(sorted, message_features(words)), *word_features(words, example.kind, (), ())]
        digest.update(repr(features).encode())
    return digest.hexdigest()
