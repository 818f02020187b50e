"""Makes candidates of follow-ups: things that the user mentioned and has to deal with, stored as memories."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from core import formatting
from core.message import Text, clip
from core.schedule import wall_time
from core.subject import Subject, SubjectKind
from core.user import Caller
from language import when
from language.en import cues
from proactive.candidate import THANKS, Candidate, Offer, Priority
from storage import memories
from storage.database import Database
from storage.memories import Memory

MAX_FOLLOW_UPS = 60

_DAY = timedelta(days=1)
_FRESH_FOR = timedelta(hours=12)  # What was only just said needs no repeating.
_MORNING, _EVENING = time(9), time(17)


async def candidates(db: Database, caller: Caller) -> list[Candidate]:
    kept: list[Memory] = []
    for memory in reversed(await memories.follow_ups(db, caller.user_id, MAX_FOLLOW_UPS)):
        current = (memory.due_at or memory.at + 7 * _DAY) > caller.now - _DAY
        if current and not any(is_same(memory, other, caller) for other in kept):
            kept.append(memory)
    return [candidate for memory in kept for candidate in _stages(memory, caller)]


def things(memory: Memory, caller: Caller) -> list[str]:
    """Return the key words of what a follow-up is about."""
    if cues.mention_kind(memory.text) == "expiry" and (subject := cues.expiring_thing(memory.text)):
        return subject
    return cues.subject_words(when.read(memory.text, caller).task or memory.text)


def is_same(one: Memory, other: Memory, caller: Caller) -> bool:
    """Whether two follow-ups are about one thing. A rule and reflection may each have stored it in their own words."""
    if one.due_at and other.due_at and abs(one.due_at - other.due_at) >= _DAY:
        return False
    if one.at == other.at:
        return cues.overlap(things(one, caller), other.text) >= (0.5 if one.source != other.source else 1)
    return min(cues.overlap(things(one, caller), other.text), cues.overlap(things(other, caller), one.text)) > 0.7


def _stages(memory: Memory, caller: Caller) -> Iterator[Candidate]:
    due = memory.due_at
    if due is None:
        yield _candidate(memory, "open", Priority.LOW, memory.at + 2 * _DAY, memory.at + 5 * _DAY, caller)
        return

    def before(days: int, clock: time = _MORNING) -> datetime:
        return wall_time(due.astimezone(caller.zone).date() - days * _DAY, clock, caller.zone)

    def first_of(*moments: datetime) -> datetime:
        fresh_until = memory.at + min(_FRESH_FOR, max((due - memory.at) / 2, timedelta(hours=3)))
        return next((moment for moment in moments if moment >= fresh_until), due)

    kind = cues.mention_kind(memory.text) or "promise"
    distant = due - memory.at > 10 * _DAY
    if kind == "expiry" or (kind == "promise" and distant):
        if before(7) >= memory.at + _FRESH_FOR:
            yield _candidate(memory, "week", Priority.MEDIUM, before(7), before(3), caller)
        yield _candidate(memory, "urgent", Priority.HIGH, first_of(before(2), before(1), before(0)), due, caller)
    elif kind == "celebration":
        yield _candidate(memory, "soon", Priority.MEDIUM, first_of(before(2), before(1), before(0)), due, caller)
    elif kind == "promise":
        yield _candidate(memory, "due", Priority.MEDIUM, first_of(before(1), before(0)), due, caller)
    else:
        starts_at = first_of(before(1, _EVENING), before(0, time(7)))
        yield _candidate(memory, "ahead", Priority.MEDIUM, starts_at, min(due, before(0, time(12))), caller)


def _candidate(
    memory: Memory, stage: str, priority: Priority, starts_at: datetime, ends_at: datetime, caller: Caller
) -> Candidate:
    said = f"You mentioned on {formatting.day(memory.at, caller)}: “{clip(memory.text, 300)}”"
    if memory.due_at is None:
        text = f"📌 {said}\nIs it still open?"
    else:
        days = (memory.due_at.astimezone(caller.zone).date() - caller.local.date()).days
        left = {0: "Today", 1: "Tomorrow"}.get(days, f"In {days} days")
        heading = f"⚠️ Urgent: {left.lower()}" if priority == Priority.HIGH else f"📌 {left}"
        text = f"{heading}, {formatting.day(memory.due_at, caller)}. {said}"
    offer = THANKS if stage == "ahead" else Offer("Done", "dealt_with", memory.id)
    topic = f"follow-up:{memory.id}"
    why = f"you mentioned it on {formatting.day(memory.at, caller)}, and it was still open"
    gist = clip(memory.text, 120)
    subject = Subject(SubjectKind.FOLLOW_UP, memory.id)
    return Candidate(
        topic, f"{topic}:{stage}", priority, starts_at, ends_at, Text(text), (offer,), gist, why, subject=subject
    )
