"""Zones by their short names and offsets. `scan` finds those that are named after a place."""

from dataclasses import replace

from core.zones import find_zone
from language.when.grammar import phrases, rule, same
from language.when.parts import ClockTime, Confidence, Day, Phrase, Times, Zone, phrase
from language.when.tokens import Token

# People say "PST" all year round and mean the time on the west coast. A summer name means just what it says.
_REGIONS = "pst|pt|mst|mt|cst|ct|est|et|cet|eet|jst|kst|sgt|msk|nzst|hst|sast|pkt|wat|utc|gmt|pacific|eastern|central"
_FIXED = {"pdt": -7, "mdt": -6, "cdt": -5, "edt": -4, "bst": 1, "cest": 2, "eest": 3, "aest": 10, "aedt": 11}
_FIXED |= {"nzdt": 13, "awst": 8, "hkt": 8, "brt": -3, "akst": -9, "akdt": -8, "adt": -3, "wib": 7}
phrases("zone", {name: Zone(f"Etc/GMT{-hours:+d}", name) for name, hours in _FIXED.items()})
phrases("zone", {"ist": Zone("Asia/Kolkata", "ist"), "~z": Zone("UTC")})


@rule("zone", f"{{{_REGIONS}}}")
def region(name: str) -> Zone | None:
    return Zone(key, name) if (key := find_zone(name)) else None


@rule("zone", "utc|gmt {+|-} <digits>", "utc|gmt {+|-} <digits> ~: ~<digits>")
def offset(sign: str, hours: Token, minutes: Token | None = None) -> Zone | None:
    return Zone(key) if (key := find_zone(f"{sign}{hours.text}{minutes.text if minutes else ''}")) else None


@rule("utc_offset", "{+|-} ~<digits>", "{+|-} ~<digits> ~: ~<digits>")
def utc_offset(sign: str, hours: Token, minutes: Token | None = None) -> Zone | None:
    return offset(sign, hours, minutes) if len(hours.text) == (2 if minutes else 4) else None


@rule("phrase", "<digits> ~: ~<digits> ~: ~<digits> <fraction_of_a_second>? <utc_offset>?")
def timestamp(hour: Token, minute: Token, second: Token, fraction: Token | None, zone: Zone | None) -> Phrase | None:
    clock = ClockTime(int(hour.text), int(minute.text), int(second.text))
    return phrase(Times((clock,)), zone) if fraction or zone else None


same("fraction_of_a_second", "~. ~<digits>")


@rule("phrase", "<date> ~<colon_clock> <utc_offset>?")
def iso_timestamp(day: Day, clock: ClockTime, zone: Zone | None) -> Phrase:
    """Read "2027-03-01T10:30-05:00", whose clock has 24 hours and whose dash is no range."""
    return phrase(day, Times((replace(clock, exact=True),)), zone)


@rule("phrase", "<date> ~<colon_clock> <fraction_of_a_second> <utc_offset>?")
def iso_timestamp_with_fraction(day: Day, clock: ClockTime, _: Token, zone: Zone | None) -> Phrase:
    return iso_timestamp(day, clock, zone)


@rule("phrase", "in? us? <zone> us|standard|daylight? time?", "( <zone> )")
def in_zone(zone: Zone) -> Phrase:
    ordinary_word = zone.abbreviation in ("pacific", "eastern", "central")
    return phrase(zone, sure=Confidence.NUMBER if ordinary_word else Confidence.WEAK)


phrases("phrase", {"my|local time": phrase(sure=Confidence.WEAK)})
