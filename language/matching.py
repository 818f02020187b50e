"""Finds which of a user's stored things a request means, whatever their kind."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from difflib import SequenceMatcher
from functools import lru_cache
from typing import get_args

from core.errors import Refusal
from core.user import Caller
from language import when
from language.classifier import model
from language.en.grammar_words import EVERYTHING, IRREGULAR_VERBS, THING_NOUNS, VAGUE_NOUNS
from language.intents import ChatState, Intent, IntentKind, Thing, ThingKind
from language.keywords import keywords, stem
from language.when.describe import is_timer_title
from language.when.periods import days_meant

Period = tuple[datetime, datetime]

MAX_CHOICES = 6
_TIMED: tuple[ThingKind, ...] = ("reminder", "alarm", "timer", "commitment")
_APPLIES_TO: dict[IntentKind, tuple[ThingKind, ...]] = {
    IntentKind.CANCEL: (*_TIMED, "item", "habit", "goal", "sent"),
    IntentKind.MOVE: (*_TIMED, "item", "goal", "step", "sent"),
    IntentKind.RENAME: get_args(ThingKind),
    IntentKind.FINISH: (*_TIMED, "item", "habit", "goal", "step"),
    IntentKind.SKIP: ("reminder", "alarm", "commitment", "step"),
    IntentKind.PAUSE: ("reminder", "alarm", "habit", "goal"),
    IntentKind.RESUME: ("reminder", "alarm", "habit", "goal"),
    IntentKind.DONE_CHECK: ("reminder", "habit"),
    IntentKind.LIST_REMOVE: ("item",),
    IntentKind.LIST_TICK: ("item",),
    IntentKind.LIST_CLEAR: ("list",),
    IntentKind.LIST_DELETE: ("list",),
    IntentKind.STEP_ADD: ("goal",),
    IntentKind.AGENDA_FIND: (*_TIMED, "goal", "step"),
}
_TIME_SAYS_WHICH = (IntentKind.CANCEL, IntentKind.SKIP, IntentKind.RENAME, IntentKind.AGENDA_FIND)
_WHOLE_LIST = (IntentKind.LIST_CLEAR, IntentKind.LIST_DELETE)
_WEAKEST = 0.25  # Of a name's weight. With less in common, a thing is not even offered.
_SEVERAL = re.compile(r",\s*(?:and\s+)?|\s+(?:and|&)\s+", re.IGNORECASE)
_EXCEPT = re.compile(r"\s(?:except(?: for)?|apart from|but not|other than|(?<=all )but|(?<=ing )but)\s+(.+)", re.I)
_FROM_AND_TO = re.compile(r"(?:from |of )?(?!to )(.+?) ((?:to|until|till|back|forward|by) .+)", re.IGNORECASE)
_NUMBERED = re.compile(r"\b(goal|step)\s*#?(\d{1,3})\b", re.IGNORECASE)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NTH_STEP = re.compile(rf"\b({'|'.join(_ORDINALS)})\s+step\b", re.IGNORECASE)


def with_things(intent: Intent, state: ChatState) -> Intent:
    """Add the stored things that an intent is about, and the doubt if the user has to choose or confirm."""
    pool = _pool(intent, state)
    if intent.kind in _WHOLE_LIST or (intent.kind == IntentKind.RENAME and intent.list and not intent.what):
        return _with_list(intent, [each for each in state.things if each.kind == "list"], state)
    if numbered := _by_number(intent, state):
        return _decided(intent, numbered, sure=True)
    if intent.kind == IntentKind.FINISH and (steps := _steps_of_goal(intent, pool)):
        return _decided(intent, steps, sure=False)
    if exception := _EXCEPT.search(intent.text):
        return _all_but(intent, intent.text[: exception.start()], exception[1], state)
    if "overdue" in keywords(intent.text) and terms(intent.what) <= terms("overdue ones"):
        return _overdue(intent, pool, state.caller)
    if not terms(intent.what) and (name := _name_outside_arguments(intent, pool)):
        intent = replace(intent, what=name)
    name, moment = intent.what, intent.when if intent.kind in _TIME_SAYS_WHICH else ""
    if intent.kind == IntentKind.MOVE and (days := _from_and_to(intent.when, state.caller)):
        moment, intent = days[0], replace(intent, when=days[1])
    found, whole = by_name(name, pool)
    if not whole and (reading := _read_time(name, state.caller)).has_time:  # "The 3pm meeting".
        name, moment = reading.task, f"{name.replace(reading.task, '')} {moment}"
        found, whole = by_name(name, pool)
    if not terms(name) or (not found and _is_only_a_noun(name)):
        return _unnamed(intent, pool, moment.strip(), state)
    if whole and (exact := [each for each in found if terms(each.title) == terms(name)]) and _are_items(found):
        found = found if _means_all(intent) else exact  # "Milk" is not the oat milk.
    if not whole and len(names := _SEVERAL.split(name)) > 1:
        each_one = [with_things(replace(intent, what=each), state) for each in names[:20] if terms(each)]
        if all(each.sure for each in each_one):
            return replace(intent, things=tuple(dict.fromkeys(thing for each in each_one for thing in each.things)))
        found = list(dict.fromkeys([*found, *(thing for each in each_one for thing in each.things)]))
    if moment.strip() and found:
        then = _due_then(found, moment, state.caller)
        found, whole = then or found, whole and bool(then)
    if intent.kind == IntentKind.FINISH and not whole:
        found = [each for each in found if not _shares_only_the_verb(name, each)]
    if intent.kind == IntentKind.FINISH and found:
        found = [each for each in found if whole and _has_rung(each, state)][:1] or found
        whole = _is_reported_done(found[0], name, state, whole=whole)
    if whole and len(found) > 1 and _means_all(intent):
        return replace(intent, things=tuple(found), doubt="many")
    return _decided(intent, found, sure=whole)


def _overdue(intent: Intent, pool: Sequence[Thing], caller: Caller) -> Intent:
    """Read "clear the overdue stuff", which takes a tap. Repeats are spared, and so is what has all of today."""
    today = caller.midnight(caller.local.date())
    timed = (each for each in pool if each.kind in _TIMED and not each.repeat)
    things = tuple(each for each in timed if each.at and each.at < caller.now and each.at != today)
    return replace(intent, things=things, doubt="many" if things else "which")


def _steps_of_goal(intent: Intent, pool: Sequence[Thing]) -> list[Thing]:
    """Return the open steps of the goal in "did a step of the 10k", which does not finish the goal."""
    if "step" not in keywords(intent.text) or not (name := terms(intent.what)):
        return []
    return [each for each in pool if each.kind == "step" and name <= terms(each.within)]


def _shares_only_the_verb(report: str, thing: Thing) -> bool:
    """Whether a report is of the same deed to something else: "called Mum" and "call the bank"."""
    verb, said = report.casefold().partition(" ")[0], terms(report)
    title = terms(thing.title)
    has_objects = len(said) > 1 and len(title) > 1 and thing.kind != "habit"
    return is_past_form(verb) and has_objects and _shared(said, title) == terms(verb)


def is_past_form(word: str) -> bool:
    return word.endswith("ed") or word in IRREGULAR_VERBS


def _from_and_to(words: str, caller: Caller) -> tuple[str, str] | None:
    """Split a move's "today to Monday" into the day that says which things, and where they go."""
    if not (found := _FROM_AND_TO.fullmatch(words)):
        return None
    old, new = (_read_time(each, caller) for each in (found[1], found[2].partition(" ")[2]))
    names_a_day = old.slots.has_day and not (old.task or old.slots.delay or old.slots.repeats)
    is_a_range = old.slots.times and not new.slots.has_day  # "Friday 2 to 3pm".
    return (found[1], found[2]) if names_a_day and not is_a_range else None


