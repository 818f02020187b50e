"""The composition root. Telegram, the terminal, replays and the tests all build the service here."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any

import httpx

from bot.channels.base import Channel
from bot.channels.desktop import Desktop
from bot.runtime.jobs import Jobs
from bot.runtime.lanes import Lanes
from bot.runtime.sender import Sender
from bot.runtime.workers import Workers
from bot.settings import Settings
from bot.wiring.components import build_components
from bot.wiring.models import build_transcriber
from core import i18n
from core.clock import Clock
from core.http import Http
from handlers.turn import HandlerContext
from proactive.delivery import Delivery
from storage import epochs, tick_schedule, users
from storage.database import Database, open_database
from storage.outbox import DESKTOP, HOME

_GRACE_SECONDS = 3


@dataclass(frozen=True)
class Service:
    db: Database
    clock: Clock
    lanes: Lanes
    sender: Sender
    jobs: Jobs

    @property
    def workers(self) -> list[Workers[Any]]:
        jobs, lanes = self.jobs, self.lanes
        background: list[Workers[Any]] = [jobs.scheduled.workers, jobs.ticks, jobs.reflections, jobs.research]
        return [jobs.workers, lanes.workers, lanes.slow, *background, lanes.toasts, self.sender.workers]

    async def resume(self) -> None:
        """Take up what an earlier process left unanswered or unsent."""
        await tick_schedule.reconsider_held(self.db)
        await self.lanes.resume()
        await self.sender.resume()

    async def wait_until_idle(self) -> None:
        """Wait until nothing more can be done without time passing."""
        while busy := [workers for workers in self.workers if workers.busy]:
            await busy[0].idle()


@asynccontextmanager
async def open_service(
    settings: Settings,
    clock: Clock,
    channel: Channel,
    *,
    transport: httpx.AsyncBaseTransport | None = None,
    home: bool = True,
    scratch: bool = False,
) -> AsyncIterator[Service]:
    """Build the service, and stop its workers on exit.

    `home` is for the one process that runs the schedule: reminders and nudges go to its channel. A `scratch` service
    does not wait for the disk, and shows nothing on the desktop.
    """
    async with AsyncExitStack() as stack:
        db = await stack.enter_async_context(open_database(settings.database, durable=not scratch))
        http = await stack.enter_async_context(aclosing(Http(transport)))
        components = build_components(settings, db, http, clock)
        assistant, defaults = components.assistant, settings.defaults
        for language in {defaults.language, *await users.languages_in_use(db)}:
            await i18n.preload(language)
        if assistant and settings.mcp_config:
            from bot.mcp.client import McpClients
            from bot.mcp.config import servers_in

            mcp_clients = McpClients(db, servers_in(settings.mcp_config), settings.context_tokens // 6)
            assistant = replace(assistant, mcp_tools=(await stack.enter_async_context(aclosing(mcp_clients))).tools)
        transcriber = build_transcriber(settings, http)
        context = HandlerContext(components.services, assistant, components.toolbox, transcriber, channel.download)
        routes = [channel.name, HOME, DESKTOP] if home else [channel.name]
        lanes = Lanes(db, context, channel, clock)
        run = await epochs.start_run(db) if home else ""
        sender = Sender(db, channel, routes, Delivery(db, defaults), clock, None if scratch else Desktop(), run)
        service = Service(db, clock, lanes, sender, Jobs(db, settings, clock, components))
        try:
            yield service
        finally:
            await asyncio.gather(*(workers.stop(_GRACE_SECONDS) for workers in service.workers))
