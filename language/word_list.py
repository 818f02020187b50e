"""The few words that the bot knows in a language other than English: CLDR's, and those of `word_lists/`."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from core.i18n import ENGLISH, current_language, locale
from core.user import WEEKDAYS
from core.zones import plain_name

WORD_LISTS = Path(__file__).with_name("word_lists")

_UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow", 2: "overmorrow"}


@dataclass(frozen=True)
class WordList:
    times: Mapping[str, str]  # A phrase, and the English that the time grammar reads in its place.
    short_months: Mapping[str, str]  # Many abbreviations are ordinary words too, so they count only beside a number.
    short_weekdays: Mapping[str, str]
    replies: Mapping[str, str]  # A whole message, and the English that the reader takes in its place.
    not_a_note: tuple[str, ...]  # A message that opens with one of these asks something, and is no note to self.
    before_a_town: tuple[str, ...]
    false_friends: frozenset[str]  # Ordinary words that the grammar has in an English sense, as German "am".
    crisis: tuple[str, ...]  # Whoever writes one of these is told where to get help, with or without a model.
    day_first: bool
    writes_24_hours: bool  # "6:30" is then in the morning.

    def reply(self, text: str) -> str | None:
        """Return the English for a message that is one short reply, such as "¡Sí!"."""
        return self.replies.get(plain_name(text))

    def speaks_of_self_harm(self, text: str) -> bool:
        return any(f" {each}" in f" {plain_name(text)}" for each in self.crisis)

    def asks_something(self, text: str) -> bool:
        return f"{plain_name(text)} ".startswith(tuple(f"{each} " for each in self.not_a_note))


def current_word_list() -> WordList | None:
    """Return the words of the language that is being spoken, or None if it is English or has no list."""
    return None if current_language() == ENGLISH else word_list(current_language())


@cache
def word_list(language: str) -> WordList | None:
    if not (path := WORD_LISTS / f"{language}.toml").exists():
        return None
    listed, cldr, english = tomllib.loads(path.read_text("utf-8")), locale(language), locale(ENGLISH)
    months, days = cldr.months["format"]["abbreviated"], cldr.days["format"]["abbreviated"]
    return WordList(
        times=dict(_cldr_times(language)) | dict(_pairs(listed["times"])),
        short_months={plain_name(months[n]): english.months["format"]["wide"][n].lower() for n in range(1, 13)},
        short_weekdays={plain_name(days[index]): name for index, name in enumerate(WEEKDAYS)},
        replies={plain_name(phrase): meaning for phrase, meaning in _pairs(listed["replies"])},
        not_a_note=tuple(map(plain_name, listed["openings"]["not_a_note"].split(","))),
        before_a_town=tuple(map(plain_name, listed["openings"]["before_a_town"].split(","))),
        false_friends=frozenset(map(plain_name, listed["anywhere"].get("false_friends", "").split(","))),
        crisis=tuple(map(plain_name, listed["anywhere"]["crisis"].split(","))),
        writes_24_hours=listed["writes_24_hours"],
        day_first=cldr.date_formats["short"].pattern.startswith("d"),
    )


def _pairs(table: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    return ((phrase.strip(), meaning) for meaning, phrases in table.items() for phrase in phrases.split(","))


def _cldr_times(language: str) -> Iterator[tuple[str, str]]:
    """Yield CLDR's months, weekdays, near days, units and "in 5 minutes", each with its English."""
    cldr, english = locale(language), locale(ENGLISH)
    fields = cldr._data["date_fields"]  # Babel formats with these, but has no property for them.
    for unit in _UNITS:
        for pattern in cldr._data["unit_patterns"][f"duration-{unit}"]["long"].values():
            if pattern.startswith("{0}") and pattern != cldr._data["unit_patterns"][f"duration-{unit}"]["long"].get(
                "per"
            ):
                yield pattern.removeprefix("{0}"), unit
        for pattern in fields[unit]["future"].values():
            before, _, after = pattern.partition("{0}")
            yield from ((before, "in"), (after, unit)) if before else [(f"#{after}", f"in # {unit}")]
    for field in ("week", "month", "year", *WEEKDAYS):
        relative = fields.get(field[:3] if field in WEEKDAYS else field, {}).get("relative", {})
        yield from ((relative[n], f"{which} {field}") for n, which in enumerate(("this", "next")) if n in relative)
    for context in ("format", "stand-alone"):
        yield from ((name, WEEKDAYS[day]) for day, name in cldr.days[context]["wide"].items())
        yield from (
            (name, english.months["format"]["wide"][n].lower()) for n, name in cldr.months[context]["wide"].items()
        )
    yield from ((name, _NEAR_DAYS[ahead]) for ahead, name in fields["day"]["relative"].items() if ahead in _NEAR_DAYS)
