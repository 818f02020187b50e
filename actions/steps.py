"""Changes to a goal's steps."""

from dataclasses import replace
from datetime import timedelta
from statistics import median

from agenda.goals.plan import TEN_MINUTES, GoalPlanner, schedule_steps
from agenda.goals.service import MAX_DETAIL_LENGTH, MAX_STEPS, MAX_TITLE_LENGTH, Change, change, checked
from core.errors import Refusal
from core.message import clip
from core.user import Caller
from language.keywords import word_overlap
from storage import goals
from storage.database import Database
from storage.goals import Goal, Step, StepStatus

VERBS: dict[str, StepStatus] = {"done": "done", "skip": "skipped", "start": "in progress", "reopen": "todo"}
_PAST = {"done": "Finished", "skipped": "Skipped", "in progress": "Started", "todo": "Reopened"}
_SMALL = "Spend ten minutes on: "


def pick(goal: Goal, which: str = "", *, finished: bool = False) -> Step:
    """By its number or words of its title. With neither: the next open step, or the last `finished` one."""
    if not (which := which.strip()):
        found = (
            [step for step in reversed(goal.steps) if not step.open][:1]
            if finished
            else [s for s in goal.steps if s.open][:1]
        )
        if not found:
            raise Refusal(f"Goal {goal.number} has no {'finished' if finished else 'open'} step.")
    elif which.isdecimal():
        found = list(goal.steps[int(which[:9]) - 1 : int(which[:9])])
    else:
        scores = {step: word_overlap(which, step.title) for step in goal.steps}
        found = [step for step, score in scores.items() if score == max(scores.values()) > 0.5]
    if len(found) != 1:
        listing = "".join(f"\n{n}. {step.title}" for n, step in enumerate(goal.steps, 1))
        raise Refusal(f"Which step of goal {goal.number}? Give its number:{listing}")
    return found[0]


async def mark(db: Database, caller: Caller, goal: Goal, step: Step, status: StepStatus) -> Change:
    if step.status == status:
        raise Refusal(f"“{step.title}” is {'open' if status == 'todo' else status} already.")
    marked = _with(goal, step, replace(step, status=status, changed_at=caller.now))
    return await change(db, caller, goal, marked, f"{_PAST[status]} “{step.title}”")


async def add(db: Database, caller: Caller, goal: Goal, title: str) -> Change:
    """It goes last, and the open steps make room for it."""
    _check_room(goal)
    step = Step(checked(title), caller.now, median(step.effort_days for step in goal.steps))
    grown = replace(_own(goal), steps=schedule_steps([*goal.steps, step], goal.deadline, caller))
    return await change(db, caller, goal, grown, f"Added “{step.title}”")


async def rename(db: Database, caller: Caller, goal: Goal, step: Step, title: str) -> Change:
    renamed = replace(step, title=checked(title), reason="", general=False)
    return await change(db, caller, goal, _with(_own(goal), step, renamed), f"Renamed a step to “{renamed.title}”")


async def note(db: Database, caller: Caller, goal: Goal, step: Step, text: str) -> Change:
    noted = replace(step, notes=checked(f"{step.notes}; {text}" if step.notes else text, MAX_DETAIL_LENGTH))
    return await change(db, caller, goal, _with(goal, step, noted), f"Added a note to “{step.title}”")


async def move(db: Database, caller: Caller, goal: Goal, step: Step, position: int) -> Change:
    if not 1 <= position <= len(goal.steps):
        raise Refusal(f"Goal {goal.number} has steps 1 to {len(goal.steps)}.")
    order = [each for each in goal.steps if each != step]
    order.insert(position - 1, step)
    moved = replace(goal, steps=schedule_steps(order, goal.deadline, caller))
    return await change(db, caller, goal, moved, f"Made “{step.title}” step {position}")


async def make_smaller(db: Database, caller: Caller, planner: GoalPlanner | None, goal: Goal) -> Change:
    """Put ten minutes' worth of the next step ahead of it. With a coach this waits for a model, as `book.add` does."""
    step, title = pick(goal), None
    if step.effort_days <= TEN_MINUTES:
        raise Refusal(f"The next step takes just ten minutes already: {step.title}")
    _check_room(goal)
    if planner:
        async with db.paused():
            title = await planner.smaller(goal, step, caller)
        if await goals.get(db, caller.user_id, goal.id) != goal:
            raise Refusal("That goal changed while I was thinking, so I left it as it is.")
    small = Step(clip(title or _SMALL + step.title, MAX_TITLE_LENGTH), caller.now, 0.5, "Small enough to do now.")
    # It is due within a few waking hours, and the step that it was cut from is no longer overdue.
    [small] = schedule_steps([small], None, caller)
    due_at = min(small.due_at, goal.deadline) if goal.deadline and goal.deadline > caller.now else small.due_at
    at = goal.steps.index(step)
    rest = goal.steps[at:] if step.due_at >= due_at else schedule_steps(goal.steps[at:], goal.deadline, caller)
    small = replace(
        small, effort_days=TEN_MINUTES, due_at=min(due_at, max(rest[0].due_at, caller.now + timedelta(minutes=10)))
    )
    return await change(
        db, caller, goal, replace(goal, steps=(*goal.steps[:at], small, *rest)), f"Made it smaller: “{small.title}”"
    )


def _own(goal: Goal) -> Goal:
    return replace(goal, planned_by="user") if goal.planned_by == "general" else goal


def _with(goal: Goal, old: Step, new: Step) -> Goal:
    return replace(goal, steps=tuple(new if step == old else step for step in goal.steps))


def _check_room(goal: Goal) -> None:
    if len(goal.steps) >= MAX_STEPS:
        raise Refusal(f"A goal can have up to {MAX_STEPS} steps.")
