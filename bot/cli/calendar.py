"""`betimes calendar`."""

import sys
from pathlib import Path

from actions.calendars import export_calendar
from agenda.calendar import messages, parse
from bot.channels.terminal.channel import printable
from bot.cli.owner import owner_context
from bot.settings import Settings
from core.calendar_event import unpacked
from core.files import read_bytes


async def show(settings: Settings, path: Path) -> None:
    async with owner_context(settings) as ctx:
        caller = ctx.caller
        contents = await parse.read(parse.job_for(read_bytes(path, parse.MAX_MEGABYTES), caller))
    for event in sorted(unpacked(contents.chunks), key=lambda each: (each.starts_at, each.title)):
        print(printable(messages.line(event, caller)))
    for line in messages.left_out(contents):
        print(printable(line), file=sys.stderr)


async def print_export(settings: Settings) -> None:
    async with owner_context(settings) as ctx:
        file = (await export_calendar(ctx)).receipt.document
    assert file
    sys.stdout.buffer.write(file.content)
