"""Drains the outbox: what is most awaited first, and no chat or message holding up another."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from bot.channels.base import Blocked, Channel, Failed, Rejected, TryLater
from bot.channels.desktop import Desktop
from bot.runtime import refusals
from bot.runtime.refusals import Form
from bot.runtime.workers import Workers
from core.clock import Clock
from core.errors import StorageBusy
from core.i18n import speaking
from core.message import Message
from core.user import User
from proactive.delivery import Delivery
from storage import epochs, outbox, users
from storage.database import Database
from storage.outbox import OutboxRow

log = logging.getLogger(__name__)

MAX_PAUSE = 30
_MAX_PAUSE_WHEN_UP = 2


@dataclass
class Sender:
    db: Database
    channel: Channel
    routes: Sequence[str]  # The outbox channels whose rows this process sends.
    delivery: Delivery
    clock: Clock
    desktop: Desktop | None
    run: str  # Stamped on buttons: see `storage.epochs`.

    def __post_init__(self) -> None:
        self.workers = Workers("outbox", self._step, self.clock)
        self._failures: dict[int, int] = {}  # By outbox row.
        self._queueing: dict[int, asyncio.Task[None]] = {}  # By user: the wait for a turn under the flood limits.
        self.db.listen("outbox", self._take_up_new_row)

    def _take_up_new_row(self, user_id: int) -> None:
        """Wake a user's worker. If it is queueing, it chooses again, since the new row may be the more urgent."""
        if user_id in self._queueing:
            self._queueing[user_id].cancel()
        self.workers.wake(user_id)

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
        if await self._wait_for_turn(user, row) and not self.workers.stopping:
            with speaking(self.delivery.defaults.language_of(user)):
                await self._send(user, row)
        return True

    async def _wait_for_turn(self, user: User, row: OutboxRow) -> bool:
        """Wait until the channel has room for a row. Return False if a new row came meanwhile."""
        if row.outgoing.priority == outbox.Priority.AWAITED:
            await self.channel.ready(user, row)
            return True
        if self.workers.is_woken(user.id):
            return False
        waiting = self._queueing[user.id] = asyncio.create_task(self.channel.ready(user, row))
        try:
            await asyncio.wait([waiting])
            return not waiting.cancelled()
        finally:
            self._queueing.pop(user.id).cancel()

    async def _send(self, user: User, row: OutboxRow) -> None:
        message: Message | None = row.outgoing.message
        if row.parts_sent == 0:
            message = await self.delivery.review(user, row.outgoing, self.clock.now())
        if message is None or await refusals.is_moot(self.db, row):
            return await self._drop(user, row)
        for_desktop = row.outgoing.channel == outbox.DESKTOP and user.access == "owner" and not row.attempts
        if for_desktop and self.desktop and await self.desktop.show(message):
            return await _retry_until_stored(lambda: self._sent(user, row, message, None))
        pieces = self.channel.split(message)
        try:
            if row.outgoing.kind == "delete":
                await self.channel.delete(user, row.outgoing.edit_of or 0)
                return await outbox.drop(self.db, row.id)
            message_id = await self._deliver(user, row, pieces[min(row.parts_sent, len(pieces) - 1)])
        except TryLater as error:
            pause = error.seconds or _growing_pause(row, MAX_PAUSE)
            log.log(logging.DEBUG if row.attempts else logging.WARNING, "A message has to wait: %s", error)
            await outbox.postpone(self.db, row.id, self.clock.now() + timedelta(seconds=pause))
        except Blocked:
            log.info("User %d can't be written to until they write to the bot", user.id)
            await users.set_blocked(self.db, user.id, True)
        except (Rejected, Failed) as error:
            await self._refused(user, row, error)
        else:
            self._failures.pop(row.id, None)
            if row.parts_sent + 1 < len(pieces) and row.outgoing.kind != "edit":
                await _retry_until_stored(lambda: outbox.note_part_sent(self.db, row.id, message, message_id))
            else:
                await _retry_until_stored(lambda: self._sent(user, row, message, message_id))

    async def _deliver(self, user: User, row: OutboxRow, piece: Message) -> int | None:
        row, piece = refusals.in_form(row, piece, failures := self._failures.get(row.id, 0))
        if piece.file and failures >= Form.UNSTYLED:  # The text follows as a piece of its own, and names the file.
            return None
        stamped = epochs.stamp(piece, self.run, row.id) if self.channel.name == epochs.STAMPED_CHANNEL else piece
        return await self.channel.deliver(user, row, stamped)

    async def _refused(self, user: User, row: OutboxRow, error: Rejected | Failed) -> None:
        """Have a row tried again, in a plainer form if need be, or else set it aside."""
        log.log(logging.DEBUG if row.aside else logging.WARNING, "Outbox row %d was not taken: %s", row.id, error)
        before, now = self._failures.pop(row.id, 0), self.clock.now()
        failures = refusals.after_rejection(before) if isinstance(error, Rejected) else before + 1
        if failures < Form.NONE_LEFT:
            self._failures[row.id] = failures
            pause = 0 if isinstance(error, Rejected) else _growing_pause(row, _MAX_PAUSE_WHEN_UP)
            await outbox.postpone(self.db, row.id, now + timedelta(seconds=pause))
        elif await refusals.is_hopeless(self.db, row):
            await self._drop(user, row)
        else:
            await refusals.set_aside(self.db, row, now)

    async def _sent(self, user: User, row: OutboxRow, message: Message, message_id: int | None) -> None:
        now = self.clock.now()
        async with self.db.transaction():
            await outbox.mark_sent(self.db, row.id, self.channel.name, message_id, now)
            await self.delivery.record(user, row.outgoing, message, now)

    async def _drop(self, user: User, row: OutboxRow) -> None:
        self._failures.pop(row.id, None)
        async with self.db.transaction():
            await outbox.drop(self.db, row.id)
            await self.delivery.record(user, row.outgoing, None, self.clock.now())


def _growing_pause(row: OutboxRow, longest: float) -> float:
    """Return the seconds before a row's next try, which double with each attempt."""
    return min(0.5 * 2.0 ** min(row.attempts, 10), longest)


async def _retry_until_stored(record: Callable[[], Awaitable[None]]) -> None:
    """Record a sent message, retrying while storage is busy. Starting the step over would send it twice."""
    while True:
        try:
            return await record()
        except StorageBusy:
            await asyncio.sleep(1)
