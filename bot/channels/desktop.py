"""Desktop notifications, on the machine where Betimes runs. They need the `desktop` extra."""

import asyncio
import html
import logging
import sys
from typing import TYPE_CHECKING

from core.message import Message, clip

if TYPE_CHECKING:
    from desktop_notifier import DesktopNotifier

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 3


class Desktop:
    def __init__(self) -> None:
        self._notifier: DesktopNotifier | None = None

    async def show(self, message: Message) -> bool:
        """Show the message as a desktop notification, and return whether that worked."""
        title, _, body = message.text.plain.partition("\n")
        shown = asyncio.Event()
        try:
            from desktop_notifier import DesktopNotifier

            self._notifier = self._notifier or DesktopNotifier("Betimes", app_icon=None)
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                # Where a system has no support, the library has a back end that can do nothing and says "sent".
                if await self._notifier.get_capabilities():
                    body = html.escape(body, quote=False) if sys.platform == "linux" else body
                    await self._notifier.send(clip(title, 200), clip(body, 1000), on_dispatched=shown.set)
        except Exception as error:  # Each platform fails in ways of its own, and all mean "use the chat".
            log.info("No desktop notification (%s); using the chat", type(error).__name__)
        if not shown.is_set():
            self._notifier = None
        return shown.is_set()
