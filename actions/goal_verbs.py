"""Maps the verbs that the chat, the command line and the tools share, such as "pause", to actions on a goal."""

import re
from collections.abc import Callable
from datetime import datetime

from actions import goals, steps
from actions.action import Result
from actions.context import ActionContext
from agenda.goals.service import GoalChange, find_step
from core.errors import Refusal
from core.i18n import _
from storage.goals import Goal, GoalStatus, StepStatus

# Reads a date. The chat counts from when the message was sent, and a tool checks it against the user's own words.
ReadDate = Callable[[str], datetime | None]
GOAL_STATUSES: dict[str, GoalStatus] = {
    "pause": "paused",
    "resume": "active",
    "complete": "done",
    "fail": "failed",
    "archive": "archived",
}
STEP_STATUSES: dict[str, StepStatus] = {"done": "done", "skip": "skipped", "start": "in progress", "reopen": "todo"}
STEP_EDITS = ("rename", "note", "move", "date")  # Each takes a step and a value.


async def change_goal(ctx: ActionContext, goal: Goal, verb: str, value: str, read_date: ReadDate) -> Result[GoalChange]:
    match verb:
        case "replan":
            return await goals.replan_goal(ctx, goal, read_date(value))
        case "smaller":
            return await steps.make_smaller(ctx, goal)
        case "rename":
            return await goals.rename_goal(ctx, goal, value)
        case "priority":
            return await goals.set_goal_priority(ctx, goal, int(value) if value.isdecimal() and len(value) < 4 else 0)
    return await goals.set_goal_status(ctx, goal, GOAL_STATUSES[verb])


async def change_step(
    ctx: ActionContext, goal: Goal, verb: str, which: str, value: str, read_date: ReadDate
) -> Result[GoalChange]:
    """Change the step that `which` names, by default the next. For "add", `which` is the new title."""
    if verb == "add":
        return await steps.add_step(ctx, goal, which or value)
    if verb == "rename" and not which:
        raise Refusal(_("Which step should be renamed? Give its number."))
    step = find_step(goal, which, finished=verb == "reopen")
    if verb in STEP_STATUSES:
        return await steps.mark_step(ctx, goal, step, STEP_STATUSES[verb])
    if verb in ("rename", "note"):
        return await (steps.rename_step if verb == "rename" else steps.add_step_note)(ctx, goal, step, value)
    value = re.sub(r"(?i)^to\s+", "", value.strip())
    position = {"first": "1", "last": str(len(goal.steps))}.get(value.casefold(), value)
    if verb == "move" and re.fullmatch(r"\d{1,6}", position):
        return await steps.reorder_step(ctx, goal, step, int(position))
    # To the grammar a bare number is an hour. After "move", "second" or "2nd" may be a position or a day.
    unclear = value.isdecimal() or (
        verb == "move" and re.fullmatch(r"(?i)\w+(?:st|nd|rd|th)", value) and value.casefold() != "august"
    )
    if not unclear and (due_at := read_date(value)):
        return await steps.date_step(ctx, goal, step, due_at)
    raise Refusal(_("Where should that step go? Give a position such as 1, or a date such as “Friday” or “the 15th”."))
