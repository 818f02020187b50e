"""How goals read in the chat."""

from collections.abc import Sequence

from agenda.when.once import LAST_MINUTE
from core import wording
from core.message import Button, Message, Text, bold, button, clip, compose, joined, say
from core.user import Caller
from storage.goals import Goal, Step

_BAR_CELLS = 9
_MOST_BUTTONS = 8


def plan(goal: Goal, caller: Caller, *, undo: bool = False) -> Message:
    steps = [f"{'✓' if step.status == 'done' else '•'} {_dated(step, caller)}" for step in goal.steps]
    lines: list[str | Text] = [_heading(goal, caller), progress(goal), *steps]
    step = goal.next_step
    buttons = [button("Next step done", "step", step.id)] if step else []
    return say(joined("\n", lines), buttons=[buttons + [button("Undo", "goal_undo", goal.id)] * undo])


def overview(goals: Sequence[Goal], caller: Caller) -> Message:
    if not goals:
        return say("No goals under way. Add one like this: /goal add Write the report by ", _example_date(caller))
    blocks = [compose(_heading(goal, caller), "\n", standing(goal, caller)) for goal in goals]
    return say(joined("\n\n", blocks), buttons=[[_open_button(goal)] for goal in goals[:_MOST_BUTTONS]])


def standing(goal: Goal, caller: Caller) -> str:
    step = goal.next_step
    return f"{progress(goal)}\n" + (f"Next: {_dated(step, caller)}" if step else "Every step is done. Well done! 🎉")


def progress(goal: Goal) -> str:
    filled = round(goal.progress * _BAR_CELLS)
    return f"{'▰' * filled}{'▱' * (_BAR_CELLS - filled)} {goal.progress:.0%}"


def due(goal: Goal, caller: Caller) -> str:
    if goal.deadline is None:
        return "no deadline"
    whole_day = goal.deadline.astimezone(caller.zone).time() == LAST_MINUTE
    when = (wording.brief_day if whole_day else wording.brief_moment)(goal.deadline, caller)
    return f"due {when}" if goal.deadline > caller.now else f"was due {when}"


def _heading(goal: Goal, caller: Caller) -> Text:
    return compose(f"🎯 {goal.number}. ", bold(goal.title), f" ({due(goal, caller)})")


def _dated(step: Step, caller: Caller) -> str:
    overdue = ", overdue" if step.status == "todo" and step.due_at < caller.now else ""
    return f"{step.title} ({wording.brief_day(step.due_at, caller)}{overdue})"


def _open_button(goal: Goal) -> Button:
    return button(clip(f"{goal.number}. {goal.title}", 40), "goal", goal.number)


def _example_date(caller: Caller) -> str:
    return f"{caller.local.year + 1}-03-01"
