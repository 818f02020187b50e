"""Tells a user, once, that their place reminders can't come because no position has for a week."""

from datetime import datetime, timedelta

from core.i18n import _
from core.message import clip, say
from core.notification import Notification, Notify
from core.user import Caller, Hours
from geo.position import HOW_TO_SHARE_LIVE
from storage import reminders, scheduled_jobs
from storage.database import Database

DAYTIME = Hours.parse("07:00-22:00")

_WEEK = timedelta(days=7)
_HOUR = timedelta(hours=1)
_MAX_LISTED = 5


async def start_counting(db: Database, caller: Caller) -> None:
    """Count a week from now, unless one is being counted already."""
    if await scheduled_jobs.get(db, caller.user_id, "silence") is None:
        await scheduled_jobs.put(db, caller.user_id, "silence", caller.now + _WEEK)


async def note_fix(db: Database, caller: Caller) -> None:
    """Count the week again. It is given an hour to spare, so that most fixes write nothing."""
    job = await scheduled_jobs.get(db, caller.user_id, "silence")
    if job is None or job.due_at < caller.now + _WEEK:
        await scheduled_jobs.put(db, caller.user_id, "silence", caller.now + _WEEK + _HOUR)


async def tell(db: Database, notify: Notify, caller: Caller) -> datetime | None:
    """Send the notice if any reminder waits for a place. Return when to try again, if this is no time for it."""
    async with db.transaction():
        job = await scheduled_jobs.get(db, caller.user_id, "silence")
        if job and job.due_at > caller.now:  # A fix has just come.
            return job.due_at
        if not (waiting := await reminders.at_places(db, caller.user_id)):
            return None
        active = [each for each in waiting if not each.is_paused(caller.now)]
        if not active or caller.local.time() not in DAYTIME:
            return caller.now + (_HOUR if active else timedelta(days=1))
        opening = _("I haven't had your location for a week, so I can't see when you reach or leave a place.")
        # Translators: "it" is the user's location, and "these" are reminders.
        heading = _("This reminder can't come without it:") if len(active) == 1 else _("These can't come without it:")
        lines = [f"• {clip(each.text, 80)} ({each.place})" for each in active[:_MAX_LISTED]]
        lines += [_("/reminders has the rest.")] if len(active) > _MAX_LISTED else []
        message = say("\n".join([f"{opening} {heading}", *lines, _(HOW_TO_SHARE_LIVE)]))
        return None if await notify(caller, Notification("notice", message, located=True)) else caller.now + _HOUR
