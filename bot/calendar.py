"""`betimes calendar`."""

import sys
from pathlib import Path

from agenda.calendar import cards, reading
from agenda.calendar.export import export
from bot.process import owner_in_zone
from bot.settings import Settings
from bot.terminal.channel import printable
from core.files import read_bytes


async def show(settings: Settings, path: Path) -> None:
    async with owner_in_zone(settings) as (_, caller):
        contents = await reading.read(reading.text_of(read_bytes(path, reading.MOST_MEGABYTES)), caller)
    for event in sorted(contents.events, key=lambda each: (each.starts_at, each.title)):
        print(printable(cards.line(event, caller)))
    for line in cards.left_out(contents):
        print(line, file=sys.stderr)


async def print_export(settings: Settings) -> None:
    async with owner_in_zone(settings) as (db, caller):
        sys.stdout.buffer.write((await export(db, caller))[0])
