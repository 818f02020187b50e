"""Turns iCalendar text into occurrences, in a process of its own.

A hostile or unlucky repeat rule can run for hours, and only a process can be stopped. It also keeps one calendar's time
zones from another's, and the libraries out of the service's memory.
"""

import asyncio
import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from core.errors import Refusal
from core.files import decode
from core.user import Caller
from storage.calendars import CalendarEvent
from storage.codec import Codec

MAX_MEGABYTES = 10
TOO_LARGE = f"That calendar is over the limit of {MAX_MEGABYTES} MB."
SECONDS = 40


@dataclass(frozen=True)
class ParseJob:
    text: str
    earlier: str  # Events to keep, unless `text` has a newer version of them.
    zone: str
    now: datetime


@dataclass(frozen=True)
class Contents:
    name: str = ""
    text: str = ""  # The iCalendar text to store: the earlier and the new, without events long past.
    events: tuple[CalendarEvent, ...] = ()
    keys: frozenset[int] = frozenset()  # The keys of the events that came from the new text.
    read: int = 0  # How many events were read. A repeating event counts once.
    broken: int = 0
    endless: int = 0
    unknown_zones: tuple[str, ...] = ()
    cancelling: bool = False
    problem: str | None = None


PARSE_JOB, CONTENTS = Codec[ParseJob](ParseJob), Codec[Contents](Contents)


def text_of(data: bytes) -> str:
    if len(data) > MAX_MEGABYTES * 2**20:
        raise Refusal(TOO_LARGE)
    # A line may be folded in the middle of a character, so UTF-8 is unfolded before it is decoded.
    text = decode(data if b"\0" in data[:4] else re.sub(rb"\r?\n[ \t](?=[\x80-\xbf])", b"", data))
    is_page = text.lstrip().startswith("<")
    if is_page or "BEGIN:VCALENDAR" not in text[:10_000].upper():
        page = " It is a web page: look for the address that ends in .ics." if is_page else ""
        raise Refusal(f"That is not a calendar in iCalendar format.{page}")
    return text


async def read(text: str, caller: Caller, earlier: str = "") -> Contents:
    root = str(Path(__file__).parents[2])
    command = [sys.executable, "-P", "-m", "agenda.calendar.expand"]
    process = await asyncio.create_subprocess_exec(
        *command,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": root},
    )
    try:
        async with asyncio.timeout(SECONDS):
            job = ParseJob(text, earlier, caller.zone.key, caller.now)
            answer, _ = await process.communicate(PARSE_JOB.dump(job).encode())
    except TimeoutError:
        raise Refusal("That calendar takes too long to read. It has too many events or repeats.") from None
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
        await process.wait()
    if process.returncode:
        raise Refusal("That calendar is damaged, and I can't read it.")
    contents = CONTENTS.load(answer.decode())
    if contents.problem:
        raise Refusal(contents.problem)
    return contents
