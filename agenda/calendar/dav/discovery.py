"""Finds an account's calendars from a server's address, as RFC 6764 describes."""

from dataclasses import replace

import httpx

from agenda.calendar.dav.client import NOT_CALDAV, DavClient, OtherServer, RequestRefused, joined
from agenda.calendar.types import Collection
from core.errors import Refusal
from core.i18n import _

_ICLOUD, _FASTMAIL = "https://caldav.icloud.com/", "https://caldav.fastmail.com/dav/calendars"
_PROVIDERS = {"icloud": _ICLOUD, "apple": _ICLOUD, "fastmail": _FASTMAIL}


def server_address(words: str) -> str:
    """Return the address for a provider's name, a host or an address."""
    name = words.casefold().removeprefix("https://").removeprefix("www.").rstrip("/").removesuffix(".com")
    if name == "nextcloud":
        raise Refusal(_("Give your Nextcloud's own address, such as cloud.example.org, in place of its name."))
    if name in ("google", "gmail", "outlook", "microsoft"):
        raise Refusal(
            _("Google and Microsoft take no password for this. /calendar add reads their private iCal address.")
        )
    try:
        return _PROVIDERS.get(name) or str(httpx.URL(words if "://" in words else f"https://{words}"))
    except (httpx.InvalidURL, ValueError):
        raise Refusal(_(NOT_CALDAV)) from None


async def find_calendars(client: DavClient) -> tuple[dict[str, Collection], tuple[str, ...]]:
    """Return the calendars by address, and the account's mail addresses. A calendar's own address gives only that."""
    try:
        url, entry = await _entry_point(client)
        account = entry
        if entry.principal:
            principal, [account, *_others] = await client.describe(str(httpx.URL(url).join(entry.principal)))
            account = replace(account, home=account.home and str(httpx.URL(principal).join(account.home)))
        if entry.holds_events:
            return {joined(url, entry.path): entry}, account.addresses
        home, members = await client.describe(str(httpx.URL(url).join(account.home)), members=True)
        found = {joined(home, each.path): each for each in members if each.holds_events}
    except (httpx.InvalidURL, ValueError):
        raise Refusal(_(NOT_CALDAV)) from None
    if not found:
        raise Refusal(_("The login works, but that account has no calendar for events. Make one there first."))
    return found, account.addresses


async def _entry_point(client: DavClient) -> tuple[str, Collection]:
    """Return the first of the usual addresses at which the server speaks CalDAV, and what it says there."""
    given = httpx.URL(client.server)
    nextcloud = f"{given.path.rstrip('/')}/remote.php/dav/"
    problem = Refusal(_(NOT_CALDAV))
    for url in (given, given.join("/.well-known/caldav"), joined(client.server, nextcloud)):
        try:
            reached, [entry, *_others] = await client.describe(str(url))
        except RequestRefused as refusal:
            problem = refusal if isinstance(refusal, OtherServer) else problem
            continue
        if entry.principal or entry.holds_events:
            return reached, entry
    raise problem
