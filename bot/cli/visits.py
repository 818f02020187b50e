"""`betimes visits`: lists the visits in a track."""

import asyncio
import json
import sys
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.cli.output import count
from core.errors import Refusal
from core.zones import find_zone
from geo import tracks
from geo.stays import Stay, detect
from geo.timezones import zone_at


def show(file: Path, zone_name: str | None, as_json: bool) -> None:
    zone = _zone(zone_name) if zone_name else None
    track = tracks.read(file, zone or UTC)
    if track.skipped:
        print(f"Skipped {count(track.skipped, 'point')} with no time or no position.", file=sys.stderr)
    if track.zoneless and not zone:
        zone = UTC
        print("Times that name no zone were read as UTC. Give --zone if they are local.", file=sys.stderr)
    stays = detect(track.fixes)
    if as_json:
        print(json.dumps([_as_json(stay) for stay in stays]))
    elif stays:
        print(_table(stays, zone or _zone_of(stays[0])))
    else:
        print(f"No visits in {count(len(track.fixes), 'point')}.")


def _zone(name: str) -> tzinfo:
    if found := find_zone(name):
        return ZoneInfo(found)
    raise Refusal("--zone should be a time zone such as Europe/Berlin.")


def _zone_of(stay: Stay) -> tzinfo:
    found = find_zone(asyncio.run(zone_at(stay.point.lat, stay.point.lon)) or "UTC")
    return ZoneInfo(found) if found else UTC


def _as_json(stay: Stay) -> dict[str, float | None]:
    return {
        "arrived_ts": int(stay.arrived_at.timestamp()),
        "departed_ts": int(stay.departed_at.timestamp()) if stay.departed_at else None,
        "lat": round(stay.point.lat, 6),
        "lon": round(stay.point.lon, 6),
    }


def _table(stays: list[Stay], zone: tzinfo) -> str:
    def clock(moment: datetime) -> str:
        return f"{moment.astimezone(zone):%Y-%m-%d %H:%M}"

    rows = [("Arrived", "Left", "Stayed", "Position")]
    for stay in stays:
        left, length = "still there", ""
        if stay.departed_at:
            hours, minutes = divmod(round((stay.departed_at - stay.arrived_at).total_seconds() / 60), 60)
            left, length = clock(stay.departed_at), f"{hours} h {minutes:02} min" if hours else f"{minutes} min"
        rows.append((clock(stay.arrived_at), left, length, str(stay.point)))
    lines = [f"{arrived:16}  {left:16}  {length:>11}  {position}" for arrived, left, length, position in rows]
    return "\n".join([*lines, f"Times are in {zone}."])
