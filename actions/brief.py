"""The daily brief. It needs no model."""

from dataclasses import replace
from datetime import datetime, time, timedelta

from actions.action import Result, action
from actions.context import ActionContext, Services
from agenda import brief_schedule
from agenda.calendar.messages import line as event_line
from agenda.goals import messages
from agenda.reminders.service import advanced
from core import formatting
from core.errors import Refusal
from core.message import Message, Text, bold, button, clip, compose, joined, say
from core.notification import Notification
from core.schedule import wall_time
from core.user import Caller
from geo import forecasts
from storage import calendars, goals, reminders, scheduled_jobs
from storage.database import Database
from storage.goals import Goal
from storage.reminders import Reminder

TOP_GOALS = 3
_MAX_REMINDERS = 30
_TOO_LATE = timedelta(hours=6)


@action(tool="brief_show")
async def show_brief(ctx: ActionContext) -> Result[bool]:
    """Show today's brief. The value is whether there is anything in it."""
    message = await _compose_brief(ctx.db, ctx.caller, await _weather(ctx))
    return Result(message is not None, message or say("Nothing is due today, and no goal has an open step."))


async def _compose_brief(db: Database, caller: Caller, weather: Text | None) -> Message | None:
    """Return today's brief, or None if there is nothing to put in it."""
    top = sorted((goal for goal in await goals.active(db, caller.user_id) if goal.next_step), key=_urgency)[:TOP_GOALS]
    today = await _todays_reminders(db, caller)
    events = await _todays_events(db, caller)
    if not (top or today or events):
        return None
    blocks: list[str | Text] = [bold(f"{caller.local:%A} {caller.local.day} {caller.local:%B}")]
    blocks += filter(None, [weather])
    if events:
        lines = [f"📅 {event_line(each, caller, dated=False)}" for each in events]
        blocks.append(Text("\n".join(lines), untrusted=True))
    if today:
        # Reminders that come only in the brief are never left out.
        shown = [each for n, each in enumerate(today) if n < _MAX_REMINDERS or each.channel == "brief"]
        more = [f"…and {len(today) - len(shown)} more: /reminders"] if len(shown) < len(today) else []
        blocks.append("\n".join([*(_line(reminder, caller) for reminder in shown), *more]))
    blocks += [compose(messages.heading(goal, caller), "\n", messages.progress_and_next(goal, caller)) for goal in top]
    buttons = [[button(clip(f"{goal.number}. {goal.title}", 40), "goal", goal.number)] for goal in top]
    return say(joined("\n\n", blocks), buttons=buttons)


async def _weather(ctx: ActionContext) -> Text | None:
    """Return the day's forecast where the user is, or at home. None if neither is known, or the brief is empty."""
    db, geo, caller = ctx.db, ctx.services.geo, ctx.caller
    if geo is None or not (
        await goals.active(db, ctx.user_id) or await _todays_reminders(db, caller) or await _todays_events(db, caller)
    ):
        return None
    try:
        place = await geo.resolver.best_match(caller, "here", roughly=True)
        async with ctx.waiting():
            return await forecasts.day(geo.maps, place, caller, caller.now)
    except Refusal:
        return None


async def send_daily(services: Services, caller: Caller) -> datetime | None:
    """Send the brief and schedule the next one. If it is not due yet, return when it will be."""
    db, weather = services.db, await _weather(ActionContext(services, caller))
    async with db.transaction():
        due = await scheduled_jobs.get(db, caller.user_id, "brief")
        if due is None or due.due_at > caller.now:
            return due.due_at if due else None
        await brief_schedule.schedule(db, caller)
        carried = [reminder for reminder in await _todays_reminders(db, caller) if reminder.channel == "brief"]
        # A morning's brief is no use in the evening, unless reminders depend on it.
        if (carried or caller.now - due.due_at < _TOO_LATE) and (message := await _compose_brief(db, caller, weather)):
            await services.notify(caller, Notification("requested", message))
            for reminder in carried:
                await reminders.save(db, _after_delivery(reminder, caller))
    return None


def _after_delivery(reminder: Reminder, caller: Caller) -> Reminder:
    while reminder.repeat and reminder.status == "pending" and reminder.due_at < _midnight(caller):
        reminder = advanced(reminder)
    return reminder if reminder.repeat else replace(reminder, status="fired", delivered_at=caller.now)


async def _todays_reminders(db: Database, caller: Caller) -> list[Reminder]:
    return await reminders.pending_before(db, caller.user_id, _midnight(caller))


async def _todays_events(db: Database, caller: Caller) -> list[calendars.CalendarEvent]:
    return await calendars.between(db, caller.user_id, caller.now, _midnight(caller), _MAX_REMINDERS)


def _midnight(caller: Caller) -> datetime:
    return wall_time(caller.local.date() + timedelta(days=1), time(0), caller.zone)


def _urgency(goal: Goal) -> tuple[int, datetime]:
    assert goal.next_step
    return goal.priority, goal.next_step.due_at


def _line(reminder: Reminder, caller: Caller) -> str:
    local = reminder.due_at.astimezone(caller.zone)
    when = formatting.brief_day(reminder.due_at, caller) if local.date() < caller.local.date() else f"{local:%H:%M}"
    return f"📋 {reminder.text} ({when})" if reminder.channel == "brief" else f"⏰ {when} {clip(reminder.text, 200)}"
