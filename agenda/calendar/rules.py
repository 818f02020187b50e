"""Writes a repeat as an iCalendar RRULE."""

from dataclasses import replace
from datetime import UTC

from agenda.calendar.ical_text import WEEKDAYS
from core.schedule import EVERY_DAY, Pick, Repeat


def rule_of(repeat: Repeat) -> str:
    if (repeat.month, repeat.picks) == (2, (Pick(29),)):  # Calendars would leave out the years that have no such day.
        return rule_of(replace(repeat, picks=(Pick(-1),)))
    if repeat.unit == "month" and repeat.picks == (Pick(31),):  # Likewise the months.
        return rule_of(replace(repeat, picks=(Pick(-1),)))
    if repeat.unit == "second":
        parts = ["FREQ=MINUTELY", f"INTERVAL={max(1, repeat.every // 60)}"]
    else:
        parts = [f"FREQ={repeat.unit.upper().replace('DAY', 'DAI')}LY", f"INTERVAL={repeat.every}"]
    if repeat.weekdays != EVERY_DAY:
        parts.append(f"BYDAY={','.join(WEEKDAYS[day] for day in repeat.weekdays)}")
    elif repeat.unit == "month" and repeat.picks in ((Pick(29),), (Pick(30),)):
        parts += [f"BYMONTHDAY={','.join(map(str, range(28, repeat.picks[0].n + 1)))}", "BYSETPOS=-1"]
    elif repeat.picks and all(pick.among == EVERY_DAY for pick in repeat.picks):
        parts.append(f"BYMONTHDAY={','.join(str(pick.n) for pick in repeat.picks)}")
    elif repeat.picks:
        among = ",".join(WEEKDAYS[day] for day in repeat.picks[0].among)
        parts += [f"BYDAY={among}", f"BYSETPOS={','.join(str(pick.n) for pick in repeat.picks)}"]
    if repeat.month:
        parts.append(f"BYMONTH={repeat.month}")
    if len(repeat.times) > 1:
        parts.append(f"BYHOUR={','.join(str(each.hour) for each in repeat.times)}")
    return ";".join(parts + ([f"UNTIL={repeat.until.astimezone(UTC):%Y%m%dT%H%M%SZ}"] if repeat.until else []))
