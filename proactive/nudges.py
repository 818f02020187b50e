"""A nudge's way out: through the gate into the outbox, and past the facts once more as it leaves."""

from datetime import datetime

from core.message import Message, button, say
from core.user import Defaults, User
from proactive.context import assemble
from proactive.signals import Candidate
from storage import ledger, outbox
from storage.database import Database


async def queue(db: Database, defaults: Defaults, user: User, candidate: Candidate, now: datetime) -> None:
    # The gate's answer and the ledger's entry commit together, so two ticks can't both slip through.
    async with db.transaction():
        if (await assemble(db, defaults, user, now)).policy.check(candidate) is None:
            entry_id = await ledger.add(db, user.id, "nudge", candidate.topic, candidate.occasion, now)
            nudge = outbox.Outgoing("nudge", _card(candidate, entry_id), about=candidate.topic, ledger_id=entry_id)
            await outbox.add(db, user.id, nudge, now)


async def as_it_stands(
    db: Database, defaults: Defaults, user: User, entry: ledger.Entry, now: datetime
) -> Message | None:
    """A queued nudge as it should read now. None if it is no longer true, or no longer welcome."""
    context = await assemble(db, defaults, user, now, ignoring=entry)
    for candidate in context.candidates:
        if candidate.occasion == entry.occasion and context.policy.check(candidate) is None:
            return _card(candidate, entry.id)
    return None


def _card(candidate: Candidate, entry_id: int) -> Message:
    key = entry_id, candidate.step_id
    return say(
        candidate.text,
        buttons=[[button("Step done", "nudge_done", *key), button("Later", "nudge_later", *key)]],
    )
