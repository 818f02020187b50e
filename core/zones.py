"""Finds a time zone by its name, its city or its country, offline."""

import re
import unicodedata
from collections import defaultdict
from datetime import UTC, datetime, time, timedelta
from functools import cache
from importlib import resources
from zoneinfo import ZoneInfo

from core.i18n import ENGLISH, languages, locale

# CLDR's names for a country or a zone that as likely mean a town elsewhere: "Granada" is Spanish for Grenada.
_AMBIGUOUS = re.compile(r"belen|canton|franca|granada|guadalupe|(?:san|santa|sao) .*")
_OFFSET = re.compile(r"(?:utc|gmt)?\s*([-+−])\s*(\d{1,2})(?::?([0-5]\d))?", re.IGNORECASE)
_FURTHEST_WEST = 600  # Minutes. A clock further behind reads the same as New Zealand's, where more people live.
# Offsets that are no whole hour, each with a zone that keeps it all year.
_ODD_OFFSETS = {
    210: "Asia/Tehran",
    270: "Asia/Kabul",
    330: "Asia/Kolkata",
    345: "Asia/Kathmandu",
    390: "Asia/Yangon",
    570: "Australia/Darwin",
}


def find_zone(text: str) -> str | None:
    """Return the IANA zone meant by "Europe/Berlin", "são paulo", "Paris, France", "Japan" or "UTC+2"."""
    if offset := _OFFSET.fullmatch(text.strip()):
        minutes = int(offset[2]) * 60 + int(offset[3] or 0)
        return _fixed_zone(minutes if offset[1] == "+" else -minutes)
    city, _, region = text.partition(",")
    zone = _index().get(plain_name(city))
    # "Paris, Texas" is not Paris, and a guess would put every reminder hours off.
    return zone if zone and (not plain_name(region) or _lies_in(zone, plain_name(region))) else None


def find_zone_in_any_language(text: str) -> str | None:
    """Return the zone of a city or country by its name in a language that the bot speaks: "Moscú", "Германия"."""
    city, _, region = text.partition(",")
    zone, country = local_names().get(plain_name(city)) or _index().get(plain_name(city)), plain_name(region)
    if zone and country:
        codes = _country_codes(zone)
        countries = {plain_name(locale(each).territories[code]) for each in languages() for code in codes}
        return zone if country in countries or _lies_in(zone, country) else None
    return zone


@cache
def local_names() -> dict[str, str]:
    """Return CLDR's names for the cities that zones are called after, and for countries with one main zone."""
    names: dict[str, str] = {}
    english = locale(ENGLISH).territories
    for cldr in (locale(each) for each in languages() if each != ENGLISH):
        for code, country in cldr.territories.items():
            if zone := _index().get(plain_name(english.get(code, ""))):
                names[plain_name(country)] = zone
        for zone, known in cldr.time_zones.items():
            if "city" in known and not zone.startswith("Etc/") and (found := _index().get(plain_name(zone))):
                names[plain_name(known["city"])] = _index().get(plain_name(known["city"]), found)
    return {name: zone for name, zone in names.items() if not _AMBIGUOUS.fullmatch(name)}


def zone_showing(clock: time, now: datetime) -> str | None:
    """Return a zone in which it is now about a given time. It keeps no summer time, unless there is no other."""
    utc = now.astimezone(UTC)
    quarters = round((clock.hour * 60 + clock.minute - utc.hour * 60 - utc.minute) / 15)
    minutes = (quarters * 15 + _FURTHEST_WEST) % 1440 - _FURTHEST_WEST
    zones = (row[2] for row in _table("zone.tab"))
    fitting = (each for each in zones if now.astimezone(ZoneInfo(each)).utcoffset() == timedelta(minutes=minutes))
    return _fixed_zone(minutes) or next(fitting, None)


def _country_codes(zone: str) -> set[str]:
    return {row[0] for row in _table("zone.tab") if row[2] == zone}


def _lies_in(zone: str, region: str) -> bool:
    codes = _country_codes(zone)
    countries = {plain_name(name) for row in _table("iso3166.tab") if row[0] in codes for name in row}
    return region in countries or _index().get(region) == zone or (region == "usa" and "US" in codes)


def covers_its_country(zone: str) -> bool:
    """Whether a zone is the only one in its country."""
    codes = _country_codes(zone)
    return sum(row[0] in codes for row in _table("zone.tab")) == 1


def _fixed_zone(minutes: int) -> str | None:
    hours, rest = divmod(minutes, 60)
    if rest or not -12 <= hours <= 14:
        return _ODD_OFFSETS.get(minutes)
    return f"Etc/GMT{-hours:+d}" if hours else "UTC"  # The database's signs are reversed.


@cache
def latitude_of(zone: str) -> float:
    """Return the latitude of a zone's main city in whole degrees, or 0 if it has none."""
    return next((float(row[1][:3]) for row in _table("zone.tab") if row[2] == zone), 0)


def zone_label(zone: str) -> str:
    return f"UTC{-int(zone[7:]):+d}" if re.fullmatch(r"Etc/GMT[-+]\d+", zone) else zone


def plain_name(name: str) -> str:
    """Return a name without case, accents or punctuation."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+|[+/]|-(?=\d)", bare))


def _table(name: str) -> list[list[str]]:
    lines = resources.files("tzdata").joinpath("zoneinfo", name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@cache
def _index() -> dict[str, str]:
    names = resources.files("tzdata").joinpath("zones").read_text("utf-8").split()
    by_country = defaultdict(list)
    for country, _, zone, *_ in _table("zone.tab"):
        by_country[country].append(zone)
    current = [zone for zones in by_country.values() for zone in zones]
    regions = {zone.partition("/")[0] for zone in current}
    former = [name for name in names if name.partition("/")[0] in regions]

    index = {plain_name(name): name for name in names}
    index |= {plain_name(zone.rpartition("/")[2]): zone for zone in [*former, *current]}
    index |= {
        plain_name(name): by_country[code][0] for code, name in _table("iso3166.tab") if len(by_country[code]) == 1
    }
    del index["georgia"]  # A country and a state, nine hours apart.
    lines = resources.files("core").joinpath("towns.txt").read_text("utf-8").splitlines()
    towns = [line.split(":") for line in lines if not line.startswith("#")]
    return index | {plain_name(name): zone for zone, known in towns for name in known.split(",")}
