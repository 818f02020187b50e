"""The one HTTP client for outside services. It is built on first use, since that loads the certificates."""

import ssl
from functools import cache, cached_property

import httpx

from core.proxy import proxy_for

USER_AGENT = "Betimes/0.1 (self-hosted personal assistant)"


@cache
def certificates() -> ssl.SSLContext:
    """Return the TLS context that all connections share, since each copy takes megabytes."""
    return httpx.create_ssl_context()


class ProxyAwareTransport(httpx.AsyncBaseTransport):
    """Sends each request through its proxy. httpx's own rules would send most of loopback there too."""

    def __init__(self) -> None:
        self._proxies: dict[tuple[str, bytes], str | None] = {}
        self._transports: dict[str | None, httpx.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        if (server := (request.url.scheme, request.url.netloc)) not in self._proxies:
            self._proxies[server] = proxy_for(request.url)
        if (proxy := self._proxies[server]) not in self._transports:
            limits = httpx.Limits(max_connections=256, max_keepalive_connections=20)
            self._transports[proxy] = httpx.AsyncHTTPTransport(verify=certificates(), proxy=proxy, limits=limits)
        return await self._transports[proxy].handle_async_request(request)

    async def aclose(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()


class Http:
    def __init__(self, transport: httpx.AsyncBaseTransport | None = None) -> None:
        self.transport = transport

    @cached_property
    def client(self) -> httpx.AsyncClient:
        transport = self.transport or ProxyAwareTransport()
        return httpx.AsyncClient(transport=transport, headers={"User-Agent": USER_AGENT}, timeout=10)

    async def aclose(self) -> None:
        if "client" in vars(self):
            await self.client.aclose()
