"""The inbox and its lanes: one chat's turns run in order, and chats run side by side.

Text that needs a model moves to the chat's slow lane, and later text follows it. Locations never do,
nor a tap, unless it is one that asks the model for something.
"""

import logging
from collections.abc import Iterable
from functools import partial

from bot.channel import Channel
from bot.progress import progress
from bot.workers import Workers
from core.clock import Clock
from core.errors import StorageBusy
from core.events import Arrival, Attached, Said, Tapped
from handlers import router
from handlers.turn import House
from storage import inbox, users
from storage.database import Database

log = logging.getLogger(__name__)

MOST_ATTEMPTS = 5
_GAVE_UP = "Sorry, something went wrong on my side and I couldn't deal with that. Please try it again."


class Lanes:
    def __init__(self, db: Database, house: House, channel: Channel, clock: Clock) -> None:
        self._db = db
        self._house = house
        self._channel = channel
        self._clock = clock
        self.workers = Workers("inbox", partial(self._step, "pending"), clock)
        self.slow = Workers("slow lanes", partial(self._step, "slow"), clock)
        self.toasts = Workers("answers to taps", self._acknowledge, clock)
        db.listen("inbox", self.workers.wake)
        db.listen("slow inbox", self.slow.wake)

    async def accept(self, arrivals: Iterable[Arrival]) -> None:
        """Once this returns, the events survive a crash. One that was seen before is ignored."""
        async with self._db.transaction():
            for arrival in arrivals:
                await inbox.add(self._db, await self._identify(arrival), self._channel.name, arrival)

    async def resume(self) -> None:
        """Take up what the last process left. A lane's first row may have killed it, so that counts."""
        lanes: dict[inbox.Lane, Workers[int]] = {"pending": self.workers, "slow": self.slow}
        for lane, workers in lanes.items():
            async with self._db.transaction():
                for item_id, user_id in await inbox.heads(self._db, self._channel.name, lane):
                    await inbox.count_attempt(self._db, item_id)
                    workers.wake(user_id)

    async def _identify(self, arrival: Arrival) -> int:
        if arrival.account is None:
            return (await users.owner(self._db)).id
        user = await users.find_or_add(self._db, arrival.account.telegram_id)
        if user.name != arrival.account.name:
            await users.set_name(self._db, user.id, arrival.account.name)
        return user.id

    async def _step(self, lane: inbox.Lane, user_id: int) -> bool:
        item = await inbox.first(self._db, self._channel.name, user_id, lane)
        if item is None:
            return False
        if (
            lane == "pending"
            and isinstance(item.event, Said | Attached)
            and await inbox.first(self._db, item.channel, user_id, "slow")
        ):
            await inbox.move_to_slow_lane(self._db, item)
            return True
        now = self._clock.now()
        if item.attempts >= MOST_ATTEMPTS:
            toast = await router.decline(self._db, self._house, item, now, _GAVE_UP)
        else:
            try:
                toast = await router.handle(self._db, self._house, item, now, partial(progress, self._channel))
            except StorageBusy:
                raise
            except Exception:
                log.exception("Handling inbox row %d failed", item.id)
                await inbox.count_attempt(self._db, item.id)
                return True
        if isinstance(item.event, Tapped) and lane == "pending":  # It is answered before any wait for a model.
            self.toasts.wake((item.event, toast))
        return True

    async def _acknowledge(self, answer: tuple[Tapped, str]) -> bool:
        await self._channel.acknowledge(*answer)
        return False
