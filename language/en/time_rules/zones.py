"""Zones by their short names and offsets. `scan` finds those that are named after a place."""

from core.zones import find_zone
from language.when.grammar import phrases, rule
from language.when.parts import Confidence, Phrase, Zone, phrase
from language.when.tokens import Token

# People say "PST" all year round and mean the time on the west coast. A summer name means just what it says.
_REGIONS = "pst|pt|mst|mt|cst|ct|est|et|cet|eet|jst|kst|sgt|msk|nzst|hst|sast|pkt|wat|utc|gmt|pacific|eastern|central"
_FIXED = {"pdt": -7, "mdt": -6, "cdt": -5, "edt": -4, "bst": 1, "cest": 2, "eest": 3, "aest": 10, "aedt": 11}
_FIXED |= {"nzdt": 13, "awst": 8, "hkt": 8, "brt": -3}
phrases("zone", {name: Zone(f"Etc/GMT{-hours:+d}", name) for name, hours in _FIXED.items()})
phrases("zone", {"ist": Zone("Asia/Kolkata", "ist"), "~z": Zone("UTC")})


@rule("zone", f"{{{_REGIONS}}}")
def region(name: str) -> Zone | None:
    return Zone(key, name) if (key := find_zone(name)) else None


@rule("zone", "utc|gmt {+|-} <digits>", "utc|gmt {+|-} <digits> ~: ~<digits>")
def offset(sign: str, hours: Token, minutes: Token | None = None) -> Zone | None:
    return Zone(key) if (key := find_zone(f"{sign}{hours.text}{minutes.text if minutes else ''}")) else None


@rule("phrase", "us? <zone> us|standard? time?", "( <zone> )")
def in_zone(zone: Zone) -> Phrase:
    ordinary_word = zone.abbreviation in ("pacific", "eastern", "central")
    return phrase(zone, sure=Confidence.NUMBER if ordinary_word else Confidence.WEAK)


phrases("phrase", {"my|local time": phrase(sure=Confidence.WEAK)})
