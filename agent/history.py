"""Keeps each chat's record, including what the bot said first, so that a reply to that makes sense."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from core import formatting
from core.events import TextMessage
from core.i18n import ENGLISH, speaking
from core.message import Message
from core.model import PromptMessage
from core.user import Caller, Origin
from storage import conversations, history
from storage.database import Database
from storage.history import HistoryLine

REFLECT_AFTER = timedelta(minutes=10)
SHOWN = 24  # Messages in a prompt, at most. Earlier ones reach it through the summary and recall.

CALENDAR_ADDRESS = re.compile(
    r"webcals?://\S+|https?://\S*(?:\.ics\b|/public-calendars/|/dav/calendars/|caldav\S*/published/)\S*", re.IGNORECASE
)
_ANY_URL = re.compile(r"(?<!\S)[^\s/]\S*/\S+")


async def record_exchange(
    db: Database,
    caller: Caller,
    said: TextMessage | None,
    said_at: datetime,
    replies: Iterable[Message],
    *,
    located: bool,
    model_reply: Message | None,
    tapped: bool = False,
) -> None:
    if said is not None:
        text = without_secrets(said)
        line = HistoryLine(0, "user", Origin.USER, text, said_at, located, said.forwarded, untrusted=said.forwarded)
        await history.add(db, caller.user_id, line)
    for reply in replies:
        await record_spoken(db, caller, reply, located=located, by_model=reply is model_reply, tapped=tapped)


def without_secrets(said: TextMessage) -> str:
    """Return the message's text with calendar URLs masked, even in a command that was mistyped or refused."""
    secret = _ANY_URL if said.text.lstrip().casefold().startswith("/cal") else CALENDAR_ADDRESS
    return secret.sub("[address]", said.text)


async def record_spoken(
    db: Database,
    caller: Caller,
    message: Message,
    *,
    located: bool = False,
    by_model: bool = False,
    tapped: bool = False,
) -> None:
    line = HistoryLine(0, "assistant", caller.origin, message.text.plain, caller.now, located)
    await history.add(
        db, caller.user_id, replace(line, untrusted=message.text.untrusted, by_model=by_model, tapped=tapped)
    )


async def schedule_reflection(db: Database, caller: Caller) -> None:
    """Schedule reflection for when the chat pauses, or for now if unread lines are about to leave the prompt."""
    async with db.apart():  # If the model has failed, the turn may go on to wait for another service.
        state = await conversations.get(db, caller.user_id)
        unread = await history.count_after(db, caller.user_id, state.reflected_id, SHOWN) if state.reflect_at else 0
        reflect_at = caller.now if unread == SHOWN else caller.now + REFLECT_AFTER
        await conversations.save(db, caller.user_id, replace(state, reflect_at=reflect_at))


def as_prompt(lines: Iterable[HistoryLine], caller: Caller) -> tuple[PromptMessage, ...]:
    """Convert history lines to prompt messages.

    Timestamps are absolute, so that they never change. Replies have none, or models would copy them.
    """
    entries: list[PromptMessage] = []
    for line in lines:
        if line.origin != Origin.USER:
            kind = "a reminder" if line.origin == Origin.REMINDER else "a nudge"
            _append(entries, PromptMessage("user", f"{stamp(line.at, caller)} (You spoke first, with {kind}.)"))
        if line.tapped:
            _append(entries, PromptMessage("user", f"{stamp(line.at, caller)} (The user tapped a button.)"))
        text = f"{stamp(line.at, caller)} {line.attributed}" if line.role == "user" else line.text
        _append(entries, PromptMessage(line.role, text))
    return tuple(entries)


def stamp(moment: datetime, caller: Caller) -> str:
    with speaking(ENGLISH):
        return f"[{formatting.day(moment, caller)} {moment.astimezone(caller.zone):%H:%M}]"


def _append(entries: list[PromptMessage], entry: PromptMessage) -> None:
    """Append a message, merging it with the last if the role is the same. Some servers need roles to alternate."""
    if entries and entries[-1].role == entry.role:
        entry = replace(entry, content=f"{entries.pop().content}\n{entry.content}")
    entries.append(entry)
