"""Adds, shows and changes whole goals."""

from dataclasses import dataclass, replace
from datetime import datetime

from actions.action import Result, action
from actions.context import ActionContext
from actions.undo import ONLY_FOR_UNDO, CannotUndo, undone_by
from agenda.goals import messages
from agenda.goals.parse import NewGoal
from agenda.goals.plan import even_steps, schedule_steps
from agenda.goals.service import MAX_DETAIL_LENGTH, MAX_STEPS, GoalChange, checked_text, save_change
from agenda.reminders.service import follow_goal
from core import formatting
from core.errors import Refusal
from core.i18n import LazyText, _, lazy, lazy_pgettext, ngettext, pgettext
from core.message import say
from language.keywords import entity_name
from storage import goals, memories, reminders, research, users
from storage.goals import Goal, GoalStatus, TimelineEntry
from storage.reminders import Reminder
from storage.research import Finding

MAX_GOALS = 100  # Under way or paused.
_PAST: dict[GoalStatus, LazyText] = {
    "active": lazy_pgettext("what was done to a goal", "Resumed"),
    "paused": lazy_pgettext("what was done to a goal", "Paused"),
    "done": lazy_pgettext("what was done to a goal", "Completed"),
    "failed": lazy_pgettext("what was done to a goal", "Marked failed"),
    "archived": lazy_pgettext("what was done to a goal", "Archived"),
}
_ALREADY: dict[GoalStatus, LazyText] = {
    "active": lazy("Goal {number} is active already."),
    "paused": lazy("Goal {number} is paused already."),
    "done": lazy("Goal {number} is done already."),
    "failed": lazy("Goal {number} is failed already."),
    "archived": lazy("Goal {number} is archived already."),
}


class DeadlineNeeded(Refusal):
    """The goal's deadline has passed, so it can't be re-planned without a new one."""


@dataclass(frozen=True)
class GoalDetails:
    goal: Goal
    findings: list[Finding]
    reminders: list[Reminder]
    timeline: list[TimelineEntry]


@action(writes=True, tool="goal_add")
async def add_goal(ctx: ActionContext, new: NewGoal) -> Result[Goal]:
    """Add a goal with the given steps, else a model's, else three general ones."""
    db, caller = ctx.db, ctx.caller
    ctx.require_zone()
    _check_priority(new.priority)
    _check_deadline(ctx, new.deadline)
    check_step_count(len(new.steps))
    if len(await goals.listed(db, ctx.user_id)) >= MAX_GOALS:
        raise Refusal(
            ngettext(
                "You have {count} goal under way or paused, which is the limit. Complete or archive one.",
                "You have {count} goals under way or paused, which is the limit. Complete or archive one.",
                MAX_GOALS,
            )
        )
    goal = Goal(
        ctx.user_id,
        checked_text(new.title),
        caller.now,
        caller.now,
        new.deadline,
        steps=even_steps([checked_text(step) for step in new.steps], new.deadline, caller),
        description=checked_text(new.description, MAX_DETAIL_LENGTH) if new.description.strip() else "",
        motivation=checked_text(new.motivation, MAX_DETAIL_LENGTH) if new.motivation.strip() else "",
        priority=new.priority,
        source=new.source,
        planned_by="user" if new.steps else "general",
    )
    if ctx.services.goal_planner and not new.steps:
        async with ctx.waiting():
            plan = await ctx.services.goal_planner.decompose(goal, caller)
        if plan:
            goal = replace(goal, steps=plan.steps, risks=plan.risks, first_action=plan.first_action, planned_by="model")
    goal = replace(goal, steps=schedule_steps(goal.steps, new.deadline, caller))
    goal = await goals.save(db, goal, pgettext("what was done to a goal", "Created"), caller.now)
    await memories.name_goal(db, ctx.user_id, entity_name(goal.title), goal.id)
    await research.enqueue(db, goal, "creation")
    undo_id = await undone_by(ctx, "new goal", f"goal {goal.id}", drop_goal, goal.id)
    return Result(goal, messages.created(goal, caller), undo_id, offers_undo=True)


@action(writes=True, no_tool=ONLY_FOR_UNDO, no_undo=ONLY_FOR_UNDO)
async def drop_goal(ctx: ActionContext, goal_id: int) -> Result[Goal]:
    """Delete a new goal and silence its reminders."""
    if (goal := await goals.get(ctx.db, ctx.user_id, goal_id)) is None:
        raise CannotUndo

    await follow_goal(ctx.db, ctx.caller, replace(goal, status="archived"))
    await goals.delete(ctx.db, ctx.user_id, goal.id)
    return Result(goal, say(_("“{title}” is not a goal.", title=goal.title)))


