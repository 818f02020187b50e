"""How often a habit is to be done, and the periods in which that is counted."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from core.i18n import _, ngettext

Period = Literal["day", "week", "month"]


@dataclass(frozen=True)
class Target:
    times: int = 1
    period: Period = "day"

    def __str__(self) -> str:
        if self.times == 1:
            return {"day": _("every day"), "week": _("once a week"), "month": _("once a month")}[self.period]
        if self.times == 2:
            return {"day": _("twice a day"), "week": _("twice a week"), "month": _("twice a month")}[self.period]
        if self.period == "day":
            return ngettext("{count} time a day", "{count} times a day", self.times)
        if self.period == "week":
            return ngettext("{count} time a week", "{count} times a week", self.times)
        return ngettext("{count} time a month", "{count} times a month", self.times)

    @property
    def ticks_a_day(self) -> int:
        """The most ticks that count on one day. A weekly or monthly target counts days."""
        return self.times if self.period == "day" else 1

    def period_number(self, day: date) -> int:
        """Return a number for the period that holds a day. The next period has the next number."""
        if self.period == "day":
            return day.toordinal()
        return (day.toordinal() - 1) // 7 if self.period == "week" else day.year * 12 + day.month

    def days_around(self, day: date) -> list[date]:
        """Return the days of the period that holds a day. Weeks start on Monday."""
        if self.period == "day":
            return [day]
        first = day - timedelta(days=day.weekday()) if self.period == "week" else day.replace(day=1)
        days = [first + timedelta(days=n) for n in range(7 if self.period == "week" else 31)]
        return [each for each in days if self.period_number(each) == self.period_number(day)]
