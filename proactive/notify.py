"""Queues every message that the bot sends without having just been spoken to."""

from dataclasses import replace

from agenda.reminders.alerts import LATE_AFTER
from agent.history import record_spoken
from core.message import MessageKind
from core.notification import Notification
from core.subject import Subject, SubjectKind
from core.user import Caller, Defaults, Origin
from storage import ledger, outbox, users
from storage.database import Database
from storage.ledger import LedgerEntry
from storage.outbox import Priority


async def notify(db: Database, defaults: Defaults, caller: Caller, notification: Notification) -> bool:
    """Put a message in the outbox, the ledger and the history, and return whether it was taken.

    A requested one always is. A notice is not, in quiet hours or while muted. A nudge has passed the gate already.
    Alerts and nudges are worded again as they leave, so `proactive.delivery` adds those to the history then.
    """
    message, alert, ledger_id = notification.message, notification.alert, notification.ledger_id
    async with db.transaction():
        if notification.kind == "notice" and await _wants_quiet(db, defaults, caller):
            return False
        if alert:
            ledger_id = await ledger.add(db, caller.user_id, _entry(notification, caller))
        elif notification.kind != "nudge":
            await ledger.add(db, caller.user_id, replace(_entry(notification, caller), state="sent"))
            origin = Origin.USER if notification.reply_on else Origin.REMINDER
            await record_spoken(db, replace(caller, origin=origin), message, located=notification.located)
        kind: MessageKind = (
            "nudge" if notification.kind == "nudge" else "reply" if notification.reply_on else "reminder"
        )
        channel = notification.reply_on or (outbox.DESKTOP if notification.desktop else outbox.HOME)
        about = Subject(SubjectKind.REMINDER, alert.reminder_id) if alert else notification.subject
        outgoing = outbox.Outgoing(kind, message, channel, about, ledger_id, priority=_priority(notification, caller))
        await outbox.add(db, caller.user_id, outgoing, caller.now)
    return True


def _priority(notification: Notification, caller: Caller) -> int:
    if notification.reply_on or (notification.alert and caller.now - notification.alert.due_at < LATE_AFTER):
        return Priority.AWAITED
    requested = notification.kind == "requested" and not notification.can_wait
    return Priority.REQUESTED if requested else Priority.CAN_WAIT


def _entry(notification: Notification, caller: Caller) -> LedgerEntry:
    return LedgerEntry(
        "notice" if notification.kind == "notice" else "reminder",
        notification.subject,
        notification.occasion,
        caller.now,
        notification.title,
        alert=notification.alert,
    )


async def _wants_quiet(db: Database, defaults: Defaults, caller: Caller) -> bool:
    user = await users.get(db, caller.user_id)
    return caller.local.time() in defaults.quiet_hours_of(user) or user.preferences.is_muted(caller.now)