def _are_items(things: Sequence[Thing]) -> bool:
    return all(each.kind == "item" for each in things)


def items_named(text: str, state: ChatState) -> tuple[str, list[Thing]]:
    """Split "got the milk, eggs and tea" into its opening and the later items, if each of those names exactly one."""
    opening, *names = _SEVERAL.split(text.rstrip(" .!"))
    items = [each for each in state.things if each.kind == "item"]
    found = [[each for each in items if terms(each.title) == terms(name)] for name in names[:20]]
    return opening, [each[0] for each in found] if all(len(each) == 1 for each in found) else []


def _all_but(intent: Intent, request: str, spared: str, state: ChatState) -> Intent:
    """Read "cancel everything except the dentist". Whatever it comes to takes a tap."""
    when_words = _EXCEPT.sub("", intent.when)
    when_words = when_words if when_words in request else ""
    whole = with_things(replace(intent, text=request, what="", when=when_words), state)
    rest = whole.things
    kept = {each for name in _SEVERAL.split(spared) for each in by_name(name, rest)[0]}
    if intent.kind == IntentKind.LIST_TICK and kept:  # "Everything" is the list that the exception is on.
        rest = tuple(each for each in rest if each.within in {one.within for one in kept})
    things = tuple(each for each in rest if each not in kept)
    return replace(intent, when=whole.when or intent.when, things=things, doubt="many" if things else "which")