@action(tool="goal_list")
async def list_goals(ctx: ActionContext, *, ended_too: bool = False) -> Result[list[Goal]]:
    found = await goals.listed(ctx.db, ctx.user_id, ended_too=ended_too)
    return Result(found, messages.overview(found, ctx.caller))


@action(tool="goal_show")
async def show_goal(ctx: ActionContext, goal: Goal) -> Result[GoalDetails]:
    """Show a goal's steps, research, reminders and timeline."""
    findings, waiting = await research.findings(ctx.db, goal), await reminders.of_goal(ctx.db, goal.id)
    timeline = await goals.timeline(ctx.db, goal)
    message = messages.detail(goal, findings, waiting, timeline, ctx.caller)
    return Result(GoalDetails(goal, findings, waiting, timeline), message)


@action(writes=True, tool="goal_update")
async def set_goal_status(ctx: ActionContext, goal: Goal, status: GoalStatus) -> Result[GoalChange]:
    if goal.status == status:
        raise Refusal(_(_ALREADY[status], number=goal.number))
    return await change(ctx, goal, replace(goal, status=status), _(_PAST[status]))


@action(writes=True, tool="goal_update")
async def set_goal_priority(ctx: ActionContext, goal: Goal, priority: int) -> Result[GoalChange]:
    _check_priority(priority)
    return await change(
        ctx,
        goal,
        replace(goal, priority=priority),
        pgettext("what was done to a goal", "Priority set to {number}", number=priority),
    )


@action(writes=True, tool="goal_update")
async def rename_goal(ctx: ActionContext, goal: Goal, title: str) -> Result[GoalChange]:
    return await change(
        ctx, goal, replace(goal, title=checked_text(title)), pgettext("what was done to a goal", "Renamed")
    )


@action(writes=True, tool="goal_update")
async def replan_goal(ctx: ActionContext, goal: Goal, deadline: datetime | None = None) -> Result[GoalChange]:
    """Spread the open steps over the time that is left, or up to a new deadline."""
    _check_deadline(ctx, deadline)
    if deadline is None and goal.deadline and goal.deadline <= ctx.caller.now:
        example = _("/goal replan {number} by 1 March", number=goal.number)
        raise DeadlineNeeded(_("Its deadline has passed, so I need a new one, as in: {example}", example=example))
    what = (
        pgettext("what was done to a goal", "Re-planned to finish by {date}", date=formatting.day(deadline, ctx.caller))
        if deadline
        else pgettext("what was done to a goal", "Re-planned")
    )
    deadline = deadline or goal.deadline
    steps = schedule_steps(goal.steps, deadline, ctx.caller)
    return await change(ctx, goal, replace(goal, deadline=deadline, steps=steps), what)


@action(writes=True, tool="goal_research", no_undo="It only adds to what is known about the goal.")
async def research_goal(ctx: ActionContext, goal: Goal, *, reply_on: str | None = None) -> Result[Finding | None]:
    """Search the web for a goal, and keep what is found. With `reply_on` it is queued, and reported on that channel."""
    if not (await users.get(ctx.db, ctx.user_id)).preferences.research:
        raise Refusal(
            _(
                "Research is turned off. It sends a goal's title and steps to a search engine; "
                "/settings research on allows that."
            )
        )
    if reply_on:
        await research.enqueue(ctx.db, goal, "request", reply_on)
        return Result(None, say(_("Looking things up for “{title}”. I'll tell you what I find.", title=goal.title)))
    async with ctx.waiting():
        finding = await ctx.services.researcher.look_up(ctx.caller, goal, "request")
    if await goals.get(ctx.db, ctx.user_id, goal.id):
        await ctx.services.researcher.store(ctx.caller, goal, finding)
    return Result(finding, messages.research_report(goal, finding))


async def change(ctx: ActionContext, before: Goal, after: Goal, what: str) -> Result[GoalChange]:
    """Store a changed goal. `what` says what was done, for the receipt and the timeline."""
    stored = await save_change(ctx.db, ctx.caller, before, after, what)
    return Result(stored, messages.changed(stored, ctx.caller), stored.undo_id, offers_undo=True)


def check_step_count(count: int) -> None:
    if count > MAX_STEPS:
        raise Refusal(
            ngettext("A goal can have up to {count} step.", "A goal can have up to {count} steps.", MAX_STEPS)
        )


def _check_priority(priority: int) -> None:
    if not 1 <= priority <= 5:
        raise Refusal(_("A priority runs from 1, which is critical, to 5."))


def _check_deadline(ctx: ActionContext, deadline: datetime | None) -> None:
    if deadline and deadline <= ctx.caller.now:
        raise Refusal(_("That deadline has passed. Give one that is still to come."))
