"""Something that may be worth a nudge."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

from core.message import Text


class Priority(IntEnum):
    LOW = 1
    MEDIUM = 2
    HIGH = 3


@dataclass(frozen=True)
class Offer:
    """A button that does the thing: a button action, and the id that it acts on."""

    label: str
    action: str
    target: int


@dataclass(frozen=True)
class Candidate:
    topic: str  # Such as "goal:3:stall".
    occasion: str  # Each occasion is raised once, unless the user asks to hear of it later.
    priority: Priority
    starts_at: datetime
    ends_at: datetime
    text: Text  # It states the evidence.
    offers: tuple[Offer, ...]
    chasing: bool = True  # It asks for something, which a reminder on the same subject does too.


def subject_of(topic: str) -> str:
    """ "goal:3", from "goal:3:stall"."""
    return ":".join(topic.split(":")[:2])
