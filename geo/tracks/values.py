"""Turns the text of a track's points into fixes, whichever format it came from."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import NamedTuple

from core.errors import Refusal
from geo.tracks import times
from storage.fixes import Fix

_BLANK = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
_GROUPED = re.compile(r"\d{1,3}(,\d{3}\.|\.\d{3},)\d+")
_DEGREES = re.compile(r"([NSEW]?)\s*([\d.,]+)\s*°?\s*([NSEW]?)", re.IGNORECASE)


class RawPoint(NamedTuple):
    line: int
    time: str
    lat: str
    lon: str
    accuracy: str


@dataclass(frozen=True)
class Track:
    fixes: list[Fix]
    skipped: int  # Points with no time or no position.
    zoneless: bool  # Some times named no zone.


def build_track(rows: list[RawPoint], zone: tzinfo) -> Track:
    complete = [row for row in rows if not (_is_blank(row.time) or _is_blank(row.lat) or _is_blank(row.lon))]
    style = times.detect_style([row.time for row in complete])
    fixes, zoneless = [], False
    for row in complete:
        try:
            at = times.read(row.time, style)
            lat, lon = _degrees(row.lat, "latitude", 90, "NS"), _degrees(row.lon, "longitude", 180, "EW")
            accuracy = _accuracy(row.accuracy)
        except ValueError as error:
            raise Refusal(f"line {row.line}: {error}.") from None
        if at.tzinfo is None:
            at, zoneless = at.replace(tzinfo=zone), True
        if lat or lon:  # Loggers write 0,0 until they have a fix.
            fixes.append(Fix(at.astimezone(UTC), lat, lon, accuracy, live=True))
    if not fixes:
        raise Refusal("no point has both a time and a position." if rows else "there are no points in it.")
    return Track(fixes, len(rows) - len(fixes), zoneless)


def _is_blank(text: str) -> bool:
    return text.lower() in _BLANK


def _number(text: str) -> float:
    """Parse a number with a decimal point or comma. Return NaN if the text is not one."""
    if _GROUPED.fullmatch(text):
        text = re.sub("[.,]", "", text, count=1)
    try:
        return float("".join(text.split()).replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan


def _degrees(text: str, name: str, limit: int, sides: str) -> float:
    value = _number(text.removesuffix("°"))
    if math.isnan(value) and (match := _DEGREES.fullmatch(text)):
        sign = {sides[0]: 1, sides[1]: -1}.get((match[1] + match[3]).upper(), math.nan)
        value = sign * _number(match[2])
    if not abs(value) <= limit:
        raise ValueError(f"{text[:40]!r} is not a {name} in decimal degrees, from -{limit} to {limit}")
    return value


def _accuracy(text: str) -> float | None:
    if _is_blank(text):
        return None
    value = _number(text.removesuffix("m"))
    if not math.isfinite(value):
        raise ValueError(f"{text[:40]!r} is not an accuracy in metres")
    return value if value > 0 else None  # Phones write 0 or -1 for unknown.
