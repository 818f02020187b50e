"""Chooses what to say, if anything. It has no side effects."""

from dataclasses import dataclass
from typing import Literal

from proactive.context import Context
from proactive.signals import Candidate


@dataclass(frozen=True)
class Decision:
    action: Literal["skip", "nudge"]
    reason: str
    candidate: Candidate | None = None


def plan(context: Context) -> Decision:
    """The most pressing candidate that the gate would pass: highest priority, then soonest."""
    passing = [candidate for candidate in context.candidates if context.policy.check(candidate) is None]
    if not passing:
        return Decision("skip", "nothing new that the gate would pass")
    best = min(passing, key=lambda candidate: (-candidate.priority, candidate.matters_at))
    return Decision("nudge", "the most pressing signal", best)
