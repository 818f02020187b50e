"""Something that may be worth a nudge."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

from core.message import Text
from storage.tasks import Task


class Priority(IntEnum):
    LOW = 1
    MEDIUM = 2
    HIGH = 3


@dataclass(frozen=True)
class Offer:
    """A button that does the thing: a button action, and the id that it acts on."""

    label: str
    action: str
    target: int = 0


@dataclass(frozen=True)
class Candidate:
    topic: str  # Such as "goal:3:stall".
    occasion: str  # Each occasion is raised once, unless the user asks to hear of it later.
    priority: Priority
    starts_at: datetime
    ends_at: datetime
    text: Text  # It states the evidence.
    offers: tuple[Offer, ...]
    gist: str  # What it is about, in the user's words.
    why: str  # For /why.
    chasing: bool = True  # It asks for something, which a reminder on the same subject does too.
    wanted: bool = False  # The user has asked for it, or it asks their consent, so no model is consulted.
    by_rule: bool = True  # A model's idea is not sent on ranking alone.
    task: Task | None = None  # What could be done in its place, where background tasks are allowed.
    rests_on: tuple[str, ...] = ()  # Of a stored lead: facts such as "memory:3", without which it lapses.


THANKS = Offer("Thanks", "thanks")


def subject_of(topic: str) -> str:
    """ "goal:3", from "goal:3:stall"."""
    return ":".join(topic.split(":")[:2])
