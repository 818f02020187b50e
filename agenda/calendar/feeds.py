"""Subscribes to feeds, imports files, connects to CalDAV servers, and keeps all of those calendars fresh."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from urllib.parse import unquote, urlsplit

from agenda.calendar import parse
from agenda.calendar.dav import reading
from agenda.calendar.types import Contents
from core.errors import Refusal
from core.fetch import Fetcher, SiteError, SiteUnreadable
from core.i18n import _, lazy, ngettext
from core.message import Text, say
from core.notification import Notification, Notify
from core.user import Caller
from storage import calendar_copies, calendars, scheduled_jobs
from storage.calendar_copies import StagedCopy
from storage.calendars import Calendar, Login
from storage.database import Database

MAX_CALENDARS = 10
REFRESH = timedelta(minutes=15)

_EXPANDED_AGAIN = timedelta(days=30)  # So that the year ahead moves along.
_MICROSOFT = re.compile(r"https?://(?:outlook\.(?:office(?:365)?|live)\.com/|[^/]+/owa/calendar/)", re.IGNORECASE)
_MICROSOFT_REFUSES = lazy(
    "Microsoft 365 won't give me that calendar: it often answers only browsers. In Outlook on the web, publish it "
    "again under Settings, Calendar, Shared calendars, and send me the new ICS link. If that fails too, open the link "
    "in a browser and send me the .ics file that it saves."
)
_GOOGLE_OWNER = re.compile(r"/calendar/ical/([^/]+)/")


@dataclass(frozen=True)
class Reading:
    """A calendar that has been read, and is ready for `Feeds.store`."""

    calendar: Calendar
    contents: Contents
    staged: StagedCopy


@dataclass(frozen=True)
class Feeds:
    db: Database
    fetcher: Fetcher
    notify: Notify

    async def fetch(self, caller: Caller, address: str) -> Reading:
        """Download and parse a feed. `store` then completes the subscription."""
        url = re.sub(r"(?i)^webcals?:(?://)?", "https://", address.strip("<>\"“”' "))
        known = await calendars.list_calendars(self.db, caller.user_id)
        same = next((each for each in known if each.url == url and not each.login), None)
        if same is None and len(known) >= MAX_CALENDARS:
            raise _no_room()
        try:
            calendar, contents = await self._download(
                caller, Calendar("", caller.now, caller.now, caller.zone.key, url)
            )
        except Refusal as refusal:
            if not address.casefold().startswith("webcal:") or not re.match(r"https://[^/]+:(?!443)\d", url):
                if isinstance(refusal, SiteUnreadable):
                    advice = _("Use the calendar's secret or published iCal address.")
                    raise Refusal(f"{refusal.cause} {advice}") from None
                raise
            # The scheme does not say which is meant, and a server on a port of its own seldom has a certificate.
            return await self.fetch(caller, url.replace("https", "http", 1))
        assert contents
        calendar = replace(calendar, name=contents.name or str(urlsplit(url).hostname))
        return await self._staged(caller, _in_place_of(same, calendar), contents)

    async def read_file(self, caller: Caller, data: bytes) -> Reading:
        """Parse a file and merge it with those imported before. A newer version of an event replaces the older."""
        existing = await calendars.list_calendars(self.db, caller.user_id)
        known = next((each for each in existing if each.url is None), None)
        earlier = await calendar_copies.body(self.db, known.id) if known else b""
        owners = tuple(address for each in existing for address in _owners(each))
        contents = _usable(await parse.read(replace(parse.job_for(data, caller), earlier=earlier, owners=owners)))
        if not contents.read:
            raise Refusal(_("That calendar has no events in it."))
        calendar = Calendar(_("Imported files"), caller.now, caller.now, caller.zone.key)
        return await self._staged(caller, _in_place_of(known, calendar), contents)

    async def read_account(self, caller: Caller, server: str, login: Login) -> tuple[list[Reading], dict[str, str]]:
        """Read a CalDAV account's calendars. Also return the reason for each that is left out, by its name."""
        known = await calendars.list_calendars(self.db, caller.user_id)
        room, readings, left_out = MAX_CALENDARS - len(known), [], {}
        for found in await reading.find(self.fetcher, caller, server, login):
            same = next((each for each in known if each.url == found.url and each.login), None)
            try:
                if same is None and room <= 0:
                    raise _no_room()
                calendar, contents = await reading.download(self.fetcher, caller, found)
            except Refusal as refusal:
                left_out[found.name] = str(refusal)
                continue
            assert contents
            room -= same is None
            readings.append(await self._staged(caller, _in_place_of(same, calendar), contents))
        if not readings:
            raise Refusal(next(iter(left_out.values())))
        return readings, left_out

    async def store(self, caller: Caller, read: Reading) -> Calendar:
        calendar = read.calendar
        if calendar.id and not await calendars.get(self.db, caller.user_id, calendar.id):  # It was removed meanwhile.
            calendar = replace(calendar, id=0)
        await scheduled_jobs.no_later_than(self.db, caller.user_id, "calendars", caller.now + REFRESH)
        return await calendars.save(self.db, caller.user_id, calendar, read.staged)

    async def refresh(
        self, caller: Caller, older_than: timedelta = REFRESH, *, only_caldav: bool = False
    ) -> datetime | None:
        """Refresh the user's calendars that are due, and return when to do so again."""
        again = []
        for calendar in await calendars.list_calendars(self.db, caller.user_id):
            stale = calendar.zone != caller.zone.key or caller.now - calendar.expanded_at >= _EXPANDED_AGAIN
            wanted = calendar.login or (calendar.url and not only_caldav)
            if stale or (wanted and caller.now - calendar.checked_at >= older_than):
                await self._refresh(caller, calendar, stale=stale)
                again.append(caller.now + (REFRESH if calendar.url else _EXPANDED_AGAIN))
            else:
                again.append(calendar.checked_at + REFRESH if calendar.url else calendar.expanded_at + _EXPANDED_AGAIN)
        while await calendar_copies.delete_some_unused(self.db, caller.user_id, caller.now):
            pass
        return min(again, default=None)

    async def _refresh(self, caller: Caller, before: Calendar, *, stale: bool) -> None:
        after, contents, read = before, None, None
        try:
            after, contents = await self._download(caller, before) if before.url else (before, None)
            after = replace(after, problem=None, told=False)
        except Refusal as problem:
            after = replace(after, problem=str(problem))
        with suppress(Refusal):
            if stale and not contents:
                earlier = await calendar_copies.body(self.db, before.id)
                since = before.checked_at if before.url else caller.now - REFRESH
                job = replace(parse.job_for(b"", caller), earlier=earlier, alarms_after=since)
                contents = await parse.read(job, "expand:read_again")
            read = await self._staged(caller, after, contents) if contents else None
        after = replace(after, checked_at=caller.now)
        if stale or read:
            after = replace(after, expanded_at=caller.now, zone=caller.zone.key)
        async with self.db.transaction():
            if before != await calendars.get(self.db, caller.user_id, before.id):
                return  # The user has changed it meanwhile.
            if before.problem and after.problem and not after.told:  # One failure may be a blip.
                after = replace(after, told=await self._report_failure(caller, after))
            if read:
                await calendars.save(self.db, caller.user_id, after, read.staged)
            else:
                await calendars.save_details(self.db, after)
            is_quiet = after.change_tag and after.change_tag == before.change_tag and not (read or before.problem)
            if after.login and not after.problem and not is_quiet:
                await scheduled_jobs.no_later_than(self.db, caller.user_id, "caldav", caller.now)

    async def _report_failure(self, caller: Caller, calendar: Calendar) -> bool:
        """Tell of a failure, unless that was done for another calendar of the same account."""
        known = await calendars.list_calendars(self.db, caller.user_id) if calendar.login else []
        if any(each.told and (each.login, each.problem) == (calendar.login, calendar.problem) for each in known):
            return True
        sentences = [
            _("📅 I can't refresh your calendar “{name}”, so I'm using its last good copy.", name=calendar.name)
        ]
        if calendar.login and calendar.writable:
            sentences.append(_("Your changes will go there once it works again."))
        text = Text(" ".join([*sentences, str(calendar.problem)]), untrusted=True)
        return await self.notify(caller, Notification("notice", say(text)))

    async def _staged(self, caller: Caller, calendar: Calendar, contents: Contents) -> Reading:
        staged = await calendar_copies.stage(self.db, caller.user_id, contents.body, contents.chunks, caller.now)
        return Reading(calendar, replace(contents, body=b"", chunks=()), staged)

    async def _download(self, caller: Caller, calendar: Calendar) -> tuple[Calendar, Contents | None]:
        """Return the calendar with its new validators and digest, and its contents unless they are unchanged."""
        assert calendar.url
        if calendar.login:
            return await reading.download(self.fetcher, caller, calendar)
        try:
            fetched = await self.fetcher.get(calendar.url, calendar.validators)
            if fetched.unchanged:
                return calendar, None
            if fetched.truncated:
                raise Refusal(parse.too_large())
            job = replace(parse.job_for(fetched.body, caller), owners=_owners(calendar), must_be_whole=True)
            contents = await parse.read(replace(job, known_digest=calendar.digest, alarms_after=calendar.checked_at))
        except (SiteError, SiteUnreadable, parse.WebPage):
            if _MICROSOFT.match(calendar.url):
                raise Refusal(_(_MICROSOFT_REFUSES)) from None
            raise
        calendar = replace(calendar, validators=fetched.validators, digest=contents.digest)
        return calendar, None if contents.unchanged else _usable(contents)


def _no_room() -> Refusal:
    return Refusal(
        ngettext(
            "You have {count} calendar, which is the limit. /calendar list can remove one.",
            "You have {count} calendars, which is the limit. /calendar list can remove one.",
            MAX_CALENDARS,
        )
    )


def _in_place_of(same: Calendar | None, calendar: Calendar) -> Calendar:
    """Return a calendar that was read afresh, with the id and the user's choices of its earlier self."""
    if same is None:
        return calendar
    return replace(calendar, id=same.id, alarms=same.alarms, receives=same.receives and calendar.writable)


def _owners(calendar: Calendar) -> tuple[str, ...]:
    """Return the mail addresses of a calendar's owner, as far as its login or its address shows them."""
    if calendar.login:
        return calendar.login.user_name, *calendar.login.addresses
    return tuple(map(unquote, _GOOGLE_OWNER.findall(calendar.url or "")))


def _usable(contents: Contents) -> Contents:
    if contents.endless and not contents.read:
        raise Refusal(_("That calendar's events repeat without bound: too often for me to list them."))
    if contents.broken and not contents.read:
        raise Refusal(_("None of that calendar's events can be read: they are damaged, or have no start."))
    return contents
