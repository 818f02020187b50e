"""The buttons on goals."""

from datetime import timedelta
from functools import partial

from actions import goals as goal_actions
from actions import steps
from actions.action import Result
from actions.undo import undo
from agenda.goals import messages
from agenda.goals.parse import NewGoal
from agenda.goals.service import GoalChange
from core import formatting
from core.errors import Gone
from core.i18n import _, lazy
from core.message import button, say
from core.schedule import wall_time
from handlers.turn import ButtonHandler, Turn
from language.when.once import LAST_MINUTE
from storage import goals, suggested_goals
from storage.goals import Goal, GoalStatus, StepStatus

_EXTENSIONS = {7: lazy("A week from now"), 14: lazy("Two weeks"), 30: lazy("A month")}
_STEP_ALREADY = {
    "in progress": lazy("That step is in progress already."),
    "done": lazy("That step is done already."),
    "skipped": lazy("That step is skipped already."),
}
_ENDED = {
    "done": lazy("That goal is done."),
    "failed": lazy("That goal is failed."),
    "archived": lazy("That goal is archived."),
}


async def _open(turn: Turn, number: int) -> None:
    if (goal := await goals.by_number(turn.db, turn.user.id, number)) is None:
        raise Gone
    turn.reply(messages.plan(goal, turn.caller))


async def _mark(status: StepStatus, turn: Turn, step_id: int) -> None:
    goal = await goals.of_step(turn.db, turn.user.id, step_id)
    if goal is None or goal.status not in ("active", "paused"):
        raise Gone
    step = next(step for step in goal.steps if step.id == step_id)
    if not step.open or step.status == status:
        raise Gone(_(_STEP_ALREADY[step.status]))
    _report(turn, await steps.mark_step(turn, goal, step, status))


async def _set_status(status: GoalStatus, turn: Turn, goal_id: int) -> None:
    goal = await _unfinished(turn, goal_id)
    if goal.status == status or (status == "archived" and goal.next_step):
        raise Gone
    _report(turn, await goal_actions.set_goal_status(turn, goal, status))


async def _smaller(turn: Turn, goal_id: int) -> None:
    _report(turn, await steps.make_smaller(turn, await _unfinished(turn, goal_id)))


async def _replan(turn: Turn, goal_id: int) -> None:
    """Re-plan at once if there is time to spare. Near or past the deadline, ask whether that stays."""
    goal = await _unfinished(turn, goal_id)
    if goal.deadline is None or goal.deadline - turn.now > timedelta(days=2):
        return _report(turn, await goal_actions.replan_goal(turn, goal))
    keep = [button(_("Keep the deadline"), "goal_extend", goal.id, 0)] if goal.deadline > turn.now else []
    later = [button(_(label), "goal_extend", goal.id, days) for days, label in _EXTENSIONS.items()]
    day = turn.caller.local + timedelta(days=60)
    date = formatting.calendar_date(day, "MMMd" if day.year == turn.caller.local.year else "yMMMd")
    hint = _(
        "When should it be due? For another date: {example}",
        example=_("/goal replan {number} by {date}", number=goal.number, date=date),
    )
    turn.rewrite(say(messages.heading(goal, turn.caller), "\n", hint, buttons=[later, keep]))


async def _extend(turn: Turn, goal_id: int, days: int) -> None:
    deadline = wall_time(turn.caller.local.date() + timedelta(days=min(days, 365)), LAST_MINUTE, turn.caller.zone)
    _report(turn, await goal_actions.replan_goal(turn, await _unfinished(turn, goal_id), deadline if days else None))


async def _drop(turn: Turn, goal_id: int) -> None:
    goal = await _unfinished(turn, goal_id)
    if goal.progress or len(await goals.timeline(turn.db, goal)) > 1:
        # Translators: “it” is a goal.
        raise Gone(_("It has changed since. To end it: /goal archive {number}", number=goal.number))
    # Translators: {outcome} is a whole sentence.
    turn.rewrite(_("Undone: {outcome}", outcome=(await goal_actions.drop_goal(turn, goal_id)).text))


async def _undo(turn: Turn, undo_id: int) -> None:
    result = await undo(turn, undo_id)
    turn.toast = _("Undone.")
    turn.rewrite(messages.plan(result.value, turn.caller) if isinstance(result.value, Goal) else result)


async def _answer_suggestion(wanted: bool, turn: Turn, suggestion_id: int) -> None:
    known = await suggested_goals.list_suggestions(turn.db, turn.user.id)
    if (found := next((each for each in known if each.id == suggestion_id and each.state != "closed"), None)) is None:
        raise Gone
    if wanted:
        deadline = found.deadline if found.deadline and found.deadline > turn.now else None
        new = NewGoal(found.title, deadline, source="extracted" if found.state == "new" else "user")
        turn.rewrite(await goal_actions.add_goal(turn, new))
    else:
        turn.rewrite(_("All right, I won't bring that up again."))
    await suggested_goals.close(turn.db, turn.user.id, suggestion_id)


async def _unfinished(turn: Turn, goal_id: int) -> Goal:
    """Return the goal unless it has ended. Only a command changes it then, never a button left over from before."""
    if (goal := await goals.get(turn.db, turn.user.id, goal_id)) is None:
        raise Gone
    if goal.status in _ENDED:
        raise Gone(_(_ENDED[goal.status]))
    return goal


def _report(turn: Turn, result: Result[GoalChange]) -> None:
    turn.toast = result.value.sentence
    turn.rewrite(result)


BUTTONS: dict[str, ButtonHandler] = {
    "goal": _open,
    "step": partial(_mark, "done"),
    "step_start": partial(_mark, "in progress"),
    "goal_smaller": _smaller,
    "goal_replan": _replan,
    "goal_extend": _extend,
    "goal_pause": partial(_set_status, "paused"),
    "goal_resume": partial(_set_status, "active"),
    "goal_complete": partial(_set_status, "done"),
    "goal_fail": partial(_set_status, "failed"),
    "goal_archive": partial(_set_status, "archived"),
    "goal_drop": _drop,
    "goal_undo": _undo,
    "wish_yes": partial(_answer_suggestion, True),
    "wish_no": partial(_answer_suggestion, False),
}
