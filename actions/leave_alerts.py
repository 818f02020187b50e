"""Says once, shortly before, when to leave for an event. The ledger records that it has."""

import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from cachetools import LRUCache

from agenda.calendar.feeds import Feeds
from core import formatting
from core.errors import Refusal
from core.message import Message, bold, button, compose, say
from core.notification import Notification, Notify
from core.place import Place, Point, TravelMode
from core.subject import Subject, SubjectKind
from core.user import Caller
from geo import position, routing
from geo.maps.types import WEATHER_CREDIT, MapError
from geo.place_resolver import SAME_PLACE_METRES, PlaceNotFound, find_saved
from geo.services import GeoServices
from geo.trips import messages
from geo.trips.progress import BETWEEN_ROUTES
from language.keywords import word_overlap
from storage import calendars, ledger, places, users
from storage.calendars import CalendarEvent
from storage.database import Database

MARGIN = timedelta(minutes=5)
NOTICE = timedelta(minutes=10)
PLAIN_NOTICE = timedelta(minutes=30)

_HORIZON = timedelta(hours=12)
_GLANCE = timedelta(minutes=10)  # Between looks at the stored position, which cost no request.
_REMEMBERED = 2000
_FURTHEST_METRES = 500_000  # Beyond this, the geocoder has probably found a namesake.
_REMOTE = re.compile(
    r"://|\bwww\.|^tel:|\bn/a\b|see description|^[\d\s+()#*-]+#?$(?<=.{9})"
    r"|\b(?:zoom|teams|webex|skype|facetime|jitsi|jit\.si|slack|huddle|discord|whatsapp|hangouts?|google meet"
    r"|meet\.google|goto ?(?:meeting|webinar)|bluejeans|whereby|webinar|online|virtual|remote|video|passcode"
    r"|password|pin|meeting id|dial-?in|tb[acd])\b"
    r"|^(?:by |on )?(?:meet|(?:tele)?phone|call|(?:phone|conference) call)\W*(?:[\d\s+()-]+)?$",
    re.IGNORECASE,
)
_COORDINATES = re.compile(r"(?:^|[=@:])(-?\d{1,2}\.\d{3,}|-?\d{1,2}\.\d+(?=,))\s*(?:,|%2C)\s*(-?\d{1,3}\.\d+)")
_MAP_LINK = re.compile(r"https://(?:maps\.app\.goo\.gl|goo\.gl/maps|maps\.apple\.com|(?:www\.)?google\.\w+/maps)\S*")


def physical_place(event: CalendarEvent) -> str:
    """What is left of its location without video links and phone numbers."""
    if found := _COORDINATES.search(event.location):
        return f"{found[1]},{found[2]}"
    parts = (part.strip() for part in re.split(r"[;,|]|\s[-–/]\s|\s\(?(?=https?://)", event.location))
    words = ", ".join(part for part in parts if part and not _REMOTE.search(part))
    link = _MAP_LINK.search(event.location)
    return words or (link[0] if link else str(event.point) if event.point and not event.location else "")


async def locate(geo: GeoServices, caller: Caller, event: CalendarEvent) -> Place | None:
    """A calendar's location often starts with a room or a firm that no map knows, so its tail is tried too."""
    words = physical_place(event)
    if event.point:
        return Place(words, event.point)
    if "://" in words:
        return None
    parts = words.split(", ")
    for query in [", ".join(parts[start:]) for start in range(max(1, min(3, len(parts) - 1)))] + parts[1:2]:
        with suppress(PlaceNotFound):
            place = await geo.resolver.one(caller, query)
            if place.kind in ("saved place", "coordinates") or word_overlap(query, place.label) >= 0.3:
                return place
    return None


