"""The gate. It has the last word on every nudge, and none on a reminder that was asked for."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property

from core.user import MAX_NUDGES_A_DAY, Caller, Hours, Preferences
from language.keywords import keywords, word_overlap
from proactive.candidate import Candidate, Priority, subject_of
from proactive.gate.reception import WEEK, Reception
from storage import ledger, tick_schedule
from storage.attention import AttentionNote
from storage.database import Database
from storage.ledger import LedgerEntry

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
AN_HOUR = 2
PER_TOPIC = {HOUR: 1, DAY: 2, WEEK: 4}
AFTER_DISMISSAL = timedelta(hours=3)
CHASED_AGAIN_AFTER = timedelta(hours=12)

_NEARLY_THE_SAME = 0.85
_STEP = timedelta(minutes=5)
_FORESIGHT = timedelta(hours=12)


class Layer(StrEnum):
    """In the order in which they are asked. Each value is what /why shows."""

    OFF = "proactive is off"
    QUIET_HOURS = "quiet hours"
    DO_NOT_DISTURB = "a do-not-disturb window"
    MUTED = "muted"
    IN_EVENT = "you were in a calendar event"
    UNWELCOME_HOUR = "an hour at which nudges were unwelcome"
    HARD_LIMIT = "the hard daily limit"
    DAILY_QUOTA = "the daily quota"
    HOURLY_QUOTA = "the hourly quota"
    GAP = "the gap between nudges"
    DISMISSAL = "the pause after a dismissal"
    NEVER = "you asked me to leave this alone"
    COOL_DOWN = "the topic is cooling down"
    DUPLICATE = "you have just heard of it"
    REMINDER = "a reminder covers it"
    TOPIC_QUOTA = "the quota for one topic"
    IGNORED = "the last nudge on the topic got no answer"


@dataclass(frozen=True)
class NudgePolicy:
    """A pure judgement over the ledger, where a queued nudge counts as much as a sent one."""

    caller: Caller
    preferences: Preferences
    quiet_hours: Hours
    recent: tuple[LedgerEntry, ...] = ()
    notes: tuple[AttentionNote, ...] = ()
    about_to_remind: tuple[tuple[str, str], ...] = ()  # The subject and text of each reminder that is due soon.
    postponed: frozenset[str] = frozenset()  # The occasions that the user asked to hear of again.
    busy: tuple[tuple[datetime, datetime], ...] = ()

    def check(self, candidate: Candidate, now: datetime | None = None) -> Layer | None:
        """The first layer that refuses the candidate, if any does."""
        now = now or self.caller.now
        return self.closed(candidate.priority, now) or self._on_topic(candidate, now)

    def closed(self, priority: Priority, now: datetime) -> Layer | None:
        """The layers that do not depend on the topic."""
        wishes, local = self.preferences, now.astimezone(self.caller.zone)
        urgent = priority == Priority.HIGH and self.reception.trusts_urgency
        gap, dismissed = timedelta(minutes=wishes.proactive_minutes), self.reception.last_dismissal
        today = _messages(self._nudges, now, DAY)
        refusals = {
            Layer.OFF: not wishes.proactive,
            Layer.QUIET_HOURS: local.time() in self.quiet_hours,
            Layer.DO_NOT_DISTURB: any(local in window for window in wishes.dnd),
            Layer.MUTED: wishes.muted_until is not None and now < wishes.muted_until,
            Layer.IN_EVENT: any(start <= now < end for start, end in self.busy),
            Layer.UNWELCOME_HOUR: not urgent and local.hour in self.reception.unwelcome_hours,
            Layer.HARD_LIMIT: today >= MAX_NUDGES_A_DAY,
            Layer.DAILY_QUOTA: not urgent and today >= self.daily_quota,
            Layer.HOURLY_QUOTA: not urgent and _messages(self._nudges, now, HOUR) >= self.hourly_quota,
            Layer.GAP: any(now < entry.at + gap for entry in self._nudges),
            Layer.DISMISSAL: dismissed is not None and now < dismissed + max(AFTER_DISMISSAL, 2 * gap),
        }
        return next((layer for layer, refuses in refusals.items() if refuses), None)

    def opens_at(self, candidate: Candidate) -> datetime:
        """When to look again at one that is refused: as soon as it would pass, if nothing else changes."""
        now = self.caller.now
        moments = (now + _STEP * step for step in range(1, _FORESIGHT // _STEP))
        # A second early, since ticks in real time are not evenly spaced.
        opening = next((moment for moment in moments if self.check(candidate, moment) is None), now + _FORESIGHT)
        return opening - _STEP + timedelta(seconds=1)

    @staticmethod
    async def record_fired(db: Database, user_id: int, entry_id: int, now: datetime) -> None:
        """Call once a nudge is delivered. Its place in the quotas counts from then."""
        await ledger.close(db, entry_id, "sent", now)
        await tick_schedule.soon(db, user_id)

    @cached_property
    def reception(self) -> Reception:
        return Reception(tuple(each for each in self._nudges if each.outcome), self.caller.zone, self.caller.now)

    @property
    def daily_quota(self) -> int:
        """Good reception raises the usual quota, but not one that the user has lowered."""
        chosen, usual = self.preferences.daily_nudges, Preferences().daily_nudges
        scaled = max(1, round(max(chosen, usual) * self.reception.multiplier))
        return min(scaled, chosen if chosen < usual else MAX_NUDGES_A_DAY)

    @property
    def hourly_quota(self) -> int:
        return max(1, round(AN_HOUR * self.reception.multiplier))

    def sent_on(self, subject: str, within: timedelta, now: datetime) -> int:
        return _messages((each for each in self._nudges if subject_of(each.topic) == subject), now, within)

    @cached_property
    def _nudges(self) -> list[LedgerEntry]:
        return [entry for entry in self.recent if entry.kind == "nudge"]

    def _on_topic(self, candidate: Candidate, now: datetime) -> Layer | None:
        subject, asked_again = subject_of(candidate.topic), candidate.occasion in self.postponed
        if any(_forbids(note, candidate) for note in self.notes):
            return Layer.NEVER
        if now < (self.reception.cool_until(subject) or now):
            return Layer.COOL_DOWN
        today = [entry for entry in self.recent if now - entry.at < DAY]
        if not asked_again and any(_repeats(candidate, entry, now) for entry in today if entry.kind == "nudge"):
            return Layer.DUPLICATE
        reminded = [(entry.topic, entry.text) for entry in today if entry.kind == "reminder"]
        if not asked_again and any(_covers(candidate, *each) for each in [*reminded, *self.about_to_remind]):
            return Layer.REMINDER
        if any(self.sent_on(subject, within, now) >= most for within, most in PER_TOPIC.items()):
            return Layer.TOPIC_QUOTA
        return Layer.IGNORED if now < (self.reception.ignored_until(subject) or now) else None


def _messages(entries: Iterable[LedgerEntry], now: datetime, within: timedelta) -> int:
    return len({entry.message for entry in entries if entry.state == "queued" or now - entry.at < within})


def _forbids(note: AttentionNote, candidate: Candidate) -> bool:
    if note.kind == "leave":
        return word_overlap(note.text, f"{candidate.gist} {subject_of(candidate.topic).partition(':')[0]}") >= 0.5
    return note.kind == "never" and note.subject == subject_of(candidate.topic)


def _repeats(candidate: Candidate, entry: LedgerEntry, now: datetime) -> bool:
    mine, theirs = set(keywords(candidate.text.plain, None)), set(keywords(entry.wording or entry.text, None))
    if candidate.text.plain in (entry.text, entry.wording) or len(mine & theirs) > _NEARLY_THE_SAME * len(
        mine | theirs
    ):
        return True
    if not candidate.chasing or subject_of(entry.topic) != subject_of(candidate.topic):
        return False
    return entry.topic == candidate.topic or (
        now - entry.at < CHASED_AGAIN_AFTER and candidate.priority < Priority.HIGH
    )


def _covers(candidate: Candidate, subject: str, text: str) -> bool:
    if not candidate.chasing:
        return False
    if candidate.topic.startswith("goal:"):
        return subject == subject_of(candidate.topic)
    return max(word_overlap(text, candidate.gist), word_overlap(candidate.gist, text)) >= 0.5
