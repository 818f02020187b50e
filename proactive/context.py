"""Assembles all that the Planner and the gate may know about one user at one moment."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from agenda.reminders.firing import topic_of
from core.user import Caller, Defaults, Origin, User
from proactive import signals
from proactive.candidate import Candidate
from proactive.policy import SAME_SUBJECT_WITHIN, NudgePolicy
from storage import goals, ledger, reminders
from storage.database import Database

_LOOK_BACK = timedelta(days=7)


@dataclass(frozen=True)
class Context:
    caller: Caller
    candidates: tuple[Candidate, ...]  # Those that hold now, and have not been raised.
    next_candidate_at: datetime | None  # When one more will, if nothing changes.
    policy: NudgePolicy


async def assemble(
    db: Database, defaults: Defaults, user: User, now: datetime, *, ignoring: Collection[int] = ()
) -> Context:
    """`ignoring` has the ledger entries of a queued nudge that is being judged again."""
    caller = defaults.caller(user, now, Origin.PLANNER)
    holding, coming, postponed = [], [], set()
    for candidate in await signals.candidates(db, caller):
        if candidate.ends_at <= now:
            continue
        starts_at = candidate.starts_at
        if raised := [entry for entry in await ledger.on(db, user.id, candidate.occasion) if entry.id not in ignoring]:
            if raised[-1].again_at is None:
                continue
            starts_at = max(starts_at, raised[-1].again_at)
            postponed.add(candidate.occasion)
        if starts_at <= now:
            holding.append(candidate)
        elif starts_at < candidate.ends_at:
            coming.append(starts_at)
    recent = tuple(entry for entry in await ledger.since(db, user.id, now - _LOOK_BACK) if entry.id not in ignoring)
    active = await goals.active(db, user.id) if holding else []
    soon = await reminders.pending_before(db, user.id, now + SAME_SUBJECT_WITHIN) if holding else []
    about_to_remind = frozenset(topic_of(reminder, active) for reminder in soon if reminder.channel != "brief")
    policy = NudgePolicy(
        caller, user.preferences, defaults.quiet_hours_of(user), recent, about_to_remind, frozenset(postponed)
    )
    return Context(caller, tuple(holding), min(coming, default=None), policy)
