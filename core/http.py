"""The one HTTP client for outside services. It is built on first use, since that loads the certificates."""

import ssl
from functools import cache, cached_property

import httpx

USER_AGENT = "Betimes/0.1 (self-hosted personal assistant)"


@cache
def certificates() -> ssl.SSLContext:
    """Return the TLS context that all connections share, since each copy takes megabytes."""
    return httpx.create_ssl_context()


class Http:
    def __init__(self, transport: httpx.AsyncBaseTransport | None = None) -> None:
        self.transport = transport

    @cached_property
    def client(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(
            transport=self.transport, verify=certificates(), headers={"User-Agent": USER_AGENT}, timeout=10
        )

    async def aclose(self) -> None:
        if "client" in vars(self):
            await self.client.aclose()
