"""Runs the real service under a virtual clock, with a channel that writes down what it is sent."""

import math
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

import httpx

from bot.channels.base import Channel
from bot.runtime.jobs import PRUNE_SECONDS, Job
from bot.runtime.service import Service, open_service
from bot.settings import Settings
from core.clock import VirtualClock
from core.events import Account, ButtonTap, Event, IncomingEvent
from core.message import Message, MessageKind
from core.user import User
from handlers.access import apply_allow_list
from storage import users
from storage.outbox import OutboxRow


@dataclass(frozen=True)
class SentMessage:
    at: datetime
    user: User
    kind: MessageKind
    message: Message
    message_id: int


class Transcript(Channel):
    name = "replay"

    def __init__(self, clock: VirtualClock, write: Callable[[SentMessage], None]) -> None:
        self._clock = clock
        self._write = write
        self._with_buttons: dict[int, SentMessage] = {}
        self.last_toast = ""
        self.files: dict[str, bytes] = {}

    async def deliver(self, user: User, row: OutboxRow, piece: Message) -> int:
        line = SentMessage(self._clock.now(), user, row.outgoing.kind, piece, row.outgoing.edit_of or row.id)
        self._with_buttons.pop(line.message_id, None)
        if piece.buttons:
            self._with_buttons[line.message_id] = line
        self._write(line)
        return line.message_id

    async def download(self, file_id: str, max_bytes: int) -> bytes:
        return self.files[file_id]

    async def acknowledge(self, tap: ButtonTap, toast: str) -> None:
        self.last_toast = toast

    def find(self, telegram_id: int, label: str) -> ButtonTap | None:
        """Return a tap on the newest button still showing whose label contains `label`."""
        for line in reversed(self._with_buttons.values()):
            for button in line.message.choices:
                if line.user.telegram_id == telegram_id and label.strip().casefold() in button.label.casefold():
                    return ButtonTap(button.data, line.message_id)
        return None


class Simulation:
    def __init__(self, service: Service, clock: VirtualClock, tick_seconds: float) -> None:
        self.service = service
        self._clock = clock
        self._periods: dict[Job, timedelta] = {
            "tick": timedelta(seconds=tick_seconds),
            "prune": timedelta(seconds=PRUNE_SECONDS),
        }
        self._due: dict[Job, datetime] = dict.fromkeys(self._periods, clock.now())
        service.jobs.start(self._set_alarm)

    async def introduce(self, telegram_id: int, name: str) -> None:
        """Store a user's name, as their first message would."""
        db = self.service.db
        async with db.transaction():
            await users.set_name(db, (await users.find_or_add(db, telegram_id)).id, name)

    async def send_event(
        self, telegram_id: int, event: Event, sent_at: datetime | None = None, name: str = "", language: str = ""
    ) -> None:
        account = Account(telegram_id, name, language)
        incoming = IncomingEvent(f"replay:{uuid.uuid4()}", account, sent_at or self._clock.now(), event)
        await self.service.lanes.accept([incoming])
        await self.service.wait_until_idle()

    async def run_until(self, end: datetime) -> None:
        """Let every tick, reminder and retry up to `end` happen, each at its own time."""
        await self.service.wait_until_idle()
        while (moment := await self._next_moment(end)) <= end:
            self._clock.move_to(max(moment, self._clock.now()))
            for job in ("reminders", *self._periods):
                if job in self._due and self._due[job] <= moment:
                    del self._due[job]
                    if job in self._periods:
                        self._due[job] = moment + self._periods[job]
                    self.service.jobs.workers.wake(job)
                    await self.service.wait_until_idle()
            await self.service.wait_until_idle()
        self._clock.move_to(end)

    async def _next_moment(self, end: datetime) -> datetime:
        """Return when something is next due. Ticks with nothing to do are skipped, since a month has thousands."""
        others = [due for job, due in self._due.items() if job != "tick"]
        other = min(filter(None, [*others, self._clock.next_timer()]))
        idle_until = min(other, end, await self.service.jobs.idle_until() or end)
        period = self._periods["tick"]
        self._due["tick"] += period * max(0, math.ceil((idle_until - self._due["tick"]) / period))
        return min(other, self._due["tick"])

    def _set_alarm(self, due: datetime | None) -> None:
        self._due.pop("reminders", None)
        if due:
            self._due["reminders"] = due


@asynccontextmanager
async def simulate(
    settings: Settings, clock: VirtualClock, transcript: Transcript, transport: httpx.AsyncBaseTransport | None = None
) -> AsyncIterator[Simulation]:
    async with open_service(settings, clock, transcript, transport=transport, scratch=True) as service:
        await apply_allow_list(service.db, settings.allowed_users)
        await service.resume()
        simulation = Simulation(service, clock, settings.tick_seconds)
        await simulation.run_until(clock.now())
        yield simulation
