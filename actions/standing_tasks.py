"""Adds, lists, pauses and ends standing tasks. `proactive.standing_tasks` runs them."""

from dataclasses import replace
from datetime import timedelta
from itertools import islice, pairwise, takewhile

from actions.action import Result, action
from actions.context import ActionContext
from actions.undo import undone_by
from actions.weather_watch import read_watch
from core import formatting
from core.errors import Gone, Refusal
from core.message import Button, button, clip, say
from core.schedule import Schedule
from core.subject import Subject, SubjectKind
from core.user import Caller
from language import when
from storage import standing_tasks
from storage.standing_tasks import StandingTask, Status

MAX_TASKS = 10
MAX_MODEL_RUNS_A_DAY = 30  # Of all of a user's tasks together.
MAX_LENGTH = 500
SHORTEST_GAP = timedelta(hours=1)
NEEDS_MODEL = "With no language model I can only send or watch the weather. “betimes setup” adds a model."
_USUAL_CHECK = "every day at 8am"
_HEADINGS: dict[Status, str] = {"active": "Resumed", "paused": "Paused", "ended": "Ended"}


@action(writes=True, tool="task_add")
async def add_task(ctx: ActionContext, instruction: str, when_words: str, only_if: str = "") -> Result[StandingTask]:
    """Add a task that runs on a schedule. One with a condition and no schedule is checked now and then daily."""
    ctx.require_zone()
    caller, (instruction, only_if) = ctx.caller, (" ".join(each.split()) for each in (instruction, only_if))
    if not (instruction or only_if) or max(len(instruction), len(only_if)) > MAX_LENGTH:
        raise Refusal(f"Tell me what to do in up to {MAX_LENGTH} characters.")
    watch = read_watch(instruction, only_if, caller, caller.now) if ctx.services.geo else None
    if watch is None and not ctx.services.has_model:
        raise Refusal(NEEDS_MODEL)
    schedule = read_schedule(when_words or (_USUAL_CHECK if only_if else ""), caller)
    due_at = schedule.first if when_words else caller.now
    task = StandingTask(instruction, only_if, watch is None, caller.now, due_at, schedule.repeat, caller.now)
    if watch and watch.ends_at and task.repeat:
        task = replace(task, repeat=replace(task.repeat, until=min(filter(None, [watch.ends_at, task.repeat.until]))))
    await _require_room(ctx, task)
    task = await standing_tasks.save(ctx.db, ctx.user_id, task)
    undo_id = await undone_by(ctx, "settings", f"task {task.id}", set_task_status, task.id, "ended")
    return Result(task, say(f"🔁 {describe(task, caller)}\n/tasks can pause or end it."), undo_id, _subject(task))


@action(writes=True, tool="task_change")
async def set_task_status(ctx: ActionContext, task_id: int, status: Status) -> Result[StandingTask]:
    if (before := await standing_tasks.get(ctx.db, ctx.user_id, task_id)) is None or before.status == status:
        raise Gone("That task is so already, or is gone.")
    now = ctx.caller.now
    task = replace(before, status=status, touched_at=now, unanswered=0, failures=0)
    if status == "active":
        due_at = task.due_at if task.due_at > now or not task.repeat else when.following(task.repeat, now)
        if due_at is None:
            raise Refusal("That task's last run has gone by.")
        await _require_room(ctx, task := replace(task, due_at=due_at))
    await standing_tasks.save(ctx.db, ctx.user_id, task)
    undo_id = await undone_by(ctx, "settings", f"task {task.id}", set_task_status, task.id, before.status)
    return Result(task, say(f"{_HEADINGS[status]}: {describe(task, ctx.caller)}"), undo_id, _subject(task))


@action(writes=True, tool="task_change")
async def move_task(ctx: ActionContext, task_id: int, schedule: Schedule) -> Result[StandingTask]:
    if (before := await standing_tasks.get(ctx.db, ctx.user_id, task_id)) is None or before.status == "ended":
        raise Gone("That task has ended.")
    task = replace(before, due_at=schedule.first, repeat=schedule.repeat, touched_at=ctx.caller.now)
    await _require_room(ctx, task)
    await standing_tasks.save(ctx.db, ctx.user_id, task)
    earlier = Schedule(before.due_at, before.repeat)
    undo_id = await undone_by(ctx, "settings", f"task {task.id}", move_task, task.id, earlier)
    return Result(task, say(f"Moved: {describe(task, ctx.caller)}"), undo_id, _subject(task))


@action(tool="task_list")
async def list_tasks(ctx: ActionContext) -> Result[list[StandingTask]]:
    if not (found := await standing_tasks.current(ctx.db, ctx.user_id)):
        return Result(found, say("You have no standing tasks. Try “every morning at 7 send me the weather”."))
    lines, rows = [], []
    for number, task in enumerate(found, 1):
        paused = task.status == "paused"
        lines.append(f"{number}. {describe(task, ctx.caller)}{' It is paused.' if paused else ''}")
        switch = button(f"Resume {number}", "standing_on", task.id) if paused else pause_button(task, f"Pause {number}")
        rows.append([switch, button(f"End {number}", "standing_end", task.id)])
    return Result(found, say("\n".join(lines), buttons=rows))


def pause_button(task: StandingTask, label: str) -> Button:
    return button(label, "standing_off", task.id)


def title(task: StandingTask) -> str:
    return clip(task.instruction or task.only_if, 120)


def describe(task: StandingTask, caller: Caller) -> str:
    timing = when.describe(task.repeat, caller) if task.repeat else formatting.brief_moment(task.due_at, caller)
    if task.only_if:
        about = f"“{clip(task.instruction, 200)}”, " if task.instruction else "A check "
        return f"{about}{timing}, with a message only when this becomes true: “{clip(task.only_if, 200)}”."
    return f"“{clip(task.instruction, 200)}”, {timing}."


def read_schedule(words: str, caller: Caller) -> Schedule:
    reading = when.read_time(words, caller)
    if reading.schedule is None:
        problem = reading.ask.problem if reading.ask else ""
        raise Refusal(f"{problem} Tell me when to do it, as in “every day at 7”.".strip())
    rule = reading.schedule.repeat
    runs = islice(when.occurrences(rule, caller.now), 30) if rule else ()
    if (rule and rule.after_done) or any(later - earlier < SHORTEST_GAP for earlier, later in pairwise(runs)):
        raise Refusal("A task can run once an hour at most.")
    return reading.schedule


async def _require_room(ctx: ActionContext, task: StandingTask) -> None:
    others = [each for each in await standing_tasks.current(ctx.db, ctx.user_id) if each.id != task.id]
    if any(
        (each.instruction, each.only_if, each.due_at) == (task.instruction, task.only_if, task.due_at)
        for each in others
    ):
        raise Refusal("You have that task already. /tasks lists them.")
    if len(others) >= MAX_TASKS:
        raise Refusal(f"You have {MAX_TASKS} standing tasks, which is the limit. /tasks can end some.")
    costly = [each for each in (*others, task) if each.needs_model and each.status == "active"]
    if sum(map(_runs_in_a_day, costly)) > MAX_MODEL_RUNS_A_DAY:
        raise Refusal(f"Your tasks may use the model {MAX_MODEL_RUNS_A_DAY} times a day. Have this one run less often.")


def _runs_in_a_day(task: StandingTask) -> int:
    later = when.occurrences(task.repeat, task.due_at) if task.repeat else ()
    return 1 + sum(1 for _ in takewhile(lambda moment: moment - task.due_at < timedelta(days=1), later))


def _subject(task: StandingTask) -> Subject:
    return Subject(SubjectKind.STANDING_TASK, task.id)
