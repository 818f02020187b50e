"""Reads the words of a habit command: what to do, how often, and on which day."""

import re
from datetime import date, timedelta
from typing import Literal

from core.errors import Refusal
from core.habit_target import Period, Target
from core.i18n import _, lazy
from core.message import clip
from core.user import Caller
from language.when.local_words import english_ending, in_english
from language.when.past import moment_or_period_in
from language.when.tokens import NUMBER

Verb = Literal["add", "done", "untick", "rename", "target", "pause", "resume", "remove", "show"]

_SYNONYMS: dict[Verb, str] = {
    "add": "add new create track",
    "done": "done did tick check log",
    "untick": "untick uncheck undone undo",
    "rename": "rename",
    "target": "target change set edit",
    "pause": "pause",
    "resume": "resume unpause",
    "remove": "remove delete drop",
    "show": "show list all streak chart",
}
VERBS: dict[str, Verb] = {word: verb for verb, words in _SYNONYMS.items() for word in words.split()}
_TARGET_EXAMPLES = lazy("“daily”, “twice a day”, “3 times a week” or “4 times a month”")

_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_NUMBERS = {word: n for n, word in enumerate(_NUMBER_WORDS.split(), 1)}
_NUMBERS |= {"zero": 0, "twenty": 20, "once": 1, "twice": 2, "thrice": 3}
_NUMBER = rf"(?:[0-9]{{1,6}}|{'|'.join(_NUMBERS)})"
_PERIODS: dict[str, Period] = {
    **dict.fromkeys(("day", "daily", "everyday", "morning", "evening", "night", "nightly"), "day"),
    **dict.fromkeys(("week", "wk", "weekly", "weekend"), "week"),
    **dict.fromkeys(("month", "monthly"), "month"),
}
_PER = (
    r"(?:(?:\b(?:in\s+)?(?:a|per|each|every)\s+|/\s*)(?P<unit>day|morning|evening|night|week|wk|weekend|month)"
    r"|\b(?P<adverb>daily|everyday|nightly|weekly|monthly))\b"
)
_AT_LEAST = rf"(?:\bat least\s+)?(?<![\w.-])x?(?P<times>{_NUMBER})(?:\s*(?:-|–|to|or)\s*{_NUMBER})?"
# The most explicit first, so that "read the Daily Post twice a week" keeps its name.
_TARGETS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_AT_LEAST}\s*(?:(?:x|×|times?|days?|nights?|mornings?|evenings?)\s*|(?<=ce)\s*){_PER}",
        rf"{_AT_LEAST}\s*(?=(?:a\s|per\s|/)\s*[wm]){_PER}",  # But "push-ups 50 a day" is done once.
        r"\b(?P<weekdays>(?:on\s+|every\s+)?weekdays|(?:every|each)\s+weekday)\b",
        rf"{_PER}\W*$",
        _PER,
    )
]
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_OTHER_RHYTHM = re.compile(
    rf"\b(?:(?:every|each)\s+(?:other|second|{_NUMBER}|hour|{_WEEKDAY}|mon|tue|wed|thu|fri|sat|sun)|{_WEEKDAY}s"
    rf"|(?:a|per|every|each)\s+(?:year|fortnight)|yearly|fortnightly|hourly|{_NUMBER}\s*times|twice)\b",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"\s*(?:[,;\n]\s*(?:and\s)?|\s(?:and|&)\s)\s*", re.IGNORECASE)
_EDGES = ' ,;:.-–"“”'


def split_target(text: str) -> tuple[str, Target | None]:
    """Return a text without the words that say how often, and the target that those give."""
    text = " ".join(text.split())
    name, ending = english_ending(text, (NUMBER, "every", "once", "twice", *_NUMBERS))
    if any(pattern.fullmatch(ending) for pattern in (*_TARGETS, _OTHER_RHYTHM)):
        text = f"{name} {ending}"
    found = next(filter(None, (pattern.search(text) for pattern in _TARGETS)), None)
    if found is None:
        if _OTHER_RHYTHM.search(text):
            raise Refusal(
                _(
                    "A habit is counted by the day, week or month. Say how often like {examples}.",
                    examples=_TARGET_EXAMPLES,
                )
            )
        return text.strip(_EDGES), None
    rest = f"{text[: found.start()].strip(_EDGES)} {text[found.end() :].strip(_EDGES)}".strip()
    words = {name: word.casefold() for name, word in found.groupdict().items() if word}
    if "weekdays" in words:
        return rest, Target(5, "week")
    times, period = words.get("times", "1"), _PERIODS.get(words.get("unit") or words["adverb"], "day")
    target = Target(int(times) if times.isdecimal() else _NUMBERS.get(times, 0), period)
    return rest, Target() if target == Target(7, "week") else target


def read_target(text: str) -> Target:
    if (target := split_target(text)[1]) is None:
        raise Refusal(_("How often? Say it like {examples}.", examples=_TARGET_EXAMPLES))
    return target


def split_several(text: str) -> list[str]:
    """Split a text at commas, new lines and "and"."""
    return [piece for piece in _SEPARATOR.split(text) if piece]


def read_new_habits(text: str) -> list[tuple[str, Target]]:
    """Return the name and target of each habit in a text. The target is daily unless it is given.

    A line holds several only where each has its own target, since "stretch and breathe daily" is one.
    """
    found = []
    for line in filter(str.strip, text.splitlines()):
        pieces = split_several(line)
        several = all(any(pattern.search(piece) for pattern in _TARGETS) for piece in pieces)
        found += [split_target(piece) for piece in (pieces if several else [line])]
    return [(name, target or Target()) for name, target in found]


def find_day(text: str, caller: Caller) -> date | None:
    """Return the one day, today or earlier, that a text names. An empty text is today."""
    today, words = caller.local.date(), in_english(text).casefold().split()
    if words in ([], ["now"], ["tonight"]):
        return today
    if words == ["last", "night"]:
        return today - timedelta(days=1)
    if "tomorrow" in words or "next" in words or (period := moment_or_period_in(text, caller)) is None:
        return None
    start, end = (each.astimezone(caller.zone) for each in period)
    day = (start + (end - start) / 2).date()  # The grammar leaves some slack around "5 days ago".
    if end - start > timedelta(days=1) and "ago" not in words:
        return None
    if day == today - timedelta(days=7) and not re.search(r"last|ago|\d", text.casefold()):
        return today  # "Tuesday", said on a Tuesday.
    return day


def read_day(text: str, caller: Caller) -> date:
    if (day := find_day(text, caller)) is None:
        raise Refusal(
            _("I can't read “{words}” as today or a day gone by. Try “yesterday” or “Monday”.", words=clip(text, 40))
        )
    return day
