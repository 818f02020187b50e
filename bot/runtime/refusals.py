"""What to do with a message that the channel keeps refusing: send it in plainer forms, and then set it aside."""

import logging
from dataclasses import replace
from datetime import datetime, timedelta
from enum import IntEnum

from core.i18n import _, lazy
from core.message import Message, Text, say
from core.subject import Subject, SubjectKind
from storage import outbox
from storage.database import Database
from storage.outbox import OutboxRow

log = logging.getLogger(__name__)

_MAX_PAUSE = timedelta(hours=1)
_GIVE_UP_AFTER = 20  # Attempts.
_REMINDER_HELD_UP = lazy(
    "One of your reminders is due, but Telegram keeps refusing my message. I'll go on trying. /today shows what is due."
)
_MESSAGE_HELD_UP = lazy("Telegram keeps refusing one of my messages to you, so I've set it aside.")
_NOTICE = Subject(SubjectKind.HELD_UP)


class Form(IntEnum):
    """How a message is sent, by how many times it has failed. The first few failures may well be passing ones."""

    WHOLE = 0
    UNSTYLED = 3  # Without styles, a picture or a topic.
    BARE = 4  # Without buttons or odd characters either.
    NONE_LEFT = 5


def after_rejection(failures: int) -> int:
    """Return the count that leads straight to the next form."""
    return next(form for form in Form if form > failures)


def in_form(row: OutboxRow, piece: Message, failures: int) -> tuple[OutboxRow, Message]:
    """Return a row and its piece as they are to be sent after so many failures."""
    if failures < Form.UNSTYLED:
        return row, piece
    row, piece = replace(row, thread_id=None), replace(piece, text=Text(piece.text.plain), picture=None)
    if failures < Form.BARE:
        return row, piece
    printable = "".join(each for each in piece.text.plain if each.isprintable() or each.isspace())
    return replace(row, outgoing=replace(row.outgoing, edit_of=None)), Message(Text(printable), document=piece.document)


async def is_hopeless(db: Database, row: OutboxRow) -> bool:
    """Whether to drop a row: it is no reminder, and has failed for long in a chat that takes other messages."""
    tried_enough = row.aside and row.attempts >= _GIVE_UP_AFTER and row.outgoing.kind != "reminder"
    return tried_enough and await outbox.was_overtaken(db, row)


async def is_moot(db: Database, row: OutboxRow) -> bool:
    """Whether a row tells of a stuck message that has got through since."""
    return row.outgoing.about == _NOTICE and not await outbox.has_other_aside(db, row)


async def set_aside(db: Database, row: OutboxRow, now: datetime) -> None:
    """Let later messages pass a row until its next try, and tell the user once."""
    async with db.transaction():
        await outbox.set_aside(
            db, row.id, now + min(timedelta(seconds=4 * 2 ** min(row.attempts // 4, 10)), _MAX_PAUSE)
        )
        outgoing = row.outgoing
        if row.aside or outgoing.about == _NOTICE:
            return
        log.error("Outbox row %d keeps being refused, and is set aside", row.id)
        word = _REMINDER_HELD_UP if outgoing.kind == "reminder" else _MESSAGE_HELD_UP
        if outgoing.kind not in ("nudge", "delete") and not await outbox.count_waiting(db, row.user_id, _NOTICE):
            await outbox.add(db, row.user_id, outbox.Outgoing("reply", say(_(word)), outgoing.channel, _NOTICE), now)
