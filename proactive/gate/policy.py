"""The gate. It has the last word on every nudge, and none on a reminder that was asked for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from core.subject import Subject
from core.user import MAX_NUDGES_A_DAY, Caller, Hours, Preferences
from language.keywords import stems, word_overlap
from proactive.candidate import Candidate, Priority
from proactive.gate.reception import WEEK, Reception
from storage import ledger, tick_schedule
from storage.attention import AttentionNote
from storage.database import Database
from storage.held_candidates import HoldReason
from storage.ledger import LedgerEntry

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
AN_HOUR = 2
PER_TOPIC = {HOUR: 1, DAY: 2, WEEK: 4}
AFTER_DISMISSAL = timedelta(hours=3)
CHASED_AGAIN_AFTER = timedelta(hours=12)

_NEARLY_THE_SAME = 0.85
_STEP = timedelta(minutes=5)
_STRIDE = 6  # Steps that the search for an opening takes at once.
_FORESIGHT = timedelta(hours=12)


@dataclass(frozen=True)
class NudgePolicy:
    """Decides from the ledger, with no I/O, whether a nudge may be sent. A queued nudge counts as a sent one."""

    caller: Caller
    preferences: Preferences
    quiet_hours: Hours
    recent: tuple[LedgerEntry, ...] = ()
    notes: tuple[AttentionNote, ...] = ()
    reminded: Mapping[str, datetime] = field(default_factory=dict)  # Occasions that a reminder covers, and till when.
    postponed: frozenset[str] = frozenset()  # The occasions that the user asked to hear of again.
    busy: tuple[tuple[datetime, datetime], ...] = ()

    def check(self, candidate: Candidate, now: datetime | None = None) -> HoldReason | None:
        """Return the first reason to hold a candidate back, or None if it passes."""
        now = now or self.caller.now
        if (key := (candidate.priority, now)) not in self._closed:
            self._closed[key] = self.closed(*key)
        return self._closed[key] or self._on_topic(candidate, now)

    def closed(self, priority: Priority, now: datetime) -> HoldReason | None:
        """Return the first reason to hold back any nudge of this priority, whatever its topic."""
        preferences, local = self.preferences, now.astimezone(self.caller.zone)
        urgent = priority == Priority.HIGH and self.reception.trusts_urgency
        gap, dismissed = timedelta(minutes=preferences.proactive_minutes), self.reception.last_dismissal
        today = _count_messages(self._nudges, now, DAY)
        refusals = {
            HoldReason.OFF: not preferences.proactive,
            HoldReason.QUIET_HOURS: local.time() in self.quiet_hours,
            HoldReason.DO_NOT_DISTURB: any(local in window for window in preferences.dnd),
            HoldReason.MUTED: preferences.is_muted(now),
            HoldReason.IN_EVENT: any(start <= now < end for start, end in self.busy),
            HoldReason.UNWELCOME_HOUR: not urgent and local.hour in self.reception.unwelcome_hours,
            HoldReason.HARD_LIMIT: today >= MAX_NUDGES_A_DAY,
            HoldReason.DAILY_QUOTA: not urgent and today >= self.daily_quota,
            HoldReason.HOURLY_QUOTA: not urgent and _count_messages(self._nudges, now, HOUR) >= self.hourly_quota,
            HoldReason.GAP: any(now < entry.at + gap for entry in self._nudges),
            HoldReason.DISMISSAL: dismissed is not None and now < dismissed + max(AFTER_DISMISSAL, 2 * gap),
        }
        return next((reason for reason, refuses in refusals.items() if refuses), None)

    def opens_at(self, candidate: Candidate) -> datetime:
        """Return when to check a refused candidate again: just before it would pass, or within twelve hours."""
        now = self.caller.now
        moments = [now + _STEP * step for step in range(1, _FORESIGHT // _STEP)]
        passes = (at for at in range(0, len(moments), _STRIDE) if self.check(candidate, moments[at]) is None)
        near = next(passes, len(moments))
        # Nearly a step early, since ticks in real time are not evenly spaced.
        stretch = moments[max(0, near - _STRIDE) : near + 1]
        opening = next((moment for moment in stretch if self.check(candidate, moment) is None), now + _FORESIGHT)
        return opening - _STEP + timedelta(seconds=1)

    @staticmethod
    async def record_sent(db: Database, user_id: int, entry_id: int, now: datetime) -> None:
        """Mark a nudge as delivered. It counts against the quotas from this moment."""
        await ledger.close(db, entry_id, "sent", now)
        await tick_schedule.soon(db, user_id)

    @cached_property
    def reception(self) -> Reception:
        return Reception(tuple(each for each in self._nudges if each.outcome), self.caller.zone, self.caller.now)

    @property
    def daily_quota(self) -> int:
        """The nudges allowed in a day. Good reception raises the usual quota, but not one that the user has lowered."""
        chosen, usual = self.preferences.daily_nudges, Preferences().daily_nudges
        scaled = max(1, round(max(chosen, usual) * self.reception.multiplier))
        return min(scaled, chosen if chosen < usual else MAX_NUDGES_A_DAY)

    @property
    def hourly_quota(self) -> int:
        return max(1, round(AN_HOUR * self.reception.multiplier))

    def sent_on(self, subject: Subject, within: timedelta, now: datetime) -> int:
        return _count_messages((each for each in self._nudges if each.subject == subject), now, within)

    @cached_property
    def _closed(self) -> dict[tuple[Priority, datetime], HoldReason | None]:
        """What `closed` has answered so far, since every candidate asks the same."""
        return {}

    @cached_property
    def _nudges(self) -> list[LedgerEntry]:
        return [entry for entry in self.recent if entry.kind == "nudge"]

    def _on_topic(self, candidate: Candidate, now: datetime) -> HoldReason | None:
        subject, asked_again = candidate.subject, candidate.occasion in self.postponed
        if any(_forbids(note, candidate) for note in self.notes):
            return HoldReason.NEVER
        if now < (self.reception.cool_until(subject) or now):
            return HoldReason.COOL_DOWN
        today = [entry for entry in self.recent if now - entry.at < DAY]
        if not asked_again and any(_repeats(candidate, entry, now) for entry in today if entry.kind == "nudge"):
            return HoldReason.DUPLICATE
        if not asked_again and now < self.reminded.get(candidate.occasion, now):
            return HoldReason.REMINDER
        if any(self.sent_on(subject, within, now) >= limit for within, limit in PER_TOPIC.items()):
            return HoldReason.TOPIC_QUOTA
        return HoldReason.IGNORED if now < (self.reception.ignored_until(subject) or now) else None


def _count_messages(entries: Iterable[LedgerEntry], now: datetime, within: timedelta) -> int:
    return len({entry.message for entry in entries if entry.state == "queued" or now - entry.at < within})


def _forbids(note: AttentionNote, candidate: Candidate) -> bool:
    if note.kind == "leave":
        return word_overlap(note.text, f"{candidate.gist} {candidate.subject.kind}") >= 0.5
    return note.kind == "never" and note.subject == candidate.subject


def _repeats(candidate: Candidate, entry: LedgerEntry, now: datetime) -> bool:
    mine, theirs = stems(candidate.text.plain), stems(entry.wording or entry.text)
    nearly_the_same = len(mine & theirs) > _NEARLY_THE_SAME * len(mine | theirs)
    if nearly_the_same or candidate.text.plain in (entry.text, entry.wording):
        return True
    if not candidate.chasing or entry.subject != candidate.subject:
        return False
    too_soon = now - entry.at < CHASED_AGAIN_AFTER and candidate.priority < Priority.HIGH
    return too_soon or entry.topic == candidate.topic
