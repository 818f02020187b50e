"""Commitments as tools."""

from functools import partial
from typing import Annotated, Any

from pydantic import Field

from actions import commitments
from actions.action import Result
from actions.commitment_changes import VERBS, change_commitment
from actions.context import ActionContext
from actions.tools.declare import ToolList, ask_for_tap
from agenda.commitments import parse
from core.base_model import Schema
from core.errors import ModelAdvice
from core.tool import Words
from storage.commitments import Commitment, Kind

TOOLS = ToolList()
_KINDS = "event, deadline, promise, occasion (yearly) or owed"
_NOTICE = "How long before"


class BasicAddArguments(Schema):
    title: Words
    when: Annotated[Words, Field(description="The user's own time words, in English")]
    kind: str | None = Field(None, description=_KINDS)


class AddArguments(BasicAddArguments):
    place: str | None = None
    notice: str | list[str] | None = Field(None, description=_NOTICE)


class ChangeArguments(Schema):
    which: Annotated[Words, Field(description="Words from its title")]
    action: Annotated[Words, Field(description="move, rename, finish, cancel, notice or place")]
    when: str | None = None
    title: str | None = None
    place: str | None = None
    notice: str | list[str] | None = Field(None, description=_NOTICE)


class ListArguments(Schema):
    kind: str | None = Field(None, description=_KINDS)
    page: int = Field(1, ge=1, le=10**6)


@TOOLS.add(
    "agenda_add",
    "Add an event, deadline, promise, birthday or thing owed.",
    writes=True,
    basic_arguments=BasicAddArguments,
    ask_first=partial(ask_for_tap, "agenda_add"),
)
async def _add(ctx: ActionContext, arguments: AddArguments) -> Result[Commitment]:
    ctx.require_zone()
    kind, notice = _kind(arguments.kind) or "event", _joined(arguments.notice)
    timing = parse.timing(arguments.when, kind, ctx.caller)
    notices = parse.notice(notice, ctx.caller) if notice else None
    request = parse.Request(arguments.title, timing, kind, arguments.place or "", notices)
    return await commitments.add_commitment(ctx, request)


@TOOLS.add("agenda_change", "Change, finish or cancel an event or deadline.", writes=True, on_request=True)
async def _change(ctx: ActionContext, arguments: ChangeArguments) -> Result[Commitment]:
    if (change := VERBS.get(arguments.action.casefold())) is None:
        raise ModelAdvice("The action can be move, rename, finish, cancel, notice or place.")
    given = {"rename": arguments.title, "place": arguments.place, "notice": _joined(arguments.notice)}
    found = await commitments.find_commitment(ctx, arguments.which)
    return await change_commitment(ctx, found, change, given.get(change) or arguments.when or "", ctx.caller)


@TOOLS.add("agenda_list", "List events, deadlines, promises, birthdays and things owed.", on_request=True)
async def _list(ctx: ActionContext, arguments: ListArguments) -> Result[Any]:
    return await commitments.list_commitments(ctx, _kind(arguments.kind), arguments.page - 1)


def _kind(word: str | None) -> Kind | None:
    if not (word := (word or "").strip().casefold()):
        return None
    if kind := parse.KINDS.get(word) or parse.KINDS.get(word.removesuffix("s")):
        return kind
    raise ModelAdvice(f"The kind can be {_KINDS}.")


def _joined(notice: str | list[str] | None) -> str:
    return ", ".join(notice) if isinstance(notice, list) else (notice or "").strip()
