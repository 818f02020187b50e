"""Finding calendars on servers that are laid out as the providers' are, and where a password may go."""

import asyncio
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import httpx
import pytest

from agenda.calendar.dav import client, reading
from core.errors import Refusal
from core.fetch import Fetcher
from core.user import Caller
from storage.calendars import Login

CALLER = Caller(1, ZoneInfo("UTC"), datetime(2027, 1, 12, tzinfo=UTC))


def member(path, properties, withheld=""):
    groups = [(properties, "200 OK"), (withheld, "403 Forbidden")]
    stats = "".join(f"<propstat><prop>{a}</prop><status>HTTP/1.1 {b}</status></propstat>" for a, b in groups if a)
    return f"<response><href>{path}</href>{stats}</response>"


def answer(*members):
    xml = f'<multistatus xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">{"".join(members)}</multistatus>'
    return 207, {"Content-Type": "text/xml"}, xml


def redirect(to):
    return 301, {"Location": to}, ""


def account(entry, principal, home):
    """Returns a server's answers by address."""
    path, kind = httpx.URL(home).path, "<resourcetype><collection/><c:calendar/></resourcetype>"
    tasks = '<c:supported-calendar-component-set><c:comp name="VTODO"/></c:supported-calendar-component-set>'
    reader = "<current-user-privilege-set><privilege><read/></privilege></current-user-privilege-set>"
    return {
        entry: answer(member("/", f"<current-user-principal><href>{principal}</href></current-user-principal>")),
        str(httpx.URL(entry).join(principal)): answer(
            member(principal, f"<c:calendar-home-set><href>{home}</href></c:calendar-home-set>", "<displayname/>")
        ),
        str(httpx.URL(entry).join(home)): answer(
            member(path, "<resourcetype><collection/></resourcetype>"),
            member(f"{path}inbox/", "<resourcetype><collection/><c:schedule-inbox/></resourcetype>"),
            member(f"{path}tasks/", kind + tasks),
            member(f"{path}birthdays/", f"{kind}{reader}<displayname>Birthdays</displayname>"),
            member(f"{path}my%20home/", f"{kind}<displayname>Home</displayname>"),
            f"<response><href>{path}other/</href><status>HTTP/1.1 403 Forbidden</status></response>",
        ),
    }


async def find(server, answers, asked):
    """No socket is opened: names and requests are both answered here."""

    async def resolve(host, _):
        return ["10.0.0.5" if host.startswith("intranet") else "93.184.216.34"]

    def serve(request):
        asked.append(url := f"{request.url.scheme}://{request.headers['Host']}{request.url.path}")
        status, headers, body = answers.get(url, (404, {}, ""))
        return httpx.Response(status, headers=headers, stream=httpx.ByteStream(body.encode()))

    fetcher = Fetcher(resolver=resolve, transport=httpx.MockTransport(serve))
    return await reading.find(fetcher, CALLER, server, Login("ada", "secret"))


@pytest.mark.parametrize(
    ("server", "answers", "home"),
    [
        (
            "iCloud",
            account("https://caldav.icloud.com/", "/12/principal/", "https://p42-caldav.icloud.com:443/12/calendars/"),
            "https://p42-caldav.icloud.com/12/calendars/",
        ),
        (
            "fastmail",
            account("https://caldav.fastmail.com/dav/calendars", "/dav/principals/user/a@b.org/", "/dav/a@b.org/"),
            "https://caldav.fastmail.com/dav/a@b.org/",
        ),
        (
            "example.org/apps/calendar",
            {"https://example.org/.well-known/caldav": redirect("/remote.php/dav/")}
            | account("https://example.org/remote.php/dav/", "/principals/ada/", "/calendars/ada/"),
            "https://example.org/calendars/ada/",
        ),
        (
            "https://example.org/cloud",
            {"https://example.org/.well-known/caldav": redirect("http://example.org/cloud/remote.php/dav/")}
            | account("https://example.org/cloud/remote.php/dav/", "/principals/ada/", "/calendars/ada/"),
            "https://example.org/calendars/ada/",
        ),
    ],
)
async def test_an_account_s_event_calendars_are_found(server, answers, home):
    found = await find(server, answers, asked := [])
    assert [(each.name, each.url, each.writable) for each in found] == [
        ("Home", f"{home}my%20home/", True),
        ("Birthdays", f"{home}birthdays/", False),
    ]
    assert all(url.startswith("https:") for url in asked)


@pytest.mark.parametrize(
    ("server", "answers", "reason"),
    [
        ("example.org/", {"https://example.org/": redirect("https://example.net/")}, "on to example.net"),
        ("example.org/", account("https://example.org/", "/ada/", "https://example.net/ada/"), "on to example.net"),
        ("example.org/", {"https://example.org/": redirect("https://intranet.example.org/")}, "private or local"),
        ("intranet.example.org", {}, "private or local"),
        ("http://example.org", {}, "unencrypted"),
        ("example.org/", {"https://example.org/": (207, {}, "<html>Hello")}, "no CalDAV server"),
        ("example.org/", {"https://example.org/": redirect("/")}, "no CalDAV server"),
        ("gmail.com", {}, "/calendar add"),
    ],
)
async def test_the_password_goes_only_to_the_named_server_and_only_encrypted(server, answers, reason):
    with pytest.raises(Refusal, match=reason):
        await find(server, answers, asked := [])
    assert all(url.startswith("https://example.org/") for url in asked)


async def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setattr(client, "find_spec", lambda _: None)
    with pytest.raises(Refusal, match=r"\[caldav\]"):
        await find("icloud", {}, [])


async def test_requests_go_through_the_proxy(monkeypatch):
    seen = []

    async def refuse(reader, writer):
        seen.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    async def only_the_proxy_knows(*_):
        raise OSError

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as proxy:
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        with pytest.raises(Refusal, match="connection"):
            await reading.find(Fetcher(resolver=only_the_proxy_knows), CALLER, "dav.example", Login("ada", "secret"))
    [request] = seen
    assert (request.startswith(b"CONNECT dav.example:443 "), b"Authorization" in request) == (True, False)
