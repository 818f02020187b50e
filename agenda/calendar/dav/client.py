"""Talks to a CalDAV server.

The caldav library writes the requests and reads the answers. Its own HTTP client is not used: that would look names up
again after the URL guard, and read answers of any size into the service.
"""

import base64
from dataclasses import dataclass
from datetime import datetime
from importlib.util import find_spec
from typing import Any
from urllib.parse import quote

import httpx

from agenda.calendar import parse
from agenda.calendar.types import Collection, RemoteEvent
from core.errors import Refusal
from core.fetch import MAX_REDIRECTS, TOO_MANY_REDIRECTS, Answer, Fetcher
from core.i18n import _, lazy
from storage.calendars import Login

NO_LIBRARY = lazy(
    "I can't connect to CalDAV servers yet. Whoever runs this bot can turn that on with: pip install 'betimes[caldav]'"
)
LOGIN_REFUSED = lazy(
    "The server refused the user name or password. iCloud and Fastmail need an app password, and so does Nextcloud "
    "with two-factor login. Send /calendar connect with a new one."
)
NOT_CALDAV = lazy("I found no CalDAV server at that address.")

_SHARED_DOMAINS = (".icloud.com", ".icloud.com.cn", ".fastmail.com")  # Each spreads an account over several hosts.
_CHANGE_TAG = "{http://calendarserver.org/ns/}getctag"
_MAX_EVENT_BYTES = 2**20


class LoginRefused(Refusal):
    def __init__(self) -> None:
        super().__init__(_(LOGIN_REFUSED))


class RequestRefused(Refusal):
    """The server won't do this one thing, though it may do others."""


class OtherServer(RequestRefused):
    """The server leads to an address that may not have the password."""


def require_library() -> None:
    if find_spec("caldav") is None:
        raise Refusal(_(NO_LIBRARY))


def joined(base: str, path: str) -> str:
    """Return the address of a path that the library has unquoted."""
    return str(httpx.URL(base).join(quote(path, safe="/@+=,~")))


def file_url(calendar_url: str, name: str) -> str:
    return f"{calendar_url.rstrip('/')}/{quote(name, safe='@')}"


