"""Drains the outbox: each chat in order, and no chat waiting for another."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from bot.channels.base import Blocked, Channel, Rejected, TryLater
from bot.channels.desktop import Desktop
from bot.runtime.workers import Workers
from core.clock import Clock
from core.errors import StorageBusy
from core.message import Message
from core.user import User
from proactive.delivery import Delivery
from storage import outbox, users
from storage.database import Database
from storage.outbox import OutboxRow

log = logging.getLogger(__name__)

MAX_PAUSE = 30


@dataclass
class Sender:
    db: Database
    channel: Channel
    routes: Sequence[str]  # The outbox channels whose rows this process sends.
    delivery: Delivery
    clock: Clock
    desktop: Desktop | None

    def __post_init__(self) -> None:
        self.workers = Workers("outbox", self._step, self.clock)
        self.db.listen("outbox", self.workers.wake)

    async def resume(self) -> None:
        for user_id in await outbox.waiting_users(self.db):
            self.workers.wake(user_id)

    async def _step(self, user_id: int) -> bool:
        row = await outbox.first(self.db, user_id, self.routes)
        if row is None:
            return False
        user = await users.get(self.db, user_id)
        if not self.channel.reaches(user):
            return False
        if row.not_before and (wait := (row.not_before - self.clock.now()).total_seconds()) > 0:
            self.workers.wake_in(wait, user_id)
            return False
        await self.channel.ready(user, urgent=row.outgoing.kind in ("reply", "edit"))
        if not self.workers.stopping:
            await self._send(user, row)
        return True

    async def _send(self, user: User, row: OutboxRow) -> None:
        message: Message | None = row.outgoing.message
        if row.parts_sent == 0:
            message = await self.delivery.review(user, row.outgoing, self.clock.now())
        if message is None:
            return await self._drop(user, row)
        for_desktop = row.outgoing.channel == outbox.DESKTOP and user.access == "owner" and not row.attempts
        if for_desktop and self.desktop and await self.desktop.show(message):
            return await _retry_until_stored(lambda: self._sent(user, row, message, 0))
        pieces = self.channel.split(message)
        try:
            if row.outgoing.kind == "delete":
                await self.channel.delete(user, row.outgoing.edit_of or 0)
                return await outbox.drop(self.db, row.id)
            message_id = await self.channel.deliver(user, row, pieces[min(row.parts_sent, len(pieces) - 1)])
        except TryLater as error:
            pause = error.seconds or min(0.5 * 2 ** min(row.attempts, 10), MAX_PAUSE)
            log.log(logging.DEBUG if row.attempts else logging.WARNING, "A message has to wait: %s", error)
            await outbox.postpone(self.db, row.id, self.clock.now() + timedelta(seconds=pause))
        except Blocked:
            log.info("User %d can't be written to until they write to the bot", user.id)
            await users.set_blocked(self.db, user.id, True)
        except Rejected as error:
            log.error("Outbox row %d was rejected: %s", row.id, error)
            await self._drop(user, row)
        else:
            if row.parts_sent + 1 < len(pieces) and row.outgoing.kind != "edit":
                await _retry_until_stored(lambda: outbox.note_part_sent(self.db, row.id, message))
            else:
                await _retry_until_stored(lambda: self._sent(user, row, message, message_id))

    async def _sent(self, user: User, row: OutboxRow, message: Message, message_id: int) -> None:
        now = self.clock.now()
        async with self.db.transaction():
            await outbox.mark_sent(self.db, row.id, self.channel.name, message_id, now)
            await self.delivery.record(user, row.outgoing, message, now)

    async def _drop(self, user: User, row: OutboxRow) -> None:
        async with self.db.transaction():
            await outbox.drop(self.db, row.id)
            await self.delivery.record(user, row.outgoing, None, self.clock.now())


async def _retry_until_stored(record: Callable[[], Awaitable[None]]) -> None:
    """Record a sent message, retrying while storage is busy. Starting the step over would send it twice."""
    while True:
        try:
            return await record()
        except StorageBusy:
            await asyncio.sleep(1)
