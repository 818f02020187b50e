"""A model behind an OpenAI-compatible server."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from agent.llm.chat import Chat
from agent.llm.content import without_thinking
from agent.llm.endpoint import Endpoint, Json
from agent.llm.failures import Failure
from agent.llm.quirks import Quirk, about_effort, effort, suggested
from agent.llm.responses import Responses
from core.model import CannotSee, Completion, ModelRequest

OnText = Callable[[str], None] | None

_NO_VISION = re.compile(r"image|vision|multi-?modal|mmproj|content.{0,40}(?:string|array|type)")


class _IsOllama(Exception):
    """The answer's first event shows that the server is Ollama, so the request is repeated to suit it."""


class Client:
    def __init__(
        self, endpoint: Endpoint, api: Literal["auto", "chat", "responses"] = "auto", wanted_effort: str | None = None
    ) -> None:
        self.endpoint = endpoint
        self._api = api
        self._wanted_effort = wanted_effort
        self._probed = False
        self._quirks = frozenset({Quirk.RESPONSES} if api == "responses" else ())

    async def complete(self, request: ModelRequest, on_text: OnText = None, seconds: float | None = None) -> Completion:
        return await self.endpoint.with_retries(lambda: self._complete_with_quirks(request, on_text), seconds)

    async def _complete_with_quirks(self, request: ModelRequest, on_text: OnText) -> Completion:
        """Send the request, and repeat it with each workaround that the server's errors suggest."""
        if not self._probed:  # Learning it from the answer would have a slow machine read the prompt twice.
            self._quirks |= {Quirk.OLLAMA} if await self.endpoint.is_ollama() else set()
            self._probed = True
        quirks = self._quirks
        while True:  # Each round adds a quirk, and there are few.
            try:
                completion = await self._exchange(request, on_text, quirks)
            except _IsOllama:
                self._quirks = quirks = quirks | {Quirk.OLLAMA}
            except Failure as failure:
                new = suggested(failure.error_text) - quirks - ({Quirk.RESPONSES} if self._api == "chat" else set())
                if not new and request.schema and Quirk.NO_SCHEMA not in quirks and "schema" in failure.error_text:
                    new = {Quirk.NO_SCHEMA}
                if not (new or failure.transient):
                    sent = effort(self._wanted_effort, quirks)
                    new = about_effort(failure.error_text, sent, chosen=self._wanted_effort is not None)
                if not new and any(each.pictures for each in request.entries) and _NO_VISION.search(failure.error_text):
                    raise CannotSee("The model can't look at pictures.") from None
                if not new:
                    raise
                quirks |= new
            else:
                self._quirks |= quirks  # Only now: a guess that did not help is not kept.
                return completion

    async def _exchange(self, request: ModelRequest, on_text: OnText, quirks: frozenset[Quirk]) -> Completion:
        exchange = (Responses if Quirk.RESPONSES in quirks else Chat)(quirks, effort(self._wanted_effort, quirks))
        # Signatures and encrypted reasoning mean nothing, or a 400, to anyone but their author.
        source = hashlib.sha256(f"{self.endpoint.url}{exchange.path} {self.endpoint.model}".encode()).hexdigest()[:12]
        entries = tuple(replace(entry, wire=(entry.wire or {}).get(source)) for entry in request.entries)
        if Quirk.OLLAMA in quirks:
            entries = (*entries[:1], *request.examples, *entries[1:])
        shown, next_look = "", 0

        def take(event: Json) -> None:
            nonlocal shown, next_look
            if event.get("system_fingerprint") == "fp_ollama" and Quirk.OLLAMA not in quirks:
                raise _IsOllama
            exchange.take(event)
            if on_text and len(exchange.text) >= next_look:
                next_look = len(exchange.text) * 101 // 100  # A look at every piece would cost a long text seconds.
                if (text := without_thinking(exchange.text, growing=True)) and text != shown:
                    on_text(shown := text)

        body = exchange.body(replace(request, entries=entries), stream=on_text is not None)
        completion = exchange.completion(await self.endpoint.post(exchange.path, body, take))
        return replace(completion, entry=replace(completion.entry, wire={source: completion.entry.wire}))
