"""A message that the bot sends without having just been spoken to. `proactive.notify` sends it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from core.message import Message
from core.subject import NO_SUBJECT, Subject
from core.user import Caller


@dataclass(frozen=True)
class Alert:
    """One firing of a reminder. It is stale once the reminder has another version, or has fired again."""

    reminder_id: int
    version: int
    number: int
    due_at: datetime


@dataclass(frozen=True)
class Notification:
    # The user asked for it; it tells of a problem with something they set up; or it is the bot's own idea.
    kind: Literal["requested", "notice", "nudge"]
    message: Message
    subject: Subject = NO_SUBJECT
    occasion: str = ""  # A key by which the ledger can tell that this has been said.
    title: str = ""  # The reminder's or event's title. The gate holds back nudges about the same thing.
    alert: Alert | None = None
    ledger_id: int | None = None  # Set for a nudge, which enters the ledger when the gate passes it.
    reply_on: str | None = None  # The channel on which the user is waiting for this.
    desktop: bool = False
    located: bool = False  # It tells where the user is.
    can_wait: bool = False  # It was requested, but a minute's delay does no harm, as with the brief.


# `proactive.notify.notify`, as it is handed to the packages below. Returns whether the message was queued.
Notify = Callable[[Caller, Notification], Awaitable[bool]]
