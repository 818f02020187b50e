"""A second model, for when the first gives no answer."""

import logging
import time

from agent.llm.client import Client, OnText
from core.model import Completion, ModelError, ModelRequest

log = logging.getLogger(__name__)

_MAIN_SHARE = 2 / 3  # Of the time allowed, so that a model that hangs leaves some for the other.


class WithFallback:
    def __init__(self, main: Client, fallback: Client) -> None:
        self._main = main
        self._fallback = fallback
        self._down = False

    async def complete(self, request: ModelRequest, on_text: OnText = None) -> Completion:
        seconds, began = self._main.endpoint.seconds, time.monotonic()
        try:
            completion = await self._main.complete(request, on_text, seconds * _MAIN_SHARE)
        except ModelError as first:
            if not self._down:
                log.warning("Using the fallback model. %s", first)
            self._down = True
            try:
                return await self._fallback.complete(request, on_text, max(0, seconds - (time.monotonic() - began)))
            except ModelError as second:
                raise type(first)(f"{first} The fallback failed too. {second}") from None
        if self._down:
            log.info("The main model answers again.")
        self._down = False
        return completion
