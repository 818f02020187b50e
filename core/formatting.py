"""Dates, times, amounts and lists as a person would write them, in the current language."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Literal

from core.i18n import ENGLISH, _, cached_by_language, current_language, locale, ngettext, npgettext, number, pgettext
from core.user import Caller

Skeleton = Literal["MMMd", "yMMMd", "MMMEd", "yMMMEd", "MMMMd", "yMMMMd", "MMMMEEEEd", "yMMMMEEEEd", "yMMMM"]

# CLDR's English is American. Betimes puts the day first, and no comma after the weekday or before "and".
_ENGLISH_DATES = {
    "MMMd": "d MMM",
    "yMMMd": "d MMM y",
    "MMMEd": "E d MMM",
    "yMMMEd": "E d MMM y",
    "MMMMd": "d MMMM",
    "yMMMMd": "d MMMM y",
    "MMMMEEEEd": "EEEE d MMMM",
    "yMMMMEEEEd": "EEEE d MMMM y",
    "yMMMM": "MMMM y",
}
_ENGLISH_LISTS = "en_GB"
_MINUTE, _HOUR, _DAY = 60, 3600, 86400


def listed(items: Iterable[str], style: Literal["standard", "or"] = "standard") -> str:
    """Join words as "a, b and c", or as "a, b or c"."""
    from babel.lists import format_list

    language = current_language()
    return format_list(list(items), style, locale(_ENGLISH_LISTS if language == ENGLISH else language))


def quoted(text: str) -> str:
    """Put text in the language's quotation marks."""
    return _("“{text}”", text=text)


def duration(length: timedelta) -> str:
    """Format a length in its largest unit and, where that matters, the next: "1 hour 5 minutes", "12 days"."""
    return " ".join(_amount(whole, unit) for whole, unit in _largest_units(length))


def ahead(length: timedelta) -> str:
    """Format a length from now: "in 1 hour 5 minutes"."""
    return pgettext("from now", "in {duration}", duration=_inflected(length))


def ago(length: timedelta) -> str:
    """Format a length before now, in whole minutes: "5 minutes ago" or "just now"."""
    minutes = length // timedelta(minutes=1)
    return _("{duration} ago", duration=_inflected(timedelta(minutes=minutes))) if minutes > 0 else _("just now")


