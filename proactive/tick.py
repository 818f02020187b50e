"""One look at everyone who might need a word: signals, context, Planner, gate, outbox."""

import logging
from datetime import datetime

from core.user import Defaults, User
from proactive import nudges, watches
from proactive.context import assemble
from proactive.planner import plan
from storage import goals, looks, research, users
from storage.database import Database

log = logging.getLogger(__name__)


async def tick(db: Database, defaults: Defaults, now: datetime) -> None:
    for user_id in await looks.due(db, now):
        try:
            async with db.transaction():
                await _look(db, defaults, await users.get(db, user_id), now)
        except Exception:
            log.exception("The tick failed for user %d", user_id)


async def _look(db: Database, defaults: Defaults, user: User, now: datetime) -> None:
    if not user.preferences.proactive:
        return await looks.put(db, user.id, None)
    next_research = await _order_research(db, user, now)
    context = await assemble(db, defaults, user, now)
    decision = plan(context)
    log.debug("User %d: %s (%s)", user.id, decision.action, decision.reason)
    if decision.candidates:
        await nudges.queue(db, user, decision.candidates, now)
    if len(decision.candidates) == len(context.candidates):  # Else the gate is holding one back: look again.
        await looks.put(db, user.id, min(filter(None, [context.next_candidate_at, next_research]), default=None))


async def _order_research(db: Database, user: User, now: datetime) -> datetime | None:
    """Order what is due ahead of a deadline. Returns when more will be."""
    coming = []
    for goal in await goals.active(db, user.id) if user.preferences.research else ():
        due = watches.research_due(goal, await research.of(db, goal), now)
        if due and due <= now:
            await research.order(db, goal, "deadline")
        elif due:
            coming.append(due)
    return min(coming, default=None)
