"""What one user is called in messages to another."""

from core.message import clip
from storage import users
from storage.database import Database
from storage.reminders import Reminder

_MAX_NAME_LENGTH = 40  # People choose their own names, so a long one could carry a message.


def display_name(name: str, telegram_id: int | None) -> str:
    return clip(" ".join(name.split()), _MAX_NAME_LENGTH) or (f"user {telegram_id}" if telegram_id else "the owner")


async def sender_name(db: Database, reminder: Reminder) -> str:
    """Return the name of whoever set a reminder for its user, or "" if it is the user's own."""
    if reminder.sender_id is None:
        return ""
    try:
        sender = await users.get(db, reminder.sender_id)
    except LookupError:
        return ""
    return display_name(sender.name, sender.telegram_id)
