"""The candidate: something that may be worth a nudge."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import Literal

from core.i18n import _
from core.message import Text
from core.subject import NO_SUBJECT, Subject
from storage.tasks import Task


class Priority(IntEnum):
    LOW = 1
    MEDIUM = 2
    HIGH = 3


@dataclass(frozen=True)
class Offer:
    """A button on a nudge: its label, its handler's name, and the id that it acts on."""

    label: str
    action: str
    target: int = 0


@dataclass(frozen=True)
class Evidence:
    """A stored fact that a candidate depends on. "proposed" and "active" are a routine in that state."""

    kind: Literal["memory", "line", "goal", "event", "proposed", "active", "silence"]
    id: int = 0


@dataclass(frozen=True)
class Candidate:
    topic: str  # A key for what is said about the subject. The same thing is not said twice in a day.
    occasion: str  # A key for this one time. Each is raised once, unless the user asks to hear of it later.
    priority: Priority
    starts_at: datetime
    ends_at: datetime
    text: Text  # The nudge's wording, which states the evidence.
    offers: tuple[Offer, ...]
    gist: str  # What it is about, in the user's words.
    why: str  # For /why, where it follows "because".
    chasing: bool = True  # It asks the user to do something, so a reminder on the same subject makes it needless.
    wanted: bool = False  # The user has asked for it, or it asks their consent, so no model is consulted.
    by_rule: bool = True  # A rule found it. What a model thought of is sent only if the Planner's model agrees.
    task: Task | None = None  # What could be done in its place, where background tasks are allowed.
    rests_on: tuple[Evidence, ...] = ()  # A stored candidate lapses once any of these is no longer true.
    subject: Subject = NO_SUBJECT  # The gate's limits count by this. Left out, it is read from `topic` as a label.
    is_idea: bool = False  # The Planner's model thought of it.
    is_result: bool = False  # It reports what a task found, and needs no answer.
    menu: tuple[int, ...] | None = None  # The ids of the tasks that it offers by number.

    def __post_init__(self) -> None:
        if self.subject == NO_SUBJECT:
            object.__setattr__(self, "subject", Subject.from_label(self.topic))


def thanks() -> Offer:
    return Offer(_("Thanks"), "thanks")
