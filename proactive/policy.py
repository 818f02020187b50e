"""The gate. It has the last word on every nudge, and none on a reminder that was asked for."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from core.user import Caller, Hours, Preferences
from proactive.signals import Candidate
from storage.ledger import Entry

Layer = Literal["proactive off", "quiet hours", "gap", "duplicate"]

SAME_TOPIC_WITHIN = timedelta(hours=24)


@dataclass(frozen=True)
class NudgePolicy:
    """A pure judgement over the ledger, where a queued nudge counts as much as a sent one."""

    caller: Caller
    preferences: Preferences
    quiet_hours: Hours
    recent: tuple[Entry, ...]  # Oldest first.

    def check(self, candidate: Candidate) -> Layer | None:
        """The first layer that refuses the candidate, if any does."""
        if not self.preferences.proactive:
            return "proactive off"
        if self.caller.local.time() in self.quiet_hours:
            return "quiet hours"
        gap = timedelta(minutes=self.preferences.proactive_minutes)
        if any(entry.kind == "nudge" and self.caller.now < entry.at + gap for entry in self.recent):
            return "gap"
        if self._already_raised(candidate):
            return "duplicate"
        return None

    def _already_raised(self, candidate: Candidate) -> bool:
        on_topic = [entry for entry in self.recent if entry.topic == candidate.topic]
        if not on_topic:
            return False
        last = on_topic[-1]
        if last.again_at:
            return self.caller.now < last.again_at
        same_occasion = any(entry.occasion == candidate.occasion for entry in on_topic)
        return same_occasion or self.caller.now < last.at + SAME_TOPIC_WITHIN
