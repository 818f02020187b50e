"""Moves what is due from the schedule to the outbox. The gate has no say in this."""

from dataclasses import replace
from datetime import datetime

from agenda.reminders import cards
from core.message import Message
from core.user import Caller, Defaults, Origin
from storage import ledger, outbox, reminders, users
from storage.database import Database
from storage.reminders import Reminder

# Small enough that replies get their turn at the database during a flood of reminders.
_BATCH = 25


async def fire_due(db: Database, defaults: Defaults, now: datetime) -> None:
    while True:
        async with db.transaction():
            batch = await reminders.due(db, now, _BATCH)
            for reminder in batch:
                user = await users.get(db, reminder.user_id)
                await _fire(db, reminder, defaults.caller(user, now, Origin.REMINDER))
        if len(batch) < _BATCH:
            return


async def _fire(db: Database, reminder: Reminder, caller: Caller) -> None:
    await reminders.save(db, replace(reminder, status="fired"))
    about = f"reminder:{reminder.id}"
    entry_id = await ledger.add(
        db, caller.user_id, "reminder", about, f"{about}:{reminder.version}", caller.now
    )
    outgoing = outbox.Outgoing("reminder", cards.alert(reminder, caller), about=about, ledger_id=entry_id)
    await outbox.add(db, caller.user_id, outgoing, caller.now)


async def as_it_stands(db: Database, caller: Caller, entry: ledger.Entry) -> Message | None:
    """A queued alert as it should read now, which may be much later. None if it was dealt with meanwhile."""
    _, reminder_id, version = entry.occasion.split(":")
    reminder = await reminders.get(db, caller.user_id, int(reminder_id))
    if reminder is None or reminder.version != int(version):
        return None
    return cards.alert(reminder, caller)
