"""Reads a message: a task and a schedule, or a question."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Literal, get_args

from core.schedule import Pick, Schedule, wall_time
from core.user import Caller, DateOrder
from language.en import words
from language.when.parts import ClockTime, Dates, Month, Times
from language.when.resolve import resolve
from language.when.scan import Scan
from language.when.select_phrases import Selection, Selections, select_phrases
from language.when.slots import Slots
from language.when.task_text import task_of
from language.when.types import BeyondLimit, InThePast, OrderUnknown, ResolveContext, TimeOption, Unclear

MAX_TEXT_LENGTH = 4096
ASK_WHEN = "When should I remind you?"

Intent = Literal["remind", "hint", "again", "question", "stop"]

# A refusal counts only with no request before or after it: "remind me to tell Bo not to remind me" is one.
_STOP = re.compile(
    r"(?:(?!remind|(?:nudge|ping|alert|notify|wake|nag|bug) me).)*?\b(?:"
    r"(?:(?<!why )(?:do|did|wo|need|should)n['’]?t|(?<!why )(?<!if )(?<!or )not|never|no (?:longer|need|more))"
    r"(?: +(?:ever|really|need|have|want|bother|keep|you|for|to|be|set|send|give|me|a|any|the|that|this|my))*"
    r" +(?:remind\w*|(?:nudg|ping|alert|notify|wak|nag|bug|tell)\w* me|alarms?)"
    r"|(?:stop|quit) +(?:reminding|nagging|nudging|pinging)|no +reminders?)\b"
    r"(?!.*(?:[,.;!] |\b(?:so|but|just|please) )remind me\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Clarification:
    problem: str  # Empty where no time was given.
    options: tuple[TimeOption, ...] = ()
    then: str = ""  # What the chat adds to the problem, since it can take an answer.
    refusal: bool = False  # Past a limit: no answer would help.
    passed: bool = False

    @property
    def question(self) -> str:
        return f"{self.problem} {self.then}".strip()


@dataclass(frozen=True)
class Reading:
    """What a message says: its task, and either a schedule or a question to `ask`."""

    task: str
    schedule: Schedule | None = None
    ask: Clarification | None = None
    other: datetime | None = None  # The second most likely reading.
    loose: bool = False  # The user said only "today", so the hour is the bot's choice.
    unread: bool = False  # It seems to speak of a time, in words that no rule knows.
    intent: Intent | None = None
    slots: Slots = field(default_factory=Slots)

    @property
    def has_time(self) -> bool:
        return self.slots.has_time or bool(self.slots.vague or self.slots.ahead)

    @property
    def may_request(self) -> bool:
        return self.intent not in ("question", "stop")

    @property
    def needs_zone(self) -> bool:
        """Whether the time depends on the user's zone, as all but elapsed time does."""
        slots = replace(self.slots, short_cadence=None, lasting=None)
        if slots.times and slots.times.clocks[0].or_length:
            slots = replace(slots, times=None)
        elapsed = slots.delay is None or not slots.delay.length.dated
        return not elapsed or replace(slots, delay=None).has_time or slots.until is not None


def read(text: str, caller: Caller, *, deadline: bool = False, given: Slots | None = None) -> Reading:
    """Split a message into a task and a schedule, or else a question about its time.

    `given` is the time that was said earlier; whatever the text does not replace is kept.
    For a `deadline`, a day or a month alone means its end.
    """
    if len(text) > MAX_TEXT_LENGTH:
        problem = f"That is too long: I read up to {MAX_TEXT_LENGTH:,} characters."
        return Reading("", ask=Clarification(problem, refusal=True))
    scan, verdict, intent = _scanned(text)
    choice = verdict.choices[0] if verdict.choices else Selection((), Slots())
    keys = {token.key for token in scan.tokens}
    leaning: Literal["am", "pm"] | None = (
        "am" if keys & words.MORNING_TASKS else "pm" if keys & words.EVENING_TASKS else None
    )
    context = ResolveContext(caller.now, caller.zone, caller.date_order, deadline, leaning, waiting=intent == "again")
    reading = Reading(task_of(scan, choice.found), intent=intent, slots=choice.slots)

    if verdict.doubt:
        readings = [(_merged(given, each.slots) if given else each.slots, each.found) for each in verdict.choices]
        options = tuple(
            option for slots, found in readings for option in _options(slots, context, task_of(scan, found))
        )
        every_time = [found for each in verdict.choices for found in each.found]
        task = task_of(scan, every_time) if len(verdict.choices) > 1 else reading.task
        return replace(reading, task=task, ask=Clarification(verdict.doubt, options or usual_options(caller), ASK_WHEN))
    if not (reading.has_time or (choice.slots.nag and choice.slots.short_cadence)):
        opening = scan.key(scan.next_word(scan.opener_end))
        unread = scan.opener is not None and opening in words.TIME_OPENERS - {"later", "sometime", "this"}
        return replace(reading, ask=Clarification("", usual_options(caller), ASK_WHEN), unread=unread)
    if given and (merged := _merged(given, choice.slots)) != choice.slots:
        combined = _resolve_reading(replace(reading, slots=merged), context, caller)
        if not (combined.ask and combined.ask.passed):  # Otherwise what was said before no longer applies.
            return combined
    return _resolve_reading(reading, context, caller)


