"""Reads a message: a task and a schedule, or a question."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from itertools import product
from typing import Literal, get_args

from core.i18n import _, cached_by_language, lazy, ngettext
from core.schedule import Schedule, wall_time
from core.user import Caller, DateOrder
from language.en import words
from language.when.local_words import with_by_for_until
from language.when.notice import in_time_for, resolve_notice
from language.when.parts import NO_ANCHOR, ClockTime, DaysAhead, Times, exactly
from language.when.resolve import resolve
from language.when.scan import Scan, scan_text
from language.when.select_phrases import Selection, Selections, select_phrases
from language.when.slots import Slots
from language.when.task_text import task_of
from language.when.types import (
    MAX_TIMES,
    BeyondLimit,
    InThePast,
    Notice,
    OrderUnknown,
    ResolveContext,
    TimeOption,
    Unclear,
)
from language.when.which_hour import nearest_to
from language.word_list import current_word_list

MAX_TEXT_LENGTH = 4096
ASK_WHEN = lazy("When should I remind you?")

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
    notices: tuple[Notice, ...] = ()  # Where it comes ahead of an event: that of the schedule, or of each option.

    def notice_for(self, schedule: Schedule) -> Notice | None:
        return next((each for each in self.notices if each.schedules[0].first == schedule.first), None)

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


def read(
    text: str, caller: Caller, *, deadline: bool = False, given: Slots | None = None, moving: datetime | None = None
) -> Reading:
    """Split a message into a task and a schedule, or else a question about its time.

    `given` is the time that was said earlier; whatever the text does not replace is kept.
    For a `deadline`, a day or a month alone means its end.
    `moving` is the present time of a thing that the text moves, which "same time" and a bare hour go by.
    """
    if len(text) > MAX_TEXT_LENGTH:
        problem = ngettext(
            "That is too long: I read up to {count} character.",
            "That is too long: I read up to {count} characters.",
            MAX_TEXT_LENGTH,
        )
        return Reading("", ask=Clarification(problem, refusal=True))
    if deadline:
        text = _as_deadline(text)
    scan, verdict, intent = _scanned(text)
    choice = verdict.choices[0] if verdict.choices else Selection((), Slots())

    local = current_word_list()
    order = caller.date_order or ("day-first" if local and local.day_first else None)
    context = ResolveContext(caller.now, caller.zone, order, deadline, _leaning(scan), waiting=intent == "again")
    slots = _with_event_clock(scan, choice, context)
    if moving:
        slots = _as_moved(
            slots, moving.astimezone(caller.zone), context, same=any(each.key == "same" for each in scan.tokens)
        )
    reading = Reading(task_of(scan, choice.found), intent=intent, slots=slots)

    if slots.ahead and not (slots.has_time or (given and given.has_time and not reading.task)):
        ask = Clarification(_(NO_ANCHOR), usual_options(caller), _(ASK_WHEN))  # "the night before my flight"
        return Reading(task_of(scan, ()), ask=ask, unread=True, intent=intent, slots=replace(slots, ahead=None))
    if verdict.doubt:
        return _doubted(reading, text, given, context, caller)
    if not (reading.has_time or (choice.slots.nag and choice.slots.short_cadence)):
        opening = scan.key(scan.next_word(scan.opener_end))
        unread = scan.opener is not None and opening in words.TIME_OPENERS - {"later", "sometime", "this"}
        return replace(reading, ask=Clarification("", usual_options(caller), _(ASK_WHEN)), unread=unread)
    if given and (merged := _merged(given, slots)) != slots:
        combined = _resolve_reading(replace(reading, slots=merged), context, caller)
        if not (combined.ask and combined.ask.passed):  # Otherwise what was said before no longer applies.
            return combined
    return _resolve_reading(reading, context, caller)


def _as_deadline(text: str) -> str:
    """Return a text with "by" for its own language's "until", if that is then its one time."""
    if (reworded := with_by_for_until(text)) == text:
        return text
    scan, verdict, _intent = _scanned(reworded)
    opens_a_time = any(scan.key(run[0].start) == "by" for run in scan.times)
    return reworded if opens_a_time and len(verdict.choices) == 1 and not verdict.choices[0].slots.repeats else text