def _name_outside_arguments(intent: Intent, pool: Sequence[Thing]) -> str:
    """Return the words of a stored title that the tagger has missed, so that "it" is not assumed in their place."""
    rest = intent.text
    for argument in filter(None, (intent.when, intent.new, intent.list)):
        rest = rest.replace(argument, " ")
    frame = model().frames[intent.kind]
    return " ".join(word for word in keywords(rest) if word not in frame and by_name(word, pool)[1])


def by_name(name: str, things: Sequence[Thing]) -> tuple[list[Thing], bool]:
    """Return the things that fit a name, best first, and whether they have all of its words.

    A word that few titles share counts for most: "gas" more than "bill".
    """
    if not (wanted := terms(name)):
        return [], False
    opening = re.compile("|".join(re.escape(each[:3]) for each in wanted | _other_forms(wanted)), re.IGNORECASE)
    shared = {each: _shared(wanted, terms(each.title)) for each in things if opening.search(each.title)}
    if whole := [each for each, words in shared.items() if words == wanted]:
        return sorted(whole, key=lambda each: len(each.title)), True
    uses = Counter(word for words in shared.values() for word in words)
    weights = {word: 1 / math.sqrt(uses[word] or 1) for word in wanted}
    scores = {each: sum(weights[word] for word in words) / sum(weights.values()) for each, words in shared.items()}
    return sorted((each for each in scores if scores[each] >= _WEAKEST), key=lambda each: -scores[each]), False


@lru_cache(4096)
def terms(text: str) -> frozenset[str]:
    """Return the stems of the words that can tell one thing from another."""
    words = [word for word in keywords(text) if word not in EVERYTHING and word not in ("next", "last", "out", "off")]
    return frozenset(stem(IRREGULAR_VERBS.get(word, word)) for word in words if not _is_noun(word))


def named_kinds(intent: Intent) -> list[ThingKind]:
    """Return the kinds of thing that a request calls by name, as in "cancel my alarm"."""
    words = keywords(intent.text.replace(intent.new, ""), None)
    return [kind for word in words for kind in THING_NOUNS.get(word.removesuffix("s"), ())]


def _due_then(things: Sequence[Thing], words: str, caller: Caller) -> list[Thing]:
    """Return the things that are due on the days, and at the time of day, that some words name."""
    reading = _read_time(words, caller)
    slots, length = reading.slots, when.read(f"in {reading.task or words}", caller).slots.delay
    timers = [
        each for each in things if each.kind == "timer" and length and is_timer_title(each.title, length.length.about)
    ]
    periods = _several_days(words, caller)
    if periods:
        slots = when.Slots()
    elif not slots.repeats and (slots.has_day or not slots.has_clock) and (period := period_named(words, caller)):
        periods = (period,)
    if timers or not (periods or slots.has_clock or slots.repeats):
        return timers
    found = []
    for each in things:
        if length and each.kind == "timer" and re.search(r"\d", each.title):  # Its title names another length.
            continue
        due = _first_within(each, periods) if periods else each.at
        if due and (each.repeat or not slots.repeats) and _is_at(due.astimezone(caller.zone), slots):
            named = _this_week_only(words, periods, due, caller) if each.repeat else ()
            found.append(replace(each, turn=due, periods=named) if named else each)
    return found


def _first_within(thing: Thing, periods: Sequence[Period]) -> datetime | None:
    for start, end in periods:
        due = thing.at
        if due and thing.repeat and due < start:
            due = when.following(thing.repeat, start - timedelta(seconds=1))
        if due and start <= due < end:
            return due
    return None


