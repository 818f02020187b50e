"""One event being handled: who it is from, and what will be said back once it commits."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime

from agenda.calendar.feeds import Feeds
from agenda.goals.plan import GoalPlanner
from agent.assistant import Assistant
from agent.gateway import Budget
from agent.speech import Transcriber
from agent.toolbox import Toolbox
from core.events import ButtonTap, Event, TextMessage
from core.message import Message, Text, say
from core.notification import Notify
from core.subject import NO_SUBJECT, Subject
from core.user import Caller, Defaults, User
from geo.services import GeoServices
from storage.database import Database
from storage.outbox import Outgoing


@dataclass(frozen=True)
class HandlerContext:
    """What the operator has set up, as far as handlers need to know."""

    defaults: Defaults
    geo: GeoServices | None  # None where locations are turned off.
    budget: Budget
    assistant: Assistant | None  # None where no model is set up.
    planner: GoalPlanner | None
    toolbox: Toolbox
    feeds: Feeds
    notify: Notify
    transcriber: Transcriber | None
    download: Callable[[str, int], Awaitable[bytes]]  # Takes a file's id and the most bytes that are wanted.


class NeedsSlowLane(Exception):
    """The turn has to wait for a model or another service. It is rolled back, and run again in the slow lane."""


# Shows the user that a reply is coming, and yields a function that takes the reply so far.
Progress = Callable[[User], AbstractAsyncContextManager[Callable[[str], None]]]


@dataclass
class Turn:
    """A handler runs inside one transaction, which also stores its replies and marks the event done."""

    db: Database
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
    toast: str = ""  # The short answer to a tap.
    keep_message: bool = False  # The tapped message has other buttons that are still wanted.
    keep_out_of_history: bool = False  # Keeps an exchange that holds a secret out of the history.
    said: TextMessage | None = None  # What the history has of an event that is not text.
    becomes: TextMessage | None = None  # The text as which the event is to be handled next.
    located: bool = False  # The exchange tells where the user was, and goes when locations are forgotten.

    @property
    def caller(self) -> Caller:
        return self.context.defaults.caller(self.user, self.now)

    @property
    def speaker(self) -> Caller:
        """The caller at the moment of writing: "in 10 minutes" counts from there, however late it is read."""
        return replace(self.caller, now=self.sent_at)

    @property
    def can_locate(self) -> bool:
        return self.context.geo is not None and self.channel != "terminal"

    @asynccontextmanager
    async def waiting(self, *, needed: bool = True) -> AsyncIterator[None]:
        """For network calls, before anything is written. Using it moves the turn to the slow lane."""
        if not needed:
            yield
        elif self.progress is None:
            raise NeedsSlowLane
        else:
            async with self.db.paused(), self.progress(self.user):
                yield

    @asynccontextmanager
    async def planning(self, *, needed: bool = True) -> AsyncIterator[GoalPlanner | None]:
        """The model's help with a plan, if there is any. Using it moves the turn to the slow lane."""
        if not (needed and self.context.planner):
            yield None
        elif self.progress is None:
            raise NeedsSlowLane
        else:
            async with self.progress(self.user):
                yield self.context.planner

    def reply(self, message: Message | Text | str, *, about: Subject = NO_SUBJECT, kept: bool = True) -> None:
        self.outgoing.append(Outgoing("reply", _as_message(message), self.channel, about))
        self.spoken += [_as_message(message)] * kept

    def rewrite(self, message: Message | Text | str, *, about: Subject = NO_SUBJECT) -> None:
        """Replace the message whose button was tapped, or reply where there is none."""
        if isinstance(self.event, ButtonTap) and self.event.message_id is not None and not self.keep_message:
            edit = Outgoing("edit", _as_message(message), self.channel, about, edit_of=self.event.message_id)
            self.outgoing.append(edit)
        else:
            self.reply(message, about=about)


def _as_message(message: Message | Text | str) -> Message:
    return message if isinstance(message, Message) else say(message)


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    run: Callable[[Turn, str], Awaitable[None]]
    owner_only: bool = False
    needs_geo: bool = False


# Takes the turn and then the whole numbers that the button carries.
ButtonHandler = Callable[..., Awaitable[None]]

STALE = "That button is no longer in use."