def _as_moved(slots: Slots, present: datetime, context: ResolveContext, *, same: bool) -> Slots:
    """Return a move's slots with the clock time that the thing's present one suggests."""
    if slots.same_time and same and not slots.times:
        return replace(slots, same_time=None, times=Times((ClockTime(present.hour, present.minute),)))
    if not slots.times or len(slots.times.clocks) > 1 or slots.times.end or slots.day_parts or slots.zone:
        return slots
    if context.leaning:
        return slots
    clock = nearest_to(slots.times.clocks[0], present.time())
    today = slots.day == DaysAhead(0) or (not (slots.has_day or slots.repeats) and present.date() <= context.today)
    slight = present > context.now and abs(clock.hour - present.hour) <= 1 and not slots.has_day
    if today and (clock.hour, clock.minute) <= (context.local.hour, context.local.minute) and not slight:
        return slots
    return replace(slots, times=Times((clock,)))


def _leaning(scan: Scan) -> Literal["am", "pm"] | None:
    """Return the half of the day that a message suggests for an hour with no am or pm."""
    keys, local = {token.key for token in scan.tokens}, current_word_list()
    if keys & words.MORNING_TASKS:
        return "am"
    if keys & words.EVENING_TASKS:
        return "pm"
    return "am" if local and local.writes_24_hours and re.search(r"(?<!\d)[5-9][:.]\d\d", scan.text) else None


def _with_event_clock(scan: Scan, choice: Selection, context: ResolveContext) -> Slots:
    """Return the chosen slots, allowing for a clock time that only describes the event: "my 8am meeting"."""
    slots = choice.slots
    if slots.times or slots.delay or context.deadline or not (clock := scan.described_clock(choice.found)):
        return slots
    if slots.ahead:
        return replace(slots, times=Times((clock,)))
    if (slots.has_day or slots.repeats) and not slots.short_cadence:
        with suppress(Unclear, OrderUnknown, BeyondLimit):
            return in_time_for(clock, slots, context)
    return slots


def _doubted(reading: Reading, text: str, given: Slots | None, context: ResolveContext, caller: Caller) -> Reading:
    """Return a reading that asks, with an option for each way in which the text can be read."""
    scan, verdict = _scanned(text)[:2]
    readings = [(_merged(given, each.slots) if given else each.slots, each.found) for each in verdict.choices]
    for slots, _found in readings:
        if slots.count and slots.count.times > MAX_TIMES:
            return _resolve_reading(replace(reading, slots=slots), context, caller)
    options = [option for slots, found in readings for option in _options(slots, context, caller, task_of(scan, found))]
    every_time = [found for each in verdict.choices for found in each.found]
    task = task_of(scan, every_time) if len(verdict.choices) > 1 else reading.task
    # Of two readings with the same time, the one that keeps more of the task is offered.
    fullest = {each.schedule: each for each in sorted(options, key=lambda each: len(each.task))}
    offered = tuple(dict.fromkeys(fullest[each.schedule] for each in options))
    problem = _(verdict.doubt, words=verdict.doubted) if verdict.doubt else ""
    ask = Clarification(problem, offered or usual_options(caller), _(ASK_WHEN))
    return replace(
        reading, task=task, ask=ask, notices=_notices([slots for slots, _found in readings], context, caller)
    )


def _notices(readings: Sequence[Slots], context: ResolveContext, caller: Caller) -> tuple[Notice, ...]:
    """Return the notice of each unclear reading that asks for some, in each order that its date may have."""
    notices = []
    for slots, order in product(readings, [context.date_order] if context.date_order else get_args(DateOrder)):
        with suppress(Unclear, BeyondLimit):
            notices += [resolve_notice(slots, replace(context, date_order=order), caller)] if slots.ahead else []
    return tuple(notices)


@cached_by_language(8)
def _scanned(text: str) -> tuple[Scan, Selections, Intent | None]:
    """Scan a message and select its time phrases. Cached, since several handlers read the same message."""
    return (scan := scan_text(text)), select_phrases(scan), _intent(scan)


