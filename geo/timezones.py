"""The time zone at a position, from a map that ships with the program, and that of a town, through the geocoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from core.place import Place
from core.process_pool import ProcessPool
from core.zones import covers_its_country, find_zone, plain_name

_BIG = {"city", "country"}
_TOWNS = {"city", "town", "municipality", "administrative"}
_SMALL = {"village", "hamlet", "suburb", "borough", "city district", "quarter", "island"}
_REGIONS = {"county", "district", "state", "province", "region", "country"}
_MAX_OFFERED = 3
_POOL = ProcessPool(1, idle_seconds=30)  # The map takes some 30 MB, and is seldom wanted.


@dataclass(frozen=True)
class Town:
    place: Place
    zone: str


@dataclass(frozen=True)
class TownMatch:
    towns: tuple[Town, ...] = ()  # The likeliest first, each with a clock of its own.
    sure: bool = False


async def zone_at(lat: float, lon: float) -> str | None:
    zone: str = await _POOL.run("tzfpy:get_tz", lon, lat, seconds=30)
    return zone or None


async def match_town(words: str, found: Sequence[Place], now: datetime, *, exactly: bool = False) -> TownMatch:
    """Pick the towns that some words may mean from a geocoder's answer.

    A geocoder may give a town under another language's name, and offers something for any words. So a town of another
    name is sure only if it is a city, as Gothenburg is for "Göteborg", or if the words are in another script. With
    `exactly` it does not count.
    """
    places = [each for each in found if each.kind in _TOWNS | _SMALL | _REGIONS]
    named = [each for each in places if f"{plain_name(words)} ".startswith(f"{plain_name(each.name)} ")]
    if exactly:
        places = [each for each in named if each.kind in _TOWNS]
    elif named:
        places = [each for each in places if each in named or (each is places[0] and each.kind in _BIG)]
    towns = [
        Town(each, zone) for each in places if (zone := find_zone(await zone_at(each.point.lat, each.point.lon) or ""))
    ]
    if not towns or (towns[0].place.kind == "country" and not covers_its_country(towns[0].zone)):
        return TownMatch()
    by_clock: dict[tuple[timedelta | None, ...], Town] = {}
    for town in towns:
        by_clock.setdefault(_offsets(town.zone, now), town)
    best, *others = by_clock.values()
    is_big = best.place.kind in _BIG
    in_other_script = not any(char.isascii() and char.isalpha() for char in words)
    leads = best.place is found[0]  # Otherwise the words are more likely a shop or a street.
    fits = (leads or is_big) if best.place in named else leads and (is_big or in_other_script)
    stands_out = not others or (is_big and all(each.place.kind not in _BIG for each in towns if each.zone != best.zone))
    may_span_zones = best.place.kind in ("state", "province", "region") and not covers_its_country(best.zone)
    return TownMatch((best, *others)[:_MAX_OFFERED], fits and stands_out and not (may_span_zones or exactly))


def _offsets(zone: str, now: datetime) -> tuple[timedelta | None, ...]:
    return tuple((now + timedelta(days=days)).astimezone(ZoneInfo(zone)).utcoffset() for days in range(0, 365, 91))
