"""Assembles all that the Planner and the gate may know about one user at one moment."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core.user import Caller, Defaults, Origin, User
from proactive import signals
from proactive.policy import NudgePolicy
from proactive.signals import Candidate
from storage import ledger
from storage.database import Database

_LOOK_BACK = timedelta(days=7)


@dataclass(frozen=True)
class Context:
    caller: Caller
    candidates: tuple[Candidate, ...]
    policy: NudgePolicy


async def assemble(
    db: Database, defaults: Defaults, user: User, now: datetime, *, ignoring: ledger.Entry | None = None
) -> Context:
    """`ignoring` is a queued nudge that is being judged again, and so must not stand in its own way."""
    caller = defaults.caller(user, now, Origin.PLANNER)
    recent = tuple(entry for entry in await ledger.since(db, user.id, now - _LOOK_BACK) if entry != ignoring)
    policy = NudgePolicy(caller, user.preferences, defaults.quiet_hours_of(user), recent)
    return Context(caller, tuple(await signals.candidates(db, caller)), policy)
