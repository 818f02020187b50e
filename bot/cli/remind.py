"""`betimes remind`."""

from dataclasses import replace

from actions.context import ActionContext
from actions.place_reminders import with_goal
from actions.reminders import NewReminder, set_reminder
from bot.channels.terminal.channel import printable
from bot.cli.goal import json_output
from bot.cli.output import print_json
from bot.cli.owner import owner_context
from bot.runtime.locks import is_alive
from bot.settings import Settings
from core import formatting
from core.errors import Refusal
from core.user import Caller
from language import when
from language.en.place_reminders import read_place_request
from language.when.parts import ForGoal
from storage.reminders import ReminderChannel


async def remind(
    settings: Settings,
    text: str,
    at: str | None,
    every: str | None,
    goal: int | None,
    step: int | None,
    channel: ReminderChannel | None,
    json: bool,
) -> None:
    if step is not None and goal is None:
        raise Refusal("--step needs --goal.")
    async with owner_context(settings, needs_zone=False) as ctx:
        new = _read(ctx, text, " ".join(filter(None, [_rule(every, ctx.caller), at])))
        new = replace(new, channel=channel or new.channel, goal=ForGoal(goal, step) if goal else new.goal)
        result = await set_reminder(ctx, new)
    if json:
        return print_json(json_output.reminder(result.value, ctx.caller))
    print(printable(result.text))
    if not is_alive(settings.data_dir):
        print("It will be delivered while `betimes run` or `betimes chat` is running.")


def _read(ctx: ActionContext, text: str, time_words: str) -> NewReminder:
    """Read the command's words. With `time_words` the text is the task, whatever time it names."""
    task, caller = text.strip() if time_words else "", ctx.caller
    in_task = when.read(task, caller)
    if link := None if in_task.has_time else in_task.slots.goal:  # "Draft the intro for goal 1".
        task = in_task.task
    words = time_words or (text if when.read(text, caller).intent else f"remind me {text}")
    if request := read_place_request(words, caller, task):
        return NewReminder.at_place(with_goal(request, link, caller))
    reading = (when.read_time if time_words else when.read)(words, caller)
    if reading.needs_zone:
        ctx.require_zone()
    if reading.ask:
        likely = ", or ".join(formatting.brief_moment(each.schedule.first, caller) for each in reading.ask.options)
        raise Refusal(reading.ask.question + (f" Say it with --at: perhaps {likely}." if likely else ""))
    assert reading.schedule
    new = NewReminder.at_time(task or reading.task, reading.schedule, reading)
    return replace(new, goal=new.goal or link)


def _rule(every: str | None, caller: Caller) -> str | None:
    """Return the repeat phrase that --every means. It takes "day" as well as "daily" or "every day"."""
    if not every:
        return None
    for phrase in (every, f"every {every}"):
        if (reading := when.read(phrase, caller)).slots.repeats and not reading.task:
            return phrase
    raise Refusal(f"--every: “{every}” is not a repeat I know. Try day, weekday, “2 hours” or “monday and friday”.")
