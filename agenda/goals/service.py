"""Stores and changes goals. Every function returns the goal as it was stored, and every change can be undone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from agenda.goals.plan import GoalPlanner, even_steps, schedule_steps
from agenda.reminders.service import follow_goal
from core import formatting
from core.errors import Refusal, ZoneNeeded
from core.message import clip
from core.user import Caller
from language import when
from language.keywords import entity_name, word_overlap
from storage import goals, memories, research, undo
from storage.codec import Codec
from storage.database import Database
from storage.goals import Goal, GoalSource, GoalStatus

MAX_TITLE_LENGTH = 300
MAX_DETAIL_LENGTH = 1000
MAX_GOALS = 100  # Under way or paused.
MAX_STEPS = 30

_BEFORE_AND_AFTER = Codec[tuple[Goal, Goal]](tuple[Goal, Goal])
_VERBS = {
    "active": "Resumed",
    "paused": "Paused",
    "done": "Completed",
    "failed": "Marked failed",
    "archived": "Archived",
}


@dataclass(frozen=True)
class Change:
    goal: Goal
    what: str  # As the timeline has it.
    undo_id: int


async def add(
    db: Database,
    caller: Caller,
    planner: GoalPlanner | None,
    title: str,
    deadline: datetime | None = None,
    *,
    steps: Sequence[str] = (),
    priority: int = 3,
    description: str = "",
    motivation: str = "",
    source: GoalSource = "user",
) -> Goal:
    """With a coach and no `steps` this waits for a model, so a transaction around it must not have written yet."""
    if not caller.zone_known:
        raise ZoneNeeded
    _check_priority(priority)
    if len(steps) > MAX_STEPS:
        raise Refusal(f"A goal can have up to {MAX_STEPS} steps.")
    if len(await goals.listed(db, caller.user_id)) >= MAX_GOALS:
        raise Refusal(f"You have {MAX_GOALS} goals under way or paused, which is the limit. Complete or archive one.")
    goal = Goal(
        *(caller.user_id, checked(title), caller.now, caller.now, deadline),
        steps=even_steps([checked(step) for step in steps], deadline, caller),
        description=checked(description, MAX_DETAIL_LENGTH) if description.strip() else "",
        motivation=checked(motivation, MAX_DETAIL_LENGTH) if motivation.strip() else "",
        priority=priority,
        source=source,
        planned_by="user" if steps else "general",
    )
    if planner and not steps:
        async with db.paused():
            plan = await planner.decompose(goal, caller)
        if plan:
            goal = replace(goal, steps=plan.steps, risks=plan.risks, first_action=plan.first_action, planned_by="model")
    async with db.transaction():
        goal = await goals.save(
            db, replace(goal, steps=schedule_steps(goal.steps, deadline, caller)), "Created", caller.now
        )
        await memories.name_goal(db, caller.user_id, entity_name(goal.title), goal.id)
        await research.enqueue(db, goal, "creation")
    return goal


async def find(db: Database, caller: Caller, which: str | int) -> Goal:
    """By its number, or by words of its title."""
    which = re.sub(r"(?i)^goal\b", "", str(which).strip()).strip().removeprefix("#")
    if which.isdecimal():
        if goal := await goals.by_number(db, caller.user_id, int(which[:20])):
            return goal
        raise Refusal(f"You have no goal {clip(which, 20)}.")
    known = await goals.listed(db, caller.user_id)
    words = which.casefold().replace("goal", "").strip()
    found = [goal for goal in known if not words or word_overlap(words, goal.title) > 0.5]
    if words and not found:
        everything = await goals.listed(db, caller.user_id, ended_too=True)
        found = [goal for goal in everything if word_overlap(words, goal.title) > 0.5]
    if len(found) != 1:
        listing = "".join(f"\n{goal.number}. {goal.title}" for goal in found or known)
        raise Refusal(f"Which goal? Give its number:{listing}" if known else "You have no goals under way.")
    return found[0]


def as_deadline(words: str, caller: Caller) -> str:
    """In a form that the grammar can't take for a clock time or a name, as it would "2028", "03/04" or "May"."""
    bare = re.sub(r"(?i)^(?:by|before|in)\s+(?=\d{4}$|\d+/|q\d)", "", words.strip())
    if re.fullmatch(r"20\d\d", bare):
        return f"{bare}-12-31"
    if quarter := re.fullmatch(r"(?i)q([1-4])( 20\d\d)?", bare):
        return f"by {('March', 'June', 'September', 'December')[int(quarter[1]) - 1]}{quarter[2] or ''}"
    if re.match(r"\d+/\d", bare):
        return f"on {bare}"
    with_by = when.read(f"by {bare}", caller, deadline=True)
    return f"by {bare}" if with_by.has_time and not with_by.task else bare


