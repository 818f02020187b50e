"""What a user's answers to earlier nudges say about how welcome more would be. It does no I/O."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from core.subject import Subject
from proactive.candidate import Priority
from storage.ledger import LedgerEntry

LOOK_BACK = timedelta(days=14)
WEEK = timedelta(days=7)

_LOWEST, _HIGHEST = 0.2, 1.5
_MIN_SAMPLES = 5  # Nudges in an hour of the day, before that hour is judged.
# How much each outcome counts, and how much of that in favour. Silence says less than a tap.
_WEIGHTS = {"accepted": (1, 1), "later": (0.5, 0.25), "dismissed": (1.5, 0), "ignored": (0.25, 0), "seen": (0, 0)}
_PRIOR = 2, 0.4  # So that a new user starts at half the quota, and one answer does not decide.
_COOL_DOWN = timedelta(days=3)
_FIRST_GAP = timedelta(hours=12)


@dataclass(frozen=True)
class Reception:
    judged: tuple[LedgerEntry, ...]  # Nudges of the last 14 days that have an outcome, oldest first.
    zone: ZoneInfo
    now: datetime

    @cached_property
    def multiplier(self) -> float:
        weights = [_WEIGHTS[each.outcome] for each in self.judged if each.outcome and self.now - each.at < WEEK]
        counted, in_favour = map(sum, zip(_PRIOR, *weights, strict=True))
        return min(_HIGHEST, _LOWEST + 1.6 * in_favour / counted)

    @cached_property
    def unwelcome_hours(self) -> frozenset[int]:
        seen, rejected = self._hours(self.judged), self._hours(_dismissed(self.judged))
        return frozenset(
            hour for hour, number in seen.items() if number >= _MIN_SAMPLES and 2 * rejected[hour] >= number
        )

    @cached_property
    def trusts_urgency(self) -> bool:
        urgent = [each for each in self.judged if each.priority == Priority.HIGH]
        return not urgent or 2 * len(_dismissed(urgent)) < len(urgent)

    @cached_property
    def last_dismissal(self) -> datetime | None:
        return max((each.judged_at or each.at for each in _dismissed(self.judged)), default=None)

    def cool_until(self, subject: Subject) -> datetime | None:
        """Return the end of a subject's cool-down, if its nudges were dismissed more often than welcomed."""
        on_it = self._on(subject)
        rejected = _dismissed(on_it)
        if not rejected or len(rejected) <= sum(each.outcome in ("accepted", "later") for each in on_it):
            return None
        return (rejected[-1].judged_at or rejected[-1].at) + _COOL_DOWN * len(rejected)

    def ignored_until(self, subject: Subject) -> datetime | None:
        """Return the end of the pause on a subject whose nudges were ignored. It doubles with each one in a row."""
        streak: list[LedgerEntry] = []
        for each in self._on(subject):
            streak = [*streak, each] if each.outcome == "ignored" and self.now - each.at < WEEK else []
        return streak[-1].at + _FIRST_GAP * 2 ** min(len(streak) - 1, 4) if streak else None

    def _on(self, subject: Subject) -> list[LedgerEntry]:
        return [each for each in self.judged if each.subject == subject]

    def _hours(self, entries: Iterable[LedgerEntry]) -> Counter[int]:
        return Counter(each.at.astimezone(self.zone).hour for each in entries)


def _dismissed(entries: Iterable[LedgerEntry]) -> list[LedgerEntry]:
    return [each for each in entries if each.outcome == "dismissed"]
