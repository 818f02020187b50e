"""Changes a goal's steps."""

from dataclasses import replace
from datetime import datetime, timedelta
from statistics import median

from actions.action import Result, action
from actions.context import ActionContext
from actions.goals import change
from agenda.goals.plan import TEN_MINUTES, schedule_steps
from agenda.goals.service import MAX_DETAIL_LENGTH, MAX_STEPS, MAX_TITLE_LENGTH, GoalChange, checked_text, find_step
from core import formatting
from core.errors import Refusal
from core.message import clip
from storage import goals
from storage.goals import Goal, Step, StepStatus

_PAST = {"done": "Finished", "skipped": "Skipped", "in progress": "Started", "todo": "Reopened"}


@action(writes=True, tool="goal_step")
async def mark_step(ctx: ActionContext, goal: Goal, step: Step, status: StepStatus) -> Result[GoalChange]:
    if step.status == status:
        raise Refusal(f"“{step.title}” is {'open' if status == 'todo' else status} already.")
    marked = _replace_step(goal, step, replace(step, status=status, changed_at=ctx.caller.now))
    return await change(ctx, goal, marked, f"{_PAST[status]} “{step.title}”")


@action(writes=True, tool="goal_step")
async def add_step(ctx: ActionContext, goal: Goal, title: str) -> Result[GoalChange]:
    """Add a last step, and date the open steps afresh to make room for it."""
    _check_room(goal)
    step = Step(checked_text(title), ctx.caller.now, median(step.effort_days for step in goal.steps))
    grown = replace(_as_users_own(goal), steps=schedule_steps([*goal.steps, step], goal.deadline, ctx.caller))
    return await change(ctx, goal, grown, f"Added “{step.title}”")


@action(writes=True, tool="goal_step")
async def rename_step(ctx: ActionContext, goal: Goal, step: Step, title: str) -> Result[GoalChange]:
    renamed = replace(step, title=checked_text(title), reason="", general=False)
    return await change(
        ctx, goal, _replace_step(_as_users_own(goal), step, renamed), f"Renamed a step to “{renamed.title}”"
    )


@action(writes=True, tool="goal_step")
async def add_step_note(ctx: ActionContext, goal: Goal, step: Step, text: str) -> Result[GoalChange]:
    notes = checked_text(
        "; ".join(filter(None, [step.notes, checked_text(text, MAX_DETAIL_LENGTH)])), MAX_DETAIL_LENGTH
    )
    return await change(
        ctx, goal, _replace_step(goal, step, replace(step, notes=notes)), f"Added a note to “{step.title}”"
    )


@action(writes=True, tool="goal_step")
async def reorder_step(ctx: ActionContext, goal: Goal, step: Step, position: int) -> Result[GoalChange]:
    if not 1 <= position <= len(goal.steps):
        raise Refusal(f"Goal {goal.number} has steps 1 to {len(goal.steps)}.")
    order = [each for each in goal.steps if each != step]
    order.insert(position - 1, step)
    moved = replace(goal, steps=schedule_steps(order, goal.deadline, ctx.caller))
    return await change(ctx, goal, moved, f"Made “{step.title}” step {position}")


@action(writes=True, tool="goal_step")
async def date_step(ctx: ActionContext, goal: Goal, step: Step, due_at: datetime) -> Result[GoalChange]:
    """Give one step a new date. The others keep theirs."""
    if not step.open:
        raise Refusal(f"“{step.title}” is {step.status} already, so it needs no date.")
    if goal.deadline and ctx.caller.now < goal.deadline < due_at:
        if formatting.day(due_at, ctx.caller) != (last_day := formatting.day(goal.deadline, ctx.caller)):
            raise Refusal(f"That is after the goal's deadline, {last_day}. Re-plan the goal with a later one first.")
        due_at = goal.deadline
    what = f"Moved “{step.title}” to {formatting.day(due_at, ctx.caller)}"
    return await change(ctx, goal, _replace_step(goal, step, replace(step, due_at=due_at)), what)


@action(writes=True, tool="goal_update")
async def make_smaller(ctx: ActionContext, goal: Goal) -> Result[GoalChange]:
    """Put ten minutes' worth of the next step ahead of it."""
    step, title, caller = find_step(goal), None, ctx.caller
    if step.effort_days <= TEN_MINUTES:
        raise Refusal(f"The next step takes just ten minutes already: {step.title}")
    _check_room(goal)
    if ctx.services.goal_planner:
        async with ctx.waiting():
            title = await ctx.services.goal_planner.smaller(goal, step, caller)
        if await goals.get(ctx.db, ctx.user_id, goal.id) != goal:
            raise Refusal("That goal changed while I was thinking, so I left it as it is.")
    title = clip(title or f"Spend ten minutes on: {step.title}", MAX_TITLE_LENGTH)
    # It is due within a few waking hours, and the step that it was cut from is no longer overdue.
    [small] = schedule_steps([Step(title, caller.now, 0.5, "Small enough to do now.")], None, caller)
    due_at = min(small.due_at, goal.deadline) if goal.deadline and goal.deadline > caller.now else small.due_at
    at = goal.steps.index(step)
    rest = goal.steps[at:] if step.due_at >= due_at else schedule_steps(goal.steps[at:], goal.deadline, caller)
    due_at = min(due_at, max(rest[0].due_at, caller.now + timedelta(minutes=10)))
    steps = (*goal.steps[:at], replace(small, effort_days=TEN_MINUTES, due_at=due_at), *rest)
    return await change(ctx, goal, replace(goal, steps=steps), f"Made it smaller: “{title}”")


def _as_users_own(goal: Goal) -> Goal:
    return replace(goal, planned_by="user") if goal.planned_by == "general" else goal


def _replace_step(goal: Goal, old: Step, new: Step) -> Goal:
    return replace(goal, steps=tuple(new if step == old else step for step in goal.steps))


def _check_room(goal: Goal) -> None:
    if len(goal.steps) >= MAX_STEPS:
        raise Refusal(f"A goal can have up to {MAX_STEPS} steps.")
