"""The daily brief. It needs no model."""

from dataclasses import replace
from datetime import datetime, timedelta

from actions.action import Result, action
from actions.agenda import PAGE, day_heading, overdue_block
from actions.context import ActionContext, Services
from actions.habits import due_today
from actions.weather_queries import WeatherQuery
from actions.weather_watch import read_watch
from agenda import brief_schedule, timeline
from agenda.goals import messages
from agenda.reminders.service import advanced
from core.errors import Refusal
from core.i18n import _, ngettext
from core.message import Message, Text, bold, button, clip, compose, joined, say
from core.notification import Notification
from core.user import Caller
from geo import forecasts
from language import when
from storage import goals, reminders, scheduled_jobs, standing_tasks
from storage.database import Database
from storage.lists import count_open_todos
from storage.reminders import Reminder

TOP_GOALS = 3
_TOO_LATE = timedelta(hours=6)
_SAME_FORECAST_WITHIN = timedelta(hours=2)


@action(tool="brief_show")
async def show_brief(ctx: ActionContext) -> Result[bool]:
    """Show today's brief. The value is whether there is anything in it."""
    message = await _compose_brief(ctx.db, ctx.caller, await _weather(ctx))
    return Result(message is not None, message or say(_("Nothing is due today, and no goal has an open step.")))


async def _compose_brief(db: Database, caller: Caller, weather: Text | None) -> Message | None:
    """Return today's agenda with the weather and the top goals, or None if there is nothing to put in it."""
    day = caller.local.date()
    items = await timeline.between(db, caller, caller.midnight(day), _end_of_today(caller), PAGE + 1)
    late, top = await overdue_block(db, caller), await goals.most_urgent(db, caller.user_id, TOP_GOALS)
    habits = await due_today(db, caller)
    if not (items or late or top or habits):
        return None
    lines: list[str | Text] = [each.text for each in items[:PAGE]]
    if len(items) > PAGE:  # Reminders that come only in the brief are never left out.
        shown = {each.carried_id for each in items[:PAGE]}
        lines += [f"📋 {each.text}" for each in await _carried(db, caller) if each.id not in shown]
        lines.append(_("…and more: /agenda today"))
    to_do = await count_open_todos(db, caller.user_id)
    blocks = [
        day_heading(day, caller),
        weather,
        late.text if late else None,
        joined("\n", [bold(_("Today")), *lines] if late else lines) if lines else None,
        "\n".join(f"🔁 {each}" for each in habits),
        ngettext("☑️ You have {count} to-do: /todo", "☑️ You have {count} to-dos: /todo", to_do) if to_do else None,
        *(compose(messages.heading(goal, caller), "\n", messages.progress_and_next(goal, caller)) for goal in top),
    ]
    buttons = [(button(clip(f"{goal.number}. {goal.title}", 40), "goal", goal.number),) for goal in top]
    return say(joined("\n\n", [each for each in blocks if each]), buttons=[*(late.buttons if late else ()), *buttons])


async def _weather(ctx: ActionContext) -> Text | None:
    """Return the day's forecast where the user is, or at home. None if neither is known, or the brief is empty."""
    db, geo, caller = ctx.db, ctx.services.geo, ctx.caller
    if geo is None:
        return None
    try:
        place = await geo.resolver.best_match(caller, "here", roughly=True)
        if await _compose_brief(db, caller, None) is None:
            return None
        async with ctx.waiting():
            return await forecasts.day(geo.maps, place, caller, caller.now)
    except Refusal:
        return None


async def send_daily(services: Services, caller: Caller) -> datetime | None:
    """Send the brief and schedule the next one. If it is not due yet, return when it will be."""
    db = services.db
    weather = None if await _task_sends_weather(db, caller) else await _weather(ActionContext(services, caller))
    async with db.transaction():
        due = await scheduled_jobs.get(db, caller.user_id, "brief")
        if due is None or due.due_at > caller.now:
            return due.due_at if due else None
        await brief_schedule.schedule(db, caller)
        carried = await _carried(db, caller)
        # A morning's brief is no use in the evening, unless reminders depend on it.
        fresh = caller.now - await brief_schedule.last_due(db, caller) < _TOO_LATE
        if (carried or fresh) and (message := await _compose_brief(db, caller, weather)):
            await services.notify(caller, Notification("requested", message, can_wait=True))
            for reminder in carried:
                await reminders.save(db, _after_delivery(reminder, caller))
    return None


async def _task_sends_weather(db: Database, caller: Caller) -> bool:
    """Whether a repeating task sends today's local forecast at about this time, so that the brief need not."""
    for task in await standing_tasks.current(db, caller.user_id):
        if task.status != "active" or task.repeat is None or task.needs_model or task.only_if or task.failures:
            continue
        run = when.following(task.repeat, max(task.touched_at, caller.now - _SAME_FORECAST_WITHIN))
        watch = read_watch(task.instruction, "", caller, caller.now)
        if run and run <= caller.now + _SAME_FORECAST_WITHIN and watch and watch.query == WeatherQuery(""):
            return True
    return False


def _after_delivery(reminder: Reminder, caller: Caller) -> Reminder:
    while reminder.repeat and reminder.status == "pending" and reminder.due_at < _end_of_today(caller):
        reminder = advanced(reminder)
    return reminder if reminder.repeat else replace(reminder, status="fired", delivered_at=caller.now)


async def _carried(db: Database, caller: Caller) -> list[Reminder]:
    """Return the reminders that come only in today's brief."""
    return [
        each
        for each in await reminders.pending_before(db, caller.user_id, _end_of_today(caller))
        if each.channel == "brief"
    ]


def _end_of_today(caller: Caller) -> datetime:
    return caller.midnight(caller.local.date() + timedelta(days=1))
