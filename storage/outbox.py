"""Messages to send. A row is pending, sent or dropped; only a pending one keeps its text."""

from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

from core.message import Message, MessageKind
from core.subject import NO_SUBJECT, Subject
from storage.codec import SUBJECT, Codec, from_row
from storage.database import Database, marks

# Not a channel itself: whichever one belongs to the process that runs the schedule.
HOME = "home"
DESKTOP = "desktop"  # Sent by that same process, and to its channel where there is no desktop.

# While a message from a topic of a private chat is handled: its user's id, and the topic that replies go to.
REPLYING_IN: ContextVar[tuple[int, int] | None] = ContextVar("replying in", default=None)

_MESSAGE = Codec[Message](Message)
# The rows of a user and a channel that sent or edited a message, which may be any piece of a long one.
_OF_MESSAGE = (
    "outbox WHERE user_id = ?1 AND channel = ?2 "
    "AND (message_id = ?3 OR earlier_ids NOTNULL AND ?3 IN (SELECT value FROM json_each(earlier_ids)))"
)


class Priority(IntEnum):
    AWAITED = 0  # Replies, and reminders that are on time.
    REQUESTED = 1  # Late reminders, and whatever else the user asked for.
    CAN_WAIT = 2  # Nudges, notices and the brief.


@dataclass(frozen=True)
class Outgoing:
    kind: MessageKind
    message: Message
    channel: str = HOME
    about: Subject = NO_SUBJECT  # Lets a reply to the message find what it means.
    ledger_id: int | None = None
    edit_of: int | None = None
    priority: int = Priority.AWAITED


@dataclass(frozen=True)
class OutboxRow:
    id: int
    user_id: int
    outgoing: Outgoing
    parts_sent: int
    attempts: int
    not_before: datetime | None
    aside: bool = False  # The channel keeps refusing it. It is tried again now and then, and holds up nothing.
    thread_id: int | None = None


def thread_for(user_id: int) -> int | None:
    """Return the topic that a reply to this user belongs in, if any."""
    return replying[1] if (replying := REPLYING_IN.get()) and replying[0] == user_id else None


async def add(db: Database, user_id: int, outgoing: Outgoing, now: datetime) -> None:
    message = _MESSAGE.dump(outgoing.message)
    about = None if outgoing.about == NO_SUBJECT else SUBJECT.dump(outgoing.about)
    columns = "user_id, channel, kind, message, about, ledger_id, message_id, at, priority, thread_id"
    values = [user_id, outgoing.channel, outgoing.kind, message, about, outgoing.ledger_id, outgoing.edit_of, now]
    values += [int(outgoing.priority), thread_for(user_id) if outgoing.kind in ("reply", "edit") else None]
    await db.run(f"INSERT INTO outbox ({columns}) VALUES ({marks(values)})", *values)
    db.notify("outbox", user_id)


async def first(db: Database, user_id: int, channels: Sequence[str]) -> OutboxRow | None:
    """Return the row to send next. A long message is finished first, and those set aside come last, soonest first."""
    sql = f"SELECT * FROM outbox WHERE state = 'pending' AND user_id = ? AND channel IN ({marks(channels)})"
    order = "iif(aside, not_before, 0), parts_sent = 0, priority, id"
    row = await db.one(f"{sql} ORDER BY {order} LIMIT 1", user_id, *channels)
    if row is None:
        return None
    message, about = _MESSAGE.load(row["message"]), _subject(row["about"])
    outgoing = from_row(Outgoing, row, message=message, about=about, edit_of=row["message_id"])
    return from_row(OutboxRow, row, outgoing=outgoing)


async def waiting_users(db: Database) -> list[int]:
    return [row[0] for row in await db.all("SELECT DISTINCT user_id FROM outbox WHERE state = 'pending'")]


async def note_part_sent(db: Database, row_id: int, message: Message, message_id: int | None) -> None:
    """Count one more part as sent, and store the wording, so that the other parts are cut from the same text."""
    ids = "earlier_ids = json_insert(coalesce(earlier_ids, '[]'), '$[#]', ?)"
    sql = f"UPDATE outbox SET parts_sent = parts_sent + 1, attempts = 0, message = ?, {ids} WHERE id = ?"
    await db.run(sql, _MESSAGE.dump(message), message_id, row_id)


