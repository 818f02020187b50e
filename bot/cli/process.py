"""What every command does around its own work: settings, logging, signals and the owner's database."""

import asyncio
import gc
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from bot.runtime.logs import start_logging
from bot.settings import Settings, load_settings
from core.clock import SystemClock
from core.errors import Refusal
from core.user import Caller, User
from storage import users
from storage.database import Database, open_database

NO_ZONE = "I need your time zone for that. Set BETIMES_TIMEZONE, or send /timezone in the chat."


def execute(work: Callable[[Settings], Awaitable[None]], *, service: bool = False) -> None:
    """A `service` logs what it is doing; other commands keep to warnings."""
    settings = load_settings()
    chatty = service or settings.log_level != "INFO"
    start_logging(settings.log_level if chatty else "WARNING", settings.secrets)
    gc.freeze()
    gc.enable()
    asyncio.run(_until_stopped(work(settings)))


async def _until_stopped(work: Awaitable[None]) -> None:
    task = asyncio.ensure_future(work)

    def stop() -> None:
        if not task.cancelling():  # A second signal must not cut the clean-up short.
            task.cancel()

    with suppress(NotImplementedError):  # On Windows, asyncio itself turns Ctrl-C into a cancellation.
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop)
    with suppress(asyncio.CancelledError):
        await task


@asynccontextmanager
async def as_owner(settings: Settings) -> AsyncIterator[tuple[Database, User]]:
    async with open_database(settings.database) as db:
        yield db, await users.owner(db)


@asynccontextmanager
async def owner_in_zone(settings: Settings) -> AsyncIterator[tuple[Database, Caller]]:
    """For work with local dates, where UTC would be a silent mistake."""
    async with as_owner(settings) as (db, owner):
        caller = settings.defaults.caller(owner, SystemClock().now())
        if not caller.zone_known:
            raise Refusal(NO_ZONE)
        yield db, caller
