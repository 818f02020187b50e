"""Finds the words of a day, date, number or repeat that a reading would leave in the task, so that none is dropped.

`leftovers` looks at the one word on each side of a time. This looks at whole stretches of time words.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from language.en import vocabulary, words
from language.when import parts
from language.when.grammar import first_words
from language.when.parts import Confidence
from language.when.scan import PhraseMatch, Run, Scan
from language.when.slots import Slots
from language.when.tokens import NUMBER
from language.word_list import current_word_list

_MAX_STRETCH = 12
_CALENDAR_WORDS = (
    words.PERIODS
    | words.DAY_NAMES
    | words.SHORT_DAY_NAMES
    | words.MONTH_NAMES
    | words.SHORT_MONTH_NAMES
    | words.UNKNOWN_DAYS
    | {f"{word}{ending}" for word in (*words.DAY_NAMES, "week", "month", "year") for ending in ("s", "'s")}
    | {f"{word}'s" for word in words.MONTH_NAMES}
)
_COUNTABLE = {"weekends", "weekdays", *(f"{name.lower()}s" for name in parts.WEEKDAYS)}  # "in 2 weekends"
# With nothing to qualify, these are part of the task: "walk for 20 minutes".
_MAY_BE_IDLE = (parts.For, parts.Until, parts.Count, parts.Except, parts.Zone, parts.DayParts, parts.Ahead)


@cache
def _numbers() -> frozenset[str]:
    return first_words("number_word") | first_words("ordinal")


@cache
def _time_words() -> frozenset[str]:
    return _CALENDAR_WORDS | _numbers() | words.QUALIFIERS | words.LINKS


class StrayWords:
    """The tokens of a message that are neither its opener nor one of the chosen time phrases."""

    def __init__(self, scan: Scan, chosen: Sequence[PhraseMatch], slots: Slots) -> None:
        self._scan, self._slots, self._runs = scan, slots, scan.runs(chosen)
        spans = [*scan.opener_spans, *((found.start, found.end) for found in chosen)]
        self._taken = {index for start, end in spans for index in range(start, end)}
        self._unchosen = [found for found in scan.found if found.start not in self._taken]
        self._needs_day = not (slots.has_day or slots.repeats)
        # In "remind me at 7 to plan Friday's lunch" the time is complete, and what follows is all task.
        self._set_apart = any(
            scan.opens(run) and (scan.closes(run) or scan.key(run[0].start) in words.PREPOSITIONS) for run in self._runs
        )

    def first(self) -> str | None:
        """Return the first stretch that may change the time, as the user wrote it."""
        if not self._runs or not self._slots.has_time:
            return None
        stretch = next((each for each in self._stretches() if each), None)
        return None if stretch is None else self._scan.quote(stretch.start, stretch.stop).strip(" ,.-")

    def other_day(self) -> PhraseMatch | None:
        """Return a day that the task names where the time has none, as in "a room for a Friday meeting at 5pm"."""
        if not self._needs_day or self._set_apart:
            return None
        return next((found for found in self._unchosen if self._names_a_day(found)), None)

    def trailing_count(self) -> PhraseMatch | None:
        """Return the "5 times" that ends the task of a repeat, and may count its turns."""
        last = self._unchosen[-1] if self._unchosen and self._slots.repeats and not self._slots.count else None
        counts = last and last.has(parts.Count) and self._scan.key(last.end - 1) == "times"
        return last if last and counts and not self._scan.is_word(self._scan.next_word(last.end)) else None

    def may_hide_a_day(self) -> bool:
        """Whether a clock time with no day stands beside words of another language, which may be its day."""
        if current_word_list():  # The days of the user's language are known.
            return False
        scan, own = self._scan, {self._scan.key(at) for run in self._runs for at in range(run[0].start, run[-1].end)}
        if not (self._needs_day and self._slots.times) or own & words.PREPOSITIONS or self._slots.day_parts:
            return False
        said = [token.text for at, token in enumerate(scan.tokens) if token.key[0].isalpha() and at not in self._taken]
        written_in_english = any(key.isalpha() and key != "h" for key in own)  # "5pm", "noon"
        if written_in_english and all(word.isascii() for word in said):
            return False
        return vocabulary.is_foreign(said)

    def _stretches(self) -> Iterator[range | None]:
        yield self._whole_task()
        for run in self._runs:
            yield self._before(run)
            yield self._after(run)
            yield self._day_counted_from(run)
        if self._needs_day and not self._set_apart:
            yield self._unknown_day()

    def _keys(self, stretch: range) -> list[str]:
        return [self._scan.key(index) for index in stretch]

    def _is_time_word(self, index: int) -> bool:
        return index not in self._taken and self._scan.key(index) in _time_words()

    def _whole_task(self) -> range | None:
        """Return the task if it has only time words, and so is the unread part of the time."""
        scan = self._scan
        left = [index for index in range(len(scan.tokens)) if index not in self._taken and scan.is_word(index)]
        if not left or not all(map(self._is_time_word, left)):
            return None
        telling = [index for index in left if scan.key(index) not in words.LINKS]
        keys = {scan.key(index) for index in telling}
        named_as_task = scan.opener and scan.key(left[0]) == "to" and not keys & _numbers()
        if not telling or named_as_task or keys <= {"lunch", "start", "thing"} or self._is_idle(telling):
            return None
        return self._around(telling[0])

    def _around(self, index: int) -> range:
        start, end = index, index + 1
        while self._is_time_word(start - 1) and index - start < _MAX_STRETCH:
            start -= 1
        while self._is_time_word(end) and end - index < _MAX_STRETCH:
            end += 1
        return range(start, end)

    def _is_idle(self, indexes: Sequence[int]) -> bool:
        """Whether tokens lie within phrases that only say how long the task takes, or the like."""
        idle = [range(found.start, found.end) for found in self._unchosen if found.has(*_MAY_BE_IDLE)]
        return all(any(index in span for span in idle) for index in indexes)

    def _before(self, run: Run) -> range | None:
        """Return the time words that lead up to a run, if they seem to be its beginning: "the 40th day of"."""
        end = run[0].start
        if not self._is_time_word(end - 1):
            return None
        stretch = range(self._around(end - 1).start, end)
        keys = [key for key in self._keys(stretch) if key != ","]
        telling = [index for index in stretch if self._scan.key(index) not in words.LINKS]
        if not telling or self._is_idle(telling):
            return None
        last, said = self._scan.key(telling[-1]), set(keys)
        counted = bool(said & _numbers())
        suspect = (
            (keys[-1] == "of" and (counted or last in _CALENDAR_WORDS | words.EDGES))
            or (keys[-1] in ("and", "or", "&") and last in _numbers() and self._scan.key(end) in _numbers())
            or (last in _numbers() and bool(said & {"every", "each"}))
            or (keys[-1] in _numbers() and self._scan.key(end) in _COUNTABLE)
            or (keys[-1] in ("after", "before") and bool(said & words.PERIODS) and self._needs_day)
            or (last == keys[-1] and self._changes_the_day(telling[-1], run))
            or (self._needs_day and self._is_a_numeric_date(stretch))
        )
        return stretch if suspect else None

    def _changes_the_day(self, index: int, run: Run) -> bool:
        """Whether the word straight before a run says which day is meant: "next week's", "feb", "on sports day"."""
        key, before = self._scan.key(index), self._scan.key(index - 1)
        if key in words.UNKNOWN_DAYS or key in ("following", "previous", "nearest", "closest", "alternate"):
            return self._needs_day or run[0].has(parts.Weekday)
        if key in ("mornings", "afternoons", "evenings", "nights"):
            return self._needs_day and before not in _numbers()
        if not self._needs_day or key not in _CALENDAR_WORDS - words.ALSO_PEOPLE:
            return False
        if key in words.PERIODS:
            named = key == "day" and self._scan.key(index - 2) == "on"
            return named or before in words.SELECTORS or (key == "weekend" and before not in words.DETERMINERS)
        return before not in words.DETERMINERS | words.TITLES | words.CONTACT_VERBS

    def _is_a_numeric_date(self, stretch: range) -> bool:
        """Whether a stretch ends in "20.2" or "20-2", and not in "pages 3-25" or "£20.10"."""
        scan, start = self._scan, stretch.stop - 3
        found = start in stretch and re.fullmatch(r"(\d\d?)([-.])(\d\d?)", scan.quote(start, stretch.stop))
        if not found or scan.key(start - 1) in words.SIGNS:
            return False
        return 0 < int(found[3]) <= 12 < int(found[1]) <= 31

    def _after(self, run: Run) -> range | None:
        """Return the time words that follow a run and describe nothing else: "on day 15", "and Friday at 5"."""
        scan, start = self._scan, run[-1].end
        if not self._is_time_word(start):
            return None
        end = start
        while self._is_time_word(end) and end - start < _MAX_STRETCH and not self._starts_the_task(end):
            end += 1
        telling = [index for index in range(start, end) if scan.key(index) not in words.LINKS]
        describes_a_noun = telling and telling[-1] == end - 1 and not self._ends_at(end)
        if not telling or describes_a_noun or self._is_idle(telling):
            return None
        keys = {scan.key(index) for index in telling}
        if keys <= _numbers():  # "at 7 for 4" is a table for four, and "tomorrow, 2 for 1" an offer.
            first = scan.key(start)
            suspect = first in ("and", "&", "on", "+") or (first in ("for", "in") and not self._slots.has_clock)
            return range(start, end) if suspect and scan.is_edge(end) else None
        says_when = keys & (_CALENDAR_WORDS - words.ALSO_PEOPLE) or keys & {"half", "next"} or scan.key(start) == "and"
        before_a_clock = scan.key(start) in ("after", "before") and keys & _numbers()
        return range(start, end) if (says_when or before_a_clock) and telling[-1] == end - 1 else None

    def _ends_at(self, index: int) -> bool:
        """Whether the words before this index describe no noun."""
        return index in self._taken or self._scan.is_edge(index)

    def _starts_the_task(self, index: int) -> bool:
        """Whether this is the "to" of "at 5 to book next week", or a full stop."""
        return self._scan.key(index) == "to" or (self._scan.key(index) == "." and self._scan.key(index + 1) != NUMBER)

    def _day_counted_from(self, run: Run) -> range | None:
        """Return "the next day" where it follows another day, and so is not tomorrow."""
        for found in run:
            relative = self._scan.key(found.end - 1) == "day" and found.parts == (parts.DaysAhead(1),)
            if relative and any(each.has(parts.Weekday, parts.Dates, parts.Week) for each in self._unchosen):
                return range(found.start, found.end)
        return None

    def _unknown_day(self) -> range | None:
        """Return a day that only the user can date: "on payday", "on my birthday", "Mother's Day"."""
        scan = self._scan
        for index, token in enumerate(scan.tokens):
            owned = token.key in ("birthday", "anniversary") and scan.key(index - 2) == "on"
            if token.key == "day" and scan.key(index - 1).endswith("'s") and self._ends_at(index + 1):
                return range(index - 1, index + 1)
            if owned or (token.key in words.UNKNOWN_DAYS and scan.key(index - 1) in ("on", "at")):
                return range(index - 1 - owned, index + 1)
        return None

    def _names_a_day(self, found: PhraseMatch) -> bool:
        scan, first = self._scan, self._scan.key(found.start)
        if not found.has(parts.Weekday, parts.Dates, parts.EitherOrder, parts.Week) or scan.is_in_a_name(found):
            return False
        if found.sure == Confidence.FULLY:
            return True
        if first in words.SHORT_DAY_NAMES:  # "sun cream" and "sat nav" name no day.
            return first not in ("sun", "sat", "wed") and scan.key(found.start - 1) not in words.CONTACT_VERBS
        ends = scan.is_edge(found.end) or scan.key(found.end) in ("is", "with")
        return first == "the" and ends and found.sure > Confidence.NUMBER