@dataclass(frozen=True)
class LeaveAlerts:
    db: Database
    geo: GeoServices | None
    feeds: Feeds
    notify: Notify
    # By user and event, since the geocoder's own cache keeps no misses.
    _places: LRUCache[tuple[int, int], Place | None] = field(default_factory=lambda: LRUCache(_REMEMBERED))

    async def run(self, caller: Caller) -> datetime | None:
        if not (await users.get(self.db, caller.user_id)).preferences.leave_alerts:
            return None
        again, now = list[datetime | None](), caller.now
        coming = await calendars.between(self.db, caller.user_id, now, now + 400 * timedelta(days=1))
        for event in coming:
            if event.all_day or event.starts_at <= now or not physical_place(event):
                continue
            if event.starts_at - now > _HORIZON:
                again.append(event.starts_at - _HORIZON)
                break
            if not await ledger.for_occasion(self.db, caller.user_id, _occasion(event)):
                again.append(await self._consider(caller, event))
        # Only so many events are read at once, so one with a place may lie beyond them.
        later = max(coming[-1].starts_at - _HORIZON, now + _HORIZON / 2) if coming else None
        return min(filter(None, [*again, later]), default=None)

    async def _consider(self, caller: Caller, event: CalendarEvent) -> datetime | None:
        now, way, place, notice = caller.now, None, None, PLAIN_NOTICE
        origin, certain = await self._origin(caller)
        if self.geo and origin:
            place = await self._place(self.geo, caller, event)
        if self.geo and origin and place and origin.metres_to(place.point) < _FURTHEST_METRES:
            if origin.metres_to(place.point) <= SAME_PLACE_METRES + min(place.radius, 300):
                return now + _GLANCE  # They may yet go somewhere else.
            usual = (await users.get(self.db, caller.user_id)).preferences.travel_mode
            mode = routing.mode_for(self.geo.maps, origin, place.point, usual)
            if now < (start := event.starts_at - routing.guess(origin, place.point, mode) * 1.5 - timedelta(hours=1)):
                return min(start, now + _GLANCE)
            notice = max(notice, routing.guess(origin, place.point, mode) + MARGIN + NOTICE)
            with suppress(MapError):
                way = await routing.find(self.geo.maps, origin, place.point, mode)
        else:
            place = None
        due = way.leave_by(event.starts_at - MARGIN) - NOTICE if way else event.starts_at - notice
        if now < due:
            halfway = now + max((due - now) / 2, BETWEEN_ROUTES)
            return min(due, halfway, now + _GLANCE if way and certain else halfway)
        await self.feeds.refresh(caller, older_than=BETWEEN_ROUTES)  # It may just have been moved or cancelled.
        await self._alert(caller, event, await self._card(caller, event, place, way))
        return None

    async def _place(self, geo: GeoServices, caller: Caller, event: CalendarEvent) -> Place | None:
        key = caller.user_id, event.key
        if key not in self._places:
            with suppress(Refusal):
                self._places[key] = await locate(geo, caller, event)
        found = self._places.get(key)
        if found and found.kind == "saved place":  # It may be moved, or forgotten.
            del self._places[key]
        return found

    async def _origin(self, caller: Caller) -> tuple[Point | None, bool]:
        """And whether that is where the user is known to be."""
        last = await position.last(self.db, caller)
        home = find_saved(await places.saved_places(self.db, caller.user_id), "home")
        if last and (last.fresh or (home is None and last.age < timedelta(days=1))):
            return last.point, last.fresh
        return home.point if home else None, False

    async def _card(
        self, caller: Caller, event: CalendarEvent, place: Place | None, way: routing.Journey | None
    ) -> Message:
        starts = formatting.clock(event.starts_at, caller)
        mode: TravelMode | None = way.route.mode if way else None
        link = compose("\n", messages.directions(place, mode)) if place else ""
        if not (way and place and self.geo):
            no_route = " I couldn't get a route." if place else ""
            return say("📅 ", bold(event.title), f" starts at {starts}, at {physical_place(event)}.{no_route}", link)
        wet = None
        with suppress(MapError):
            weather = await self.geo.maps.weather(place.point, event.starts_at)
            wet = weather if weather.wet else None
        leave_by = way.leave_by(event.starts_at - MARGIN)
        opening = f"Leave by {formatting.clock(leave_by, caller)}" if leave_by > caller.now else "Leave now"
        return say(
            f"📅 {opening} for ",
            bold(event.title),
            f": {way}{f', {wet.condition} at {starts}' if wet else ''}.\nIt starts at {starts}, at {place.name}.",
            link,
            messages.credit_line([*way.credits, WEATHER_CREDIT] if wet else way.credits),
            buttons=[[button("Watch the trip", "event_watch", event.key)]],
        )

    async def _alert(self, caller: Caller, event: CalendarEvent, message: Message) -> None:
        db, user_id, occasion = self.db, caller.user_id, _occasion(event)
        subject = Subject(SubjectKind.EVENT, event.key)
        alert = Notification("requested", message, subject, occasion, event.title, located=True)
        async with db.transaction():
            still = await calendars.between(db, user_id, event.starts_at, event.starts_at + MARGIN)
            if event.key in [each.key for each in still] and not await ledger.for_occasion(db, user_id, occasion):
                await self.notify(caller, alert)


def _occasion(event: CalendarEvent) -> str:
    """A change of room is no reason to speak again."""
    return f"event:{event.starts_at.timestamp():.0f}:{zlib.crc32(event.title.encode())}"