@dataclass(frozen=True)
class DavClient:
    fetcher: Fetcher
    login: Login
    server: str  # An address that the user gave, or that was found from one. The password goes to no other server.

    async def describe(self, url: str, *, members: bool = False) -> tuple[str, list[Collection]]:
        """Return where an address leads, and what the server says of it and perhaps of its members."""
        dav, cdav = _elements()
        wanted = [dav.ResourceType(), dav.DisplayName(), dav.CurrentUserPrincipal(), dav.CurrentUserPrivilegeSet()]
        wanted += [cdav.CalendarHomeSet(), cdav.CalendarUserAddressSet(), cdav.SupportedCalendarComponentSet()]
        url, body = await self._ask("PROPFIND", url, dav.Propfind() + (dav.Prop() + wanted + _tags()), int(members))
        if not (found := await parse.in_worker("dav.answers:collections", body)):
            raise RequestRefused(_(NOT_CALDAV))
        return url, found

    async def change_tags(self, url: str) -> bytes:
        """Return an answer that stays the same, byte for byte, until something in a calendar changes."""
        dav, _cdav = _elements()
        return (await self._ask("PROPFIND", url, dav.Propfind() + (dav.Prop() + _tags()), 0))[1]

    async def events(self, url: str, start: datetime, end: datetime) -> bytes:
        """Return the server's answer with a period's events, for `answers.read_events`."""
        dav, cdav = _elements()
        within = cdav.CompFilter("VCALENDAR") + (cdav.CompFilter("VEVENT") + cdav.TimeRange(start, end))
        query = cdav.CalendarQuery() + (dav.Prop() + dav.GetEtag() + cdav.CalendarData()) + (cdav.Filter() + within)
        return (await self._ask("REPORT", url, query, 1))[1]

    async def get(self, url: str, zone: str) -> RemoteEvent | None:
        """Return one event, or None if the server says that there is none."""
        _url, answer = await self._send("GET", url, {"Accept": "text/calendar", "Accept-Encoding": "identity"})
        if answer.status in (404, 410):
            return None
        _check(answer, 200)
        if len(answer.body) > _MAX_EVENT_BYTES or not (etag := answer.headers.get("ETag", "")).isascii() or not etag:
            raise RequestRefused(_("The server sent the event in a form that I can't safely change."))
        text = answer.body.decode(errors="replace")
        readable, fields = await parse.in_worker("dav.events:read", text, zone)
        if not readable:
            raise RequestRefused(_("I can't read the event as it is on the server."))
        return RemoteEvent(etag.removeprefix("W/"), text, fields)  # Proxies that compress weaken a tag.

    async def put(self, url: str, text: str, over: RemoteEvent | None) -> None:
        """Store an event, provided that the server still has what was last read there."""
        condition = {"If-Match": over.etag} if over else {"If-None-Match": "*"}
        headers = {"Content-Type": "text/calendar; charset=utf-8", **condition}
        _check((await self._send("PUT", url, headers, text.encode()))[1], 200, 201, 204)

    async def delete(self, url: str, event: RemoteEvent) -> None:
        """Delete an event, provided that it has not changed since it was read."""
        _check((await self._send("DELETE", url, {"If-Match": event.etag}))[1], 200, 204, 404)

    async def _ask(self, method: str, url: str, question: Any, depth: int) -> tuple[str, bytes]:
        headers = {"Content-Type": "application/xml; charset=utf-8", "Accept": "*/*", "Depth": str(depth)}
        url, answer = await self._send(method, url, headers, str(question).encode())
        _check(answer, 207)
        return url, answer.body

    async def _send(self, method: str, url: str, headers: dict[str, str], body: bytes = b"") -> tuple[str, Answer]:
        secret = base64.b64encode(f"{self.login.user_name}:{self.login.password}".encode()).decode()
        try:
            for _hop in range(MAX_REDIRECTS + 1):
                self._require_same_server(httpx.URL(url))
                answer = await self.fetcher.request(method, url, headers | {"Authorization": f"Basic {secret}"}, body)
                if answer.status not in (301, 302, 303, 307, 308) or "Location" not in answer.headers:
                    return url, answer
                url = str(httpx.URL(url).join(answer.headers["Location"]))
        except (httpx.InvalidURL, ValueError):
            raise RequestRefused(_(NOT_CALDAV)) from None
        raise RequestRefused(_(TOO_MANY_REDIRECTS))

    def _require_same_server(self, url: httpx.URL) -> None:
        given = httpx.URL(self.server)
        shared = any(f".{url.host}".endswith(each) and f".{given.host}".endswith(each) for each in _SHARED_DOMAINS)
        if not (url.host == given.host or url.host.endswith(f".{given.host}") or shared):
            raise OtherServer(
                _(
                    "That server sends me on to {host}, and I give your password only to the one that "
                    "you named. If you trust it, connect to that address.",
                    host=url.host[:100],
                )
            )
        if given.scheme == "https" and url.scheme != "https":
            raise OtherServer(_("That server sends me on to an unencrypted address, where I won't give your password."))


def _check(answer: Answer, *expected: int) -> None:
    status = answer.status
    if status == 401:
        raise LoginRefused
    if status in (429, 502, 503, 504):
        raise Refusal(_("The calendar's server is busy or down (HTTP {status}).", status=status))
    if answer.truncated:
        raise RequestRefused(parse.too_large())
    if status not in expected:
        reasons = {
            403: _("The server doesn't allow that (HTTP 403). The calendar or the app password may be read-only."),
            404: _("The server has no calendar at that address (HTTP 404)."),
            412: _("The server has another version of the event (HTTP 412)."),
            507: _("The server has no room left (HTTP 507)."),
        }
        other = _("The server didn't answer as a CalDAV server does (HTTP {status}).", status=status)
        raise RequestRefused(reasons.get(status, other))


def _elements() -> tuple[Any, Any]:
    require_library()
    from caldav.elements import cdav, dav

    return dav, cdav


def _tags() -> list[Any]:
    dav, _cdav = _elements()
    change_tag = dav.BaseElement()
    change_tag.tag = _CHANGE_TAG
    return [change_tag, dav.SyncToken()]
