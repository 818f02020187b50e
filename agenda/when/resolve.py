"""Turns the time phrases of a message into an instant, and the rest into its task."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from agenda.when.grammar import Parser
from agenda.when.rules import Clock, Date, DaysAhead
from agenda.when.tokens import tokenize
from core.errors import Refusal
from core.user import Caller


@dataclass(frozen=True)
class Reading:
    task: str
    at: datetime | None
    local: bool = False  # Whether the time depends on the user's zone.


def is_request(text: str) -> bool:
    return any(token.key == "remind" for token in tokenize(text)[:8])


def read(text: str, caller: Caller, *, day_time: time = time(9)) -> Reading:
    """`day_time` is what a date alone means. Raises Refusal for a time that can't be."""
    tokens = tokenize(text)
    parser = Parser(tokens)
    parts: list[object] = []
    pieces: list[str] = []
    index = position = 0
    while index < len(tokens):
        if found := parser.longest("lead", index) or parser.longest("part", index):
            pieces.append(text[position : tokens[index].start].strip())
            index, part = found
            position = tokens[index - 1].end
            parts += [] if part is True else [part]
        else:
            index += 1
    task = " ".join(filter(None, [*pieces, text[position:].strip()])).strip(" ,.:-")
    task = task[3:] if task.lower().startswith("to ") else task
    if not parts:
        return Reading(task, None)
    if len(parts) == 1 and isinstance(parts[0], timedelta):
        return Reading(task, caller.now + parts[0])
    days = [part for part in parts if isinstance(part, Date | DaysAhead)]
    clocks = [part for part in parts if isinstance(part, Clock)]
    if len(days) > 1 or len(clocks) > 1 or len(days) + len(clocks) < len(parts):
        raise Refusal("I see more than one time there. Could you say it again with just one?")
    try:
        moments = [
            datetime.combine(day, moment, caller.zone).astimezone(UTC)
            for day in _dates(days[0] if days else None, caller.local.date())
            for moment in (_times(clocks[0]) if clocks else [day_time])
        ]
    except (ValueError, OverflowError):
        raise Refusal("That date or time doesn't exist. Could you check it?") from None
    ahead = [moment for moment in moments if moment > caller.now]
    if not ahead and caller.zone_known:
        raise Refusal("That time has already passed. When should it be?")
    return Reading(task, (ahead or moments)[0], local=True)


def _dates(day: Date | DaysAhead | None, today: date) -> list[date]:
    if isinstance(day, Date):
        return [date(day.year, day.month, day.day)]
    return [today + timedelta(days=ahead) for ahead in ([day.days] if day else [0, 1])]


def _times(clock: Clock) -> list[time]:
    if clock.exact:
        return [time(clock.hour, clock.minute)]
    return [time(hour, clock.minute) for hour in (clock.hour % 12, clock.hour % 12 + 12) if hour >= 7]
