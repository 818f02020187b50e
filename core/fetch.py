"""Requests to addresses that come from outside, which keep off private networks and within limits."""

import asyncio
import socket
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass, field
from ipaddress import ip_network

import httpx

from core.errors import Refusal
from core.http import USER_AGENT, certificates, transport_through
from core.i18n import _, lazy
from core.proxy import proxy_for
from core.url_guard import IpAddress, UrlGuard, is_public, parse_ip

MAX_REDIRECTS = 5
MAX_BYTES = 2_000_000
MAX_SECONDS = 15.0
CONNECT_SECONDS = 4.0  # Short, to leave time for a host's other addresses.
TOO_MANY_REDIRECTS = lazy("That address redirects too many times. Try another.")

Resolver = Callable[[str, int], Awaitable[Sequence[str]]]

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_FAKE_DNS = ip_network("198.18.0.0/15")  # Clash, sing-box and Surge answer every look-up from here.
_LOCAL_NAMES = (".local", ".internal", ".lan", ".home", ".home.arpa", ".localdomain")
_PORTS = {"http": 80, "https": 443}
_NOT_AN_ADDRESS = lazy("That is not a web address I can open. It should start with http:// or https://.")
_PRIVATE = lazy(
    "That address leads to a private or local network, so I won't open it. "
    "Whoever runs this bot can list it in BETIMES_FETCH_ALLOWED_HOSTS."
)


