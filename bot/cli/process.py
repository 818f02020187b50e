"""What every command does around its own work: settings, logging and signals."""

import asyncio
import gc
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.runtime.logs import start_logging
from bot.settings import Settings, load_settings
from core.proxy import use_proxy


def settings_with_proxy() -> Settings:
    """Load the settings, and send this process's outside traffic through the proxy that they or the system name."""
    settings = load_settings()
    use_proxy(settings.proxy.get_secret_value() if settings.proxy else None)
    return settings


def execute(work: Callable[[Settings], Awaitable[None]], *, service: bool = False) -> None:
    """Load the settings and run `work` until it ends or a signal stops it. Only a `service` logs INFO by default."""
    settings = settings_with_proxy()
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
