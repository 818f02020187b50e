"""Lists, confirms and pauses routines. `proactive.routines` finds and runs them."""

from dataclasses import replace

from actions.action import Result, action
from actions.context import ActionContext
from actions.preferences import allow_tasks
from actions.undo import undone_by
from core import formatting
from core.errors import Gone
from core.i18n import LazyText, _, lazy, lazy_pgettext
from core.message import Button, button, clip, say
from core.schedule import EVERY_DAY, WORKDAYS
from core.user import Caller
from storage import routines
from storage.routines import Routine, RoutineRequest, RoutineState

_STATES: dict[RoutineState, LazyText] = {
    "proposed": lazy_pgettext("a routine's state", "proposed"),
    "active": lazy_pgettext("a routine's state", "active"),
    "paused": lazy_pgettext("a routine's state", "paused"),
    "retired": lazy_pgettext("a routine's state", "retired"),
}
_WEEKLY = (
    lazy("every Monday at {time}"),
    lazy("every Tuesday at {time}"),
    lazy("every Wednesday at {time}"),
    lazy("every Thursday at {time}"),
    lazy("every Friday at {time}"),
    lazy("every Saturday at {time}"),
    lazy("every Sunday at {time}"),
)


@action(tool="routine_list")
async def list_routines(ctx: ActionContext) -> Result[list[Routine]]:
    if not (known := await routines.list_routines(ctx.db, ctx.user_id)):
        text = _("No routines yet. When you ask for the same thing at the same time for three weeks, I'll offer one.")
        return Result(known, say(text))
    lines = [f"{n}. {describe_routine(each, ctx.caller)} ({_(_STATES[each.state])})" for n, each in enumerate(known, 1)]
    buttons = [_switch_button(each, n) for n, each in enumerate(known, 1)]
    note = _("A routine retires after 60 days in which you neither ask for it nor answer it.")
    rows = [buttons[at : at + 3] for at in range(0, len(buttons), 3)]
    return Result(known, say("\n".join(lines), "\n\n", note, buttons=rows))


def _switch_button(routine: Routine, number: int) -> Button:
    if routine.state == "active":
        return button(_("Pause {number}", number=number), "routine_off", routine.id)
    if routine.state == "proposed":
        return button(_("Confirm {number}", number=number), "routine_on", routine.id)
    return button(_("Resume {number}", number=number), "routine_on", routine.id)


@action(writes=True, tool="routine_change")
async def switch_routine(ctx: ActionContext, routine_id: int, on: bool) -> Result[Routine]:
    if (before := await routines.get(ctx.db, ctx.user_id, routine_id)) is None:
        raise Gone
    routine = replace(before, state="active" if on else "paused", used_at=ctx.caller.now, ran_at=ctx.caller.now)
    await routines.save(ctx.db, ctx.user_id, routine)
    what = describe_routine(routine, ctx.caller)
    if on:
        # Translators: {routine} is like "the weather forecast, every day at 08:00". It may follow a colon.
        text = _("🔁 I'll send {routine}. /routines can pause it.", routine=what) + await allow_tasks(ctx)
    else:
        # Translators: {routine} is like "the weather forecast, every day at 08:00". It may follow a colon.
        text = _("All right, I won't send {routine}. /routines can change that.", routine=what)
    was_on = before.state == "active"
    undo_id = await undone_by(ctx, "settings", f"routine {routine_id}", switch_routine, routine_id, was_on)
    return Result(routine, say(text), undo_id)


def routine_title(ask: RoutineRequest) -> str:
    words = clip(ask.words, 80)
    match ask.kind:
        case "weather":
            return _("the weather forecast for {place}", place=words) if words else _("the weather forecast")
        case "brief":
            return _("your day's brief")
        case "reminder":
            return _("a reminder of “{title}”", title=words)
        case "question":
            return _("an answer to “{question}”", question=words)


def describe_routine(routine: Routine, caller: Caller) -> str:
    time = formatting.time_of_day(routine.clock, caller)
    if routine.weekdays == EVERY_DAY:
        timing = _("every day at {time}", time=time)
    elif routine.weekdays == WORKDAYS:
        timing = _("every weekday at {time}", time=time)
    else:
        timing = _(_WEEKLY[routine.weekdays[0]], time=time)
    return f"{routine_title(routine.ask)}, {timing}"
