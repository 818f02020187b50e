"""Times and amounts as a person would write them."""

from datetime import datetime, time, timedelta

from core.user import Caller

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(length: timedelta) -> str:
    """Format a length in its largest unit and, where that matters, the next: "1 hour 5 minutes", "12 days"."""
    seconds = round(length.total_seconds())
    for index, (unit, size) in enumerate(_UNITS[:-1]):
        whole, rest = divmod(seconds, size)
        if whole:
            smaller, smaller_size = _UNITS[index + 1]
            if rest >= smaller_size and (whole < 3 or unit == "hour"):
                return f"{count(whole, unit)} {count(rest // smaller_size, smaller)}"
            return count(whole, unit)
    return count(seconds, "second")


def ago(length: timedelta) -> str:
    minutes = length // timedelta(minutes=1)
    return f"{duration(timedelta(minutes=minutes))} ago" if minutes > 0 else "just now"


def distance(metres: float) -> str:
    if metres < 995:
        return f"{round(metres, -1):.0f} m"
    return f"{metres / 1000:.1f} km" if metres < 99_950 else f"{metres / 1000:,.0f} km"


def day(moment: datetime, caller: Caller) -> str:
    """Format a date as "Tue 12 Jan", with the year unless it is this one."""
    local = moment.astimezone(caller.zone)
    year = "" if local.year == caller.local.year else f" {local.year}"
    return f"{local:%a} {local.day} {local:%b}{year}"


def is_today(instant: datetime, caller: Caller) -> bool:
    return instant.astimezone(caller.zone).date() == caller.local.date()


def time_of_day(local: datetime | time, caller: Caller, *, seconds: bool = False) -> str:
    """Write a wall time on the user's kind of clock: "14:30" or "2:30 pm"."""
    rest = f"{local:%M:%S}" if seconds else f"{local:%M}"
    if caller.twelve_hour:
        return f"{local.hour % 12 or 12}:{rest} {'am' if local.hour < 12 else 'pm'}"
    return f"{local:%H}:{rest}"


def clock(moment: datetime, caller: Caller) -> str:
    """Format a time as "14:30", with seconds only if it is within five minutes of now."""
    local = moment.astimezone(caller.zone)
    close = abs(moment - caller.now) < timedelta(minutes=5)
    shown = time_of_day(local, caller, seconds=close and bool(local.second))
    return shown if caller.zone_known else f"{shown} UTC"


def moment(instant: datetime, caller: Caller) -> str:
    """Format an instant as "tomorrow, Wed 13 Jan, at 09:00" or "Fri 15 Jan at 09:00"."""
    near = _near_day(instant, caller)
    date = f"{near}, {day(instant, caller)}," if near else day(instant, caller)
    return f"{date} at {clock(instant, caller)}"


def brief_moment(instant: datetime, caller: Caller) -> str:
    """Format an instant as "tomorrow at 09:00" or "Fri 15 Jan at 09:00"."""
    return f"{brief_day(instant, caller)} at {clock(instant, caller)}"


def brief_day(instant: datetime, caller: Caller) -> str:
    return _near_day(instant, caller) or day(instant, caller)


def _near_day(instant: datetime, caller: Caller) -> str | None:
    ahead = (instant.astimezone(caller.zone).date() - caller.local.date()).days
    return {-1: "yesterday", 0: "today", 1: "tomorrow"}.get(ahead)
