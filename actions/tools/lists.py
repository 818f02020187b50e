"""Lists as tools."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from actions import lists as list_actions
from actions.action import Result
from actions.context import ActionContext
from actions.list_requests import carry_out, names_a_list
from actions.tools.declare import AWAITS_A_TAP, ToolList
from agenda.lists import messages
from agenda.lists.parse import OPENING_VERBS, ListRequest
from core.base_model import Schema
from core.errors import ModelAdvice, Refusal
from core.tool import Outcome, Words
from language import when

TOOLS = ToolList()
_MAX_WRITTEN_OUT = 8
_ACTIONS = "tick, untick, remove, clear, rename, remind, delete, share, unshare or leave"


def _as_words(value: object) -> object:
    """Turn null, a number or an array into one string, an element to a line."""
    if isinstance(value, list):
        return "\n".join(map(str, value))
    return "" if value is None else str(value).strip() if isinstance(value, str | int) else value


def _as_items(value: object) -> object:
    """Accept an array that was sent as JSON text, and numbers in place of strings."""
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError):
            value = json.loads(value)
    return [_as_words(each) for each in value] if isinstance(value, list) else _as_words(value)


OptionalWords = Annotated[str, Field(max_length=4096), BeforeValidator(_as_words)]
Items = Annotated[list[str] | str, BeforeValidator(_as_items)]


class AddArguments(Schema):
    items: Items = ""
    list: OptionalWords = Field("", description="Such as shopping. Default: to-do")


class ShowArguments(Schema):
    list: OptionalWords = Field("", description="Leave out to see all")


class ChangeArguments(Schema):
    action: Annotated[Words, Field(description=_ACTIONS)]
    item: OptionalWords = Field("", description="Words from one item or several. Leave out for the whole list")
    list: OptionalWords = ""
    name: OptionalWords = Field("", description="The new name, to rename")
    person: OptionalWords = Field("", description="Whom to share or unshare with")
    when: OptionalWords = Field("", description="The user's own time words, to remind")
    all: bool = Field(False, description="Clear open items as well as ticked ones")


@TOOLS.add("list_add", "Add items to a list, or to-dos that have no time.", writes=True)
async def _add(ctx: ActionContext, arguments: AddArguments) -> Result[Any]:
    return await list_actions.add_if_new(ctx, arguments.items, arguments.list)


@TOOLS.add("list_show", "Show one list, or all of them.", on_request=True)
async def _show(ctx: ActionContext, arguments: ShowArguments) -> Outcome:
    if not arguments.list or (arguments.list.casefold() == "all" and not await names_a_list(ctx, "all")):
        everything = await list_actions.show_lists(ctx)
        views = [(await list_actions.show_list(ctx, each.id)).value for each in everything.value[:_MAX_WRITTEN_OUT]]
        written = [messages.whole_list(view, ctx.caller, messages.PAGE) for view in views if view]
        others = ", ".join(each.label for each in everything.value[_MAX_WRITTEN_OUT:])
        return Outcome("\n\n".join([*written, f"Other lists: {others}"] if others else written) or everything.text)
    one = await list_actions.show_list(ctx, arguments.list)
    return Outcome(messages.whole_list(one.value, ctx.caller) if one.value and one.value.items else one.text)


@TOOLS.add("list_change", "Change a list or its items.", writes=True, on_request=True)
async def _change(ctx: ActionContext, arguments: ChangeArguments) -> Result[Any] | Outcome:
    verb = OPENING_VERBS.get(arguments.action.casefold())
    if verb is None or verb == "show":
        raise ModelAdvice(f"The action has to be one of {_ACTIONS}.")
    values = {"rename": arguments.name, "remind": arguments.when, "clear": "all" if arguments.all else ""}
    request = ListRequest(verb, arguments.list, arguments.item, values.get(verb, arguments.person))
    if verb in ("share", "unshare") and request.name and not request.value:  # The person was given as the item.
        request = replace(request, items="", value=request.items)
    if verb == "rename" and not request.value:
        raise ModelAdvice("Give the new name as `name`.")
    if verb == "share" and not request.value:
        raise ModelAdvice("Give the other person's name as `person`.")
    whole_list = verb in ("clear", "delete", "rename", "share", "unshare", "leave")
    if whole_list and not request.name and await names_a_list(ctx, request.items):
        request = replace(request, name=request.items, items="")
    result = await carry_out(ctx, request, ctx.caller)
    if not isinstance(result.value, when.Clarification):
        return result
    if ctx.caller.scene is None:
        if result.value.problem:
            raise Refusal(result.value.problem)
        raise ModelAdvice("Give a time as `when`, such as “friday 5pm”.")
    return Outcome(AWAITS_A_TAP, result.receipt)
