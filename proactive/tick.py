"""One look at everyone who might need a word: signals, context, Planner, gate, outbox."""

import logging
from datetime import datetime

from core.user import Defaults
from proactive import nudges, signals
from proactive.context import assemble
from proactive.planner import plan
from storage import users
from storage.database import Database

log = logging.getLogger(__name__)


async def tick(db: Database, defaults: Defaults, now: datetime) -> None:
    for user_id in await signals.users_to_look_at(db, now):
        try:
            user = await users.get(db, user_id)
            decision = plan(await assemble(db, defaults, user, now))
            log.debug("User %d: %s (%s)", user_id, decision.action, decision.reason)
            if decision.candidate:
                await nudges.queue(db, defaults, user, decision.candidate, now)
        except Exception:
            log.exception("The tick failed for user %d", user_id)
