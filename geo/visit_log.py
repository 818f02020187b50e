"""Stores detected stays as visits, names them and describes them."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from core import formatting
from core.i18n import _
from core.place import Place, Point
from core.user import Caller
from geo.maps.client import MapClient
from geo.maps.types import MapError
from geo.place_resolver import name_at
from geo.stays import Stay
from language.keywords import word_overlap
from storage import places, scheduled_jobs, users, visits
from storage.database import Database
from storage.visits import Visit

_MAX_RECALLED = 20
_SAME_ADDRESS_METRES = 40
_NAMED_AT_ONCE = 20
_RETRY_AFTER = timedelta(hours=6)


async def store_stays(db: Database, caller: Caller, found: Iterable[Stay]) -> None:
    for stay in found:
        if not await visits.update(db, caller.user_id, stay.arrived_at, stay.departed_at, stay.point):
            name = await _known_name(db, caller.user_id, stay.point)
            await visits.add(db, caller.user_id, Visit(0, stay.arrived_at, stay.departed_at, stay.point, name))
            if name is None:
                await scheduled_jobs.no_later_than(db, caller.user_id, "visits", caller.now)


async def name_new(db: Database, maps: MapClient, caller: Caller) -> datetime | None:
    """Name unnamed visits through the geocoder, if the user has agreed to that. Return when to run again."""
    if not (await users.get(db, caller.user_id)).preferences.name_visits:
        return None
    unnamed = await visits.unnamed(db, caller.user_id, _NAMED_AT_ONCE)
    for visit in unnamed:
        assert visit.point
        if (name := await _known_name(db, caller.user_id, visit.point)) is None:
            try:
                place = await maps.reverse(caller.user_id, visit.point)
            except MapError:
                return caller.now + _RETRY_AFTER
            name = place.label if place else ""
        await visits.set_name(db, caller.user_id, visit, name)
    return caller.now + timedelta(minutes=10) if len(unnamed) == _NAMED_AT_ONCE else None


async def _known_name(db: Database, user_id: int, point: Point) -> str | None:
    return name_at(await places.saved_places(db, user_id), point) or next(
        (visit.name for visit in await visits.around(db, user_id, point, _SAME_ADDRESS_METRES) if visit.name), None
    )


async def recalled(
    db: Database, caller: Caller, period: tuple[datetime, datetime] | None, words: Sequence[str]
) -> list[str]:
    """Describe the visits in a period or, with none, the latest visits to a place that the words name."""
    if period:
        return await lines(db, caller, await visits.between(db, caller.user_id, *period, _MAX_RECALLED))
    newest = await visits.newest(db, caller.user_id, 200) if words else []
    named = [each for each in newest if each.name and word_overlap(each.name.partition(",")[0], " ".join(words)) >= 0.5]
    return await lines(db, caller, named[:3])


async def lines(db: Database, caller: Caller, found: Iterable[Visit]) -> list[str]:
    """Return a line for each visit, such as "Tue 12 Jan 09:05–17:30: work"."""
    saved = await places.saved_places(db, caller.user_id)
    return [f"{formatting.day(each.arrived_at, caller)} {_hours(each, caller)}: {_name(each, saved)}" for each in found]


def _name(visit: Visit, saved: Mapping[str, Place]) -> str:
    known = visit.name or (visit.point and name_at(saved, visit.point))
    return known or _("an unnamed place at {coordinates}", coordinates=visit.point)


def _hours(visit: Visit, caller: Caller) -> str:
    arrived = visit.arrived_at.astimezone(caller.zone)
    since = formatting.time_of_day(arrived, caller)
    if visit.departed_at is None:
        return _("since {time}", time=since)
    if visit.departed_at == visit.arrived_at:
        return since
    left = visit.departed_at.astimezone(caller.zone)
    weekday = "" if left.date() == arrived.date() else f"{formatting.weekday(left.weekday(), short=True)} "
    return f"{since}–{weekday}{formatting.time_of_day(left, caller)}"
