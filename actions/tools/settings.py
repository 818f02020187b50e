"""Preferences, muting, attention notes, routines, usage and undo as tools."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from actions import attention, preference_values, preferences, routines, timezone, undo, usage
from actions.action import Result
from actions.context import ActionContext
from actions.tools.declare import ToolList, ask_with_button
from core.base_model import Schema
from core.errors import ModelAdvice
from core.i18n import _
from core.tool import Nothing, Outcome, Words
from language.en.quiet_requests import read_mute
from storage.attention import AttentionNote

TOOLS = ToolList()


class MuteArguments(Schema):
    until: Words | Literal[""] = Field("", description="Time words in English, such as 2h or until Monday; or off")


class SettingArguments(Schema):
    name: Words = Field(json_schema_extra={"enum": [*preference_values.PREFERENCES]})
    value: Annotated[Words, BeforeValidator(lambda value: str(value) if isinstance(value, bool) else value)] = Field(
        description="Such as on, off, 07:30 or 22:00-08:00"
    )


class ZoneArguments(Schema):
    place: Words = Field(description="A big city or a zone, in English")


class AttentionArguments(Schema):
    action: Literal["watch", "ignore", "remove"]
    text: Words = Field(description="The subject")


class RoutineArguments(Schema):
    number: int = Field(description="As routine_list has it")
    action: Literal["resume", "pause"]


@TOOLS.add("mute", "Hold back nudges for a while.", writes=True, on_request=True)
async def _mute(ctx: ActionContext, arguments: MuteArguments) -> Result[Any]:
    return await preferences.mute(ctx, read_mute(arguments.until, ctx.caller))


TOOLS.add_action(preferences.show_preferences, "List the preferences, with what each means.", on_request=True)


@TOOLS.add("settings_change", "Change a preference.", writes=True, on_request=True)
async def _change_setting(ctx: ActionContext, arguments: SettingArguments) -> Result[Any]:
    value = preference_values.parse(arguments.name, arguments.value)
    return await preferences.set_preference(ctx, arguments.name, value)


@TOOLS.add("timezone_set", "Change the time zone.", writes=True, on_request=True)
async def _zone(ctx: ActionContext, arguments: ZoneArguments) -> Result[Any]:
    return await timezone.set_timezone(ctx, await timezone.require_zone_in(ctx, arguments.place))


TOOLS.add_action(attention.list_attention_notes, "List the subjects to watch for or leave alone.", on_request=True)


@TOOLS.add("attention_change", "Watch for a subject, or leave it alone.", writes=True, on_request=True)
async def _change_attention(ctx: ActionContext, arguments: AttentionArguments) -> Result[Any]:
    if arguments.action == "remove":
        notes = (await attention.list_attention_notes(ctx)).value
        if not (named := [each for each in notes if each.text.casefold() == arguments.text.casefold()]):
            raise ModelAdvice("No attention note has exactly that text. attention_list lists them.")
        return await attention.remove_attention_notes(ctx, named)
    note = AttentionNote("watch" if arguments.action == "watch" else "leave", arguments.text)
    return await attention.add_attention_notes(ctx, [note])


TOOLS.add_action(routines.list_routines, "List what is sent at the same time each day or week.", on_request=True)


@TOOLS.add("routine_change", "Pause or resume a routine.", writes=True, on_request=True)
async def _switch_routine(ctx: ActionContext, arguments: RoutineArguments) -> Result[Any]:
    known = (await routines.list_routines(ctx)).value
    if not 1 <= arguments.number <= len(known):
        raise ModelAdvice("There is no routine with that number. routine_list lists them.")
    return await routines.switch_routine(ctx, known[arguments.number - 1].id, arguments.action == "resume")


TOOLS.add_action(usage.show_usage, "What the language model has cost.", on_request=True)


async def _offer_undo(ctx: ActionContext, arguments: Nothing) -> Outcome:
    return ask_with_button(_("Shall I take back the last change?"), "undo", (await undo.last_change(ctx)).id)


@TOOLS.add("undo", "Take back the last change.", writes=True, on_request=True, ask_first=_offer_undo)
async def _undo(ctx: ActionContext, arguments: Nothing) -> Result[Any]:
    return await undo.undo(ctx)
