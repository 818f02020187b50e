"""What a message, a reminder or a nudge is about."""

from dataclasses import dataclass
from enum import StrEnum


class SubjectKind(StrEnum):
    """The kinds that Betimes itself uses. The values are stored."""

    REMINDER = "reminder"
    SENT_REMINDER = "sent"  # One that was set for someone else.
    GOAL = "goal"
    SUGGESTED_GOAL = "wish"
    FOLLOW_UP = "follow-up"
    ROUTINE = "routine"
    EVENT = "event"
    COMMITMENT = "commitment"
    HABIT = "habit"
    LIST = "list"
    UNSOLVED_PROBLEM = "unfinished"
    URL_TO_CHECK = "address"
    CHECK_IN = "check-in"
    IDEA = "idea"
    TASK = "task"
    STANDING_TASK = "standing"
    TASK_MENU = "suggestions"
    HELD_UP = "held up"  # Another message, which Telegram keeps refusing.


@dataclass(frozen=True)
class Subject:
    kind: str  # A SubjectKind, or an added signal's own word.
    id: int = 0  # The row of that kind, if there is one.
    part: str = ""  # Tells apart subjects that share a row or have none, such as a routine's weekdays.

    @classmethod
    def from_label(cls, label: str) -> "Subject":
        """Read a label such as "goal:3", which added tools and signals may give in place of a subject."""
        kind, rest, *_ = *label.split(":"), ""
        return cls(kind, int(rest)) if rest.isdecimal() else cls(kind, part=rest)


NO_SUBJECT = Subject("")
