"""Puts English in the place of another language's time words, so that the one grammar reads them all.

Each English token keeps the place of the words that it stands for, so a task comes out in the user's own spelling.
In a word list, # stands for a number and * for a weekday.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from core.i18n import current_language
from core.user import WEEKDAYS
from core.zones import plain_name
from language.when.grammar import Parser, vocabulary
from language.when.tokens import NUMBER, Token, tokenize
from language.word_list import WordList, current_word_list, word_list

_A_NUMBER, _A_WEEKDAY = "#", "*"
_ORDINARY = "word"  # A key that no rule has.
_KEEPS_ACCENTS = 2  # In words so short, accents matter: Portuguese "às" is "at", and "as" is "the".


class _Entry(NamedTuple):
    local: tuple[Token, ...]
    english: tuple[Token, ...]


@dataclass(frozen=True)
class _Table:
    words: WordList
    entries: dict[str, list[_Entry]]  # By their first key, the longest first.
    numbers: dict[str, int]  # The words that can fill a #.
    weekdays: dict[str, str]  # And those for a *.


def english_tokens(text: str) -> list[Token] | None:
    """Return a text's tokens with English for its time words, or None if it has none of the current language's."""
    if current_word_list() is None:
        return None
    table, tokens = _table(current_language()), _tokens(text)
    result: list[Token] = []
    index, changed = 0, False
    while index < len(tokens):
        length, english = _english_at(table, tokens, index)
        result += english or [tokens[index]]
        index, changed = index + length, changed or bool(english)
    return without_false_friends(result, text) if changed else None


def without_false_friends(tokens: list[Token], text: str) -> list[Token]:
    """Hide from the grammar an ordinary word that only looks English: the "am" of "um 3 am Bahnhof".

    It keeps its English sense at the end of a time, as a model may write it: "9 am tomorrow".
    """
    if (words := current_word_list()) is None:
        return tokens
    hidden = []
    for index, token in enumerate(tokens):
        following = tokens[index + 1] if index + 1 < len(tokens) else None
        ends_a_time = index > 0 and _is_known(tokens[index - 1], text) and not (following and _is_ordinary(following))
        is_false = token.key in words.false_friends and not (token.glued or ends_a_time or _is_replaced(token, text))
        hidden.append(token._replace(key=_ORDINARY) if is_false else token)
    return hidden


def _is_ordinary(token: Token) -> bool:
    return token.key.isalpha() and token.key not in vocabulary()


def in_english(words: str) -> str:
    """Rewrite words that are a time and nothing else, for what reads them without the grammar."""
    tokens = english_tokens(words)
    return words if tokens is None else _written(tokens)


def is_all_known(text: str) -> bool:
    """Whether the word list has English for every word of a text."""
    tokens = english_tokens(text)
    return tokens is not None and all(_is_known(each, text) for each in tokens)


def with_by_for_until(text: str) -> str:
    """Reword a deadline such as "bis Freitag": many languages have one word for "until" and "by"."""
    tokens = english_tokens(text) or []
    if not (untils := [each for each in tokens if each.key == "until" and _is_replaced(each, text)]):
        return text
    phrase = _written([each for each in tokens if each.start == untils[-1].start])
    return text[: untils[-1].start] + phrase.replace("until", "by") + text[untils[-1].end :]


def english_ending(text: str, openings: Collection[str]) -> tuple[str, str]:
    """Split a text where a time begins with one of some English keys, and give that ending in English.

    "pastillas hasta el viernes" gives "pastillas" and "until friday". With no such ending, the second is empty.
    """
    tokens = english_tokens(text) or []
    start = len(tokens)
    while start and _is_known(tokens[start - 1], text):
        start -= 1
    for index in range(start, len(tokens)):
        whole = index == 0 or tokens[index - 1].start != tokens[index].start
        if whole and tokens[index].key in openings and any(_is_replaced(each, text) for each in tokens[index:]):
            return text[: tokens[index].start].strip(" ,"), _written(tokens[index:])
    return text, ""


def _is_known(token: Token, text: str) -> bool:
    return not token.key.isalpha() or token.key in vocabulary() or _is_replaced(token, text)


def _is_replaced(token: Token, text: str) -> bool:
    return token.text != text[token.start : token.end]


def _written(tokens: Sequence[Token]) -> str:
    return "".join(each.text if each.glued else f" {each.text}" for each in tokens).strip()


def _tokens(text: str) -> list[Token]:
    return [
        each._replace(key=plain_name(each.key)) if each.key.isalpha() and len(each.key) > _KEEPS_ACCENTS else each
        for each in tokenize(text, correct=False)
    ]


@cache
def _table(language: str) -> _Table:
    words = word_list(language)
    assert words
    by_keys = {}  # A later phrase wins over one that differs only in its accents.
    for phrase, meaning in words.times.items():
        entry = _Entry(tuple(_tokens(phrase)), tuple(tokenize(meaning, correct=False)))
        by_keys[tuple(each.text if each.key == NUMBER else each.key for each in entry.local)] = entry
    entries: dict[str, list[_Entry]] = {}
    for keys in sorted(by_keys, key=lambda keys: (-len(keys), keys.count(_A_NUMBER) + keys.count(_A_WEEKDAY))):
        entries.setdefault(by_keys[keys].local[0].key, []).append(by_keys[keys])
    single = {keys[0]: each.english for keys, each in by_keys.items() if len(keys) == len(each.english) == 1}
    numbers = {word: n for word, english in single.items() for n in Parser(english, bool).matches("number", 0).values()}
    weekdays = {word: day for word, english in single.items() for day in WEEKDAYS if english[0].key in (day, day[:3])}
    return _Table(words, entries, numbers, weekdays)


def _english_at(table: _Table, tokens: Sequence[Token], index: int) -> tuple[int, list[Token]]:
    """Return how many tokens the longest known phrase at an index has, and its English, which is empty for none."""
    first = tokens[index]
    month = table.words.short_months.get(plain_name(first.key))
    if month and any(each.key == NUMBER for each in tokens[max(0, index - 2) : index]):
        return 1, [first._replace(key=month, text=month)]
    starting = [each for key in (first.key, _A_NUMBER, _A_WEEKDAY) for each in table.entries.get(key, ())]
    for entry in sorted(starting, key=lambda each: -len(each.local)):
        said = tokens[index : index + len(entry.local)]
        if (filled := _slots(table, entry, said)) is not None:
            english = [
                filled[each.key].pop(0)._replace(glued=each.glued) if each.key in filled else each
                for each in entry.english
            ]
            english[0] = english[0]._replace(glued=first.glued)
            return len(said), [each._replace(start=first.start, end=said[-1].end) for each in english]
    if (day := table.words.short_weekdays.get(plain_name(first.key))) and _comes_before_a_number(tokens, index):
        return 1, [first._replace(key=day[:3], text=day[:3])]
    return 1, []


def _comes_before_a_number(tokens: Sequence[Token], index: int) -> bool:
    """Whether a number follows, with at most a full stop and a word as short as "at" before it."""
    following = [each.key for each in tokens[index + 1 : index + 5] if each.key == NUMBER or len(each.key) > 3]
    return following[:1] == [NUMBER]


def _slots(table: _Table, entry: _Entry, said: Sequence[Token]) -> dict[str, list[Token]] | None:
    """Return the numbers and weekdays that fill an entry, in English, or None if some tokens are not that entry."""
    if len(said) < len(entry.local):
        return None
    filled: dict[str, list[Token]] = {}
    for position, (wanted, token) in enumerate(zip(entry.local, said, strict=True)):
        if position and wanted.glued and not token.glued and not wanted.key.isalpha():  # "5. 10" is not "5.10".
            return None
        if wanted.key == _A_NUMBER and (token.key == NUMBER or token.key in table.numbers):
            digits = token.text if token.key == NUMBER else str(table.numbers[token.key])
            filled.setdefault(_A_NUMBER, []).append(token._replace(key=NUMBER, text=digits))
        elif wanted.key == _A_WEEKDAY and (day := table.weekdays.get(token.key)):
            filled.setdefault(_A_WEEKDAY, []).append(token._replace(key=day, text=day))
        elif (
            wanted.key != token.key
            or wanted.key in (_A_NUMBER, _A_WEEKDAY)
            or (wanted.key == NUMBER and wanted.text != token.text)
        ):
            return None
    return filled
