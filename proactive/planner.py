"""Chooses what to say, if anything. It has no side effects."""

from dataclasses import dataclass
from typing import Literal

from proactive.candidate import Candidate
from proactive.context import Context

MOST_IN_ONE_MESSAGE = 4


@dataclass(frozen=True)
class Decision:
    action: Literal["skip", "nudge"]
    reason: str
    candidates: tuple[Candidate, ...] = ()


def plan(context: Context) -> Decision:
    """Those that the gate would pass, as one message: the weightiest first, then those that end soonest."""
    passing = [candidate for candidate in context.candidates if context.policy.check(candidate) is None]
    if not passing:
        return Decision("skip", "nothing new that the gate would pass")
    passing.sort(key=lambda candidate: (-candidate.priority, candidate.ends_at))
    return Decision("nudge", "the most pressing signals", tuple(passing[:MOST_IN_ONE_MESSAGE]))
