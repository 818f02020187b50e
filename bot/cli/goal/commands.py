"""What the goal commands do."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from actions import goals
from actions.action import Result
from actions.goal_verbs import STEP_EDITS, change_goal, change_step
from agenda.goals.messages import finding_text
from agenda.goals.parse import NewGoal, deadline_from, parse_goal
from agenda.goals.service import GoalChange, find_goal
from bot.cli.goal import json_output, tables
from bot.cli.output import print_json, print_text, spinner
from bot.cli.owner import owner_context
from bot.settings import Settings
from core.errors import Refusal
from core.user import Caller


async def add(settings: Settings, new: NewGoal, deadline: str, json: bool) -> None:
    """Add a goal. Without a `deadline`, one in the title counts, along with a priority or a reason there."""
    async with owner_context(settings) as ctx:
        new = replace(new, deadline=deadline_from(deadline, ctx.caller))
        if new.deadline is None and (typed := parse_goal(new.title, ctx.caller)).deadline:
            priority = typed.priority if new.priority == NewGoal.priority else new.priority
            motivation, steps = new.motivation or typed.motivation, new.steps or typed.steps
            new = replace(typed, priority=priority, motivation=motivation, steps=steps, description=new.description)
        with spinner("Planning"):
            goal = (await goals.add_goal(ctx, new)).value
    if json:
        return print_json(json_output.goal(goal, ctx.caller))
    tables.plan(goal, ctx.caller)


async def listing(settings: Settings, ended_too: bool, json: bool) -> None:
    async with owner_context(settings) as ctx:
        found = (await goals.list_goals(ctx, ended_too=ended_too)).value
    if json:
        return print_json([json_output.goal(goal, ctx.caller) for goal in found])
    tables.overview(found, ctx.caller)


async def show(settings: Settings, which: str, json: bool) -> None:
    async with owner_context(settings) as ctx:
        details = (await goals.show_goal(ctx, await find_goal(ctx.db, ctx.caller, which))).value
    if json:
        return print_json(json_output.goal(details.goal, ctx.caller) | json_output.history(details, ctx.caller))
    tables.plan(details.goal, ctx.caller)
    tables.history(details, ctx.caller)


async def step(settings: Settings, which: str, verb: str, words: Sequence[str], json: bool) -> None:
    named, value = (words[:1], words[1:]) if verb in STEP_EDITS else (words, ())
    if verb == "add" and not "".join(words).strip():
        raise Refusal('Give the new step a title, as in: betimes goal step 1 add "Book the room"')
    if verb in STEP_EDITS and not value:
        raise Refusal(f"Give the step and then the new value, as in: betimes goal step 1 {verb} 2 VALUE")
    async with owner_context(settings) as ctx, ctx.db.transaction():
        goal, read_date = await find_goal(ctx.db, ctx.caller, which), partial(deadline_from, caller=ctx.caller)
        result = await change_step(ctx, goal, verb, " ".join(named), " ".join(value), read_date)
    _print_change(result, ctx.caller, json, with_steps=verb in STEP_EDITS)


async def change(settings: Settings, which: str, verb: str, value: str, json: bool) -> None:
    async with owner_context(settings) as ctx, ctx.db.transaction():
        goal = await find_goal(ctx.db, ctx.caller, which)
        try:
            with spinner("Working on it"):
                result = await change_goal(ctx, goal, verb, value, partial(deadline_from, caller=ctx.caller))
        except goals.DeadlineNeeded:
            raise Refusal("Its deadline has passed. Give a new one with --deadline.") from None
    _print_change(result, ctx.caller, json, with_steps=verb == "replan")


async def look_up(settings: Settings, which: str, json: bool) -> None:
    async with owner_context(settings) as ctx:
        with spinner("Researching"):
            finding = (await goals.research_goal(ctx, await find_goal(ctx.db, ctx.caller, which))).value
    assert finding
    if finding.problem:
        raise Refusal(f"The search failed: {finding.problem}")
    if json:
        return print_json(json_output.finding(finding, ctx.caller))
    print_text(finding_text(finding))


def _print_change(result: Result[GoalChange], caller: Caller, json: bool, *, with_steps: bool) -> None:
    goal, what = result.value.goal, result.value.what
    if json:
        return print_json(json_output.goal(goal, caller) | {"change": what})
    tables.changed(what, goal, caller, with_steps=with_steps)