@lru_cache(8)
def _scanned(text: str) -> tuple[Scan, Selections, Intent | None]:
    """Scan a message and select its time phrases. Cached, since several handlers read the same message."""
    return (scan := Scan(text)), select_phrases(scan), _intent(scan)


def declines(text: str) -> bool:
    """Whether the text asks not to be reminded."""
    return bool(_STOP.match(text)) and not text.lstrip().startswith("/")


def read_time(text: str, caller: Caller, *, deadline: bool = False, given: Slots | None = None) -> Reading:
    """Read what should be a time and nothing else."""
    reading = read(text, caller, deadline=deadline, given=given)
    if reading.task and not reading.ask:
        return replace(reading, schedule=None, ask=Clarification(f"I don't understand “{reading.task}” as a time."))
    return reading


def _resolve_reading(reading: Reading, context: ResolveContext, caller: Caller) -> Reading:
    try:
        resolved = resolve(reading.slots, context)
        return replace(reading, schedule=resolved.schedule, other=resolved.other, loose=resolved.loose)
    except BeyondLimit as limit:
        ask = Clarification(str(limit), refusal=True)
    except OrderUnknown:
        options = tuple(_options(reading.slots, context))
        ask = Clarification("Which date do you mean?", options, "I'll remember the order.")
    except Unclear as unclear:
        options = tuple(_options(reading.slots, context)) or usual_options(caller)
        ask = Clarification(str(unclear), options, ASK_WHEN, passed=isinstance(unclear, InThePast))
    return replace(reading, ask=ask)


def is_whole_time(phrase: str, message: str) -> bool:
    """Whether a phrase is one of several times in a message, whole, and not a piece of its only one."""
    scan = Scan(message)
    runs = [scan.quote(run[0].start, run[-1].end).casefold() for run in scan.times]
    return len(runs) > 1 and any(run.endswith(phrase) and len(run) - len(phrase) <= 3 for run in runs)


def slots_at(moment: datetime, caller: Caller) -> Slots:
    """Return the slots that name an instant, to be `given` to a reading that changes a part of it."""
    local = moment.astimezone(caller.zone)
    return Slots(day=_exactly(local.date()), times=Times((ClockTime(local.hour, local.minute),)))


def usual_options(caller: Caller) -> tuple[TimeOption, ...]:
    today = caller.local.date()
    morning = today + timedelta(days=caller.local.time() >= time(7))
    moments = [wall_time(morning, time(9), caller.zone), wall_time(today, time(18), caller.zone)]
    soon = caller.now + timedelta(hours=1)
    return tuple(TimeOption(Schedule(each)) for each in sorted([soon, *(m for m in moments if m > soon)]))


def _intent(scan: Scan) -> Intent | None:
    if declines(scan.text):
        return "stop"
    opening = scan.key(scan.next_word(scan.opener_end))
    if scan.opener:  # "remind me what I said" asks something else.
        asks = opening in ("what", "who", "how", "why", "where", "which") and not scan.times
        return "question" if asks else scan.opener.kind
    return "question" if opening in words.QUESTION_WORDS - {"do"} or scan.key(len(scan.tokens) - 1) == "?" else None


def _merged(given: Slots, new: Slots) -> Slots:
    kept = replace(new, nag=new.nag or given.nag, via=new.via or given.via, goal=new.goal or given.goal)
    if (new.delay and not new.delay.length.dated) or new.short_cadence or (new.times and new.times.clocks[0].or_length):
        return kept
    if not new.has_clock:
        return replace(kept, times=given.times, day_parts=given.day_parts, zone=new.zone or given.zone)
    if new.has_day or new.repeats:
        return kept
    changed = {name: getattr(kept, name) for name in ("times", "day_parts", "zone", "nag", "via", "goal")}
    return replace(given, vague=None, **changed)


def _options(slots: Slots, context: ResolveContext, task: str = "") -> Iterator[TimeOption]:
    """Yield a time to offer for each way in which unclear slots can be read."""
    try:
        yield TimeOption(resolve(slots, context).schedule, task)
    except OrderUnknown:
        for order in get_args(DateOrder):
            for option in _options(slots, replace(context, date_order=order), task):
                yield replace(option, date_order=order)
    except Unclear as unclear:
        yield from (TimeOption(Schedule(moment), task) for moment in unclear.moments if moment > context.now)
        for day in unclear.days:
            with suppress(Unclear, OrderUnknown, BeyondLimit):
                yield TimeOption(resolve(replace(slots, day=_exactly(day), weekday=None), context).schedule, task)
    except BeyondLimit:
        return


def _exactly(day: date) -> Dates:
    return Dates((Pick(day.day),), Month(day.month, day.year))
