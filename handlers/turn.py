"""One event being handled: who it is from, and what will be said back once it commits."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sized
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

from actions.action import Action, Result
from actions.context import ActionContext, Services
from agent.assistant import Assistant
from agent.speech import Transcriber
from agent.toolbox import Toolbox
from core.events import Attachment, ButtonTap, Event, TextMessage
from core.i18n import LazyText, switch_to
from core.message import Message, Text, say
from core.subject import NO_SUBJECT, Subject
from core.user import Caller, User
from language.logins import connect_argument, holds_password
from storage.outbox import Outgoing


@dataclass(frozen=True)
class HandlerContext:
    """The services and optional components that handlers use."""

    services: Services
    assistant: Assistant | None  # None where no model is set up.
    toolbox: Toolbox
    transcriber: Transcriber | None
    download: Callable[[str, int], Awaitable[bytes]]  # Takes a file's id and the most bytes that are wanted.


class NeedsSlowLane(Exception):
    """The turn has to wait for a model or another service. It is rolled back, and run again in the slow lane."""


T = TypeVar("T")

_LONG_TEXT = 400  # Characters.
_MANY_THINGS = 300

Answer = Result[Any] | Message | Text | str
# Shows the user that a reply is coming, and yields a function that takes the reply so far.
Progress = Callable[[User], AbstractAsyncContextManager[Callable[[str], None]]]


@dataclass
class Turn(ActionContext):
    """One event being handled, in one transaction, which also stores its replies and marks the event done."""

    context: HandlerContext
    user: User
    channel: str
    event: Event
    sent_at: datetime
    now: datetime
    inbox_id: int
    progress: Progress | None = None  # Only in the slow lane.
    spoken: list[Message] = field(default_factory=list)  # What goes into the history.
    outgoing: list[Outgoing] = field(default_factory=list)
    model_reply: Message | None = None  # The one of `spoken` that a model wrote.
    toast: str = ""  # The short answer to a tap.
    keep_message: bool = False  # The tapped message has other buttons that are still wanted.
    keep_out_of_history: bool = False  # Keeps an exchange that holds a secret out of the history.
    said: TextMessage | None = None  # Stands in the history for an event that is not text.
    said_instead: TextMessage | None = None  # Stands in the history for words that must not be kept.
    becomes: TextMessage | None = None  # Replaces the event in the inbox, to be handled next: a transcript.

    @property
    def speaker(self) -> Caller:
        """The caller as of when the message was sent, since "in 10 minutes" counts from then."""
        return replace(self.caller, now=self.sent_at)

    @property
    def can_locate(self) -> bool:
        return self.services.geo is not None and self.channel != "terminal"

    @cached_property
    def password_message(self) -> TextMessage | None:
        """The event's text or caption, if it seems to hold the password of a calendar account."""
        said = self.event.caption if isinstance(self.event, Attachment) else self.event
        if not isinstance(said, TextMessage) or (said.forwarded and connect_argument(said.text) is None):
            return None  # Someone else's password, such as a meeting's, is no reason to lose their message.
        return said if holds_password(said.text) else None

    @asynccontextmanager
    async def waiting(self) -> AsyncIterator[None]:
        """Move to the slow lane, and there release the database and show progress around a network call."""
        if self.progress is None:
            raise NeedsSlowLane
        async with self.db.paused(), self.progress(self.user):
            yield

    async def reckon(self, work: Callable[[], T], text: str, things: Sized = ()) -> T:
        """Do pure work on a text and stored things. Where it is long or they are many, keep nobody else waiting."""
        if len(text) < _LONG_TEXT and len(things) < _MANY_THINGS:
            return work()
        async with self.db.paused_if_possible():
            return await asyncio.to_thread(work)

    def set_user(self, user: User) -> None:
        super().set_user(user)
        self.user = user
        switch_to(self.caller.language)

    def reply(self, answer: Answer, *, kept: bool = True) -> None:
        """Send a message once the turn commits. Unless it is `kept`, it stays out of the history."""
        message, about = _message_of(answer)
        self.outgoing.append(Outgoing("reply", message, self.channel, about))
        self.spoken += [message] if kept else []

    def rewrite(self, answer: Answer) -> None:
        """Replace the message whose button was tapped, or reply where there is none."""
        if isinstance(self.event, ButtonTap) and self.event.message_id is not None and not self.keep_message:
            message, about = _message_of(answer)
            self.outgoing.append(Outgoing("edit", message, self.channel, about, edit_of=self.event.message_id))
            self.spoken += [message] if isinstance(answer, Result) and answer.changed and not answer.summary else []
        else:
            self.reply(answer)

    def delete_message(self) -> bool:
        """Take the user's message out of the chat once the turn commits. Return False where the channel can't."""
        message_id = self.event.message_id if isinstance(self.event, TextMessage | Attachment) else None
        if message_id is not None:
            self.outgoing.insert(0, Outgoing("delete", say(), self.channel, edit_of=message_id))
        return message_id is not None

    def replace_tapped_message(self) -> None:
        """Have the first reply take the place of the message whose button was tapped, and no other message do so."""
        tapped = self.event.message_id if isinstance(self.event, ButtonTap) else None
        for at, each in enumerate(self.outgoing):
            edits = at == 0 and tapped is not None and each.message.is_only_text
            self.outgoing[at] = replace(each, kind="edit" if edits else "reply", edit_of=tapped if edits else None)


def _message_of(answer: Answer) -> tuple[Message, Subject]:
    if isinstance(answer, Result):
        return answer.receipt, answer.about
    return answer if isinstance(answer, Message) else say(answer), NO_SUBJECT


@dataclass(frozen=True)
class Command:
    name: str
    summary: LazyText
    run: Callable[[Turn, str], Awaitable[None]]
    owner_only: bool = False
    needs_geo: bool = False


# Takes the turn and then the whole numbers that the button carries.
ButtonHandler = Callable[..., Awaitable[None]]


def replying(action: Action[[], Any], *, private: bool = False) -> Callable[[Turn, str], Awaitable[None]]:
    """Return a command handler that replies with an action's result. A `private` one stays out of the history."""

    async def run(turn: Turn, _: str) -> None:
        turn.keep_out_of_history |= private
        turn.reply(await action(turn))

    return run


def rewriting(action: Action[[int], Any], toast: LazyText | None = None) -> ButtonHandler:
    """Return a handler that passes a button's id to an action, and replaces the tapped message with the result."""

    async def run(turn: Turn, row_id: int) -> None:
        turn.rewrite(await action(turn, row_id))
        turn.toast = str(toast or "")

    return run
