"""What one user is called in messages to another."""

from core.i18n import _
from core.message import clip
from storage import users
from storage.database import Database
from storage.reminders import Reminder

_MAX_NAME_LENGTH = 40  # People choose their own names, so a long one could carry a message.


def display_name(name: str, telegram_id: int | None) -> str:
    if name.strip():
        return clip(" ".join(name.split()), _MAX_NAME_LENGTH)
    # Translators: both stand for {name}, where a person has none.
    return _("user {id}", id=telegram_id) if telegram_id else _("the owner")


async def sender_name(db: Database, reminder: Reminder) -> str:
    """Return the name of whoever set a reminder for its user, or "" if it is the user's own."""
    if reminder.sender_id is None:
        return ""
    try:
        sender = await users.get(db, reminder.sender_id)
    except LookupError:
        return ""
    return display_name(sender.name, sender.telegram_id)
