"""`betimes when`: shows how a phrase is understood."""

import json
import sys
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import islice
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, ValidationError

from bot.channels.terminal.channel import printable
from bot.cli.output import count
from bot.settings import Settings, check_zone
from core import formatting
from core.base_model import Schema
from core.clock import SystemClock
from core.errors import Refusal, first_problem
from core.files import decode
from core.schedule import Schedule
from core.user import Caller
from language import when
from storage import users
from storage.database import open_database

MAX_LISTED = 100
_MAX_SHOWN = 5


def _check_year(now: datetime) -> datetime:
    if not 1971 <= now.year <= 2999:
        raise ValueError("should lie between the years 1971 and 2999")
    return now


class _Case(Schema):
    text: str
    now: Annotated[datetime, AfterValidator(_check_year)]
    tz: Annotated[str, AfterValidator(check_zone)]


def first_times(schedule: Schedule, caller: Caller, limit: int) -> list[datetime]:
    return list(islice(when.occurrences(schedule.repeat, caller.now), limit)) if schedule.repeat else [schedule.first]


def answer(text: str, now: datetime, zone: ZoneInfo) -> dict[str, object]:
    caller = Caller(0, zone, (now if now.tzinfo else now.replace(tzinfo=zone)).astimezone(UTC))
    reading = when.read(text, caller)
    times = first_times(reading.schedule, caller, MAX_LISTED) if reading.schedule else []
    return {
        "task": reading.task,
        "times": [f"{moment.astimezone(zone):%Y-%m-%dT%H:%M}" for moment in times],
        "ask": reading.ask.question if reading.ask else None,
    }


def batch() -> None:
    answer_each_line(answer, lambda problem: {"task": "", "times": [], "ask": problem})


def answer_each_line(
    respond: Callable[[str, datetime, ZoneInfo], dict[str, object]], failure: Callable[[str], dict[str, object]]
) -> None:
    """Print one JSON line for each line of stdin, even a bad one. Fail at the end if any was bad."""
    bad = 0
    for number, raw in enumerate(sys.stdin.buffer, 1):
        if not (line := decode(raw).strip()):
            continue
        try:
            case = _Case.model_validate_json(line)
            result = respond(case.text, case.now, ZoneInfo(case.tz))
        except ValidationError as error:
            bad += 1
            result = failure(problem := f"Line {number}: {first_problem(error)}")
            print(problem, file=sys.stderr)
        print(json.dumps(result), flush=True)
    if bad:
        raise Refusal(f"{count(bad, 'line')} could not be read.")


async def explain(settings: Settings, text: str) -> None:
    async with open_database(settings.database) as db:
        caller = settings.defaults.caller(await users.owner(db), SystemClock().now())
    reading = when.read(text, caller)
    lines = [f"Task: {reading.task}"] if reading.task else []
    if reading.ask:
        lines.append(f"It would {'refuse' if reading.ask.refusal else 'ask'}: {reading.ask.question}")
        lines += [f"  {formatting.moment(option.schedule.first, caller)}" for option in reading.ask.options]
    elif schedule := reading.schedule:
        if schedule.repeat:
            lines.append(f"Repeats: {when.describe(schedule.repeat, caller)}")
        lines += [f"When: {formatting.moment(each, caller)}" for each in first_times(schedule, caller, _MAX_SHOWN)]
        lines.append(f"Zone: {caller.zone.key}")
    print(printable("\n".join(lines)))