def scanned(text: str) -> Scan:
    return _scanned(text)[0]


def declines(text: str) -> bool:
    """Whether the text asks not to be reminded."""
    return bool(_STOP.match(text)) and not text.lstrip().startswith("/")


def read_time(
    text: str, caller: Caller, *, deadline: bool = False, given: Slots | None = None, moving: datetime | None = None
) -> Reading:
    """Read what should be a time and nothing else."""
    reading = read(text, caller, deadline=deadline, given=given, moving=moving)
    if reading.task and not reading.ask:
        problem = _("I don't understand “{words}” as a time.", words=reading.task)
        return replace(reading, schedule=None, ask=Clarification(problem))
    return reading


def _resolve_reading(reading: Reading, context: ResolveContext, caller: Caller) -> Reading:
    try:
        if reading.slots.ahead:
            notice = resolve_notice(reading.slots, context, caller)
            return replace(reading, schedule=notice.schedules[0], notices=(notice,))
        resolved = resolve(reading.slots, context)
        return replace(reading, schedule=resolved.schedule, other=resolved.other, loose=resolved.loose)
    except BeyondLimit as limit:
        ask = Clarification(str(limit), refusal=True)
    except OrderUnknown:
        options = tuple(_options(reading.slots, context, caller))
        reading = replace(reading, notices=_notices([reading.slots], context, caller))
        # Translators: The order is that of day and month in a date such as 03/04.
        ask = Clarification(_("Which date do you mean?"), options, _("I'll remember the order."))
    except Unclear as unclear:
        options = tuple(_options(reading.slots, context, caller)) or usual_options(caller)
        ask = Clarification(str(unclear), options, _(ASK_WHEN), passed=isinstance(unclear, InThePast))
    return replace(reading, ask=ask)


def is_whole_time(phrase: str, message: str) -> bool:
    """Whether a phrase is one of several times in a message, whole, and not a piece of its only one."""
    runs = [each.casefold() for each in scanned(message).time_words]
    return len(runs) > 1 and any(run.endswith(phrase) and len(run) - len(phrase) <= 3 for run in runs)


def slots_at(moment: datetime, caller: Caller) -> Slots:
    """Return the slots that name an instant, to be `given` to a reading that changes a part of it."""
    local = moment.astimezone(caller.zone)
    return Slots(day=exactly(local.date()), times=Times((ClockTime(local.hour, local.minute),)))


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
    if new.ahead and not new.has_time:
        return replace(given, ahead=new.ahead, vague=None)
    if (new.delay and not new.delay.length.dated) or new.short_cadence or (new.times and new.times.clocks[0].or_length):
        return kept
    if not new.has_clock:
        return replace(kept, times=given.times, day_parts=given.day_parts, zone=new.zone or given.zone)
    if new.has_day or new.repeats:
        return kept
    changed = {name: getattr(kept, name) for name in ("times", "day_parts", "zone", "nag", "via", "goal")}
    return replace(given, vague=None, **changed)


def _options(slots: Slots, context: ResolveContext, caller: Caller, task: str = "") -> Iterator[TimeOption]:
    """Yield a time to offer for each way in which unclear slots can be read."""
    try:
        yield TimeOption(_first_schedule(slots, context, caller), task)
    except OrderUnknown:
        for order in get_args(DateOrder):
            for option in _options(slots, replace(context, date_order=order), caller, task):
                yield replace(option, date_order=order)
    except Unclear as unclear:
        yield from (TimeOption(Schedule(moment), task) for moment in unclear.moments if moment > context.now)
        for day in unclear.days:
            with suppress(Unclear, OrderUnknown, BeyondLimit):
                yield TimeOption(_first_schedule(replace(slots, day=exactly(day), weekday=None), context, caller), task)
    except BeyondLimit:
        return


def _first_schedule(slots: Slots, context: ResolveContext, caller: Caller) -> Schedule:
    return resolve_notice(slots, context, caller).schedules[0] if slots.ahead else resolve(slots, context).schedule