def deadline_from(words: str, caller: Caller) -> datetime | None:
    if not words.strip():
        return None
    if not caller.zone_known:
        raise ZoneNeeded
    reading = when.read_time(as_deadline(words, caller), caller, deadline=True)
    if reading.schedule is None or reading.schedule.repeat:
        problem = reading.ask.problem if reading.ask else ""
        raise Refusal(f"{problem or 'I can’t read that deadline.'} Give a date such as “1 March”.")
    return reading.schedule.first


async def set_status(db: Database, caller: Caller, goal: Goal, status: GoalStatus) -> Change:
    if goal.status == status:
        raise Refusal(f"Goal {goal.number} is {status} already.")
    return await change(db, caller, goal, replace(goal, status=status), _VERBS[status])


async def set_priority(db: Database, caller: Caller, goal: Goal, priority: int) -> Change:
    _check_priority(priority)
    return await change(db, caller, goal, replace(goal, priority=priority), f"Priority set to {priority}")


async def rename(db: Database, caller: Caller, goal: Goal, title: str) -> Change:
    return await change(db, caller, goal, replace(goal, title=checked(title)), "Renamed")


async def replan(db: Database, caller: Caller, goal: Goal, deadline: datetime | None = None) -> Change:
    """Spread what remains over the time that is left, or up to a new deadline."""
    if deadline is None and goal.deadline and goal.deadline <= caller.now:
        raise Refusal(f"Its deadline has passed, so I need a new one, as in: /goal replan {goal.number} by 1 March")
    what = f"Re-planned to finish by {formatting.day(deadline, caller)}" if deadline else "Re-planned"
    deadline = deadline or goal.deadline
    return await change(
        db, caller, goal, replace(goal, deadline=deadline, steps=schedule_steps(goal.steps, deadline, caller)), what
    )


async def change(db: Database, caller: Caller, before: Goal, after: Goal, what: str) -> Change:
    if before.status == after.status and before.status not in ("active", "paused"):
        raise Refusal(f"Goal {before.number} is {before.status}. Resume it first.")
    async with db.transaction():
        stored = await _save(db, caller, after, what)
        undo_id = await undo.add(db, caller.user_id, "goals", _BEFORE_AND_AFTER.dump((before, stored)), caller.now)
    return Change(stored, what, undo_id)


async def undo_change(db: Database, caller: Caller, undo_id: int) -> Goal | None:
    """Undo a change. None if that was done already, or if the goal has changed since."""
    if detail := await undo.take(db, caller.user_id, "goals", undo_id):
        before, after = _BEFORE_AND_AFTER.load(detail)
        current = await goals.get(db, caller.user_id, after.id)
        if current and replace(current, touched_at=after.touched_at) == after:
            return await _save(db, caller, before, "Undid the last change")
    return None


async def drop(db: Database, caller: Caller, goal: Goal) -> None:
    """Delete it as if it had never been, which its reminders could not outlive."""
    await follow_goal(db, caller, replace(goal, status="archived"))
    await goals.delete(db, caller.user_id, goal.id)


def checked(text: str, longest: int = MAX_TITLE_LENGTH) -> str:
    if not (text := " ".join(text.split())):
        raise Refusal("That needs some words.")
    if len(text) > longest:
        raise Refusal(f"That is too long. Could you say it in {longest:,} characters or fewer?")
    return text


def _check_priority(priority: int) -> None:
    if not 1 <= priority <= 5:
        raise Refusal("A priority runs from 1, which is critical, to 5.")


async def _save(db: Database, caller: Caller, goal: Goal, what: str) -> Goal:
    stored = await goals.save(db, replace(goal, touched_at=caller.now), what, caller.now)
    await follow_goal(db, caller, stored)
    return stored
