"""The one HTTP client for outside services. It is built on first use, since that loads the certificates."""

from functools import cached_property

import httpx

USER_AGENT = "Betimes/0.1 (self-hosted personal assistant)"


class Http:
    def __init__(self, transport: httpx.AsyncBaseTransport | None = None) -> None:
        self.transport = transport

    @cached_property
    def client(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(transport=self.transport, headers={"User-Agent": USER_AGENT}, timeout=10)

    async def aclose(self) -> None:
        if "client" in vars(self):
            await self.client.aclose()
