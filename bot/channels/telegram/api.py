"""The connection to the Bot API."""

import re
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Any

from telegram import Bot
from telegram.error import NetworkError, RetryAfter
from telegram.request import HTTPXRequest

from core.http import ProxyAwareTransport

POLL_SECONDS = 25
REFUSED_TOKEN = (
    "Telegram refused the token. Check BETIMES_TELEGRAM_TOKEN against what BotFather gave you, "
    "and BETIMES_TELEGRAM_API_URL if you have set it."
)

_API_ANSWER = re.compile(rb'\s*\{.*?"ok"\s*:\s*(?:true|false)', re.DOTALL)
_UPDATE_TYPES = ["message", "edited_message", "callback_query", "my_chat_member", "message_reaction"]


class GatewayDown(NetworkError):
    """Something in front of the Bot API has answered in its place. That is nearly always an outage."""


class _Request(HTTPXRequest):
    __slots__ = ()

    async def do_request(self, url: str, method: str, *arguments: Any, **options: Any) -> tuple[int, bytes]:
        """Make a request. A 403 or 404 from a proxy or a captive portal must not pass for Telegram's own word."""
        status, body = await super().do_request(url, method, *arguments, **options)
        if status == 413:  # Whoever says so, the request is too large.
            raise NetworkError("HTTP 413")
        if status in (502, 503, 504) or (method == "POST" and not _API_ANSWER.match(body)):
            raise GatewayDown(f"HTTP {status}, and not from the Bot API")
        return status, body


class Api(Bot):
    __slots__ = ()

    async def poll(self, offset: int | None) -> Any:
        """Fetch updates as raw JSON. `get_updates` would fail a whole batch, for ever, over one it can't read."""
        request = {"offset": offset, "timeout": POLL_SECONDS, "allowed_updates": _UPDATE_TYPES}
        # This is sent as getUpdates. The two usual spellings make the library warn that it has such a method.
        return await self.do_api_request("get_Updates", request, read_timeout=POLL_SECONDS + 10)


@asynccontextmanager
async def connect(token: str, root_url: str) -> AsyncIterator[Api]:
    """Open a Bot API client. It makes no request, so this works offline."""
    options = {"transport": ProxyAwareTransport()}
    async with _Request(
        read_timeout=15, write_timeout=15, connect_timeout=10, pool_timeout=15, httpx_kwargs=options
    ) as request:
        yield Api(token, f"{root_url}/bot", f"{root_url}/file/bot", request=request, get_updates_request=request)


def wait_asked(error: RetryAfter) -> float:
    with warnings.catch_warnings(action="ignore"):  # The library warns that the type is about to change.
        wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait
