"""Sends a message when a calendar event's own alarm rings. The ledger keeps one from coming twice."""

import asyncio
import zlib
from contextlib import suppress
from datetime import datetime, timedelta

from actions.context import Services
from agenda.calendar import messages
from core.i18n import _
from core.message import Text, button, say
from core.notification import Notification
from core.user import Caller
from storage import calendars, ledger
from storage.calendars import CalendarEvent

_FRESH = timedelta(minutes=5)
_REFRESH_SECONDS = 10
_GRACE = timedelta(minutes=15)  # How late an alarm may still come, once its event has begun.
_MAX_AT_ONCE = 10


async def send_due(services: Services, caller: Caller) -> datetime | None:
    """Send the alarms that are due, and return when the next is. Of an event's missed alarms, one is sent."""
    db, user_id, now = services.db, caller.user_id, caller.now
    if (due := await calendars.next_alarm(db, user_id)) is None or due > now:
        return due
    with suppress(TimeoutError):
        async with asyncio.timeout(_REFRESH_SECONDS):  # The event may just have been moved or cancelled.
            await services.feeds.refresh(caller, older_than=_FRESH)
    async with db.transaction():
        latest: dict[str, tuple[datetime, CalendarEvent, int]] = {}
        for at, event, calendar_id in await calendars.take_due_alarms(db, user_id, now, 20 * _MAX_AT_ONCE):
            if now < max(at + _GRACE, event.ends_at if event.all_day else event.starts_at):
                name = f"alarm:{event.starts_at.timestamp():.0f}:{zlib.crc32(event.title.encode())}"
                latest.setdefault(name, (at, event, calendar_id))
        ringing = sorted(latest.items(), key=lambda each: each[1][1].starts_at)
        for name, (at, event, calendar_id) in ringing[:_MAX_AT_ONCE]:
            if not await ledger.for_occasion(db, user_id, occasion := f"{name}:{at.timestamp():.0f}"):
                off = button(_("No alarms from this calendar"), "calendar_alarms", calendar_id, 0)
                message = say(Text(messages.alarm(event, caller), untrusted=True), buttons=[[off]])
                await services.notify(caller, Notification("requested", message, occasion=occasion, title=event.title))
        if len(ringing) > _MAX_AT_ONCE:
            more = say(_("More of your events have alarms now than I send one by one. /calendar lists them all."))
            await services.notify(caller, Notification("requested", more))
    return await calendars.next_alarm(db, user_id)
