"""The inbox and its lanes: one chat's turns run in order, and chats run side by side.

Text that needs a model moves to the chat's slow lane, and later text follows it. Locations never do,
nor a tap, unless it is one that asks the model for something.
"""

import logging
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Literal

from bot.channels.base import Channel
from bot.runtime.progress import progress
from bot.runtime.workers import Workers
from core.clock import Clock
from core.errors import StorageBusy
from core.events import Account, Attachment, BlockStatus, ButtonTap, IncomingEvent, LocationUpdate, TextMessage
from core.i18n import _, language_code, lazy, number, preload, speaking
from core.message import say
from core.user import User
from handlers import router
from handlers.turn import HandlerContext
from storage import inbox, outbox, users
from storage.database import Database

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 5
MAX_WAITING = 300

_SUSPECT_AFTER = 3
_ASIDE_FOR = timedelta(seconds=5)
_BATCH_DELAY = timedelta(seconds=1)
_ALBUM_WAIT = timedelta(seconds=1)  # An album comes as one message a picture, and nothing marks the last.
_GAVE_UP = lazy("Sorry, something went wrong on my side and I couldn't deal with that. Please try it again.")


class Lanes:
    def __init__(self, db: Database, context: HandlerContext, channel: Channel, clock: Clock) -> None:
        self._db = db
        self._context = context
        self._channel = channel
        self._clock = clock
        self._suspects: dict[int, Literal["aside", "retrying"]] = {}
        self._flooding: set[int] = set()
        self._batching: set[int] = set()
        self._new_languages: dict[int, str] = {}  # By user, until their first turn.
        self._album_open_until: dict[int, datetime] = {}
        self.workers = Workers("inbox", partial(self._step, "pending"), clock)
        self.slow = Workers("slow lanes", partial(self._step, "slow"), clock)
        self.toasts = Workers("answers to taps", self._acknowledge, clock)
        db.listen("inbox", self.workers.wake)
        db.listen("inbox in a rush", self._wake_soon)
        db.listen("slow inbox", self.slow.wake)

    async def accept(self, events: Sequence[IncomingEvent]) -> None:
        """Store events in the inbox, so that they survive a crash. One that was seen before is ignored."""
        async with self._db.transaction():
            accounts = {each.account.telegram_id for each in events if each.account}
            known = {each.telegram_id: each for each in await users.among(self._db, accounts)}
            ids: dict[Account | None, int] = {}
            backlogs: dict[int, int] = {}
            accepted = []
            for incoming in events:
                if incoming.account not in ids:
                    ids[incoming.account] = await self._identify(incoming.account, known)
                if await self._has_room(user_id := ids[incoming.account], incoming, backlogs):
                    accepted.append((user_id, incoming))
                if isinstance(incoming.event, Attachment) and incoming.event.album:
                    self._album_open_until[user_id] = self._clock.now() + _ALBUM_WAIT
            await inbox.add(self._db, self._channel.name, accepted)

    async def _has_room(self, user_id: int, incoming: IncomingEvent, backlogs: dict[int, int]) -> bool:
        """Whether the user's backlog has room for the event. If not, tell them, once, that messages were dropped."""
        if incoming.account is None or isinstance(incoming.event, LocationUpdate | BlockStatus):
            return True
        if user_id not in backlogs:
            backlogs[user_id] = await inbox.backlog(self._db, self._channel.name, user_id)
        backlogs[user_id] += 1
        if backlogs[user_id] == 1:
            self._flooding.discard(user_id)
        if backlogs[user_id] <= MAX_WAITING:
            return True
        if user_id not in self._flooding and (user := await users.get(self._db, user_id)).admitted:
            self._flooding.add(user_id)
            with speaking(self._context.services.defaults.language_of(user)):
                text = _(
                    "You have reached the limit of messages waiting for an answer ({limit}), "
                    "so I skipped those that came after. Please send again whatever got no answer.",
                    limit=number(MAX_WAITING),
                )
            notice = outbox.Outgoing("reply", say(text), self._channel.name)
            await outbox.add(self._db, user_id, notice, self._clock.now())
        return False

    async def resume(self) -> None:
        """Resume the inbox rows that the last process left.

        A lane's first row may be what crashed it. After several crashes, that row is set aside for a while to find out:
        a crash meanwhile clears it, and a crash once it is retried makes the bot give up on it.
        """
        lanes: dict[inbox.Lane, Workers[int]] = {"pending": self.workers, "slow": self.slow}
        for lane, workers in lanes.items():
            async with self._db.transaction():
                for item_id, user_id, attempts in await inbox.first_rows(self._db, self._channel.name, lane):
                    suspect = attempts == _SUSPECT_AFTER
                    await inbox.set_attempts(self._db, item_id, 0 if suspect else attempts + 1)
                    if suspect:
                        self._set_aside(item_id, partial(workers.wake, user_id))
                    else:
                        workers.wake(user_id)

    def _set_aside(self, item_id: int, wake: Callable[[], None]) -> None:
        def retry() -> None:
            self._suspects[item_id] = "retrying"
            wake()

        self._suspects[item_id] = "aside"
        self._clock.call_at(self._clock.now() + _ASIDE_FOR, retry)

    def _wake_soon(self, user_id: int) -> None:
        """Wake a user's lane after a moment, so that under load their fixes share one transaction."""

        def wake() -> None:
            self._batching.discard(user_id)
            self.workers.wake(user_id)

        if user_id not in self._batching:
            self._batching.add(user_id)
            self._clock.call_at(self._clock.now() + _BATCH_DELAY, wake)

    async def _identify(self, account: Account | None, known: dict[int | None, User]) -> int:
        """Return an account's user id, having stored its name and, for a newcomer, its language."""
        if account is None:
            return (await users.owner(self._db)).id
        user = known.pop(account.telegram_id, None) or await users.find_or_add(self._db, account.telegram_id)
        if user.name != account.name:
            await users.set_name(self._db, user.id, account.name)
        if user.first_language is None and (language := language_code(account.language)):
            await users.adopt_language(self._db, user, language)
            self._new_languages[user.id] = language
        return user.id

    async def _step(self, lane: inbox.Lane, user_id: int) -> bool:
        if language := self._new_languages.pop(user_id, None):
            await preload(language)
        item = await inbox.first(self._db, self._channel.name, user_id, lane)
        if item is None or self._suspects.get(item.id) == "aside":
            return False
        if item.id in self._suspects:
            await inbox.set_attempts(self._db, item.id, MAX_ATTEMPTS - 1)
            del self._suspects[item.id]
        if isinstance(item.event, Attachment) and item.event.album:
            return await self._gather_album(item, item.event)
        outbox.REPLYING_IN.set((user_id, item.thread_id) if item.thread_id else None)
        keeps_order = lane == "pending" and isinstance(item.event, TextMessage | Attachment)
        if keeps_order and await inbox.first(self._db, item.channel, user_id, "slow"):
            await inbox.move_to_slow_lane(self._db, item)
            return True
        now = self._clock.now()
        if item.attempts >= MAX_ATTEMPTS:
            toast = await router.decline(self._db, self._context, item, now, _GAVE_UP)
        else:
            try:
                toast = await router.handle(self._db, self._context, item, now, partial(progress, self._channel))
            except StorageBusy:
                raise
            except Exception:
                log.exception("Handling inbox row %d failed", item.id)
                await inbox.set_attempts(self._db, item.id, item.attempts + 1)
                return True
        if isinstance(item.event, ButtonTap) and lane == "pending":  # It is answered before any wait for a model.
            self.toasts.wake((item.event, toast))
        return not (isinstance(item.event, LocationUpdate) and user_id in self._batching)

    async def _gather_album(self, item: inbox.InboxRow, first_part: Attachment) -> bool:
        """Make one row of an album, once no more of it is coming. Return whether that is done."""
        now = self._clock.now()
        if timedelta() < (wait := self._album_open_until.get(item.user_id, now) - now) <= _ALBUM_WAIT:
            self.workers.wake_in(wait.total_seconds(), item.user_id)
            return False
        self._album_open_until.pop(item.user_id, None)
        await inbox.gather_album(self._db, item, first_part)
        return True

    async def _acknowledge(self, answer: tuple[ButtonTap, str]) -> bool:
        await self._channel.acknowledge(*answer)
        return False
