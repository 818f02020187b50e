"""Finds which habits some words mean."""

import re
from collections.abc import Mapping
from datetime import date

from core.errors import Refusal
from core.i18n import _, lazy
from core.message import clip
from core.user import Caller
from language.en.habits import find_day, read_day, split_several
from language.keywords import keywords

Names = Mapping[int, str]  # By id.

NO_HABITS = lazy("You have no habits yet. Start one like this: /habits add run three times a week")
_MAX_DAY_WORDS = 4
_ENDING = re.compile(r"(?<=\w\w\w)(?:ing|ion|ed|es|e|s)$")
_DOUBLED = re.compile(r"(\w)\1$")


def exact(names: Names, words: str) -> int | None:
    wanted = " ".join(words.split()).strip('"“”.,').casefold()
    return next((habit_id for habit_id, name in names.items() if name.casefold() == wanted), None)


def matches(names: Names, words: str) -> list[int]:
    """Return the habit of exactly that name, or else those whose names hold all of the key words."""
    if habit_id := exact(names, words):
        return [habit_id]
    wanted = _roots(words)
    return [habit_id for habit_id, name in names.items() if wanted and wanted <= _roots(name)]


def find_habit(names: Names, words: str) -> int:
    """Return the one habit that some words mean. Someone with just one need not name it."""
    if not names:
        raise Refusal(_(NO_HABITS))
    found = matches(names, words) if words else list(names)
    if len(found) == 1:
        return found[0]
    listed = ", ".join(names[each] for each in found or names)
    if found:
        raise Refusal(_("Which habit do you mean? Say it again with one of these: {habits}.", habits=listed))
    raise Refusal(_("You have no habit called “{name}”. You have: {habits}.", name=clip(words, 40), habits=listed))


def find_habits(names: Names, words: str) -> list[int]:
    """Return the habits in a list such as "run and read"."""
    pieces = [words] if matches(names, words) else split_several(words) or [""]
    return list(dict.fromkeys(find_habit(names, piece) for piece in pieces))


def find_habits_and_day(names: Names, text: str, caller: Caller) -> tuple[list[int], date]:
    """Read a text such as "run and read yesterday". Names come first, so a habit may be called "Sunday roast"."""
    words = text.split(" ")
    sizes = range(min(_MAX_DAY_WORDS, len(words) - 1) + 1)
    splits = [(words[: len(words) - n], words[len(words) - n :]) for n in sizes]
    splits += [(words[n:], words[:n]) for n in sizes[1:]]
    for name_words, day_words in splits:
        which, day = " ".join(name_words), " ".join(day_words)
        if matches(names, which) or all(matches(names, piece) for piece in split_several(which) or [""]):
            if day and len(split_several(text)) > len(split_several(which)) and not find_day(day, caller):
                break  # The last of a list is an unknown habit, and no day.
            return find_habits(names, which), read_day(day, caller)
    only_a_day = len(words) == 1 or words[0].casefold() in ("on", "last", "this") or words[0].isdecimal()
    if only_a_day and (named := find_day(text, caller)):
        return [find_habit(names, "")], named
    return find_habits(names, text), caller.local.date()


def _roots(text: str) -> set[str]:
    """Return the key words without their endings, so that "running" finds "Run"."""
    return {_DOUBLED.sub(r"\1", _ENDING.sub("", word)) for word in keywords(text)}