class SiteUnreadable(Refusal):
    """The site answered, and won't give its content. `cause` is the message without the advice."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} {_('Try another source.')}")
        self.cause = cause


class SiteError(Refusal):
    """The site answered with an error of its own."""


@dataclass(frozen=True)
class Answer:
    status: int
    headers: httpx.Headers
    body: bytes
    truncated: bool


@dataclass(frozen=True)
class Fetched:
    url: str  # After redirects.
    media_type: str  # Empty if the server named none.
    charset: str | None
    body: bytes
    truncated: bool  # There was more than the limit allows.
    validators: dict[str, str] = field(default_factory=dict)  # Headers that would make the next request conditional.
    unchanged: bool = False


async def system_resolver(host: str, port: int) -> list[str]:
    answers = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return [str(answer[4][0]) for answer in answers]


class Fetcher:
    """Fetches untrusted URLs. It uses a bare transport: a client adds cookies, and proxies that bypass the guard."""

    def __init__(
        self,
        allowed_hosts: Iterable[str] = (),
        *,
        resolver: Resolver = system_resolver,
        transport: httpx.AsyncBaseTransport | None = None,
        max_bytes: int = MAX_BYTES,
        seconds: float = MAX_SECONDS,
    ) -> None:
        self._guard = UrlGuard(allowed_hosts)
        self._resolver = resolver
        self._transport = transport
        self._max_bytes = max_bytes
        self._seconds = seconds

    async def get(self, url: str, validators: Mapping[str, str] | None = None) -> Fetched:
        """Fetch a URL, or raise a Refusal. Its text never quotes the URL, which may hold a secret."""
        async with self._limited():
            target = httpx.URL(url.strip())
            for _hop in range(MAX_REDIRECTS + 1):
                async with self._response(target, "GET", validators or {}) as response:
                    if not response.has_redirect_location:
                        return await self._fetched(target, response, conditional=bool(validators))
                    target = target.join(response.headers["Location"])
        raise Refusal(_(TOO_MANY_REDIRECTS))

    async def request(self, method: str, url: str, headers: Mapping[str, str], body: bytes = b"") -> Answer:
        """Send one request with a login in it, and return any answer. Refuse as `get` does, and follow no redirect."""
        async with self._limited():
            target = httpx.URL(url)
            async with self._response(target, method, headers, body, confidential=True) as response:
                content = await _read(response, self._max_bytes + 1)
        return Answer(response.status_code, response.headers, content, truncated=len(content) > self._max_bytes)

    @asynccontextmanager
    async def _limited(self) -> AsyncIterator[None]:
        """Limit a block's time, and turn its network errors into refusals."""
        try:
            async with asyncio.timeout(self._seconds):
                yield
        except (TimeoutError, httpx.TimeoutException):
            raise Refusal(_("That site took too long to answer. Try again later.")) from None
        except (httpx.InvalidURL, ValueError):
            raise Refusal(_(_NOT_AN_ADDRESS)) from None
        except (httpx.HTTPError, OSError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise Refusal(_("That site's certificate is not valid, so I won't open it.")) from None
            raise Refusal(_("The connection to that site failed. Check the address, or try again later.")) from None
        except zlib.error:
            raise Refusal(_("That site sent a damaged page. Try again later.")) from None

    @asynccontextmanager
    async def _response(
        self, url: httpx.URL, method: str, headers: Mapping[str, str], body: bytes = b"", *, confidential: bool = False
    ) -> AsyncIterator[httpx.Response]:
        addresses = await self.permitted_addresses(url)
        if confidential and url.scheme == "http" and (not addresses or any(map(is_public, addresses))):
            raise Refusal(_("I won't send a password over the internet unencrypted. Use the address with https://."))
        async with AsyncExitStack() as stack:
            if (transport := self._transport) is None:
                # No shared pool: it is keyed by address, and would lend one name's TLS session to another.
                verify, proxy = await asyncio.to_thread(certificates), None if addresses else proxy_for(url)
                transport = await stack.enter_async_context(transport_through(proxy, verify))
            yield await stack.enter_async_context(
                aclosing(await _send(transport, method, url, addresses, headers, body))
            )

    async def permitted_addresses(self, url: httpx.URL) -> list[IpAddress]:
        """Return the addresses to connect to, or none if the request is for the proxy. Refuse a private one."""
        if url.scheme not in _PORTS or not url.raw_host or not (url.port is None or 0 < url.port < 65536):
            raise Refusal(_(_NOT_AN_ADDRESS))
        if url.userinfo:
            raise Refusal(_("I don't open addresses that hold a user name or password. Send it without them."))
        host, port = url.raw_host.decode("ascii"), url.port or _PORTS[url.scheme]
        try:
            answers = [host] if parse_ip(host) is not None else await self._resolver(host, port)
        except OSError:
            answers = []
        addresses = [address for address in map(parse_ip, dict.fromkeys(answers)) if address is not None]
        proxied = proxy_for(url) is not None
        unknown = parse_ip(host) is None and all(address in _FAKE_DNS for address in addresses)
        if proxied and unknown and "." in host.rstrip(".") and not host.rstrip(".").endswith(_LOCAL_NAMES):
            return []  # Behind some proxies, only the proxy can look a name up.
        if not addresses:
            raise Refusal(_("I can't find that site. Check the address for a typo."))
        if not all(self._guard.permits(host, port, address) for address in addresses):
            raise Refusal(_(_PRIVATE))
        if proxied and all(map(is_public, addresses)):
            return []
        # IPv4 first, since a broken IPv6 route is common and slow to fail.
        return sorted(addresses, key=lambda address: address.version)

    async def _fetched(self, url: httpx.URL, response: httpx.Response, *, conditional: bool) -> Fetched:
        if conditional and response.status_code == 304:
            return Fetched(str(url), "", None, b"", truncated=False, unchanged=True)
        if not response.is_success:
            raise _status_error(response.status_code)
        body = await _read(response, self._max_bytes + 1)
        media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
        truncated = len(body) > self._max_bytes
        given = {asked: response.headers.get(name, "") for name, asked in _VALIDATORS.items()}
        fresh = {name: value for name, value in given.items() if value and value.isascii()}
        return Fetched(str(url), media_type, response.charset_encoding, body[: self._max_bytes], truncated, fresh)


async def _send(
    transport: httpx.AsyncBaseTransport,
    method: str,
    url: httpx.URL,
    addresses: list[IpAddress],
    headers: Mapping[str, str],
    body: bytes,
) -> httpx.Response:
    """Send a request to each checked IP address until one connects, so that no second DNS look-up can differ."""
    address, others = next(iter(addresses), None), addresses[1:]
    request = httpx.Request(
        method,
        url.copy_with(host=str(address or url.host), fragment=None),
        headers={
            "Host": url.netloc.decode("ascii"),
            "User-Agent": USER_AGENT,
            "Accept": "text/html, text/*;q=0.9, */*;q=0.5",
            "Accept-Encoding": "gzip",
            **headers,
        },
        content=body or None,
        extensions={
            **({"sni_hostname": url.raw_host.decode("ascii").rstrip(".")} if address else {}),
            "timeout": {"connect": CONNECT_SECONDS if others else None},
        },
    )
    try:
        return await transport.handle_async_request(request)
    except (httpx.ConnectError, httpx.ConnectTimeout):
        if not others:
            raise
    return await _send(transport, method, url, others, headers, body)


async def _read(response: httpx.Response, limit: int) -> bytes:
    """Read up to `limit` bytes of the body. It is inflated here, since httpx would expand a whole chunk uncounted."""
    encoding = response.headers.get("Content-Encoding", "").strip().lower()
    if encoding not in ("", "identity", "gzip", "x-gzip", "deflate"):
        raise SiteUnreadable(_("That site packs its pages in a way I can't read."))
    inflater = None if encoding in ("", "identity") else zlib.decompressobj(zlib.MAX_WBITS | 32)
    body = bytearray()
    assert isinstance(response.stream, httpx.AsyncByteStream)
    async for chunk in response.stream:
        room = limit - len(body)
        body += inflater.decompress(chunk, room) if inflater else chunk[:room]
        if len(body) >= limit or (inflater and inflater.eof):
            return bytes(body)
    if inflater and body:
        raise zlib.error("the stream ended early")
    return bytes(body)


def _status_error(status: int) -> Refusal:
    if status in (404, 410):
        return Refusal(_("There is no page at that address (HTTP {status}). Check it for a typo.", status=status))
    if status in (401, 402, 403, 429, 451):
        return SiteUnreadable(_("That site won't let me in (HTTP {status}).", status=status))
    return SiteError(_("That site answered with an error (HTTP {status}). Try again later.", status=status))
