"""Puts a repeat rule into words."""

import re
from datetime import datetime, timedelta
from itertools import groupby, pairwise

from core import formatting
from core.i18n import ENGLISH, _, current_language, languages, lazy_pgettext, locale, ngettext, pgettext, speaking
from core.schedule import EVERY_DAY, WEEKEND, WORKDAYS, Pick, Repeat
from core.user import Caller
from core.zones import zone_label

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_WEEKDAYS = (
    # Translators: These fill “every {weekdays}” and “{period} on {weekdays}”, alone or in a list. Inflect them to fit.
    lazy_pgettext("day of a weekly repeat", "Monday"),
    lazy_pgettext("day of a weekly repeat", "Tuesday"),
    lazy_pgettext("day of a weekly repeat", "Wednesday"),
    lazy_pgettext("day of a weekly repeat", "Thursday"),
    lazy_pgettext("day of a weekly repeat", "Friday"),
    lazy_pgettext("day of a weekly repeat", "Saturday"),
    lazy_pgettext("day of a weekly repeat", "Sunday"),
)
# For each kind of day: one counted from the month's start, the last, and one counted from the end.
_PICKS = {
    EVERY_DAY: (
        # Translators: These fill “{period} on the {days}”. {nth} is a bare number: add ending, article, preposition.
        lazy_pgettext("day in a month", "{nth}"),
        lazy_pgettext("day in a month", "last day"),
        lazy_pgettext("day in a month", "{nth} last day"),
    ),
    WORKDAYS: (
        lazy_pgettext("day in a month", "{nth} weekday"),
        lazy_pgettext("day in a month", "last weekday"),
        lazy_pgettext("day in a month", "{nth} last weekday"),
    ),
    WEEKEND: (
        lazy_pgettext("day in a month", "{nth} weekend day"),
        lazy_pgettext("day in a month", "last weekend day"),
        lazy_pgettext("day in a month", "{nth} last weekend day"),
    ),
    (0,): (
        lazy_pgettext("day in a month", "{nth} Monday"),
        lazy_pgettext("day in a month", "last Monday"),
        lazy_pgettext("day in a month", "{nth} last Monday"),
    ),
    (1,): (
        lazy_pgettext("day in a month", "{nth} Tuesday"),
        lazy_pgettext("day in a month", "last Tuesday"),
        lazy_pgettext("day in a month", "{nth} last Tuesday"),
    ),
    (2,): (
        lazy_pgettext("day in a month", "{nth} Wednesday"),
        lazy_pgettext("day in a month", "last Wednesday"),
        lazy_pgettext("day in a month", "{nth} last Wednesday"),
    ),
    (3,): (
        lazy_pgettext("day in a month", "{nth} Thursday"),
        lazy_pgettext("day in a month", "last Thursday"),
        lazy_pgettext("day in a month", "{nth} last Thursday"),
    ),
    (4,): (
        lazy_pgettext("day in a month", "{nth} Friday"),
        lazy_pgettext("day in a month", "last Friday"),
        lazy_pgettext("day in a month", "{nth} last Friday"),
    ),
    (5,): (
        lazy_pgettext("day in a month", "{nth} Saturday"),
        lazy_pgettext("day in a month", "last Saturday"),
        lazy_pgettext("day in a month", "{nth} last Saturday"),
    ),
    (6,): (
        lazy_pgettext("day in a month", "{nth} Sunday"),
        lazy_pgettext("day in a month", "last Sunday"),
        lazy_pgettext("day in a month", "{nth} last Sunday"),
    ),
}
_PICKS_AMONG_SEVERAL = (
    # Translators: {weekdays} is a list of plain names, of whose days in the month one is picked.
    lazy_pgettext("day in a month", "{nth} {weekdays}"),
    lazy_pgettext("day in a month", "last {weekdays}"),
    lazy_pgettext("day in a month", "{nth} last {weekdays}"),
)


def describe(rule: Repeat, caller: Caller) -> str:
    """Return a repeat in words, such as "every 2 weeks on Monday at 09:00, until Fri 30 Apr"."""
    words = describe_days(rule)
    if rule.after_done:
        # Translators: {period} is "every 3 days" or the like.
        words = _("{period} after it is done", period=words)
    if rule.unit != "second":
        words += (", " if rule.after_done else " ") + _times(rule, caller)
    if skipped := _skipped(rule, caller):
        # Translators: {repeat}, here and elsewhere, is a phrase such as "every Monday at 09:00".
        words = _("{repeat}, but not on {dates}", repeat=words, dates=formatting.listed(skipped))
    if rule.count:
        return ngettext("{repeat}, {count} time in all", "{repeat}, {count} times in all", rule.count, repeat=words)
    if rule.until:
        end = formatting.brief_moment if rule.unit == "second" else formatting.day
        return _("{repeat}, until {when}", repeat=words, when=end(rule.until, caller))
    return words


