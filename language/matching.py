"""Finds which of a user's stored things a request means, whatever their kind."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from core.user import Caller
from language.classifier import model
from language.due_times import due_then, from_and_to, read_moment
from language.en.grammar_words import EVERYTHING, THING_NOUNS
from language.intents import ChatState, Intent, IntentKind, Thing, ThingKind
from language.keywords import keywords
from language.titles import SEVERAL, by_name, is_past_form, same_list, shared_terms, terms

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
_EXCEPT = re.compile(r"\s(?:except(?: for)?|apart from|but not|other than|(?<=all )but|(?<=ing )but)\s+(.+)", re.I)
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
    if intent.kind == IntentKind.MOVE and (days := from_and_to(intent.when, state.caller)):
        moment, intent = days[0], replace(intent, when=days[1])
    found, whole = by_name(name, pool)
    if not whole and (reading := read_moment(name, state.caller)).has_time:  # "The 3pm meeting".
        name, moment = reading.task, f"{name.replace(reading.task, '')} {moment}"
        found, whole = by_name(name, pool)
    if not terms(name) or (not found and _is_only_a_noun(name)):
        return _unnamed(intent, pool, moment.strip(), state)
    if whole and (exact := [each for each in found if terms(each.title) == terms(name)]) and _are_items(found):
        found = found if _means_all(intent) else exact  # "Milk" is not the oat milk.
    if not whole and len(names := SEVERAL.split(name)) > 1:
        each_one = [with_things(replace(intent, what=each), state) for each in names[:20] if terms(each)]
        if all(each.sure for each in each_one):
            return replace(intent, things=tuple(dict.fromkeys(thing for each in each_one for thing in each.things)))
        found = list(dict.fromkeys([*found, *(thing for each in each_one for thing in each.things)]))
    if moment.strip() and found:
        then = due_then(found, moment, state.caller)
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
    return is_past_form(verb) and has_objects and shared_terms(said, title) == terms(verb)


def _are_items(things: Sequence[Thing]) -> bool:
    return all(each.kind == "item" for each in things)


def items_named(text: str, state: ChatState) -> tuple[str, list[Thing]]:
    """Split "got the milk, eggs and tea" into its opening and the later items, if each of those names exactly one."""
    opening, *names = SEVERAL.split(text.rstrip(" .!"))
    items = [each for each in state.things if each.kind == "item"]
    found = [[each for each in items if terms(each.title) == terms(name)] for name in names[:20]]
    return opening, [each[0] for each in found] if all(len(each) == 1 for each in found) else []


def _all_but(intent: Intent, request: str, spared: str, state: ChatState) -> Intent:
    """Read "cancel everything except the dentist". Whatever it comes to takes a tap."""
    when_words = _EXCEPT.sub("", intent.when)
    when_words = when_words if when_words in request else ""
    whole = with_things(replace(intent, text=request, what="", when=when_words), state)
    rest = whole.things
    kept = {each for name in SEVERAL.split(spared) for each in by_name(name, rest)[0]}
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


def named_kinds(intent: Intent) -> list[ThingKind]:
    """Return the kinds of thing that a request calls by name, as in "cancel my alarm"."""
    words = keywords(intent.text.replace(intent.new, ""), None)
    return [kind for word in words for kind in THING_NOUNS.get(word.removesuffix("s"), ())]


def _has_rung(thing: Thing, state: ChatState) -> bool:
    return state.rang is not None and (thing.kind, thing.title) == (state.rang.kind, state.rang.title)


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
        pool = due_then(pool, moment, state.caller)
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
        if fits and not everything and (meant := due_then([each], moment, state.caller) if moment else [each]):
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
    return routine and shared_terms(title, said) == title and len(said) - len(title) == 1


def _decided(intent: Intent, found: Sequence[Thing], *, sure: bool) -> Intent:
    return replace(intent, things=tuple(found[:MAX_CHOICES]), doubt=None if sure and len(found) == 1 else "which")


def _means_all(intent: Intent) -> bool:
    words = re.findall(r"\w+", intent.text.replace(intent.when, "").casefold())
    if intent.kind == IntentKind.FINISH and len(words) < 4 and "everything" not in words:  # "All done".
        return False
    return any(
        word in EVERYTHING or (word.endswith("s") and word[:-1] in (*THING_NOUNS, "meeting", "plan")) for word in words
    )


def _is_only_a_noun(name: str) -> bool:
    """Whether a name is just "meeting", which may be in a title or stand for any event."""
    return terms(name) == terms("meeting")
