"""Changes a goal's steps."""

from dataclasses import replace
from datetime import datetime, timedelta
from statistics import median

from actions.action import Result, action
from actions.context import ActionContext
from actions.goals import change, check_step_count
from agenda.goals.plan import TEN_MINUTES, schedule_steps
from agenda.goals.service import MAX_DETAIL_LENGTH, MAX_TITLE_LENGTH, GoalChange, checked_text, find_step
from core import formatting
from core.errors import Refusal
from core.i18n import _, lazy_pgettext, pgettext
from core.message import clip
from storage import goals
from storage.goals import Goal, Step, StepStatus

_PAST = {
    "done": lazy_pgettext("what was done to a step", "Finished “{title}”"),
    "skipped": lazy_pgettext("what was done to a step", "Skipped “{title}”"),
    "in progress": lazy_pgettext("what was done to a step", "Started “{title}”"),
    "todo": lazy_pgettext("what was done to a step", "Reopened “{title}”"),
}
_ALREADY = {
    "done": lazy_pgettext("of a step", "“{title}” is done already."),
    "skipped": lazy_pgettext("of a step", "“{title}” is skipped already."),
    "in progress": lazy_pgettext("of a step", "“{title}” is in progress already."),
    "todo": lazy_pgettext("of a step", "“{title}” is open already."),
}


@action(writes=True, tool="goal_step")
async def mark_step(ctx: ActionContext, goal: Goal, step: Step, status: StepStatus) -> Result[GoalChange]:
    if step.status == status:
        raise Refusal(_(_ALREADY[status], title=step.title))
    marked = _replace_step(goal, step, replace(step, status=status, changed_at=ctx.caller.now))
    return await change(ctx, goal, marked, _(_PAST[status], title=step.title))


@action(writes=True, tool="goal_step")
async def add_step(ctx: ActionContext, goal: Goal, title: str) -> Result[GoalChange]:
    """Add a last step, and date the open steps afresh to make room for it."""
    check_step_count(len(goal.steps) + 1)
    step = Step(checked_text(title), ctx.caller.now, median(step.effort_days for step in goal.steps))
    grown = replace(_as_users_own(goal), steps=schedule_steps([*goal.steps, step], goal.deadline, ctx.caller))
    return await change(ctx, goal, grown, pgettext("what was done to a step", "Added “{title}”", title=step.title))


@action(writes=True, tool="goal_step")
async def rename_step(ctx: ActionContext, goal: Goal, step: Step, title: str) -> Result[GoalChange]:
    renamed = replace(step, title=checked_text(title), reason="", general=False)
    return await change(
        ctx,
        goal,
        _replace_step(_as_users_own(goal), step, renamed),
        _("Renamed a step to “{title}”", title=renamed.title),
    )


@action(writes=True, tool="goal_step")
async def add_step_note(ctx: ActionContext, goal: Goal, step: Step, text: str) -> Result[GoalChange]:
    notes = checked_text(
        "; ".join(filter(None, [step.notes, checked_text(text, MAX_DETAIL_LENGTH)])), MAX_DETAIL_LENGTH
    )
    return await change(
        ctx,
        goal,
        _replace_step(goal, step, replace(step, notes=notes)),
        _("Added a note to “{title}”", title=step.title),
    )


@action(writes=True, tool="goal_step")
async def reorder_step(ctx: ActionContext, goal: Goal, step: Step, position: int) -> Result[GoalChange]:
    if not 1 <= position <= len(goal.steps):
        raise Refusal(_("Goal {number} has steps 1 to {last}.", number=goal.number, last=len(goal.steps)))
    order = [each for each in goal.steps if each != step]
    order.insert(position - 1, step)
    moved = replace(goal, steps=schedule_steps(order, goal.deadline, ctx.caller))
    return await change(
        ctx,
        goal,
        moved,
        pgettext("what was done to a step", "Made “{title}” step {number}", title=step.title, number=position),
    )


@action(writes=True, tool="goal_step")
async def date_step(ctx: ActionContext, goal: Goal, step: Step, due_at: datetime) -> Result[GoalChange]:
    """Give one step a new date. The others keep theirs."""
    if step.status == "done":
        raise Refusal(pgettext("of a step", "“{title}” is done already, so it needs no date.", title=step.title))
    if step.status == "skipped":
        raise Refusal(pgettext("of a step", "“{title}” is skipped already, so it needs no date.", title=step.title))
    if goal.deadline and ctx.caller.now < goal.deadline < due_at:
        if formatting.day(due_at, ctx.caller) != (last_day := formatting.day(goal.deadline, ctx.caller)):
            raise Refusal(
                _("That is after the goal's deadline, {date}. Re-plan the goal with a later one first.", date=last_day)
            )
        due_at = goal.deadline
    what = pgettext(
        "what was done to a step",
        "Moved “{title}” to {date}",
        title=step.title,
        date=formatting.day(due_at, ctx.caller),
    )
    return await change(ctx, goal, _replace_step(goal, step, replace(step, due_at=due_at)), what)


@action(writes=True, tool="goal_update")
async def make_smaller(ctx: ActionContext, goal: Goal) -> Result[GoalChange]:
    """Put ten minutes' worth of the next step ahead of it."""
    step, title, caller = find_step(goal), None, ctx.caller
    if step.effort_days <= TEN_MINUTES:
        raise Refusal(_("The next step takes just ten minutes already: {title}", title=step.title))
    check_step_count(len(goal.steps) + 1)
    if ctx.services.goal_planner:
        async with ctx.waiting():
            title = await ctx.services.goal_planner.smaller(goal, step, caller)
        if await goals.get(ctx.db, ctx.user_id, goal.id) != goal:
            raise Refusal(_("That goal changed while I was thinking, so I left it as it is."))
    title = clip(title or _("Spend ten minutes on: {title}", title=step.title), MAX_TITLE_LENGTH)
    # It is due within a few waking hours, and the step that it was cut from is no longer overdue.
    [small] = schedule_steps([Step(title, caller.now, 0.5, _("Small enough to do now."))], None, caller)
    due_at = min(small.due_at, goal.deadline) if goal.deadline and goal.deadline > caller.now else small.due_at
    at = goal.steps.index(step)
    rest = goal.steps[at:] if step.due_at >= due_at else schedule_steps(goal.steps[at:], goal.deadline, caller)
    due_at = min(due_at, max(rest[0].due_at, caller.now + timedelta(minutes=10)))
    steps = (*goal.steps[:at], replace(small, effort_days=TEN_MINUTES, due_at=due_at), *rest)
    return await change(ctx, goal, replace(goal, steps=steps), _("Made it smaller: “{title}”", title=title))


def _as_users_own(goal: Goal) -> Goal:
    return replace(goal, planned_by="user") if goal.planned_by == "general" else goal


def _replace_step(goal: Goal, old: Step, new: Step) -> Goal:
    return replace(goal, steps=tuple(new if step == old else step for step in goal.steps))
