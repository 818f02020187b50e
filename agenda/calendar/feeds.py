"""Subscribes to feeds, imports files, and keeps both fresh."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from agenda.calendar import parse
from agenda.calendar.parse import Contents
from core.errors import Refusal
from core.fetch import Fetcher, SiteUnreadable
from core.message import say
from core.notification import Notification, Notify
from core.user import Caller
from storage import calendars, scheduled_jobs
from storage.calendars import Calendar
from storage.database import Database

MAX_CALENDARS = 10
REFRESH = timedelta(minutes=15)
IMPORTED = "Imported files"

_EXPANDED_AGAIN = timedelta(days=30)  # So that the year ahead moves along.
_STAMPS = re.compile(r"^DTSTAMP.*", re.MULTILINE)  # Google sets them to the time of each request.


@dataclass(frozen=True)
class Feeds:
    db: Database
    fetcher: Fetcher
    notify: Notify

    async def fetch(self, caller: Caller, address: str) -> tuple[Calendar, Contents]:
        """Download and parse a feed without storing it. `keep` then completes the subscription."""
        url = re.sub(r"(?i)^webcals?:(?://)?", "https://", address.strip("<>\"“”' "))
        known = await calendars.list_calendars(self.db, caller.user_id)
        same = next((each for each in known if each.url == url), None)
        if same is None and len(known) >= MAX_CALENDARS:
            raise Refusal(f"You have {MAX_CALENDARS} calendars, which is the limit. /calendar list can remove one.")
        try:
            calendar, text = await self._download(Calendar("", caller.now, caller.now, caller.zone.key, url))
        except Refusal as refusal:
            if not address.casefold().startswith("webcal:") or not re.match(r"https://[^/]+:(?!443)\d", url):
                if isinstance(refusal, SiteUnreadable):
                    raise Refusal(f"{refusal.cause} Use the calendar's secret or published iCal address.") from None
                raise
            # The scheme does not say which is meant, and a server on a port of its own seldom has a certificate.
            return await self.fetch(caller, url.replace("https", "http", 1))
        contents = _usable(await parse.read(text or "", caller))
        name = contents.name or str(urlsplit(url).hostname)
        return replace(calendar, name=name, id=same.id if same else 0), contents

    async def read_file(self, caller: Caller, data: bytes) -> tuple[Calendar, Contents]:
        """Parse a file and merge it with those imported before. A newer version of an event replaces the older."""
        text = parse.text_of(data)
        existing = await calendars.list_calendars(self.db, caller.user_id)
        known = next((each for each in existing if each.url is None), None)
        contents = _usable(await parse.read(text, caller, await calendars.body(self.db, known) if known else ""))
        if not contents.read:
            raise Refusal("That calendar has no events in it.")
        return Calendar(IMPORTED, caller.now, caller.now, caller.zone.key, id=known.id if known else 0), contents

    async def store(self, caller: Caller, calendar: Calendar, contents: Contents) -> Calendar:
        await scheduled_jobs.no_later_than(self.db, caller.user_id, "calendars", caller.now + REFRESH)
        return await calendars.save(self.db, caller.user_id, calendar, contents.text, contents.events)

    async def refresh(self, caller: Caller, older_than: timedelta = REFRESH) -> datetime | None:
        """Refresh the user's calendars that are due, and return when to do so again."""
        again = []
        for calendar in await calendars.list_calendars(self.db, caller.user_id):
            stale = calendar.zone != caller.zone.key or caller.now - calendar.expanded_at >= _EXPANDED_AGAIN
            if stale or (calendar.url and caller.now - calendar.checked_at >= older_than):
                await self._refresh(caller, calendar, stale=stale)
                again.append(caller.now + (REFRESH if calendar.url else _EXPANDED_AGAIN))
            else:
                again.append(calendar.checked_at + REFRESH if calendar.url else calendar.expanded_at + _EXPANDED_AGAIN)
        return min(again, default=None)

    async def _refresh(self, caller: Caller, before: Calendar, *, stale: bool) -> None:
        after, contents = replace(before, checked_at=caller.now), None
        try:
            fetched, text = await self._download(after) if after.url else (after, None)
            if text is not None and fetched.digest != before.digest:
                contents = _usable(await parse.read(text, caller))
            after = replace(fetched, problem=None, told=False)
        except Refusal as problem:
            after = replace(after, problem=str(problem))
        if stale:
            after = replace(after, expanded_at=caller.now, zone=caller.zone.key)
            with suppress(Refusal):
                contents = contents or await parse.read(await calendars.body(self.db, before), caller)
        async with self.db.transaction():
            if before not in await calendars.list_calendars(self.db, caller.user_id):
                return  # The user has changed it meanwhile.
            if before.problem and after.problem and not after.told:  # One failure may be a blip.
                after = replace(after, told=await self._report_failure(caller, after))
            if contents:
                after = replace(after, expanded_at=caller.now)
                await calendars.save(self.db, caller.user_id, after, contents.text, contents.events)
            else:
                await calendars.save_details(self.db, after)

    async def _report_failure(self, caller: Caller, calendar: Calendar) -> bool:
        text = f"📅 I can't refresh your calendar “{calendar.name}”, so I'm using its last good copy."
        return await self.notify(caller, Notification("notice", say(f"{text} {calendar.problem}")))

    async def _download(self, calendar: Calendar) -> tuple[Calendar, str | None]:
        """Return the calendar with its new validators and digest, and its text, or None for that if it is unchanged."""
        assert calendar.url
        fetched = await self.fetcher.get(calendar.url, calendar.validators)
        if fetched.unchanged:
            return calendar, None
        if fetched.truncated:
            raise Refusal(parse.TOO_LARGE)
        text = parse.text_of(fetched.body)
        if "END:VCALENDAR" not in text[-1000:].upper():
            raise Refusal("The calendar was cut off before its end.")
        digest = hashlib.sha256(_STAMPS.sub("", text).encode()).hexdigest()
        return replace(calendar, validators=fetched.validators, digest=digest), text


def _usable(contents: Contents) -> Contents:
    if contents.endless and not contents.read:
        raise Refusal("That calendar's events repeat without bound: too often for me to list them.")
    if contents.broken and not contents.read:
        raise Refusal("None of that calendar's events can be read: they are damaged, or have no start.")
    return contents