def _several_days(words: str, caller: Caller) -> tuple[Period, ...]:
    """Return each day of "Monday and Wednesday". The later ones count from the first."""
    pieces, periods = _SEVERAL.split(words)[:7], list[Period]()
    if len(pieces) < 2 or words.casefold().startswith("between"):
        return ()
    for piece in pieces:
        slots = _read_time(piece, caller).slots
        counts_on = periods and slots.weekday and slots.weekday.which == "coming" and not slots.day
        period = period_named(piece, replace(caller, now=periods[0][0] + timedelta(hours=5)) if counts_on else caller)
        if period is None or slots.repeats or slots.has_clock:
            return ()
        periods.append(period)
    return tuple(sorted(periods))


def _this_week_only(words: str, periods: tuple[Period, ...], turn: datetime, caller: Caller) -> tuple[Period, ...]:
    """End "this week" on Sunday, though the agenda shows seven days for it, unless its first turn comes later."""
    this_week = periods and words.casefold().endswith("this week")
    monday = caller.midnight(caller.local.date() + timedelta(days=7 - caller.local.weekday()))
    return ((periods[0][0], monday),) if this_week and turn < monday else periods


def _is_at(local: datetime, slots: when.Slots) -> bool:
    if slots.times:
        minutes = local.hour * 60 + local.minute
        gaps = ((each.hour * 60 + each.minute + each.shift // 60 - minutes, each.exact) for each in slots.times.clocks)
        return any(gap % (1440 if exact else 720) == 0 for gap, exact in gaps)
    hours = {"morning": range(12), "afternoon": range(12, 18)}
    return not slots.day_parts or local.hour in hours.get(slots.day_parts.parts[0].name, range(17, 24))


def _has_rung(thing: Thing, state: ChatState) -> bool:
    return state.rang is not None and (thing.kind, thing.title) == (state.rang.kind, state.rang.title)


def period_named(words: str, caller: Caller) -> tuple[datetime, datetime] | None:
    try:
        return days_meant(re.sub(r"['’]s\b", "", words)[:100], caller) if words else None
    except Refusal:
        return None


def _read_time(words: str, caller: Caller) -> when.Reading:
    words = re.sub(r"(?i)^(?:for|the|my)\s+|(?<=day|row|ght)['’]s\b", "", words.strip())
    return when.read(f"at {words}" if re.fullmatch(r"[\d:.]+", words) else words, caller)


def _pool(intent: Intent, state: ChatState) -> list[Thing]:
    """Return the things that a request could apply to, narrowed to the kind or the list that it names."""
    pool = [each for each in state.things if each.kind in _APPLIES_TO[intent.kind]]
    if intent.kind == IntentKind.STEP_ADD:
        return pool
    if intent.kind == IntentKind.RESUME:
        pool = [each for each in pool if each.paused]
    if intent.kind == IntentKind.FINISH:  # What closes a passing mention is decided where it was noticed.
        pool = [each for each in pool if not each.mentioned]
    if intent.list:
        return [each for each in pool if each.kind == "item" and same_list(each.within, intent.list)]
    pool = [
        each for each in pool if not each.has_reminder or intent.kind in (IntentKind.LIST_REMOVE, IntentKind.LIST_TICK)
    ]
    kinds = named_kinds(intent)
    narrowed = [each for each in pool if each.kind in kinds]
    # An "alarm" may have been set as a reminder, so a name that fits nothing of its kind is sought among the rest.
    return narrowed if kinds and (not terms(intent.what) or by_name(intent.what, narrowed)[0]) else pool


def _unnamed(intent: Intent, pool: list[Thing], moment: str, state: ChatState) -> Intent:
    """Decide what is meant by a time alone, by "all", by "my next …", or by "it"."""
    kinds, everything = named_kinds(intent), _means_all(intent)
    if moment or (everything and not kinds and not intent.list and intent.kind != IntentKind.LIST_TICK):
        pool = [each for each in pool if each.kind in _TIMED]
    if moment:
        pool = _due_then(pool, moment, state.caller)
        everything |= bool({"calendar", "schedule", "agenda", "diary", "clear"} & set(keywords(intent.text)))
    if everything and len(pool) > 1:
        return replace(intent, things=tuple(pool), doubt="many")
    words = keywords(intent.text)
    if "next" in words and not moment and "next" not in intent.when and intent.kind != IntentKind.SKIP:
        return _decided(intent, pool[:1], sure=True)
    latest = [state.last] if state.quoting else [state.last, state.rang]
    if intent.kind == IntentKind.FINISH and not state.quoting and len(intent.text.split()) < 3:
        latest = [state.rang]  # A bare "done" is about what rang, and not about what was just set.
    for each in filter(None, latest):
        fits = each.kind in _APPLIES_TO[intent.kind] and (not kinds or each.kind in kinds)
        if fits and not everything and (meant := _due_then([each], moment, state.caller) if moment else [each]):
            return replace(intent, things=tuple(meant))
    implied = intent.kind in (IntentKind.RESUME, IntentKind.STEP_ADD)
    return _decided(intent, pool, sure=bool(kinds or moment or everything or implied))


def _with_list(intent: Intent, lists: list[Thing], state: ChatState) -> Intent:
    name = intent.list or state.last_list
    found = [each for each in lists if same_list(each.title, name)] if name else lists
    decided = _decided(intent, found or lists, sure=bool(found))
    return replace(decided, doubt="many") if decided.sure and intent.kind in _WHOLE_LIST else decided


def _by_number(intent: Intent, state: ChatState) -> list[Thing]:
    """Return the things that "goal 1" or "step 2" can mean."""
    numbers = {noun.lower(): int(number) for noun, number in _NUMBERED.findall(intent.text.replace(intent.new, ""))}
    if nth := _NTH_STEP.search(intent.text.replace(intent.new, "")):
        numbers["step"] = _ORDINALS.index(nth[1].lower()) + 1
    goals = [each for each in state.things if each.kind == "goal"]
    goals = [each for each in goals if each.number == numbers["goal"]] if "goal" in numbers else goals
    if "step" not in numbers or "step" not in _APPLIES_TO[intent.kind]:
        return goals if "goal" in numbers and "goal" in _APPLIES_TO[intent.kind] else []
    titles = [each.title for each in [each for each in goals if terms(each.title) & terms(intent.text)] or goals]
    return [
        each for each in state.things if (each.kind, each.number) == ("step", numbers["step"]) and each.within in titles
    ]


def _is_reported_done(thing: Thing, name: str, state: ChatState, *, whole: bool) -> bool:
    """Whether a report is safely about a thing. "Finished the book" is not "book the vet", nor "rang the vet" "vet"."""
    said, title = terms(name), terms(thing.title)
    if whole:
        return len(title) == 1 or thing.kind == "habit" or said != terms(thing.title.split()[0])
    due_today = thing.at is not None and thing.at.astimezone(state.caller.zone).date() <= state.caller.local.date()
    routine = thing.kind in ("item", "habit") or _has_rung(thing, state) or (thing.repeat is not None and due_today)
    return routine and _shared(title, said) == title and len(said) - len(title) == 1


def _decided(intent: Intent, found: Sequence[Thing], *, sure: bool) -> Intent:
    return replace(intent, things=tuple(found[:MAX_CHOICES]), doubt=None if sure and len(found) == 1 else "which")


def _means_all(intent: Intent) -> bool:
    words = re.findall(r"\w+", intent.text.replace(intent.when, "").casefold())
    if intent.kind == IntentKind.FINISH and len(words) < 4 and "everything" not in words:  # "All done".
        return False
    return any(
        word in EVERYTHING or (word.endswith("s") and word[:-1] in (*THING_NOUNS, "meeting", "plan")) for word in words
    )


def _is_noun(word: str) -> bool:
    return word.removesuffix("s") in THING_NOUNS or word.removesuffix("s") in VAGUE_NOUNS


def _is_only_a_noun(name: str) -> bool:
    """Whether a name is just "meeting", which may be in a title or stand for any event."""
    return terms(name) == terms("meeting")


def same_list(one: str, other: str) -> bool:
    keys = [
        [stem(word) for word in re.findall(r"[^\W_]+", re.sub(r"to\W?dos?", "todo", each.casefold()))]
        for each in (one, other)
    ]
    return keys[0] == keys[1]


def _shared(wanted: frozenset[str], title: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in wanted if word in title or any(_is_slip(word, each) for each in title))


def _is_slip(word: str, other: str) -> bool:
    """Whether one stem is the other with a letter missing or two swapped. A changed letter makes another word."""
    if min(len(word), len(other)) < 5 or word[0] != other[0] or not (word + other).isalpha():
        return False
    return sorted(word) == sorted(other) or (
        len(word) == len(other) == 6 and SequenceMatcher(None, word, other).ratio() > 0.8
    )


def _other_forms(stems: frozenset[str]) -> set[str]:
    return {form for form, verb in IRREGULAR_VERBS.items() if stem(verb) in stems}
