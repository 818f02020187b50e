"""Adds, lists, pauses and ends standing tasks. `proactive.standing_tasks` runs them."""

from dataclasses import replace
from datetime import timedelta
from itertools import islice, pairwise, takewhile

from actions.action import Result, action
from actions.context import ActionContext
from actions.help import takes_plain_words
from actions.undo import undone_by
from actions.weather_watch import read_watch
from core import formatting
from core.errors import Gone, Refusal
from core.i18n import LazyText, _, lazy, ngettext, pgettext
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
_USUAL_CHECK = "every day at 8am"
_RECEIPTS: dict[Status, LazyText] = {
    "active": lazy("Resumed: {task}"),
    "paused": lazy("Paused: {task}"),
    "ended": lazy("Ended: {task}"),
}


@action(writes=True, tool="task_add")
async def add_task(ctx: ActionContext, instruction: str, when_words: str, only_if: str = "") -> Result[StandingTask]:
    """Add a task that runs on a schedule. One with a condition and no schedule is checked now and then daily."""
    ctx.require_zone()
    caller, (instruction, only_if) = ctx.caller, (" ".join(each.split()) for each in (instruction, only_if))
    if not (instruction or only_if) or max(len(instruction), len(only_if)) > MAX_LENGTH:
        raise Refusal(
            ngettext(
                "Tell me what to do in up to {count} character.",
                "Tell me what to do in up to {count} characters.",
                MAX_LENGTH,
            )
        )
    watch = read_watch(instruction, only_if, caller, caller.now) if ctx.services.geo else None
    if watch is None and not ctx.services.has_model:
        raise Refusal(_("With no language model I can only send or watch the weather. “betimes setup” adds a model."))
    schedule = read_schedule(when_words or (_USUAL_CHECK if only_if else ""), caller)
    due_at = schedule.first if when_words else caller.now
    task = StandingTask(instruction, only_if, watch is None, caller.now, due_at, schedule.repeat, caller.now)
    if watch and watch.ends_at and task.repeat:
        task = replace(task, repeat=replace(task.repeat, until=min(filter(None, [watch.ends_at, task.repeat.until]))))
    await _require_room(ctx, task)
    task = await standing_tasks.save(ctx.db, ctx.user_id, task)
    undo_id = await undone_by(ctx, "settings", f"task {task.id}", set_task_status, task.id, "ended")
    receipt = say(f"🔁 {describe(task, caller)}\n", _("/tasks can pause or end it."))
    return Result(task, receipt, undo_id, _subject(task))


@action(writes=True, tool="task_change")
async def set_task_status(ctx: ActionContext, task_id: int, status: Status) -> Result[StandingTask]:
    if (before := await standing_tasks.get(ctx.db, ctx.user_id, task_id)) is None or before.status == status:
        raise Gone(_("That task is so already, or is gone."))
    now = ctx.caller.now
    task = replace(before, status=status, touched_at=now, unanswered=0, failures=0)
    if status == "active":
        due_at = task.due_at if task.due_at > now or not task.repeat else when.following(task.repeat, now)
        if due_at is None:
            raise Refusal(_("That task's last run has gone by."))
        await _require_room(ctx, task := replace(task, due_at=due_at))
    await standing_tasks.save(ctx.db, ctx.user_id, task)
    undo_id = await undone_by(ctx, "settings", f"task {task.id}", set_task_status, task.id, before.status)
    return Result(task, say(_(_RECEIPTS[status], task=describe(task, ctx.caller))), undo_id, _subject(task))


@action(writes=True, tool="task_change")
async def move_task(ctx: ActionContext, task_id: int, schedule: Schedule) -> Result[StandingTask]:
    if (before := await standing_tasks.get(ctx.db, ctx.user_id, task_id)) is None or before.status == "ended":
        raise Gone(_("That task has ended."))
    task = replace(before, due_at=schedule.first, repeat=schedule.repeat, touched_at=ctx.caller.now)
    await _require_room(ctx, task)
    await standing_tasks.save(ctx.db, ctx.user_id, task)
    earlier = Schedule(before.due_at, before.repeat)
    undo_id = await undone_by(ctx, "settings", f"task {task.id}", move_task, task.id, earlier)
    return Result(task, say(_("Moved: {task}", task=describe(task, ctx.caller))), undo_id, _subject(task))


