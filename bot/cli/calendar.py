"""`betimes calendar`."""

import sys
from pathlib import Path

from agenda.calendar import messages, parse
from agenda.calendar.export import export
from bot.channels.terminal.channel import printable
from bot.cli.process import owner_in_zone
from bot.settings import Settings
from core.files import read_bytes


async def show(settings: Settings, path: Path) -> None:
    async with owner_in_zone(settings) as (_, caller):
        contents = await parse.read(parse.text_of(read_bytes(path, parse.MAX_MEGABYTES)), caller)
    for event in sorted(contents.events, key=lambda each: (each.starts_at, each.title)):
        print(printable(messages.line(event, caller)))
    for line in messages.left_out(contents):
        print(line, file=sys.stderr)


async def print_export(settings: Settings) -> None:
    async with owner_in_zone(settings) as (db, caller):
        sys.stdout.buffer.write((await export(db, caller))[0])
