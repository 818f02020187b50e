"""Declares the time grammar's rules, and matches them against tokens.

A rule gives a category, one or more patterns, and a function that turns what they captured into a value:

    @rule("clock", "half past <hour>")
    def half_past(hour: int) -> Clock:
        return Clock(hour, 30)

A pattern is a row of elements:

    past|after   one of these words or marks
    {am|pm}      the same, and the word is passed to the function
    <hour>       anything of that category, whose value is passed; <digits> passes a number's token
    x?           optional; None is passed for a capture that is missing
    ~x           with no space before it
    $            takes nothing, but no ordinary word may come next

A function returns None to say "no match after all". A category never starts with itself. Where two rules
of a category match the same words, the one declared first wins.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple, TypeVar

from language.when.parts import Confidence, phrase
from language.when.tokens import NUMBER, Token

Build = TypeVar("Build", bound=Callable[..., object])

_MAX_DEPTH = 30  # How deeply categories may nest, which bounds recursive rules such as lists.


class _Element(NamedTuple):
    words: tuple[str, ...]
    category: str | None
    captured: bool
    glued: bool


class _Ending(NamedTuple):
    rank: int
    build: Callable[..., object]
    present: tuple[bool, ...]  # For each capture of the pattern, whether this path has it.


@dataclass(eq=False)
class _Node:
    """A node in the trie of a category's patterns. Patterns that begin alike share nodes, so each word is read once."""

    children: dict[_Element, "_Node"] = field(default_factory=dict)
    at_edge: "_Node | None" = None
    endings: list[_Ending] = field(default_factory=list)
    by_first_word: dict[str, list[tuple[_Element, "_Node"]]] | None = None


_RULES: dict[str, list[tuple[str, Callable[..., object]]]] = {}


def rule(category: str, *patterns: str) -> Callable[[Build], Build]:
    def declare(build: Build) -> Build:
        _RULES.setdefault(category, []).extend((pattern, build) for pattern in patterns)
        return build

    return declare


def phrases(category: str, meanings: Mapping[str, object]) -> None:
    """Declare patterns that have a fixed meaning."""
    for pattern, meaning in meanings.items():
        rule(category, pattern)(lambda meaning=meaning: meaning)


def same(category: str, *patterns: str) -> None:
    """Declare patterns that mean just what their one capture means."""
    rule(category, *patterns)(lambda value: value)


def as_phrase(sure: Confidence, *patterns: str, part: Callable[[Any], object] = lambda value: value) -> None:
    """Declare "phrase" patterns whose only part is their one capture, or what `part` makes of it."""
    rule("phrase", *patterns)(lambda value: phrase(part(value), sure=sure))


@cache
def first_words(category: str) -> frozenset[str]:
    return frozenset(_branches(_root(category)))


@cache
def _root(category: str) -> _Node:
    root = _Node()
    for rank, (pattern, build) in enumerate(_RULES[category]):
        elements = [_element(text) for text in pattern.split()]
        for kept in product(*[(True, False) if optional else (True,) for _, optional in elements]):
            node = root
            for (element, _), keep in zip(elements, kept, strict=True):
                if element.words == ("$",):
                    node.at_edge = node = node.at_edge or _Node()
                elif keep:
                    node = node.children.setdefault(element, _Node())
            present = tuple(keep for (element, _), keep in zip(elements, kept, strict=True) if element.captured)
            node.endings.append(_Ending(rank, build, present))
    return root


def _element(text: str) -> tuple[_Element, bool]:
    glued, optional = len(text) > 1 and text[0] == "~", len(text) > 1 and text[-1] == "?"
    text = text[glued : len(text) - optional]
    if text == NUMBER:
        return _Element((NUMBER,), None, True, glued), optional
    if text[0] == "<":
        return _Element((), text[1:-1], True, glued), optional
    return _Element(tuple(text.strip("{}").split("|")), None, text[0] == "{", glued), optional


def _branches(node: _Node) -> dict[str, list[tuple[_Element, _Node]]]:
    if node.by_first_word is None:
        branches: dict[str, list[tuple[_Element, _Node]]] = {}
        for element, child in node.children.items():
            for word in first_words(element.category) if element.category else element.words:
                branches.setdefault(word, []).append((element, child))
        node.by_first_word = branches
    return node.by_first_word


class _Viable(NamedTuple):
    branches: tuple[tuple[_Element, _Node], ...]
    can_end: bool  # A match may be complete after the first word.
    can_go_on: bool  # A match may take the second word too.


@lru_cache(20_000)
def _viable(node: _Node, first: str, second: str) -> _Viable:
    """Return the branches of a node that two words could take. Looking ahead spares most of the matching."""
    kept, can_end, can_go_on = [], False, False
    for element, child in _branches(node).get(first, ()):
        _, one_word, longer = _viable(_root(element.category), first, second) if element.category else ((), True, False)
        ends = one_word and bool(child.endings or child.at_edge)
        goes_on = longer or (one_word and second in _branches(child))
        if ends or goes_on:
            kept.append((element, child))
        can_end, can_go_on = can_end or ends, can_go_on or goes_on
    return _Viable(tuple(kept), can_end, can_go_on)


@cache
def vocabulary() -> frozenset[str]:
    """Return every word that some rule has."""
    texts = {text for rules in _RULES.values() for pattern, _ in rules for text in pattern.split()}
    return frozenset(word for text in texts for word in _element(text)[0].words)


class Parser:
    """Matches categories against one message, remembering every result."""

    def __init__(self, tokens: Sequence[Token], is_edge: Callable[[int], bool]) -> None:
        """Prepare to parse. `is_edge` says whether `$` matches before the token with a given index."""
        self.tokens = tokens
        known = vocabulary()
        self._keys = [*(token.key if token.key in known else "" for token in tokens), "", ""]
        self._is_edge = is_edge
        self._depth = 0
        self._known: dict[tuple[str, int], dict[int, Any]] = {}

    def matches(self, category: str, start: int) -> dict[int, Any]:
        """Return the value of each match that begins at token `start`, keyed by the index of the token after it."""
        if (known := self._known.get((category, start))) is None:
            if self._depth == _MAX_DEPTH:
                return {}
            best: dict[int, tuple[int, object]] = {}
            self._depth += 1
            self._walk(_root(category), start, (), best)
            self._depth -= 1
            known = self._known[category, start] = {end: value for end, (_, value) in best.items() if end > start}
        return known

    def _walk(self, node: _Node, at: int, captures: tuple[object, ...], best: dict[int, tuple[int, object]]) -> None:
        for rank, build, present in node.endings:
            if at not in best or rank < best[at][0]:
                values = iter(captures)
                if (value := build(*[next(values) if has else None for has in present])) is not None:
                    best[at] = rank, value
        if node.at_edge and self._is_edge(at):
            self._walk(node.at_edge, at, captures, best)
        if not (node.children and self._keys[at]):
            return
        token = self.tokens[at]
        for element, child in _viable(node, self._keys[at], self._keys[at + 1]).branches:
            if element.glued and not token.glued:
                continue
            if element.category:
                for end, value in self.matches(element.category, at).items():
                    self._walk(child, end, (*captures, value), best)
            elif element.captured:
                self._walk(child, at + 1, (*captures, token if token.key == NUMBER else token.key), best)
            else:
                self._walk(child, at + 1, captures, best)
