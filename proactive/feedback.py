"""Turns what the user did after a nudge into its outcome, from which the gate learns."""

from dataclasses import replace
from datetime import datetime, timedelta

from core.subject import SubjectKind
from storage import commitments, goals, habits, ledger, routines, tick_schedule
from storage.database import Database
from storage.ledger import LedgerEntry, Response

SILENCE = timedelta(hours=6)
LATER = timedelta(hours=3)

_ACTED_WITHIN = timedelta(days=2)


async def record(db: Database, user_id: int, entry: LedgerEntry, outcome: Response, now: datetime) -> None:
    await ledger.set_response(db, entry.id, outcome, now)
    await tick_schedule.soon(db, user_id)
    if entry.subject.kind == SubjectKind.ROUTINE and (routine := await routines.get(db, user_id, entry.subject.id)):
        state = "paused" if outcome == "dismissed" else routine.state
        await routines.save(db, user_id, replace(routine, used_at=now, state=state))


async def judge_unanswered(db: Database, user_id: int, now: datetime) -> datetime | None:
    """Give unanswered nudges an outcome, and return when the next will have waited long enough for one.

    Doing what a nudge asked counts as accepting it, even after it was marked as ignored.
    """
    coming = []
    for entry in await ledger.nudges_since(db, user_id, now - _ACTED_WITHIN):
        if entry.state != "sent" or entry.outcome not in (None, "ignored"):
            continue
        if await _acted_on(db, user_id, entry):
            await ledger.set_response(db, entry.id, "accepted", now)
        elif now < entry.at + SILENCE:
            coming.append(entry.at + SILENCE)
        elif entry.outcome is None:
            # A result that was asked for needs no answer.
            await ledger.set_response(db, entry.id, "seen" if entry.is_result else "ignored", now)
    return min(coming, default=None)


async def _acted_on(db: Database, user_id: int, entry: LedgerEntry) -> bool:
    kind, number = entry.subject.kind, entry.subject.id
    if kind == SubjectKind.GOAL:
        goal = await goals.get(db, user_id, number)
        return goal is not None and goal.touched_at > entry.at
    if kind == SubjectKind.FOLLOW_UP:
        commitment = await commitments.get(db, user_id, number)
        return commitment is None or commitment.status != "open"
    if kind == SubjectKind.HABIT:
        habit = await habits.get(db, user_id, number)
        return habit is not None and habit.touched_at > entry.at
    return False
