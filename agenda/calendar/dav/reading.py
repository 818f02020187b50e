"""Reads the calendars on a CalDAV server: all of an account's at first, and then each when it changes."""

import asyncio
import hashlib
from dataclasses import replace
from datetime import timedelta

from agenda.calendar import parse
from agenda.calendar.dav import discovery
from agenda.calendar.dav.client import DavClient, require_library
from agenda.calendar.types import AHEAD, BACK, Contents
from core.fetch import Fetcher
from core.user import Caller
from storage.calendars import Calendar, Login

_READ_AGAIN = timedelta(days=1)  # Even if the server tells of no change, since the year ahead moves along.
_UNREAD = "unread"


async def find(fetcher: Fetcher, caller: Caller, server: str, login: Login) -> list[Calendar]:
    """Return an account's calendars, still unread."""
    require_library()
    found, addresses = await discovery.find_calendars(DavClient(fetcher, login, discovery.server_address(server)))
    blank = Calendar("", caller.now, caller.now, caller.zone.key, login=replace(login, addresses=addresses))
    return [
        replace(
            blank, name=each.name, url=url, writable=each.writable, change_tag=_UNREAD if each.has_change_tag else ""
        )
        for url, each in sorted(found.items(), key=lambda pair: (not pair[1].writable, pair[1].name.casefold()))
    ]


def client_for(fetcher: Fetcher, calendar: Calendar) -> DavClient:
    assert calendar.login
    assert calendar.url
    return DavClient(fetcher, calendar.login, calendar.url)


async def download(fetcher: Fetcher, caller: Caller, calendar: Calendar) -> tuple[Calendar, Contents | None]:
    """Return the calendar as it now is, and its contents unless they are unchanged."""
    client, overdue = client_for(fetcher, calendar), caller.now - calendar.expanded_at >= _READ_AGAIN
    if calendar.change_tag:
        tag = await _digest(await client.change_tags(client.server))
        if tag == calendar.change_tag and not overdue:
            return calendar, None
        calendar = replace(calendar, change_tag=tag)
    data = await client.events(client.server, caller.now - BACK, caller.now + AHEAD)
    if (digest := await _digest(data)) == calendar.digest and not overdue:
        return calendar, None
    owners = (client.login.user_name, *client.login.addresses)
    job = replace(parse.job_for(data, caller), owners=owners, alarms_after=calendar.checked_at)
    contents = await parse.read(job, "dav.answers:read_events")
    return replace(calendar, digest=digest, own_files=contents.own_files), contents


async def _digest(data: bytes) -> str:
    return (await asyncio.to_thread(hashlib.sha256, data)).hexdigest()
