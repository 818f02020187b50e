"""Says once, shortly before, when to leave for an event. It keeps no state but the ledger's record of that."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from agenda.calendar.feeds import Feeds
from agent import history
from core import wording
from core.errors import Refusal
from core.message import Message, bold, button, compose, say
from core.place import Mode, Place, Point
from core.terms import shared
from core.user import Caller
from geo import position, ways
from geo.gazetteer import SAME_PLACE_METRES, NotFound, among
from geo.kit import Geo
from geo.maps.found import WEATHER_CREDIT, MapError
from geo.trips import cards
from geo.trips.progress import BETWEEN_ROUTES
from storage import calendars, ledger, outbox, places, users
from storage.calendars import Event
from storage.database import Database

MARGIN = timedelta(minutes=5)
NOTICE = timedelta(minutes=10)
PLAIN_NOTICE = timedelta(minutes=30)

_HORIZON = timedelta(hours=12)
_GLANCE = timedelta(minutes=10)  # Between looks at the stored position, which cost no request.
_FURTHEST_METRES = 500_000  # Beyond this, the geocoder has probably found a namesake.
_REMOTE = re.compile(
    r"(?:https?://|www\.)\S+|[\w.-]*(?:zoom\.us|meet\.google\.com|teams\.microsoft\.com|webex\.com)\S*|"
    r"^(?:(?:via|on|by|join|microsoft|ms|google|cisco|zoom|teams|meet|webex|skype|facetime|jitsi|slack|huddle|discord|"
    r"whatsapp|hangouts?|online|virtual|remote|video|phone|telephone|conference|call|meeting|link|only|tbd|tba|tbc|id|"
    r"for business)\b\W*)+(?:[\d\s+()-]{6,})?$|^[\d\s+()-]{9,}$",
    re.IGNORECASE,
)


def physical_place(event: Event) -> str:
    """What is left of its location without video links and phone numbers."""
    parts = (
        _REMOTE.sub("", _REMOTE.sub("", part.strip()).strip(" :-()")) for part in re.split(r"[;,|]", event.location)
    )
    return ", ".join(filter(None, parts)) or (str(event.point) if event.point and not event.location else "")


async def locate(geo: Geo, caller: Caller, event: Event) -> Place | None:
    """A calendar's location often starts with a room or a firm that no map knows, so its tail is tried too."""
    words = physical_place(event)
    if event.point:
        return Place(words, event.point)
    parts = words.split(", ")
    for query in [", ".join(parts[start:]) for start in range(max(1, min(3, len(parts) - 1)))] + parts[1:2]:
        with suppress(NotFound):
            place = await geo.gazetteer.one(caller, query)
            if place.kind in ("saved place", "coordinates") or shared(query, place.label) >= 0.3:
                return place
    return None


@dataclass(frozen=True)
class Departures:
    db: Database
    geo: Geo | None
    feeds: Feeds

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
            if not await ledger.on(self.db, caller.user_id, _occasion(event)):
                again.append(await self._consider(caller, event))
        # Only so many events are read at once, so one with a place may lie beyond them.
        later = max(coming[-1].starts_at - _HORIZON, now + _HORIZON / 2) if coming else None
        return min(filter(None, [*again, later]), default=None)

    async def _consider(self, caller: Caller, event: Event) -> datetime | None:
        now, way, place = caller.now, None, None
        origin, certain = await self._origin(caller)
        if self.geo and origin:
            with suppress(Refusal):
                place = await locate(self.geo, caller, event)
        if self.geo and origin and place and origin.metres_to(place.point) < _FURTHEST_METRES:
            if origin.metres_to(place.point) <= SAME_PLACE_METRES + min(place.radius, 300):
                return now + _GLANCE  # They may yet go somewhere else.
            usual = (await users.get(self.db, caller.user_id)).preferences.travel_mode
            mode = ways.mode_for(self.geo.atlas, origin, place.point, usual)
            if now < (start := event.starts_at - ways.guess(origin, place.point, mode) * 1.5 - timedelta(hours=1)):
                return min(start, now + _GLANCE)
            with suppress(MapError):
                way = await ways.find(self.geo.atlas, origin, place.point, mode)
        else:
            place = None
        due = way.leave_by(event.starts_at - MARGIN) - NOTICE if way else event.starts_at - PLAIN_NOTICE
        if now < due:
            halfway = now + max((due - now) / 2, BETWEEN_ROUTES)
            return min(due, halfway, now + _GLANCE if way and certain else halfway)
        await self.feeds.refresh(caller, older_than=BETWEEN_ROUTES)  # It may just have been moved or cancelled.
        await self._alert(caller, event, await self._card(caller, event, place, way))
        return None

    async def _origin(self, caller: Caller) -> tuple[Point | None, bool]:
        """And whether that is where the user is known to be."""
        last, home = await position.last(self.db, caller), among(await places.of(self.db, caller.user_id), "home")
        if last and (last.fresh or (home is None and last.age < timedelta(days=1))):
            return last.point, last.fresh
        return home.point if home else None, False

    async def _card(self, caller: Caller, event: Event, place: Place | None, way: ways.Way | None) -> Message:
        starts = wording.clock(event.starts_at, caller)
        mode: Mode | None = way.route.mode if way else None
        link = compose("\n", cards.directions(place, mode)) if place else ""
        if not (way and place and self.geo):
            where = (
                f" starts at {starts}, at {physical_place(event)}. I have no route for it, so allow time to get there."
            )
            return say("📅 ", bold(event.title), where, link)
        wet = None
        with suppress(MapError):
            weather = await self.geo.atlas.weather(place.point, event.starts_at)
            wet = weather if weather.wet else None
        leave_by = way.leave_by(event.starts_at - MARGIN)
        opening = f"Leave by {wording.clock(leave_by, caller)}" if leave_by > caller.now else "Leave now"
        return say(
            f"📅 {opening} for ",
            bold(event.title),
            f": {way}{f', {wet.condition} at {starts}' if wet else ''}.\nIt starts at {starts}, at {place.name}.",
            link,
            cards.credit_line([*way.credits, *[WEATHER_CREDIT] * bool(wet)]),
            buttons=[[button("Watch the trip", "event_watch", event.key)]],
        )

    async def _alert(self, caller: Caller, event: Event, message: Message) -> None:
        db, user_id = self.db, caller.user_id
        async with db.transaction():
            still = await calendars.between(db, user_id, event.starts_at, event.starts_at + MARGIN)
            if event.key in [each.key for each in still] and not await ledger.on(db, user_id, _occasion(event)):
                entry = ledger.Entry("reminder", f"event:{event.key}", _occasion(event), caller.now, event.title)
                await ledger.add(db, user_id, replace(entry, state="sent"))
                await outbox.add(db, user_id, outbox.Outgoing("reminder", message), caller.now)
                await history.record_spoken(db, caller, message, located=True)


def _occasion(event: Event) -> str:
    return f"event:{event.key}"