async def postpone(db: Database, row_id: int, until: datetime) -> None:
    await db.run("UPDATE outbox SET attempts = attempts + 1, not_before = ? WHERE id = ?", until, row_id)


async def set_aside(db: Database, row_id: int, until: datetime) -> None:
    """Let later messages pass a row. An edit becomes a new message, so that it can't overwrite a later edit."""
    await postpone(db, row_id, until)
    await db.run("UPDATE outbox SET aside = 1 WHERE id = ?", row_id)
    await db.run("UPDATE outbox SET kind = 'reply', message_id = NULL WHERE id = ? AND kind = 'edit'", row_id)


async def was_overtaken(db: Database, row: OutboxRow) -> bool:
    """Whether a later message has reached the same user."""
    sql = "SELECT 1 FROM outbox WHERE user_id = ? AND id > ? AND state = 'sent' LIMIT 1"
    return bool(await db.value(sql, row.user_id, row.id))


async def count_waiting(db: Database, user_id: int, about: Subject) -> int:
    """Count a user's pending rows that are about a subject."""
    sql = "SELECT count(*) FROM outbox WHERE user_id = ? AND state = 'pending' AND about = ?"
    return int(await db.value(sql, user_id, SUBJECT.dump(about)))


async def has_other_aside(db: Database, row: OutboxRow) -> bool:
    sql = "SELECT 1 FROM outbox WHERE user_id = ? AND state = 'pending' AND aside AND id != ?"
    return bool(await db.value(sql, row.user_id, row.id))


async def has_sent(db: Database, user_id: int, channel: str, message_id: int) -> bool:
    return bool(await db.value(f"SELECT 1 FROM {_OF_MESSAGE}", user_id, channel, message_id))


async def mark_sent(db: Database, row_id: int, channel: str, message_id: int | None, now: datetime) -> None:
    sql = "UPDATE outbox SET state = 'sent', message = NULL, channel = ?, message_id = ?, at = ? WHERE id = ?"
    await db.run(sql, channel, message_id, now, row_id)


async def drop(db: Database, row_id: int) -> None:
    await db.run("UPDATE outbox SET state = 'dropped', message = NULL WHERE id = ?", row_id)


async def subject_of(db: Database, user_id: int, channel: str, message_id: int) -> Subject:
    """Return what a sent message was about when it was last edited."""
    sql = f"SELECT about FROM {_OF_MESSAGE} AND about IS NOT NULL ORDER BY id DESC LIMIT 1"
    return _subject(await db.value(sql, user_id, channel, message_id))


async def latest_subject(db: Database, user_id: int, since: datetime) -> Subject:
    """Return what the bot's last message was about, if it is no older than `since`."""
    row = await db.one("SELECT about, at FROM outbox WHERE user_id = ? ORDER BY id DESC LIMIT 1", user_id)
    return _subject(row["about"]) if row and row["at"] >= since.timestamp() else NO_SUBJECT


async def recent_subject(db: Database, user_id: int, since: datetime) -> Subject:
    """Return what the latest of the bot's last few messages that had a subject was about."""
    last_few = "SELECT id, about, at FROM outbox WHERE user_id = ? ORDER BY id DESC LIMIT 3"
    sql = f"SELECT about FROM ({last_few}) WHERE about IS NOT NULL AND at >= ? ORDER BY id DESC LIMIT 1"
    return _subject(await db.value(sql, user_id, since))


async def entry_of(db: Database, user_id: int, channel: str, message_id: int) -> int | None:
    """Return the id of a sent message's ledger entry."""
    entry_id: int | None = await db.value(f"SELECT max(ledger_id) FROM {_OF_MESSAGE}", user_id, channel, message_id)
    return entry_id


def _subject(stored: str | None) -> Subject:
    return SUBJECT.load(stored) if stored else NO_SUBJECT
