"""The gate. It has the last word on every nudge, and none on a reminder that was asked for."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from core.user import Caller, Hours, Preferences
from proactive.candidate import Candidate, Priority, subject_of
from storage.ledger import Entry

Layer = Literal["proactive off", "quiet hours", "gap", "duplicate"]

SAME_SUBJECT_WITHIN = timedelta(hours=24)
CHASED_AGAIN_AFTER = timedelta(hours=12)


@dataclass(frozen=True)
class NudgePolicy:
    """A pure judgement over the ledger, where a queued nudge counts as much as a sent one."""

    caller: Caller
    preferences: Preferences
    quiet_hours: Hours
    recent: tuple[Entry, ...]
    about_to_remind: frozenset[str]  # The subjects of reminders that are due soon.
    postponed: frozenset[str]  # The occasions that the user asked to hear of again.

    def check(self, candidate: Candidate) -> Layer | None:
        """The first layer that refuses the candidate, if any does."""
        if not self.preferences.proactive:
            return "proactive off"
        if self.caller.local.time() in self.quiet_hours:
            return "quiet hours"
        gap = timedelta(minutes=self.preferences.proactive_minutes)
        if any(entry.kind == "nudge" and self.caller.now < entry.at + gap for entry in self.recent):
            return "gap"
        if candidate.chasing and candidate.occasion not in self.postponed and self._covered(candidate):
            return "duplicate"
        return None

    def _covered(self, candidate: Candidate) -> bool:
        """The user has just heard of its subject, or is about to."""
        subject = subject_of(candidate.topic)
        for entry in self.recent:
            age = self.caller.now - entry.at
            if subject_of(entry.topic) != subject or age >= SAME_SUBJECT_WITHIN:
                continue
            if entry.kind == "reminder" or entry.topic == candidate.topic:
                return True
            if age < CHASED_AGAIN_AFTER and candidate.priority < Priority.HIGH:
                return True
        return subject in self.about_to_remind
