"""Puts a repeat rule into words."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from core import formatting
from core.schedule import EVERY_DAY, WEEKEND, WORKDAYS, Pick, Repeat
from core.user import Caller
from core.zones import zone_label
from language.when.parts import MONTHS, WEEKDAYS


def describe(rule: Repeat, caller: Caller) -> str:
    """Return a repeat in words, such as "every 2 weeks on Monday at 09:00, until Fri 30 Apr"."""
    after = " after it is done" if rule.after_done else ""
    if rule.unit == "second":
        words = every(rule.every) + after
    else:
        zone = f" {zone_label(rule.zone)} time" if rule.zone != caller.zone.key else ""
        words = f"{_days(rule)}{after and f'{after},'} {_times(rule, caller)}{zone}"
    if skipped := [each for each in rule.skipped if each >= caller.local.date()]:
        words += f", but not on {_listed([formatting.day(caller.midnight(each), caller) for each in skipped])}"
    if rule.count:
        return f"{words}, {formatting.count(rule.count, 'time')} in all"
    if rule.until:
        end = formatting.brief_moment if rule.unit == "second" else formatting.day
        return f"{words}, until {end(rule.until, caller)}"
    return words


def every(seconds: int) -> str:
    single = {1: "second", 60: "minute", 3600: "hour", 86400: "day"}
    return f"every {single.get(seconds) or formatting.duration(timedelta(seconds=seconds))}"


def ordinal(n: int) -> str:
    return f"{n}{'th' if n % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"


def _days(rule: Repeat) -> str:
    period = f"every {rule.unit}" if rule.every == 1 else f"every {rule.every} {rule.unit}s"
    if rule.after_done:
        return period
    if rule.picks:
        month = f" of {MONTHS[rule.month - 1]}" if rule.month else ""
        return f"{period} on the {_listed([_pick(pick) for pick in rule.picks])}{month}"
    if rule.weekdays == EVERY_DAY:
        return period
    days = _kind_of_day(rule.weekdays)
    return f"every {days}" if rule.every == 1 else f"{period} on {days}{'s' if rule.weekdays == WORKDAYS else ''}"


def _pick(pick: Pick) -> str:
    place = "last" if pick.n == -1 else f"{ordinal(-pick.n)} last" if pick.n < 0 else ordinal(pick.n)
    if pick.among == EVERY_DAY:
        return place if pick.n > 0 else f"{place} day"
    return f"{place} {'weekend day' if pick.among == WEEKEND else _kind_of_day(pick.among)}"


def _kind_of_day(weekdays: tuple[int, ...]) -> str:
    return "weekday" if weekdays == WORKDAYS else _listed([WEEKDAYS[day] for day in weekdays])


def _times(rule: Repeat, caller: Caller) -> str:
    moments = [datetime.combine(rule.start, clock) for clock in rule.times]
    gaps = {later - earlier for earlier, later in pairwise(moments)}
    clocks = [formatting.time_of_day(clock, caller) for clock in rule.times]
    if len(moments) > 4 and len(gaps) == 1:
        return f"from {clocks[0]} to {clocks[-1]}, {every(gaps.pop().seconds)}"
    return f"at {_listed(clocks)}"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
