"""Habits as tools."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from actions import habits
from actions.action import Result
from actions.context import ActionContext
from actions.tools.declare import ToolList
from agenda.habits.lookup import find_habit
from core.base_model import Schema
from core.errors import ModelAdvice
from core.habit_target import Target
from core.tool import Words
from language.en.habits import VERBS, read_day, read_target, split_target
from storage.habits import names

TOOLS = ToolList()
OptionalWords = Words | Literal[""]


def _usual_verb(value: object) -> object:
    return VERBS.get(value.strip().lower(), value) if isinstance(value, str) else value


class AddArguments(Schema):
    name: Words
    target: OptionalWords = Field("", description="How often, like '3 times a week'; default: daily")


class ListArguments(Schema):
    which: OptionalWords = Field("", description="One habit's name; default: all")


class ChangeArguments(Schema):
    which: Annotated[Words, Field(description="The habit's name")]
    action: Annotated[
        Literal["done", "untick", "rename", "target", "pause", "resume", "remove"], BeforeValidator(_usual_verb)
    ]
    when: OptionalWords = Field("", description="The day to tick or untick; default: today")
    value: OptionalWords = Field("", description="The new name or target")


@TOOLS.add("habit_add", "Start a habit, done so many times a day, week or month.", writes=True, on_request=True)
async def _add(ctx: ActionContext, arguments: AddArguments) -> Result[Any]:
    if arguments.target:
        return await habits.add_habit(ctx, arguments.name, read_target(arguments.target))
    name, target = split_target(arguments.name)
    return await habits.add_habit(ctx, name, target or Target())


@TOOLS.add("habit_list", "Show the habits, with their ticks and streaks.", on_request=True)
async def _list(ctx: ActionContext, arguments: ListArguments) -> Result[Any]:
    if not arguments.which:
        return await habits.list_habits(ctx)
    return await habits.show_habit(ctx, find_habit(await names(ctx.db, ctx.user_id), arguments.which))


@TOOLS.add("habit_change", "Tick or change a habit.", writes=True, on_request=True)
async def _change(ctx: ActionContext, arguments: ChangeArguments) -> Result[Any]:
    habit_id = find_habit(await names(ctx.db, ctx.user_id), arguments.which)
    match arguments.action:
        case "done":
            return await habits.tick_habit(ctx, habit_id, read_day(arguments.when or arguments.value, ctx.caller))
        case "untick":
            return await habits.untick_habit(ctx, habit_id, read_day(arguments.when or arguments.value, ctx.caller))
        case "rename":
            if not arguments.value:
                raise ModelAdvice("Give the new name as `value`.")
            return await habits.rename_habit(ctx, habit_id, arguments.value)
        case "target":
            return await habits.set_habit_target(ctx, habit_id, read_target(arguments.value or arguments.when))
        case "pause":
            return await habits.pause_habit(ctx, habit_id)
        case "resume":
            return await habits.resume_habit(ctx, habit_id)
        case "remove":
            return await habits.remove_habit(ctx, habit_id)
