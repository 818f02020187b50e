"""The buttons on goals."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial

from actions import steps
from agenda.goals import messages, service
from core.message import button, say
from core.schedule import wall_time
from handlers.turn import STALE, ButtonHandler, Turn
from language.when.once import LAST_MINUTE
from storage import goals, suggested_goals
from storage.goals import Goal, GoalStatus, StepStatus

_EXTENSIONS = {"A week from now": 7, "Two weeks": 14, "A month": 30}


async def _open(turn: Turn, number: int) -> None:
    if goal := await goals.by_number(turn.db, turn.user.id, number):
        turn.reply(messages.plan(goal, turn.caller))
    else:
        turn.toast = STALE


async def _mark(status: StepStatus, turn: Turn, step_id: int) -> None:
    goal = await goals.of_step(turn.db, turn.user.id, step_id)
    step = next((step for step in goal.steps if step.id == step_id), None) if goal else None
    if goal is None or step is None or goal.status not in ("active", "paused"):
        turn.toast = STALE
    elif not step.open or step.status == status:
        turn.toast = f"That step is {step.status} already."
    else:
        _report(turn, await steps.mark(turn.db, turn.caller, goal, step, status))


def _on_goal(act: Callable[[Turn, Goal], Awaitable[None]]) -> ButtonHandler:
    """A goal that has ended is changed only by a command, never by a button left over from before."""

    async def action(turn: Turn, goal_id: int) -> None:
        goal = await goals.get(turn.db, turn.user.id, goal_id)
        if goal and goal.status in ("active", "paused"):
            await act(turn, goal)
        else:
            turn.toast = f"That goal is {goal.status}." if goal else STALE

    return action


async def _set_status(status: GoalStatus, turn: Turn, goal: Goal) -> None:
    if goal.status == status or (status == "archived" and goal.next_step):
        turn.toast = STALE
    else:
        _report(turn, await service.set_status(turn.db, turn.caller, goal, status))


async def _smaller(turn: Turn, goal: Goal) -> None:
    async with turn.planning() as planner:
        _report(turn, await steps.make_smaller(turn.db, turn.caller, planner, goal))


async def _replan(turn: Turn, goal: Goal) -> None:
    """With time to spare it is done at once. Near or past the deadline, the question is whether that stays."""
    if goal.deadline is None or goal.deadline - turn.now > timedelta(days=2):
        return _report(turn, await service.replan(turn.db, turn.caller, goal))
    keep = [button("Keep the deadline", "goal_extend", goal.id, 0)] * (goal.deadline > turn.now)
    later = [button(label, "goal_extend", goal.id, days) for label, days in _EXTENSIONS.items()]
    later_on = turn.caller.local + timedelta(days=60)
    example = f"{later_on.day} {later_on:%b}" + ("" if later_on.year == turn.caller.local.year else f" {later_on.year}")
    hint = f"\nWhen should it be due? For another date: /goal replan {goal.number} by {example}"
    turn.rewrite(say(messages.heading(goal, turn.caller), hint, buttons=[later, keep]))


async def _extend(turn: Turn, goal_id: int, days: int) -> None:
    async def act(turn: Turn, goal: Goal) -> None:
        day = turn.caller.local.date() + timedelta(days=min(days, 365))
        _report(
            turn,
            await service.replan(
                turn.db, turn.caller, goal, wall_time(day, LAST_MINUTE, turn.caller.zone) if days else None
            ),
        )

    await _on_goal(act)(turn, goal_id)


async def _drop(turn: Turn, goal: Goal) -> None:
    """Undoes a goal's creation, for as long as nothing has happened to it."""
    if goal.progress or len(await goals.timeline(turn.db, goal)) > 1:
        turn.toast = f"It has changed since. To end it: /goal archive {goal.number}"
        return
    await service.drop(turn.db, turn.caller, goal)
    turn.rewrite(f"Undone: “{goal.title}” is not a goal.")


async def _undo(turn: Turn, undo_id: int) -> None:
    if goal := await service.undo_change(turn.db, turn.caller, undo_id):
        turn.toast = "Undone."
        turn.rewrite(messages.plan(goal, turn.caller))
    else:
        turn.toast = "That can't be undone any more: it has changed since."


async def _answer_wish(wanted: bool, turn: Turn, wish_id: int) -> None:
    wish = next(
        (each for each in await suggested_goals.list_suggestions(turn.db, turn.user.id) if each.id == wish_id), None
    )
    if wish is None or wish.state == "closed":
        turn.toast = STALE
        return
    if wanted:
        deadline = wish.deadline if wish.deadline and wish.deadline > turn.now else None
        async with turn.planning() as planner:
            source: goals.GoalSource = "extracted" if wish.state == "new" else "user"
            goal = await service.add(turn.db, turn.caller, planner, wish.title, deadline, source=source)
        turn.rewrite(messages.created(goal, turn.caller))
    else:
        turn.rewrite("All right, I won't bring that up again.")
    await suggested_goals.close(turn.db, turn.user.id, wish_id)


def _report(turn: Turn, change: service.Change) -> None:
    turn.toast = f"{change.what}."
    turn.rewrite(messages.changed(change, turn.caller))


BUTTONS: dict[str, ButtonHandler] = {
    "goal": _open,
    "step": partial(_mark, "done"),
    "step_start": partial(_mark, "in progress"),
    "goal_smaller": _on_goal(_smaller),
    "goal_replan": _on_goal(_replan),
    "goal_extend": _extend,
    "goal_pause": _on_goal(partial(_set_status, "paused")),
    "goal_resume": _on_goal(partial(_set_status, "active")),
    "goal_complete": _on_goal(partial(_set_status, "done")),
    "goal_fail": _on_goal(partial(_set_status, "failed")),
    "goal_archive": _on_goal(partial(_set_status, "archived")),
    "goal_drop": _on_goal(_drop),
    "goal_undo": _undo,
    "wish_yes": partial(_answer_wish, True),
    "wish_no": partial(_answer_wish, False),
}
