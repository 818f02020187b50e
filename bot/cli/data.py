"""`betimes export`."""

import sys

from actions.data import export_data, export_track
from bot.cli.owner import owner_context
from bot.settings import Settings


async def print_export(settings: Settings, gpx: bool) -> None:
    async with owner_context(settings, needs_zone=False) as ctx:
        result = await (export_track if gpx else export_data)(ctx)
    sys.stdout.buffer.write(f"{result.value}\n".encode())
