"""Candidates that are stored whole, and apply for as long as their evidence stays true."""

from dataclasses import replace
from datetime import timedelta

from core.user import Caller
from proactive.candidate import Candidate, Evidence, thanks
from proactive.routines.proposal import proposal
from storage import calendars, goals, history, memories, routines, stored_candidates
from storage.codec import Codec
from storage.database import Database

_SOON = timedelta(days=3)
_CANDIDATE = Codec[Candidate](Candidate)


async def store(db: Database, user_id: int, candidate: Candidate) -> None:
    await stored_candidates.add(db, user_id, candidate.occasion, _CANDIDATE.dump(candidate), candidate.ends_at)


async def candidates(db: Database, caller: Caller) -> list[Candidate]:
    stored = map(_CANDIDATE.load, await stored_candidates.current(db, caller.user_id, caller.now))
    return [
        await _reworded(db, each, caller)
        for each in stored
        if all([await _still_true(db, each, caller.user_id, fact) for fact in each.rests_on])
    ]


async def _reworded(db: Database, candidate: Candidate, caller: Caller) -> Candidate:
    """Word a proposal or a Thanks button afresh, since the user's language may have changed. Findings stay as found."""
    if Evidence("proposed", candidate.subject.id) in candidate.rests_on:
        routine = await routines.get(db, caller.user_id, candidate.subject.id)
        return proposal(routine, caller, candidate.starts_at) if routine else candidate
    return replace(candidate, offers=tuple(thanks() if each.action == "thanks" else each for each in candidate.offers))


async def _still_true(db: Database, candidate: Candidate, user_id: int, fact: Evidence) -> bool:
    kind, number = fact.kind, fact.id
    match kind:
        case "memory":
            return bool(await memories.by_ids(db, user_id, [number]))
        case "line":
            return await history.exists(db, user_id, number)
        case "goal":
            goal = await goals.get(db, user_id, number)
            return goal is not None and goal.status == "active" and goal.touched_at <= candidate.starts_at
        case "proposed" | "active":
            routine = await routines.get(db, user_id, number)
            return routine is not None and routine.state == kind
        case "event":
            events = await calendars.between(db, user_id, candidate.starts_at, candidate.ends_at + _SOON)
            return any(each.key == number for each in events)
        case "silence":
            return (await history.last_heard(db, user_id) or candidate.starts_at) <= candidate.starts_at
