"""Reads requests for quiet, such as "don't message me before ten". They can only make the gate stricter."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta

from core.errors import Refusal, ZoneNeeded
from core.i18n import _, lazy, ngettext
from core.schedule import EVERY_DAY, wall_time
from core.user import Caller, Hours, Preferences, Window
from language import when
from language.en.time_rules.windows import AFTERNOON, MORNING, NIGHT
from language.when import parts
from language.when.hours import as_written, is_possible, window_parts
from language.when.local_words import in_english
from language.when.types import ResolveContext, Unclear
from language.when.which_hour import stretch, time_of

MAX_WINDOWS = 20

_USUAL_MUTE = "2h"
_SOME_TIME = re.compile(r"(?:an? )?(?:little |short )?(?:while|bit|moment|spell)|awhile|now|some time")
# Translators: It follows the name of a setting.
_WINDOWS_LOOK_LIKE = lazy("should look like “weekdays 09:00-12:00; sun”, or be off")
_DAYS = (parts.Weekday, parts.OnDays)


def read_mute(words: str, caller: Caller) -> datetime | None:
    """Read the argument of a mute command: its end, by default in two hours, or None for "off"."""
    if words.casefold() in ("off", "stop", "end", "0"):
        return None
    if (until := mute_end(words or _USUAL_MUTE, caller)) is None:
        raise Refusal(_("For how long? Try /mute 2h, /mute until Monday, or /mute off."))
    return until


def mute_end(words: str, caller: Caller) -> datetime | None:
    """Read how long to keep quiet. "Tomorrow" is all of that day, and "until tomorrow" ends in its morning."""
    words = re.sub(
        r"^(?:(?:for|over|during)\s+)?(?:the\s+)?(?:next\s+(?=\d|few|couple|two|three|hour))?|\W*\bplease\W*$",
        "",
        in_english(words).strip(" .!").casefold(),
    )
    words = _USUAL_MUTE if _SOME_TIME.fullmatch(words) else "an hour" if words == "hour" else words
    end = re.sub(r"^(?:until|till|til|before)\s+", "", words)
    if end == words and (whole := _end_of_period(words, caller)):
        return whole
    lengths = [f"in {words}", f"in {words} hours"] if words.isdecimal() else [f"in {words}"] if end == words else []
    for phrase in (*lengths, end, f"at {end}"):
        reading = when.read_time(phrase, caller)
        is_a_range = reading.slots.times is not None and reading.slots.times.end is not None
        if reading.schedule and not (reading.schedule.repeat or is_a_range):
            if reading.needs_zone and not caller.zone_known:
                raise ZoneNeeded
            return reading.schedule.first
    return None


def _end_of_period(words: str, caller: Caller) -> datetime | None:
    """Return the end of a day, a part of a day, a week or a month that the words name as a whole."""
    words = re.sub(r"^(?:rest of|remainder of|all of|all|whole) (?:the )?", "", words)
    words = re.sub(r"^(morning|afternoon|evening|week|weekend|month)$", r"this \1", words.removeprefix("day "))
    words = {"day": "today", "night": "tonight"}.get(words, words)
    reading, today = when.read(words, caller), caller.local.date()
    slots = reading.slots
    if reading.task or slots.times or slots.repeats:
        return None
    match slots.day:
        case parts.DaysAhead(days) if days >= 0:
            last = today + timedelta(days=days)
        case parts.Week(ahead, () | (5, 6)):
            last = today + timedelta(days=7 * ahead + 6 - today.weekday())
        case parts.Dates((), parts.Month(months_ahead=0)):
            last = (today.replace(day=1) + timedelta(days=31)).replace(day=1) - timedelta(days=1)
        case _:
            return None
    part = slots.day_parts.parts[-1].name if slots.day_parts else None
    hours = {"morning": MORNING, "afternoon": AFTERNOON}.get(part or "")
    end = wall_time(last, hours.end, caller.zone) if hours else caller.midnight(last + timedelta(days=1))
    return end if end > caller.now else None


def quiet_windows(words: str, caller: Caller) -> list[Window]:
    """Return the standing windows that some words name, such as "after 10pm or before 8" or "on weekends".

    There are none for a single stretch that starts now, such as "for 2 hours" or "until Monday": see `mute_end`.
    """
    found = list(window_parts(words))
    only_until = all(isinstance(part, parts.Limit) and part.side == "until" for part in found)
    if only_until or parts.OneOff() in found:
        return []
    try:
        windows = [window for group in _groups(found) for window in _windows(group, caller)]
    except Unclear:
        return []
    return list(dict.fromkeys(windows))


def with_windows(preferences: Preferences, new: Sequence[Window], caller: Caller) -> tuple[Window, ...]:
    """Return a user's do-not-disturb windows with some more, and without those that are over."""
    kept = [each for each in preferences.dnd if not each.is_over(caller.local)]
    return tuple(dict.fromkeys([*kept, *new]))[:MAX_WINDOWS]


