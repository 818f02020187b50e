"""Lists, confirms and pauses routines. `proactive.routines` finds and runs them."""

from dataclasses import replace

from actions.action import Result, action
from actions.context import ActionContext
from actions.preferences import allow_tasks
from actions.undo import undone_by
from core import formatting
from core.errors import Gone
from core.message import button, clip, say
from core.schedule import EVERY_DAY, WORKDAYS
from core.user import WEEKDAYS, Caller
from storage import routines
from storage.routines import Routine, RoutineRequest

_VERBS = {"proposed": "Confirm", "active": "Pause", "paused": "Resume", "retired": "Resume"}


@action(tool="routine_list")
async def list_routines(ctx: ActionContext) -> Result[list[Routine]]:
    if not (known := await routines.list_routines(ctx.db, ctx.user_id)):
        text = "No routines yet. When you ask for the same thing at the same time for three weeks, I'll offer one."
        return Result(known, say(text))
    lines = [f"{n}. {describe_routine(each, ctx.caller)} ({each.state})" for n, each in enumerate(known, 1)]
    buttons = [
        button(f"{_VERBS[each.state]} {n}", "routine_off" if each.state == "active" else "routine_on", each.id)
        for n, each in enumerate(known, 1)
    ]
    note = "\n\nA routine retires after 60 days in which you neither ask for it nor answer it."
    rows = [buttons[at : at + 3] for at in range(0, len(buttons), 3)]
    return Result(known, say("\n".join(lines), note, buttons=rows))


@action(writes=True, tool="routine_change")
async def switch_routine(ctx: ActionContext, routine_id: int, on: bool) -> Result[Routine]:
    if (before := await routines.get(ctx.db, ctx.user_id, routine_id)) is None:
        raise Gone
    routine = replace(before, state="active" if on else "paused", used_at=ctx.caller.now, ran_at=ctx.caller.now)
    await routines.save(ctx.db, ctx.user_id, routine)
    what = describe_routine(routine, ctx.caller)
    if on:
        text = f"🔁 I'll send {what}. /routines can pause it.{await allow_tasks(ctx)}"
    else:
        text = f"All right, I won't send {what}. /routines can change that."
    was_on = before.state == "active"
    undo_id = await undone_by(ctx, "settings", f"routine {routine_id}", switch_routine, routine_id, was_on)
    return Result(routine, say(text), undo_id)


def routine_title(ask: RoutineRequest) -> str:
    words = clip(ask.words, 80)
    return {
        "weather": f"the weather forecast{f' for {words}' if words else ''}",
        "brief": "your day's brief",
        "reminder": f"a reminder of “{words}”",
        "question": f"an answer to “{words}”",
    }[ask.kind]


def describe_routine(routine: Routine, caller: Caller) -> str:
    named: dict[tuple[int, ...], str] = {EVERY_DAY: "day", WORKDAYS: "weekday"}
    days = named.get(routine.weekdays) or WEEKDAYS[routine.weekdays[0]].capitalize()
    return f"{routine_title(routine.ask)}, every {days} at {formatting.time_of_day(routine.clock, caller)}"
