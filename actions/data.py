"""Exports a user's data, and erases whole kinds of it."""

import asyncio

from actions.action import Result, action
from actions.calendars import NEEDS_A_FILE
from actions.context import ActionContext
from actions.household import part_from_everyone
from actions.memory import FOR_GOOD, NEEDS_A_TAP
from core.i18n import _
from core.message import Message, ask_to_erase, button, say
from geo.tracks import to_gpx
from storage import conversations, epochs, erasure, export, fixes
from storage.database import Database


@action(no_tool=NEEDS_A_FILE)
async def export_data(ctx: ActionContext) -> Result[str]:
    """Write all that is stored of the user as JSON."""
    async with ctx.waiting():
        text = await asyncio.to_thread(export.as_json, await export.rows_of(ctx.db, ctx.user_id))
    return Result(text, say(_("All that I have stored of yours.")))


@action(no_tool=NEEDS_A_FILE)
async def export_track(ctx: ActionContext) -> Result[str]:
    """Write the user's positions as GPX."""
    async with ctx.waiting():
        text = await asyncio.to_thread(to_gpx, await fixes.list_fixes(ctx.db, ctx.user_id))
    return Result(text, say(_("Your positions, as a track.")))


@action(writes=True, tool="geo_visit_log", no_undo=FOR_GOOD)
async def forget_locations(ctx: ActionContext) -> Result[None]:
    await erasure.erase_locations(ctx.db, ctx.user_id)
    _empty_map_caches(ctx)
    text = _(
        "I've forgotten your locations: positions, visits, saved places, trips and look-ups, "
        "and what we said about them."
    )
    return Result(None, say(text))


@action(writes=True, no_tool=NEEDS_A_TAP, no_undo=FOR_GOOD)
async def forget_everything(ctx: ActionContext) -> Result[None]:
    await erase_user(ctx, ctx.user_id)
    return Result(None, say(_("I've erased everything of yours.")))


async def erase_user(ctx: ActionContext, user_id: int) -> None:
    await part_from_everyone(ctx, user_id)
    await erasure.erase_everything(ctx.db, user_id)
    await epochs.expire_buttons(ctx.db, user_id)
    _empty_map_caches(ctx)


async def offer_to_forget_locations(db: Database, user_id: int) -> Message:
    erasures = await conversations.erasures(db, user_id)
    question = _(
        "Forget all your positions, visits, saved places and trips? This can't be undone. "
        "Reminders at a saved place will wait until you save it again, and those for “here” are cancelled. "
        "My diary and my summary of our chats go too, since they may name places."
    )
    return ask_to_erase(question, button(_("Yes, forget my locations"), "forget_locations", erasures))


def _empty_map_caches(ctx: ActionContext) -> None:
    if ctx.services.geo:
        ctx.services.geo.maps.forget()