def parse_windows(text: str) -> tuple[Window, ...]:
    """Parse the do-not-disturb setting, such as "weekdays 09:00-12:00; sun"."""
    if text.lower() in ("off", "none"):
        return ()
    found = []
    for piece in re.split(r";|(?<=\d),", text.lower()):
        named = list(window_parts(piece))
        days, hours = _days(named), _setting_hours(piece, named)
        if not (days or hours) or Hours(time(0), time(0)) in hours:
            raise ValueError(_(_WINDOWS_LOOK_LIKE))
        found += [Window(days or EVERY_DAY, each) for each in hours] or [Window(days)]
    if len(found) > MAX_WINDOWS:
        # Translators: It follows the name of a setting.
        raise ValueError(ngettext("can have {count} window at most", "can have {count} windows at most", MAX_WINDOWS))
    return tuple(found)


def _setting_hours(piece: str, named: Sequence[object]) -> list[Hours]:
    """Return the hours in one piece of the setting, where a span is on the 24-hour clock unless it has am or pm."""
    spans = [part for part in named if isinstance(part, parts.Times)]
    if spans and all(span.end and is_possible(span.clocks[0]) and is_possible(span.end) for span in spans):
        return [Hours(as_written(span.clocks[0]), as_written(span.end)) for span in spans if span.end]
    hours = _limits(named) if not spans else []
    if not hours and re.search(r"\d", piece):
        raise ValueError(_(_WINDOWS_LOOK_LIKE))
    return hours or [part for part in named if isinstance(part, Hours)]


def _groups(found: Sequence[object]) -> Iterator[list[object]]:
    """Split "before 8 on weekdays and before 10 on Sundays" into its windows, each with its days and hours."""
    group: list[object] = []
    for part in found:
        kinds = [isinstance(each, _DAYS) for each in group if not isinstance(each, parts.Except)]
        if len(set(kinds)) == 2 and isinstance(part, _DAYS) == kinds[0] and not isinstance(part, Hours | parts.Except):
            yield group
            group = []
        group.append(part)
    yield group


def _windows(group: Sequence[object], caller: Caller) -> list[Window]:
    context = ResolveContext(caller.now, caller.zone)
    spans = [Hours(*map(time_of, stretch(part, None, context))) for part in group if isinstance(part, parts.Times)]
    hours = spans + _limits(group) or [part for part in group if isinstance(part, Hours)]
    if any(isinstance(part, parts.Limit) and not is_possible(part.clock) for part in group):
        return []
    days, today = _days(group), caller.local.date()
    once = len(days) == 1 and not any(isinstance(part, parts.OnDays | parts.Except) for part in group)
    last_day = today + timedelta(days=(days[0] - today.weekday()) % 7) if once else None
    return [Window(days or EVERY_DAY, each, last_day) for each in hours] or (
        [Window(days, None, last_day)] if days else []
    )


def _limits(group: Sequence[object]) -> list[Hours]:
    """Return the hours before and after some clock times, the early ones first."""
    limits = [part for part in group if isinstance(part, parts.Limit) and is_possible(part.clock)]
    early = [Hours(time(0), as_written(part.clock, pm_below=5)) for part in limits if part.side != "after"]
    starts = [as_written(part.clock, pm_below=12) for part in limits if part.side == "after"]
    # "After midnight" and "after 1am" last for the night, and not for the whole day.
    late = [Hours(start, NIGHT.end if start < time(5) else time(0)) for start in starts]
    return early + late


def _days(group: Sequence[object]) -> tuple[int, ...]:
    days = {part.day for part in group if isinstance(part, parts.Weekday)}
    days |= {day for part in group if isinstance(part, parts.OnDays) for day in part.days}
    if excepted := {day for part in group if isinstance(part, parts.Except) for day in part.days}:
        days = (days or set(EVERY_DAY)) - excepted
    return tuple(sorted(days))