@action(tool="task_list")
async def list_tasks(ctx: ActionContext) -> Result[list[StandingTask]]:
    if not (found := await standing_tasks.current(ctx.db, ctx.user_id)):
        hint = _("Try “every morning at 7 send me the weather”.") if takes_plain_words(ctx) else ""
        return Result(found, say(f"{_('You have no standing tasks.')} {hint}".strip()))
    lines, rows = [], []
    for number, task in enumerate(found, 1):
        line = f"{number}. {describe(task, ctx.caller)}"
        if task.status == "paused":
            line += " " + pgettext("a standing task", "It is paused.")
            switch = button(_("Resume {number}", number=number), "standing_on", task.id)
        else:
            switch = pause_button(task, _("Pause {number}", number=number))
        lines.append(line)
        # Translators: A button that ends the task with this number.
        rows.append([switch, button(_("End {number}", number=number), "standing_end", task.id)])
    return Result(found, say("\n".join(lines), buttons=rows))


def pause_button(task: StandingTask, label: str) -> Button:
    return button(label, "standing_off", task.id)


def title(task: StandingTask) -> str:
    return clip(task.instruction or task.only_if, 120)


def describe(task: StandingTask, caller: Caller) -> str:
    timing = when.describe(task.repeat, caller) if task.repeat else formatting.brief_moment(task.due_at, caller)
    instruction, condition = clip(task.instruction, 200), clip(task.only_if, 200)
    if not condition:
        # Translators: {schedule} is like "every day at 07:00" or "tomorrow at 09:00".
        return _("“{title}”, {schedule}.", title=instruction, schedule=timing)
    if not instruction:
        # Translators: {schedule} is like "every day at 07:00" or "tomorrow at 09:00".
        return _(
            "A check {schedule}, with a message only when this becomes true: “{condition}”.",
            schedule=timing,
            condition=condition,
        )
    return _(
        "“{title}”, {schedule}, with a message only when this becomes true: “{condition}”.",
        title=instruction,
        schedule=timing,
        condition=condition,
    )


def read_schedule(words: str, caller: Caller) -> Schedule:
    reading = when.read_time(words, caller)
    if reading.schedule is None:
        problem = reading.ask.problem if reading.ask else ""
        advice = _("Tell me when to do it, as in “every day at 7”.")
        raise Refusal(f"{problem} {advice}".strip())
    rule = reading.schedule.repeat
    runs = islice(when.occurrences(rule, caller.now), 30) if rule else ()
    if (rule and rule.after_done) or any(later - earlier < SHORTEST_GAP for earlier, later in pairwise(runs)):
        raise Refusal(_("A task can run once an hour at most."))
    return reading.schedule


async def _require_room(ctx: ActionContext, task: StandingTask) -> None:
    others = [each for each in await standing_tasks.current(ctx.db, ctx.user_id) if each.id != task.id]
    if any(
        (each.instruction, each.only_if, each.due_at) == (task.instruction, task.only_if, task.due_at)
        for each in others
    ):
        raise Refusal(_("You have that task already. /tasks lists them."))
    if len(others) >= MAX_TASKS:
        raise Refusal(
            ngettext(
                "You have {count} standing task, which is the limit. /tasks can end some.",
                "You have {count} standing tasks, which is the limit. /tasks can end some.",
                MAX_TASKS,
            )
        )
    costly = [each for each in (*others, task) if each.needs_model and each.status == "active"]
    if sum(map(_runs_in_a_day, costly)) > MAX_MODEL_RUNS_A_DAY:
        raise Refusal(
            ngettext(
                "Your tasks may use the model {count} time a day. Have this one run less often.",
                "Your tasks may use the model {count} times a day. Have this one run less often.",
                MAX_MODEL_RUNS_A_DAY,
            )
        )


def _runs_in_a_day(task: StandingTask) -> int:
    later = when.occurrences(task.repeat, task.due_at) if task.repeat else ()
    return 1 + sum(1 for _run in takewhile(lambda moment: moment - task.due_at < timedelta(days=1), later))


def _subject(task: StandingTask) -> Subject:
    return Subject(SubjectKind.STANDING_TASK, task.id)
