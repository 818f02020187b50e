"""The time zone at a position, from a map that ships with the program."""

import asyncio


async def zone_at(lat: float, lon: float) -> str | None:
    return await asyncio.to_thread(_look_up, lat, lon)


def _look_up(lat: float, lon: float) -> str | None:
    import tzfpy  # Loads some 30 MB.

    return tzfpy.get_tz(lon, lat) or None