def _skipped(rule: Repeat, caller: Caller) -> list[str]:
    """Return the skipped days that are still to come, with three or more in a row as a range."""
    days = [each for each in rule.skipped if each >= caller.local.date()]
    written = []
    for _offset, run in groupby(enumerate(days), lambda each: each[1].toordinal() - each[0]):
        names = [formatting.day(caller.midnight(day), caller) for _at, day in run]
        written += [f"{names[0]} – {names[-1]}"] if len(names) > 2 else names
    return written


def describe_days(rule: Repeat) -> str:
    """Return a repeat without its times of day or its end, such as "every month on the last Friday"."""
    period = _period(rule)
    if rule.after_done or rule.unit == "second":
        return period
    if rule.picks:
        days = formatting.listed(map(_pick, rule.picks))
        if rule.month:
            month = locale().months["format"]["wide"][rule.month]
            # Translators: {month} is in the form that it has in a date, such as the genitive.
            return _("{period} on the {days} of {month}", period=period, days=days, month=month)
        # Translators: {period} is "every month" or the like, and {days} lists texts of the context "day in a month".
        return _("{period} on the {days}", period=period, days=days)
    if rule.weekdays == EVERY_DAY:
        return period
    if rule.weekdays == WORKDAYS:
        # Translators: A weekday is one of Monday to Friday.
        return _("every weekday") if rule.every == 1 else _("{period} on weekdays", period=period)
    names = formatting.listed(_(_WEEKDAYS[day]) for day in rule.weekdays)
    if rule.every == 1:
        # Translators: {weekdays} lists one or more texts of the context "day of a weekly repeat".
        return _("every {weekdays}", weekdays=names)
    # Translators: {period} is "every 2 weeks" or the like, and {weekdays} is as in “every {weekdays}”.
    return _("{period} on {weekdays}", period=period, weekdays=names)


def every(seconds: int) -> str:
    """Return a gap in words, such as "every hour" or "every 10 minutes"."""
    if seconds % _DAY == 0:
        return _every_days(seconds // _DAY)
    if seconds < _DAY and seconds % _HOUR == 0:
        hours = seconds // _HOUR
        return _("every hour") if hours == 1 else ngettext("every {count} hour", "every {count} hours", hours)
    if seconds < _HOUR and seconds % _MINUTE == 0:
        minutes = seconds // _MINUTE
        return _("every minute") if minutes == 1 else ngettext("every {count} minute", "every {count} minutes", minutes)
    # Translators: {duration} is an uneven length, such as "1 hour 30 minutes".
    return _("every {duration}", duration=formatting.duration(timedelta(seconds=seconds)))


def timer_title(seconds: int) -> str:
    """Return the text of a timer that was given no label."""
    return _("Timer for {duration}", duration=formatting.duration(timedelta(seconds=seconds)))


def is_timer_title(text: str, seconds: int) -> bool:
    """Whether a text is that of an unlabelled timer of some length, in whichever language it was set."""
    if re.findall(r"\d+", text) != re.findall(r"\d+", timer_title(seconds)):  # This spares loading the catalogs.
        return False
    for language in (current_language(), *languages()):
        with speaking(language):
            if text == timer_title(seconds):
                return True
    return False


def _period(rule: Repeat) -> str:
    n = rule.every
    match rule.unit:
        case "second":
            return every(n)
        case "day":
            return _every_days(n)
        case "week":
            return _("every week") if n == 1 else ngettext("every {count} week", "every {count} weeks", n)
        case "month":
            return _("every month") if n == 1 else ngettext("every {count} month", "every {count} months", n)
        case "year":
            return _("every year") if n == 1 else ngettext("every {count} year", "every {count} years", n)


def _every_days(days: int) -> str:
    return _("every day") if days == 1 else ngettext("every {count} day", "every {count} days", days)


def _pick(pick: Pick) -> str:
    from_start, last, from_end = _PICKS.get(pick.among, _PICKS_AMONG_SEVERAL)
    form = last if pick.n == -1 else from_end if pick.n < 0 else from_start
    return _(form, nth=_ordinal(abs(pick.n)), weekdays=formatting.listed(map(formatting.weekday, pick.among)))


def _ordinal(n: int) -> str:
    """Return "3rd" in English. Elsewhere the ending depends on the noun, so the translation adds it."""
    if current_language() != ENGLISH:
        return str(n)
    return f"{n}{'th' if n % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"


def _times(rule: Repeat, caller: Caller) -> str:
    moments = [datetime.combine(rule.start, clock) for clock in rule.times]
    gaps = {later - earlier for earlier, later in pairwise(moments)}
    clocks = [formatting.time_of_day(clock, caller) for clock in rule.times]
    if len(moments) > 4 and len(gaps) == 1:
        # Translators: It follows the days of a repeat. {period} is "every hour" or the like.
        words = _("from {start} to {end}, {period}", start=clocks[0], end=clocks[-1], period=every(gaps.pop().seconds))
    else:
        words = pgettext("after the days of a repeat", "at {times}", times=formatting.listed(clocks))
    if rule.zone == caller.zone.key:
        return words
    # Translators: As in "at 09:00 Europe/Berlin time".
    return _("{times} {zone} time", times=words, zone=zone_label(rule.zone))