def _largest_units(length: timedelta) -> list[tuple[int, int]]:
    """Return one or two amounts, each with the seconds in its unit."""
    seconds = round(length.total_seconds())
    for unit, smaller in ((_DAY, _HOUR), (_HOUR, _MINUTE), (_MINUTE, 1)):
        whole, rest = divmod(seconds, unit)
        if whole and rest >= smaller and (whole < 3 or unit == _HOUR):
            return [(whole, unit), (rest // smaller, smaller)]
        if whole:
            return [(whole, unit)]
    return [(seconds, 1)]


def _amount(whole: int, unit: int) -> str:
    if unit == _DAY:
        return ngettext("{count} day", "{count} days", whole)
    if unit == _HOUR:
        return ngettext("{count} hour", "{count} hours", whole)
    if unit == _MINUTE:
        return ngettext("{count} minute", "{count} minutes", whole)
    return ngettext("{count} second", "{count} seconds", whole)


def _inflected(length: timedelta) -> str:
    """Format a length in the grammatical case that "in" and "ago" take: German has "2 Tage" but "in 2 Tagen"."""
    words = []
    for whole, unit in _largest_units(length):
        if unit == _DAY:
            words.append(npgettext("with “in” or “ago”", "{count} day", "{count} days", whole))
        elif unit == _HOUR:
            words.append(npgettext("with “in” or “ago”", "{count} hour", "{count} hours", whole))
        elif unit == _MINUTE:
            words.append(npgettext("with “in” or “ago”", "{count} minute", "{count} minutes", whole))
        else:
            words.append(npgettext("with “in” or “ago”", "{count} second", "{count} seconds", whole))
    return " ".join(words)


def distance(metres: float) -> str:
    """Format a distance as "350 m" or "1.2 km"."""
    if metres < 995:
        return _("{number} m", number=number(round(metres, -1)))
    return _("{number} km", number=number(metres / 1000, 1 if metres < 99_950 else 0))


def calendar_date(local: date, skeleton: Skeleton) -> str:
    """Write the fields of a date that a CLDR skeleton names, in the language's order: "MMMd" gives "12 Jan"."""
    return _calendar_date(date(local.year, local.month, local.day), skeleton)


@cached_by_language(512)
def _calendar_date(local: date, skeleton: Skeleton) -> str:
    from babel.dates import format_date

    language = current_language()
    if language == ENGLISH:
        pattern = _ENGLISH_DATES[skeleton]
    elif skeleton == "yMMMMEEEEd":
        pattern = "full"
    elif skeleton == "yMMMMd":
        pattern = "long"
    elif skeleton == "MMMMEEEEd":  # CLDR has no pattern of its own for this in most languages.
        pattern = f"EEEE, {locale(language).datetime_skeletons['MMMMd'].pattern}"
    else:
        pattern = locale(language).datetime_skeletons[skeleton].pattern
    return format_date(local, pattern, locale(language))


def weekday(index: int, *, short: bool = False) -> str:
    """Return the name of a weekday, with Monday as 0."""
    return str(locale().days["format"]["abbreviated" if short else "wide"][index])


def month(index: int, *, short: bool = False) -> str:
    """Return the name of a month as it stands without a day, with January as 1."""
    return str(locale().months["stand-alone"]["abbreviated" if short else "wide"][index])


def capitalized(text: str) -> str:
    """Raise the first letter, as a date or a phrase needs at the start of a line."""
    return text[:1].upper() + text[1:]


def day(moment: datetime, caller: Caller) -> str:
    """Format a date as "Tue 12 Jan", with the year unless it is this one."""
    local = moment.astimezone(caller.zone)
    return calendar_date(local, "MMMEd" if local.year == caller.local.year else "yMMMEd")


def is_today(instant: datetime, caller: Caller) -> bool:
    return _days_ahead(instant, caller) == 0


def time_of_day(local: datetime | time, caller: Caller, *, seconds: bool = False) -> str:
    """Write a wall time on the user's kind of clock: "14:30" or "2:30 pm"."""
    from babel.dates import format_time

    pattern = ("h:mm:ss a" if seconds else "h:mm a") if caller.twelve_hour else ("HH:mm:ss" if seconds else "HH:mm")
    return format_time(time(local.hour, local.minute, local.second), pattern, locale=locale()).lower()


def clock(moment: datetime, caller: Caller) -> str:
    """Format a time as "14:30", with seconds only if it is within five minutes of now."""
    local = moment.astimezone(caller.zone)
    close = abs(moment - caller.now) < timedelta(minutes=5)
    shown = time_of_day(local, caller, seconds=close and bool(local.second))
    return shown if caller.zone_known else f"{shown} UTC"


def moment(instant: datetime, caller: Caller) -> str:
    """Format an instant as "tomorrow, Wed 13 Jan, at 09:00" or "Fri 15 Jan at 09:00"."""
    if near := _near_day(instant, caller):
        # Translators: {near} is "yesterday", "today" or "tomorrow".
        return _("{near}, {date}, at {time}", near=near, date=day(instant, caller), time=clock(instant, caller))
    return brief_moment(instant, caller)


def brief_moment(instant: datetime, caller: Caller) -> str:
    """Format an instant as "tomorrow at 09:00" or "Fri 15 Jan at 09:00"."""
    if near := _near_day(instant, caller):
        # Translators: {near} is "yesterday", "today" or "tomorrow".
        return _("{near} at {time}", near=near, time=clock(instant, caller))
    return _("{date} at {time}", date=day(instant, caller), time=clock(instant, caller))


def brief_day(instant: datetime, caller: Caller) -> str:
    """Format a date as "tomorrow" or "Fri 15 Jan"."""
    return _near_day(instant, caller) or day(instant, caller)


def _near_day(instant: datetime, caller: Caller) -> str | None:
    days = _days_ahead(instant, caller)
    return _("yesterday") if days == -1 else _("today") if days == 0 else _("tomorrow") if days == 1 else None


def _days_ahead(instant: datetime, caller: Caller) -> int:
    return (instant.astimezone(caller.zone).date() - caller.local.date()).days
