"""Makes candidates of the commitments that the user mentioned in passing. Those that they added get notices."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from agenda.commitments import service
from agenda.commitments.dates import END_OF_DAY
from core import formatting
from core.message import Text, clip
from core.schedule import wall_time
from core.subject import Subject, SubjectKind
from core.user import Caller
from proactive.candidate import THANKS, Candidate, Offer, Priority
from storage.commitments import Commitment
from storage.database import Database

_DAY = timedelta(days=1)
_FRESH_FOR = timedelta(hours=12)  # What was only just said needs no repeating.
_MORNING, _EVENING = time(9), time(17)


async def candidates(db: Database, caller: Caller) -> list[Candidate]:
    watched = reversed(await service.watched(db, caller))
    current = (each for each in watched if (each.due_at or each.at + 7 * _DAY) > caller.now - 2 * _DAY)
    return [candidate for mention in current for candidate in _stages(mention, caller)]


def _due(mention: Commitment, caller: Caller) -> datetime | None:
    return wall_time(mention.day, END_OF_DAY, caller.zone) if mention.day else mention.due_at


def _stages(mention: Commitment, caller: Caller) -> Iterator[Candidate]:
    due = _due(mention, caller)
    if due is None:
        yield _candidate(mention, "open", Priority.LOW, mention.at + 2 * _DAY, mention.at + 5 * _DAY, caller)
        return

    def before(days: int, clock: time = _MORNING) -> datetime:
        return wall_time(due.astimezone(caller.zone).date() - days * _DAY, clock, caller.zone)

    def first_of(*moments: datetime) -> datetime:
        fresh_until = mention.at + min(_FRESH_FOR, max((due - mention.at) / 2, timedelta(hours=3)))
        return next((moment for moment in moments if moment >= fresh_until), due)

    kind, distant = mention.kind, due - mention.at > 10 * _DAY
    if kind == "deadline" or (kind == "promise" and distant):
        if before(7) >= mention.at + _FRESH_FOR:
            yield _candidate(mention, "week", Priority.MEDIUM, before(7), before(3), caller)
        yield _candidate(mention, "urgent", Priority.HIGH, first_of(before(2), before(1), before(0)), due, caller)
    elif kind == "occasion":
        yield _candidate(mention, "soon", Priority.MEDIUM, first_of(before(2), before(1), before(0)), due, caller)
    elif kind == "promise":
        yield _candidate(mention, "due", Priority.MEDIUM, first_of(before(1), before(0)), due, caller)
    else:
        starts_at = first_of(before(1, _EVENING), before(0, time(7)))
        yield _candidate(mention, "ahead", Priority.MEDIUM, starts_at, min(due, before(0, time(12))), caller)


def _candidate(
    mention: Commitment, stage: str, priority: Priority, starts_at: datetime, ends_at: datetime, caller: Caller
) -> Candidate:
    said = f"You mentioned on {formatting.day(mention.at, caller)}: “{clip(mention.said, 300)}”"
    if (due := _due(mention, caller)) is None:
        text = f"📌 {said}\nIs it still open?"
    else:
        days = (due.astimezone(caller.zone).date() - caller.local.date()).days
        left = {0: "Today", 1: "Tomorrow"}.get(days, f"In {days} days")
        heading = f"⚠️ Urgent: {left.lower()}" if priority == Priority.HIGH else f"📌 {left}"
        text = f"{heading}, {formatting.day(due, caller)}. {said}"
    offer = THANKS if stage == "ahead" else Offer("Done", "dealt_with", mention.id)
    topic = f"follow-up:{mention.id}"
    why = f"you mentioned it on {formatting.day(mention.at, caller)}, and it was still open"
    gist = clip(mention.said, 120)
    subject = Subject(SubjectKind.FOLLOW_UP, mention.id)
    occasion = f"{topic}:{stage}" + (f":{mention.moves}" if mention.moves else "")  # A new date is raised anew.
    return Candidate(topic, occasion, priority, starts_at, ends_at, Text(text), (offer,), gist, why, subject=subject)
