"""The one HTTP client for outside services. It is built on first use, since that loads the certificates."""

import asyncio
import ssl
from functools import cache, cached_property
from typing import Any

import httpx

from core.proxy import proxy_for

USER_AGENT = "Betimes/0.1 (self-hosted personal assistant)"
SOCKS_SECONDS = 15.0


@cache
def certificates() -> ssl.SSLContext:
    """Return the TLS context that all connections share, since each copy takes megabytes."""
    return httpx.create_ssl_context()


class SocksTransport(httpx.AsyncHTTPTransport):
    """Guards the SOCKS handshake, for which httpx has no timeout, and whose errors it does not convert."""

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        from socksio import SOCKSError

        handshaking: list[Any] = []

        async def trace(event: str, details: dict[str, Any]) -> None:
            if event.endswith("setup_socks5_connection.started"):
                handshaking.append(details["stream"])
                deadline.reschedule(asyncio.get_running_loop().time() + SOCKS_SECONDS)
            elif event.endswith("setup_socks5_connection.complete"):
                handshaking.clear()
                deadline.reschedule(None)

        request.extensions = {**request.extensions, "trace": trace}
        try:
            async with asyncio.timeout(None) as deadline:
                return await super().handle_async_request(request)
        except (SOCKSError, TimeoutError):
            raise httpx.ProxyError("The proxy does not answer as a SOCKS5 proxy should.") from None
        finally:
            for stream in handshaking:
                await stream.aclose()


def transport_through(proxy: str | None, verify: ssl.SSLContext) -> httpx.AsyncHTTPTransport:
    """Build a connection pool that goes through a proxy, or with None straight to each server."""
    kind = SocksTransport if proxy and proxy.lower().startswith("socks") else httpx.AsyncHTTPTransport
    return kind(verify=verify, proxy=proxy, limits=httpx.Limits(max_connections=256, max_keepalive_connections=20))


class ProxyAwareTransport(httpx.AsyncBaseTransport):
    """Sends each request through its proxy. httpx's own rules would send most of loopback there too."""

    def __init__(self) -> None:
        self._proxies: dict[tuple[str, bytes], str | None] = {}
        self._transports: dict[str | None, httpx.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        if (server := (request.url.scheme, request.url.netloc)) not in self._proxies:
            self._proxies[server] = proxy_for(request.url)
        if (proxy := self._proxies[server]) not in self._transports:
            self._transports[proxy] = transport_through(proxy, certificates())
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
