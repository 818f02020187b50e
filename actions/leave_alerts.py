"""Tells a user when to leave for their own or a calendar's event. The ledger keeps an alert from coming twice."""

import hashlib
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice

from cachetools import LRUCache

from agenda import commitments
from agenda.calendar.feeds import Feeds
from agenda.commitments import dates
from core import formatting
from core.errors import Refusal
from core.i18n import _, current_language
from core.message import Message, bold, button, compose, say, styled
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
from storage import commitments as stored_commitments
from storage.calendars import CalendarEvent
from storage.commitments import Commitment
from storage.database import Database

MARGIN = timedelta(minutes=5)
NOTICE = timedelta(minutes=10)
PLAIN_NOTICE = timedelta(minutes=30)

_HORIZON = timedelta(hours=12)
_SECOND = timedelta(seconds=1)
_RECHECK = timedelta(minutes=10)  # Between checks of the stored position, which cost no request.
_MAX_CACHED_PLACES = 2000
_MAX_METRES = 500_000  # Beyond this, the geocoder has probably found a namesake.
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
    """Return an event's location without video links and phone numbers, or "" if nothing else is left."""
    if found := _COORDINATES.search(event.location):
        return f"{found[1]},{found[2]}"
    parts = (part.strip() for part in re.split(r"[;,|]|\s[-–/]\s|\s\(?(?=https?://)", event.location))
    words = ", ".join(part for part in parts if part and not _REMOTE.search(part))
    link = _MAP_LINK.search(event.location)
    return words or (link[0] if link else str(event.point) if event.point and not event.location else "")


def has_departure(commitment: Commitment) -> bool:
    """Whether a commitment is an event that the user added, wants notice of, and has to get to by a time."""
    if not (commitment.place and commitment.asked and commitment.kind == "event") or commitment.notices == ():
        return False
    return commitment.day is None and bool(physical_place(_as_event(commitment, commitment.at)))


async def events_between(db: Database, caller: Caller, start: datetime, end: datetime) -> list[CalendarEvent]:
    """Return a period's calendar events, and the user's own events that have a place to get to, in order."""
    events = await calendars.between(db, caller.user_id, start, end)
    for each in await commitments.between(db, caller, start, end):
        if has_departure(each.commitment):
            own = _as_event(each.commitment, each.at)
            if not any(other.starts_at == own.starts_at and _is_same_place(own, other) for other in events):
                events.append(own)
    return sorted(events, key=lambda event: event.starts_at)


def _as_event(commitment: Commitment, at: datetime) -> CalendarEvent:
    key = int.from_bytes(hashlib.sha256(f"commitment {commitment.id} {at.timestamp()}".encode()).digest()[:6])
    return CalendarEvent(key, commitment.title, at, at, location=commitment.place)


def _is_same_place(one: CalendarEvent, other: CalendarEvent) -> bool:
    return not other.all_day and _is_alike(physical_place(one), physical_place(other))


def _is_alike(one: str, other: str) -> bool:
    return one.casefold() == other.casefold() or max(word_overlap(one, other), word_overlap(other, one)) > 0.7


async def locate(geo: GeoServices, caller: Caller, event: CalendarEvent) -> Place | None:
    """Find an event's place on the map.

    A location often starts with a room or a firm that no map knows, so its later parts are tried too.
    """
    words = physical_place(event)
    if event.point:
        return Place(words, event.point)
    if "://" in words:
        return None
    parts = words.split(", ")
    for query in [", ".join(parts[start:]) for start in range(max(1, min(3, len(parts) - 1)))] + parts[1:2]:
        with suppress(PlaceNotFound):
            place = await geo.resolver.best_match(caller, query)
            if place.kind in ("saved place", "coordinates") or word_overlap(query, place.label) >= 0.3:
                return place
    return None


