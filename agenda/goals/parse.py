"""Reads a goal as people type one: a title with its deadline, then a priority, a reason and steps, all optional."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from core import formatting
from core.errors import Refusal, ZoneNeeded
from core.i18n import _
from core.user import Caller
from language import when
from storage.goals import GoalSource

_PRIORITY = re.compile(
    r"[,\s—-]*\b(?:(?:priority:?\s*|p)(\d{1,3})|(top|high|low) priority)\b(?=\s*(?:$|,|--|—|by\b|because\b))", re.I
)
_PRIORITIES = {"top": 1, "high": 2, "low": 4}
_BY = re.compile(r",?\s+(?:due by|by|before|due|(?:--|—)?deadline:?)\s+", re.IGNORECASE)
_MAX_PACE = timedelta(hours=1)  # A shorter delay is no deadline: "Run 5k in 25 minutes".
_CHORES = r"(?!(?:know|see|ask|hear|check|cancel|change|delete|remove|set|talk|be reminded|stop (?:the|my|this))\b)"
_STEPS = re.compile(r"[,.;\s]*\bsteps:\s*", re.IGNORECASE)
_BECAUSE = re.compile(r",?\s+because\s+", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
_WISH = re.compile(
    r"\s*(?:i(?:['’]d| would) (?:really )?(?:like|love)|i (?:really )?(?:want|plan|aim)|my goal is) to\s+(?=\S)"
    + _CHORES,
    re.I,
)


@dataclass(frozen=True)
class NewGoal:
    title: str
    deadline: datetime | None = None
    priority: int = 3
    motivation: str = ""
    steps: tuple[str, ...] = ()
    description: str = ""
    source: GoalSource = "user"


def parse_goal(text: str, caller: Caller) -> NewGoal:
    first, *lines = text.strip().splitlines() or [""]
    first, *inline = _STEPS.split(first, maxsplit=1)
    typed_steps = [*(re.split(r";" if ";" in inline[0] else ",", inline[0]) if inline else ()), *lines]
    steps = tuple(step for each in typed_steps if (step := _BULLET.sub("", _STEPS.sub("", each)).strip()))
    priority = _PRIORITY.search(first)
    title, *motivation = _BECAUSE.split(_PRIORITY.sub("", first, count=1), maxsplit=1)
    title, deadline = _with_deadline(wish_in(title) or title, caller)
    rank = 3 if priority is None else int(priority[1] or _PRIORITIES[priority[2].lower()])
    return NewGoal(title, deadline, rank, "".join(motivation), steps)


def wish_in(text: str) -> str | None:
    """Return the title in a wish: "Run a marathon in May" from "I'd like to run a marathon in May"."""
    rest = text[found.end() :] if (found := _WISH.match(text)) else ""
    return formatting.capitalized(rest) or None


def _with_deadline(text: str, caller: Caller) -> tuple[str, datetime | None]:
    # What follows the last "by" is the deadline, whatever else the title says: "Run every day by June".
    *head, tail = _BY.split(text)
    reading = when.read(as_deadline(tail, caller), caller, deadline=True)
    if head and reading.has_time and (reading.ask or not reading.task) and not re.fullmatch(r"\d{1,3}%?", tail):
        title = text[: [*_BY.finditer(text)][-1].start()]
    else:
        reading = when.read(re.sub(r"\bthis year$", "by the end of the year", text), caller, deadline=True)
        title = reading.task
        pace = reading.schedule and reading.slots.delay and reading.schedule.first < caller.now + _MAX_PACE
        if pace or reading.slots.repeats or not reading.slots.has_day or (reading.ask and not reading.ask.passed):
            return text, None
    if reading.ask:
        advice = _("Nothing is stored yet: send the goal again with a date such as “by 1 March”.")
        raise Refusal(f"{reading.ask.problem} {advice}")
    if not title:
        example = _("/goal add Write the report by tomorrow")
        raise Refusal(_("What is the goal? Put it before the date: {example}", example=example))
    return title, reading.schedule.first if reading.schedule else None


def as_deadline(words: str, caller: Caller) -> str:
    """Reword a deadline such as "2028", "03/04" or "May" so that the grammar can't take it for a time or a name."""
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
        problem = (reading.ask and reading.ask.problem) or _("I can’t read that deadline.")
        raise Refusal(f"{problem} " + _("Give a date such as “1 March”."))
    return reading.schedule.first
