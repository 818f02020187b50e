"""`betimes remind`."""

from agenda.reminders import messages, service
from bot.channels.terminal.channel import printable
from bot.cli.goal import json_output
from bot.cli.output import print_json
from bot.cli.process import NO_ZONE, as_owner
from bot.runtime.locks import is_alive
from bot.settings import Settings
from core import formatting
from core.clock import SystemClock
from core.errors import Refusal
from core.user import Caller
from language import when
from storage.reminders import ReminderChannel


async def remind(
    settings: Settings,
    text: str,
    at: str | None,
    every: str | None,
    goal: int | None,
    step: int | None,
    channel: ReminderChannel,
    json: bool,
) -> None:
    if step is not None and goal is None:
        raise Refusal("--step needs --goal.")
    async with as_owner(settings) as (db, owner):
        caller = settings.defaults.caller(owner, SystemClock().now())
        if at or every:  # The text is then the task, whatever it says.
            task, reading = text.strip(), when.read_time(" ".join(filter(None, [_rule(every, caller), at])), caller)
        else:
            reading = when.read(f"remind me {text}" if not when.read(text, caller).intent else text, caller)
            task = reading.task
        if reading.needs_zone and not caller.zone_known:
            raise Refusal(NO_ZONE)
        if reading.ask:
            likely = ", or ".join(formatting.brief_moment(each.schedule.first, caller) for each in reading.ask.options)
            raise Refusal(reading.ask.question + (f" Say it with --at: perhaps {likely}." if likely else ""))
        if not task:
            raise Refusal("What should I remind you of? Give a task as well as a time.")
        assert reading.schedule
        reminder = await service.add(db, caller, task, reading.schedule, channel=channel, goal=goal, step=step)
        if json:
            return print_json(json_output.reminder(reminder, caller))
        print(printable((await messages.confirmation(db, reminder, caller)).text.plain))
    if not is_alive(settings.data_dir):
        print("It will be delivered while `betimes run` or `betimes chat` is running.")


def _rule(every: str | None, caller: Caller) -> str | None:
    """--every takes "day" as well as "daily" or "every day"."""
    if not every:
        return None
    for phrase in (every, f"every {every}"):
        if (reading := when.read(phrase, caller)).slots.repeats and not reading.task:
            return phrase
    raise Refusal(f"--every: “{every}” is not a repeat I know. Try day, weekday, “2 hours” or “monday and friday”.")
