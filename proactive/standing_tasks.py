"""Runs standing tasks. They only read, and since the user asked for them, their results come like reminders."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from actions import weather
from actions.context import ActionContext
from actions.standing_tasks import pause_button, title
from actions.weather_watch import read_watch
from agent.web.urls import urls_in
from core import formatting
from core.errors import Refusal
from core.i18n import ENGLISH, _, speaking
from core.message import Message, Text, button, compose, say
from core.notification import Notification
from core.subject import Subject, SubjectKind
from core.user import Caller, Origin
from language import when
from proactive.tasks import TaskRunner, report_of
from storage import history, standing_tasks
from storage.standing_tasks import StandingTask

TRIES = 3
IGNORED_FOR, IGNORED_RESULTS = timedelta(days=21), 5
_RETRY_AFTER = timedelta(minutes=10)
_STALE_AFTER = timedelta(hours=6)  # A morning's news is no use in the evening.
_VERDICT = re.compile(r"\W*(?:(yes)|no)\b[\s*.:,!—–-]*", re.IGNORECASE)


async def run_due(runner: TaskRunner, caller: Caller) -> datetime | None:
    """Run the user's first task that is due, and return when to run again."""
    db, caller = runner.services.db, replace(caller, origin=Origin.TASK)
    active = [each for each in await standing_tasks.current(db, caller.user_id) if each.status == "active"]
    if (task := min(active, key=lambda each: each.due_at, default=None)) is None or task.due_at > caller.now:
        return task.due_at if task else None
    after, message, located = _advanced(task, caller), None, False
    if not _is_stale(task, caller.now):
        try:
            holds, found, located = await _look(runner, task, caller)
            after = replace(after, was_true=holds, failures=0)
            if not task.only_if or (holds and not task.was_true):
                after, message = await _result(runner, after, found, caller)
        except Refusal as refusal:
            after, message = _failed(task, after, str(refusal), caller)
    async with db.transaction():
        if await standing_tasks.get(db, caller.user_id, task.id) == task:  # It may have been ended meanwhile.
            await standing_tasks.save(db, caller.user_id, after)
            if message:
                about = Subject(SubjectKind.STANDING_TASK, task.id)
                await runner.services.notify(caller, Notification("requested", message, about, located=located))
    return caller.now


def _is_stale(task: StandingTask, now: datetime) -> bool:
    """Whether every run that was missed is too old to be worth sending."""
    if not task.repeat or task.only_if or now - task.due_at <= _STALE_AFTER:
        return False
    recent = when.following(task.repeat, now - _STALE_AFTER)
    return recent is None or recent > now


async def _look(runner: TaskRunner, task: StandingTask, caller: Caller) -> tuple[bool, Text, bool]:
    """Return whether the task's condition holds, what was found, and whether that tells where the user is."""
    asked = replace(caller, now=task.at)
    if not task.needs_model and (watch := read_watch(task.instruction, task.only_if, asked, caller.now)):
        report = await weather.report_weather(ActionContext(runner.services, caller), watch.query)
        return watch.holds(report.value.days), report.receipt.text, True
    with speaking(ENGLISH):
        question = f"The user asked for this on {formatting.day(task.at, caller)}: {task.instruction}"
    if task.only_if:
        question += f"\nStart your answer with YES if this is true now, NO if it is not, or UNKNOWN: {task.only_if}"
        question += "" if caller.own_language == ENGLISH else "\nWrite that first word in English."
    result = await runner.research(question, urls_in(f"{task.instruction} {task.only_if}"), caller)
    if result.outcomes and all(outcome.error for _call, outcome in result.outcomes):
        raise Refusal(_("None of my look-ups worked."))
    if not task.only_if:
        return True, report_of(result), result.located
    if (verdict := _VERDICT.match(result.text)) is None:
        raise Refusal(_("I couldn't find out whether it is true."))
    return bool(verdict[1]), report_of(replace(result, text=result.text[verdict.end() :])), result.located


async def _result(runner: TaskRunner, task: StandingTask, found: Text, caller: Caller) -> tuple[StandingTask, Message]:
    """Word a result. If the user has long been silent, pause the task and say so."""
    heard_at = max(filter(None, [await history.last_heard(runner.services.db, caller.user_id), task.touched_at]))
    silent = caller.now - heard_at
    task = replace(task, unanswered=task.unanswered + 1 if silent > IGNORED_FOR / IGNORED_RESULTS else 0)
    text = compose(
        _("🔔 This is now true: “{condition}”.", condition=task.only_if) + "\n" if task.only_if else "🔁 ", found
    )
    if task.status == "active" and silent > IGNORED_FOR and task.unanswered >= IGNORED_RESULTS:
        note = _("I haven't heard from you for a while, so I've paused this task.")
        resume = button(_("Keep it going"), "standing_on", task.id)
        return replace(task, status="paused"), say(text, "\n\n", note, buttons=[[resume]])
    return task, say(text, buttons=[[pause_button(task, _("Pause this"))]] if task.status == "active" else [])


def _failed(
    task: StandingTask, after: StandingTask, reason: str, caller: Caller
) -> tuple[StandingTask, Message | None]:
    """Try again soon, twice. Then say so once, and keep to the schedule in silence until it works again."""
    failures = task.failures + 1
    if failures < TRIES:
        return replace(task, failures=failures, due_at=caller.now + _RETRY_AFTER), None
    text = _("I keep failing at this task: “{title}”.", title=title(task)) + f" {reason}"
    if after.status == "active":
        text += " " + _("I'll go on trying, and won't say so again.")
    return replace(after, failures=failures), say(text) if failures == TRIES else None


def _advanced(task: StandingTask, caller: Caller) -> StandingTask:
    """Return a task with its next run, on the clock of the user's present zone, or as ended."""
    rule = task.repeat and (task.repeat if task.repeat.zone_named else replace(task.repeat, zone=caller.zone.key))
    due_at = when.following(rule, caller.now) if rule else None
    return replace(task, due_at=due_at, repeat=rule) if due_at else replace(task, status="ended")
