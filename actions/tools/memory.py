"""Memory as tools."""

from typing import Annotated, Any

from pydantic import Field

from actions import memory
from actions.action import Result
from actions.context import ActionContext
from actions.tools.declare import ToolList, outcome_of
from agent.memory import messages
from core.base_model import Schema
from core.errors import ModelAdvice
from core.i18n import _
from core.tool import Outcome, Words
from language.keywords import word_overlap
from storage.memories import Memory

TOOLS = ToolList()


class SaveArguments(Schema):
    text: Words
    replaces: str = Field("", description="The old fact, if this corrects one")


class QueryArguments(Schema):
    query: Words


class PageArguments(Schema):
    page: int = Field(1, ge=1, le=10**6)


class EditArguments(Schema):
    which: Annotated[Words, Field(description="Words from the note as it is")]
    text: Annotated[Words, Field(description="All of its new text")]


async def _save_if_said(ctx: ActionContext, arguments: SaveArguments) -> Result[Any] | Outcome:
    if ctx.caller.scene and word_overlap(arguments.text, ctx.caller.scene.message) < 0.5:
        raise ModelAdvice(
            "After reading outside text I save only the user's own words. They can say “remember that …”."
        )
    return await _save(ctx, SaveArguments(text=arguments.text, replaces=""))


@TOOLS.add(
    "memory_save",
    "Save a fact that the user wants kept. Not for things with a time.",
    writes=True,
    ask_first=_save_if_said,
)
async def _save(ctx: ActionContext, arguments: SaveArguments) -> Outcome:
    known = (await memory.find_memories(ctx, arguments.replaces)).value if arguments.replaces.strip() else []
    old = [each for each in known if each.kind != "follow-up" and word_overlap(arguments.replaces, each.text) > 0.6]
    if len(old) == 1:
        result = await memory.edit_note(ctx, old[0].id, arguments.text)
    else:
        result = await memory.save_note(ctx, arguments.text)
    return outcome_of(result, f"Saved: {result.value.text}")


@TOOLS.add("memory_search", "Look up what the user told you before.")
async def _search(ctx: ActionContext, arguments: QueryArguments) -> Result[list[str]]:
    return await memory.recall(ctx, arguments.query)


@TOOLS.add("memory_forget", "Forget something that the user told you.", writes=True, rare=True)
async def _forget(ctx: ActionContext, arguments: QueryArguments) -> Outcome:
    """Offer the matches on buttons, since forgetting can't be undone."""
    if not (found := (await memory.find_memories(ctx, arguments.query)).value):
        raise ModelAdvice("No memory matches that. Tell the user that /memory lists them all.")
    offer = messages.listing(_("Tap what I should forget."), found[:4], ctx.caller)
    return Outcome("Nothing is deleted yet. The user has been given buttons to confirm.", offer, private=True)


@TOOLS.add("memory_list", "List notes and facts, newest first.", on_request=True)
async def _list(ctx: ActionContext, arguments: PageArguments) -> Result[list[Memory]]:
    return await memory.list_memories(ctx, arguments.page - 1)


@TOOLS.add("memory_edit", "Reword a note.", writes=True, on_request=True)
async def _edit(ctx: ActionContext, arguments: EditArguments) -> Result[Memory]:
    return await memory.edit_note(ctx, (await memory.find_note(ctx, arguments.which)).id, arguments.text)