@dataclass(frozen=True)
class LeaveAlerts:
    db: Database
    geo: GeoServices | None
    feeds: Feeds
    notify: Notify
    # Cached by user, event and language, since the geocoder's own cache keeps no misses.
    _places: LRUCache[tuple[int, int, str, str], Place | None] = field(
        default_factory=lambda: LRUCache(_MAX_CACHED_PLACES)
    )

    async def run(self, caller: Caller) -> datetime | None:
        """Send the alerts that are due, and return when to check again."""
        if not (await users.get(self.db, caller.user_id)).preferences.leave_alerts:
            return None
        again, now = list[datetime | None](), caller.now
        coming = await calendars.between(self.db, caller.user_id, now, now + 400 * timedelta(days=1))
        for event in await events_between(self.db, caller, now, now + _HORIZON + _SECOND):
            ahead = not event.all_day and event.starts_at > now and physical_place(event)
            if ahead and not await self._alerted(caller, event):
                again.append(await self._check_event(caller, event))
        beyond = now + _HORIZON + _SECOND
        timed = (each for each in coming if each.starts_at >= beyond and not each.all_day)
        starts = [each.starts_at for each in islice(filter(physical_place, timed), 1)]
        for own in filter(has_departure, await stored_commitments.current(self.db, caller.user_id, now)):
            starts += [each.at for each in islice(dates.occurrences(own, caller, beyond), 1)]
        again += [each - _HORIZON for each in starts]
        # Only so many events are read at once, so one with a place may lie beyond them.
        later = max(coming[-1].starts_at - _HORIZON, now + _HORIZON / 2) if coming else None
        return min(filter(None, [*again, later]), default=None)

    async def _check_event(self, caller: Caller, event: CalendarEvent) -> datetime | None:
        """Send an event's alert if it is due, or else return when to check again."""
        now, journey, place, notice = caller.now, None, None, PLAIN_NOTICE
        origin, certain = await self._origin(caller)
        if self.geo and origin:
            place = await self._place(self.geo, caller, event)
        if self.geo and origin and place and origin.metres_to(place.point) < _MAX_METRES:
            if origin.metres_to(place.point) <= SAME_PLACE_METRES + min(place.radius, 300):
                return now + _RECHECK  # They may yet go somewhere else.
            usual = (await users.get(self.db, caller.user_id)).preferences.travel_mode
            mode = routing.mode_for(self.geo.maps, origin, place.point, usual)
            estimate = routing.estimate_duration(origin, place.point, mode)
            if now < (start := event.starts_at - estimate * 1.5 - timedelta(hours=1)):
                return min(start, now + _RECHECK)
            notice = max(notice, estimate + MARGIN + NOTICE)
            with suppress(MapError):
                journey = await routing.find(self.geo.maps, origin, place.point, mode)
        else:
            place = None
        due = journey.leave_by(event.starts_at - MARGIN) - NOTICE if journey else event.starts_at - notice
        if now < due:
            halfway = now + max((due - now) / 2, BETWEEN_ROUTES)
            return min(due, halfway, now + _RECHECK if journey and certain else halfway)
        await self.feeds.refresh(caller, older_than=BETWEEN_ROUTES)  # It may just have been moved or cancelled.
        await self._send_once(caller, event, await self._message(caller, event, place, journey))
        return None

    async def _place(self, geo: GeoServices, caller: Caller, event: CalendarEvent) -> Place | None:
        key = caller.user_id, event.key, event.location, current_language()
        if key not in self._places:
            with suppress(Refusal):
                self._places[key] = await locate(geo, caller, event)
        found = self._places.get(key)
        if found and found.kind == "saved place":  # It may be moved, or forgotten.
            del self._places[key]
        return found

    async def _origin(self, caller: Caller) -> tuple[Point | None, bool]:
        """Return where a trip would start, and whether the user is known to be there."""
        last = await position.last(self.db, caller)
        home = find_saved(await places.saved_places(self.db, caller.user_id), "home")
        if last and (last.fresh or (home is None and last.age < timedelta(days=1))):
            return last.point, last.fresh
        return home.point if home else None, False

    async def _message(
        self, caller: Caller, event: CalendarEvent, place: Place | None, journey: routing.Journey | None
    ) -> Message:
        starts = formatting.clock(event.starts_at, caller)
        mode: TravelMode | None = journey.route.mode if journey else None
        link = compose("\n", messages.directions(place, mode)) if place else ""
        if not (journey and place and self.geo):
            # Translators: {title} is an event's.
            text = styled(
                "{title} starts at {time}, at {place}.",
                title=bold(event.title),
                time=starts,
                place=physical_place(event),
            )
            return say("📅 ", text, " " + _("I couldn't get a route.") if place else "", link)
        wet = None
        with suppress(MapError):
            weather = await self.geo.maps.weather(place.point, event.starts_at)
            wet = weather if weather.wet else None
        leave_by = journey.leave_by(event.starts_at - MARGIN)
        title, way = bold(event.title), str(journey)
        if wet and wet.condition:
            # Translators: {journey} is like "20 minutes on foot", and {weather} like "light rain".
            way = _("{journey}, {weather} at {time}", journey=journey, weather=wet.condition, time=starts)
        if leave_by > caller.now:
            clock = formatting.clock(leave_by, caller)
            # Translators: {title} is an event's, and {journey} is like "20 minutes on foot".
            opening = styled("Leave by {time} for {title}: {journey}.", time=clock, title=title, journey=way)
        else:
            # Translators: {title} is an event's, and {journey} is like "20 minutes on foot".
            opening = styled("Leave now for {title}: {journey}.", title=title, journey=way)
        return say(
            "📅 ",
            opening,
            "\n",
            _("It starts at {time}, at {place}.", time=starts, place=place.name),
            link,
            messages.credit_line([*journey.credits, WEATHER_CREDIT] if wet else journey.credits),
            buttons=[[button(_("Watch the trip"), "event_watch", event.key)]],
        )

    async def _send_once(self, caller: Caller, event: CalendarEvent, message: Message) -> None:
        db, occasion = self.db, _occasion(event)
        subject = Subject(SubjectKind.EVENT, event.key)
        alert = Notification("requested", message, subject, occasion, event.title, located=True)
        async with db.transaction():
            still = await events_between(db, caller, event.starts_at, event.starts_at + MARGIN)
            if event.key in [each.key for each in still] and not await self._alerted(caller, event):
                await self.notify(caller, alert)

    async def _alerted(self, caller: Caller, event: CalendarEvent) -> bool:
        """Whether this departure has had its alert, perhaps under another title or from another source."""
        for entry in await ledger.since(self.db, caller.user_id, event.starts_at - 2 * _HORIZON):
            if entry.occasion == _occasion(event) or entry.subject == Subject(SubjectKind.EVENT, event.key):
                return True
            if entry.occasion.startswith(_start_key(event)) and _is_alike(entry.text, event.title):
                return True
        return False


def _occasion(event: CalendarEvent) -> str:
    """Return the ledger key of an event's alert. It leaves out the place, so a new room brings no new alert."""
    return f"{_start_key(event)}{zlib.crc32(event.title.encode())}"


def _start_key(event: CalendarEvent) -> str:
    return f"event:{event.starts_at.timestamp():.0f}:"
