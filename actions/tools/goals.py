"""Goals as tools."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from actions import goals
from actions.action import Result
from actions.context import ActionContext
from actions.goal_verbs import change_goal, change_step
from actions.tools.declare import ToolList, ask_for_tap, ask_with_button, outcome_of
from agenda.goals import messages
from agenda.goals.parse import NewGoal, deadline_from
from agenda.goals.service import GoalChange, find_goal
from core.base_model import Schema
from core.errors import ModelAdvice, Refusal
from core.i18n import ENGLISH, _, speaking
from core.tool import Nothing, Outcome, Words
from core.user import Caller
from language import when
from language.english import is_plainly_english
from storage.research import Finding

TOOLS = ToolList()
Deadline = Annotated[str, Field(description="The user's own time words, if any")]


class WhichGoal(Schema):
    goal: Annotated[Words, Field(description="Its number or title")]


class BasicAdd(Schema):
    title: Words
    deadline: Deadline = ""
    motivation: str = ""


class AddArguments(BasicAdd):
    steps: list[str] = Field([], description="Only the user's own")
    priority: int = Field(3, description="1 (top) to 5")
    description: str = ""


class BasicUpdate(WhichGoal):
    action: Literal["pause", "resume", "complete", "fail", "replan"]
    deadline: Deadline = ""


class UpdateArguments(WhichGoal):
    action: Literal["pause", "resume", "complete", "fail", "replan", "archive", "smaller", "rename", "priority"]
    deadline: Deadline = ""
    value: Words | Literal[""] = Field("", description="The new title or priority")


class BasicStep(WhichGoal):
    """Tick off or add a step of a goal."""

    action: Literal["done", "skip", "start", "reopen", "add"]
    step: Words | Literal[""] = Field("", description="Its number or title; default: the next")


class StepArguments(WhichGoal):
    action: Literal["done", "skip", "start", "reopen", "add", "rename", "note", "move", "date"]
    step: Words | Literal[""] = Field("", description="Its number or title; default: the next")
    value: Words | Literal[""] = Field("", description="The new title, note, position or time words")


@TOOLS.add(
    "goal_add", "Start a goal: something big that the user wants to achieve.", writes=True, basic_arguments=BasicAdd
)
async def _add(ctx: ActionContext, arguments: AddArguments) -> Outcome:
    for existing in (await goals.list_goals(ctx)).value:  # Models and scripts repeat their calls.
        if existing.title.casefold() == arguments.title.casefold():
            return Outcome(f"That is goal {existing.number} already.", stored=True)
    deadline, steps = _deadline(arguments.deadline, ctx.caller), tuple(arguments.steps)
    new = NewGoal(arguments.title, deadline, arguments.priority, arguments.motivation, steps, arguments.description)
    result = await goals.add_goal(ctx, new)
    with speaking(ENGLISH):
        return outcome_of(result, f"Stored goal {result.value.number}, {messages.due(result.value, ctx.caller)}.")


@TOOLS.add("goal_list", "List the user's goals and their progress.")
async def _list(ctx: ActionContext, arguments: Nothing) -> Outcome:
    with speaking(ENGLISH):
        plans = [messages.plan(goal, ctx.caller).text.plain for goal in (await goals.list_goals(ctx)).value]
    return Outcome("\n\n".join(plans) or "The user has no goals.")


async def _ask_before_ending(ctx: ActionContext, arguments: UpdateArguments) -> Result[Any] | Outcome:
    if arguments.action in ("archive", "rename"):
        return await ask_for_tap("goal_update", ctx, arguments)
    if arguments.action not in ("complete", "fail"):
        return await _update(ctx, arguments)
    goal = await find_goal(ctx.db, ctx.caller, arguments.goal)
    if arguments.action == "complete":
        question = _("Shall I mark “{title}” as done?", title=goal.title)
    else:
        question = _("Shall I mark “{title}” as failed?", title=goal.title)
    return ask_with_button(question, f"goal_{arguments.action}", goal.id)


@TOOLS.add(
    "goal_update",
    "Change a whole goal.",
    writes=True,
    rare=True,
    ask_first=_ask_before_ending,
    basic_arguments=BasicUpdate,
)
async def _update(ctx: ActionContext, arguments: UpdateArguments) -> Outcome:
    goal = await find_goal(ctx.db, ctx.caller, arguments.goal)
    value = (arguments.action == "replan" and arguments.deadline) or arguments.value
    return _changed(ctx, await change_goal(ctx, goal, arguments.action, value, partial(_said_date, ctx.caller)))


@TOOLS.add("goal_step", "Tick off, add or edit a step of a goal.", writes=True, basic_arguments=BasicStep)
async def _step(ctx: ActionContext, arguments: StepArguments) -> Outcome:
    goal, read_date = await find_goal(ctx.db, ctx.caller, arguments.goal), partial(_said_date, ctx.caller)
    return _changed(ctx, await change_step(ctx, goal, arguments.action, arguments.step, arguments.value, read_date))


@TOOLS.add("goal_show", "Show a goal's steps, research, reminders and timeline.", outside=True, on_request=True)
async def _show(ctx: ActionContext, arguments: WhichGoal) -> Outcome:
    result = await goals.show_goal(ctx, await find_goal(ctx.db, ctx.caller, arguments.goal))
    return replace(outcome_of(result), sources=tuple(each for found in result.value.findings for each in found.sources))


@TOOLS.add("goal_research", "Search the web for what would help a goal.", writes=True, outside=True, on_request=True)
async def _research(ctx: ActionContext, arguments: WhichGoal) -> Result[Finding | None]:
    result = await goals.research_goal(ctx, await find_goal(ctx.db, ctx.caller, arguments.goal))
    if result.value and result.value.problem:
        raise Refusal(_("The search failed: {problem}", problem=result.value.problem))
    return result


def _changed(ctx: ActionContext, result: Result[GoalChange]) -> Outcome:
    with speaking(ENGLISH):
        return outcome_of(
            result, f"{result.value.sentence} {messages.progress_and_next(result.value.goal, ctx.caller)}"
        )


def _said_date(caller: Caller, words: str) -> datetime | None:
    if (moment := _deadline(words, caller)) is None and words:
        raise ModelAdvice("That deadline is not what the user said. Ask them for it.")
    return moment


def _deadline(words: str, caller: Caller) -> datetime | None:
    """Read a model's deadline, preferring the user's own words, since models invent deadlines and miscount them."""
    if words and caller.scene and is_plainly_english(message := caller.scene.message, caller):
        if words.casefold() in f"{message}\n{caller.scene.earlier}".casefold():
            return deadline_from(words, caller)
        heard = when.read(message, caller, deadline=True).schedule
        return heard.first if heard and not heard.repeat else None
    return deadline_from(words, caller)
