"""Shows and changes a user's preferences, and mutes nudges."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from actions.action import Result, action
from actions.context import ActionContext
from actions.preference_values import PREFERENCES, in_words, shown, value_of
from actions.undo import ONLY_FOR_UNDO, undone_by
from agenda import brief_schedule
from core import formatting
from core.i18n import _, lazy
from core.message import say
from core.user import Preferences
from storage import scheduled_jobs, users

REMINDERS_STILL_COME = lazy("Reminders that you set still come.")


@action(tool="settings_show")
async def show_preferences(ctx: ActionContext, name: str = "") -> Result[dict[str, str]]:
    """Show one preference, or all of them."""
    user, defaults = await users.get(ctx.db, ctx.user_id), ctx.services.defaults
    values = {each: shown(user, defaults, each) for each in ([name] if name else PREFERENCES)}
    words = {each: in_words(each, value_of(user, defaults, each), ctx.caller) for each in values}
    lines = [f"{each}: {words[each]} ({PREFERENCES[each].meaning})" for each in values]
    return Result(values, say("\n".join(lines)))


@action(writes=True, tool="settings_change")
async def set_preference(ctx: ActionContext, name: str, value: object) -> Result[dict[str, str]]:
    """Change a preference to a value from `preference_values.parse`."""
    undo_id = await _store(ctx, name, value)
    return replace(await show_preferences(ctx, name), undo_id=undo_id)


@action(writes=True, tool="mute")
async def mute(ctx: ActionContext, until: datetime | None) -> Result[datetime | None]:
    """Hold back nudges until a time, or unmute if that is None."""
    undo_id = await _store(ctx, "muted_until", until)
    if until is None:
        return Result(None, say(_("I'm no longer muted.")), undo_id)
    text = _("🔕 No nudges until {when}.", when=formatting.brief_moment(until, ctx.caller))
    how_to_end = _("“/mute off” ends it; “/settings proactive off” is for good.")
    return Result(until, say(f"{text} {REMINDERS_STILL_COME} {how_to_end}"), undo_id)


@action(writes=True, no_tool=ONLY_FOR_UNDO)
async def restore_preference(ctx: ActionContext, name: str, earlier: Preferences) -> Result[Any]:
    if name == "muted_until":
        return await mute(ctx, earlier.muted_until if earlier.is_muted(ctx.caller.now) else None)
    return await set_preference(ctx, name, getattr(earlier, name))


async def allow_tasks(ctx: ActionContext) -> str:
    """Turn background tasks on, as a part of accepting one. Returns a sentence that says so, if they were off."""
    user = await users.get(ctx.db, ctx.user_id)
    if user.preferences.tasks:
        return ""
    await users.set_preferences(ctx.db, user.id, replace(user.preferences, tasks=True))
    return " " + _("I may now look things up in the background; “/settings tasks off” stops that.")


async def _store(ctx: ActionContext, name: str, value: Any) -> int:
    """Store one preference, wake the job that depends on it, and return the undo id."""
    db, now, user = ctx.db, ctx.caller.now, await users.get(ctx.db, ctx.user_id)
    changed = replace(user.preferences, **{name: value})
    await users.set_preferences(db, user.id, changed)
    ctx.set_user(replace(user, preferences=changed))
    if name == "brief":
        ctx.require_zone()
        await brief_schedule.schedule(db, ctx.caller)
    elif name == "language":
        db.notify("language", user.id)
    elif name in ("name_visits", "leave_alerts"):
        await scheduled_jobs.no_later_than(db, user.id, "visits" if name == "name_visits" else "departures", now)
        await scheduled_jobs.no_later_than(db, user.id, "commitments", now)
    return await undone_by(ctx, "settings", name, restore_preference, name, user.preferences)
