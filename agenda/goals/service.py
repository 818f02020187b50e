"""Finds goals and their steps by the words that name them, and stores changes with what it takes to undo them."""

import re
from dataclasses import dataclass, replace

from agenda.reminders.service import follow_goal
from core.errors import Refusal
from core.i18n import _, lazy, ngettext
from core.message import clip
from core.user import Caller
from language.keywords import word_overlap
from storage import goals, undo
from storage.codec import Codec
from storage.database import Database
from storage.goals import Goal, Step

MAX_TITLE_LENGTH = 300
MAX_DETAIL_LENGTH = 1000
MAX_STEPS = 30

_RESUME_FIRST = {
    "done": lazy("Goal {number} is done. Resume it first."),
    "failed": lazy("Goal {number} is failed. Resume it first."),
    "archived": lazy("Goal {number} is archived. Resume it first."),
}

# A goal before and after, and the change in words, which older records lack.
_UndoDetail = tuple[Goal, Goal, str] | tuple[Goal, Goal]
_BEFORE_AND_AFTER = Codec[_UndoDetail](_UndoDetail)


@dataclass(frozen=True)
class GoalChange:
    goal: Goal
    what: str  # The change in words, as in the goal's timeline.
    undo_id: int

    @property
    def sentence(self) -> str:
        return f"{self.what.removesuffix('.')}."  # A date such as "12 Sept." has its own full stop.


async def find_goal(db: Database, caller: Caller, which: str | int) -> Goal:
    """Find a goal by its number or by words of its title. Raises Refusal unless exactly one matches."""
    which = re.sub(r"(?i)^goal\b", "", str(which).strip()).strip().removeprefix("#")
    if which.isdecimal():
        if goal := await goals.by_number(db, caller.user_id, int(which[:20])):
            return goal
        raise Refusal(_("You have no goal {number}.", number=clip(which, 20)))
    known = await goals.listed(db, caller.user_id)
    words = re.sub(r"\bgoals?\b", "", which.casefold()).strip()
    found = [goal for goal in known if not words or word_overlap(words, goal.title) > 0.5]
    if words and not found:
        everything = await goals.listed(db, caller.user_id, ended_too=True)
        found = [goal for goal in everything if word_overlap(words, goal.title) > 0.5]
    if len(found) != 1:
        listing = "".join(f"\n{goal.number}. {goal.title}" for goal in found or known)
        raise Refusal(_("Which goal? Give its number:") + listing if known else _("You have no goals under way."))
    return found[0]


def find_step(goal: Goal, which: str = "", *, finished: bool = False) -> Step:
    """Find a step by its number or words of its title. With neither: the next open one, or the last `finished`."""
    if not (which := which.strip()):
        found = [s for s in goal.steps if not s.open][-1:] if finished else [s for s in goal.steps if s.open][:1]
        if not found and finished:
            raise Refusal(_("Goal {number} has no finished step.", number=goal.number))
        if not found:
            raise Refusal(_("Goal {number} has no open step.", number=goal.number))
    elif which.isdecimal():
        found = list(goal.steps[int(which[:9]) - 1 : int(which[:9])])
    else:
        scores = {step: word_overlap(which, step.title) for step in goal.steps}
        found = [step for step, score in scores.items() if score == max(scores.values()) > 0.5]
    if len(found) != 1:
        listing = "".join(f"\n{n}. {step.title}" for n, step in enumerate(goal.steps, 1))
        raise Refusal(_("Which step of goal {number}? Give its number:", number=goal.number) + listing)
    return found[0]


async def save_change(db: Database, caller: Caller, before: Goal, after: Goal, what: str) -> GoalChange:
    if before.status == after.status and before.status in _RESUME_FIRST:
        raise Refusal(_(_RESUME_FIRST[before.status], number=before.number))
    async with db.transaction():
        stored = await _save(db, caller, after, what)
        detail = _BEFORE_AND_AFTER.dump((before, stored, what))
        undo_id = await undo.add(db, caller.user_id, "goals", detail, caller.now, key=f"goal {stored.id}")
    return GoalChange(stored, what, undo_id)


async def undo_change(db: Database, caller: Caller, detail: str) -> tuple[Goal, str] | None:
    """Put back the goal of an undo record, and return it with the change in words, or None if it has changed since."""
    stored = _BEFORE_AND_AFTER.load(detail)
    # Translators: stands for {change} in “Undid a change: {change}”.
    before, after, what = stored[0], stored[1], stored[2] if len(stored) == 3 else _("the last one")
    current = await goals.get(db, caller.user_id, after.id)
    if current and replace(current, touched_at=after.touched_at) == after:
        return await _save(db, caller, before, _("Undid a change: {change}", change=what)), what
    return None


def checked_text(text: str, longest: int = MAX_TITLE_LENGTH) -> str:
    if not (text := " ".join(text.split())):
        raise Refusal(_("That needs some words."))
    if len(text) > longest:
        raise Refusal(
            ngettext(
                "That is too long. Could you say it in {count} character or fewer?",
                "That is too long. Could you say it in {count} characters or fewer?",
                longest,
            )
        )
    return text


async def _save(db: Database, caller: Caller, goal: Goal, what: str) -> Goal:
    stored = await goals.save(db, replace(goal, touched_at=caller.now), what, caller.now)
    await follow_goal(db, caller, stored)
    return stored
