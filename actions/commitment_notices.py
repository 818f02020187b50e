"""Sends the notices of the commitments that a user added. Each is sent once, and none after its time has gone by."""

from dataclasses import replace
from datetime import datetime

from actions.leave_alerts import has_departure
from agenda.commitments import dates, messages, notices
from agenda.commitments.dates import Occurrence
from core.message import Message
from core.notification import Notification, Notify
from core.subject import Subject, SubjectKind
from core.user import Caller
from storage import commitments, ledger, users
from storage.commitments import Notice
from storage.database import Database


async def send_due(db: Database, notify: Notify, caller: Caller) -> datetime | None:
    """Send the notices that are due, and return when the next will be. Of several that were missed, one is sent."""
    again: list[datetime] = []
    async with db.transaction():
        alerts_on = (await users.get(db, caller.user_id)).preferences.leave_alerts
        for commitment in await commitments.current(db, caller.user_id, caller.now - dates.SLACK):
            if not commitment.asked:
                continue
            leaving = alerts_on and has_departure(commitment)
            for occurrence in notices.near(commitment, caller):
                coming = notices.to_come(occurrence, caller, leaving=leaving)
                again += [moment for moment, _ in coming if moment > caller.now]
                if commitment.repeat and occurrence.ends_at > caller.now:  # To look further ahead.
                    again.append(occurrence.ends_at)
                if due := [notice for moment, notice in coming if moment <= caller.now]:
                    await commitments.save(db, caller.user_id, replace(commitment, noticed_at=caller.now))
                    await _send(db, notify, caller, occurrence, due[-1])
    return min(again, default=None)


async def current_notice(db: Database, caller: Caller, about: Subject) -> Message | None:
    """Return a queued notice as it should read now, or None if its commitment has moved, closed or gone by."""
    commitment = await commitments.get(db, caller.user_id, about.id)
    for occurrence in notices.near(commitment, caller) if commitment and commitment.status == "open" else ():
        if occurrence.key == about.part:
            return messages.notice(occurrence, caller)
    return None


async def _send(db: Database, notify: Notify, caller: Caller, occurrence: Occurrence, notice: Notice) -> None:
    commitment = occurrence.commitment
    # A change of zone can bring the same notice's time round again.
    occasion = f"commitment:{commitment.id}:{occurrence.key}:{notice.months}:{notice.days}:{notice.seconds}"
    occasion += f":{notice.clock or ''}"
    if not await ledger.for_occasion(db, caller.user_id, occasion):
        subject = Subject(SubjectKind.COMMITMENT, commitment.id, occurrence.key)
        message = messages.notice(occurrence, caller)
        await notify(caller, Notification("requested", message, subject, occasion, commitment.title))
