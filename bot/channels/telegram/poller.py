"""Fetches updates, and lets Telegram forget them only once they are committed to the inbox."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any, NoReturn, TypeVar

from telegram import Update
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from bot.channels.telegram.api import REFUSED_TOKEN, Api, wait_asked
from bot.channels.telegram.updates import to_incoming_event, unreadable_event
from bot.runtime.service import Service
from core.errors import OperatorError, StorageBusy
from core.events import IncomingEvent

log = logging.getLogger(__name__)

T = TypeVar("T")

_MAX_PAUSE = 15
_SECOND_POLLER = (
    "Another program is reading this bot's messages with the same token (a second Betimes, or a webhook). "
    "Stop it, or give each a bot of its own. Trying again meanwhile."
)


async def with_retries(call: Callable[[], Awaitable[T]]) -> T:
    """Try until Telegram answers. An outage is logged once, and so is its end."""
    pause, reported = 0.5, None
    while True:
        try:
            result = await call()
        except InvalidToken:
            raise OperatorError(REFUSED_TOKEN) from None
        except RetryAfter as error:
            await asyncio.sleep(wait_asked(error))
        # The library lets a 200 that is not the Bot API's through as a KeyError or a TypeError.
        except (TelegramError, StorageBusy, LookupError, TypeError) as error:
            if (problem := _describe(error)) != reported:
                log.warning("%s", reported := problem)
            await asyncio.sleep(pause)
            pause = min(pause * 2, _MAX_PAUSE)
        else:
            if reported:
                log.info("Telegram is answering again.")
            return result


def _describe(error: Exception) -> str:
    if isinstance(error, StorageBusy):
        return f"{error} Messages wait at Telegram meanwhile."
    return _SECOND_POLLER if isinstance(error, Conflict) else "Can't reach Telegram. Trying again until it answers."


async def poll_for_ever(api: Api, bot_id: int, service: Service) -> NoReturn:
    offset: int | None = None

    async def fetch() -> int | None:
        updates = await api.poll(offset)
        if not updates:
            return None  # All is confirmed, and after an idle week ids may start again from anywhere.
        events = (_read(update, bot_id, service) for update in updates)
        await service.lanes.accept([event for event in events if event])
        return int(updates[-1]["update_id"]) + 1

    while True:
        offset = await with_retries(fetch)


def _read(update: Any, bot_id: int, service: Service) -> IncomingEvent | None:
    try:
        return to_incoming_event(Update.de_json(update, None), bot_id, service.clock.now())
    except Exception:
        log.exception("An update can't be read in full")
        return unreadable_event(update, bot_id, service.clock.now())
