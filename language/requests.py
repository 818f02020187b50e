"""Reads one request or remark: its kind, its arguments, the things it names, and how sure all that is."""

from dataclasses import replace

from language import guards, when
from language.arguments import DICTATION, as_reminder_request, asking_for_missing, explains_every_word, with_arguments
from language.classifier import classify, model
from language.corrections import put_right
from language.en import words as time_words
from language.en.grammar_words import BESIDE_A_TIME, POINTING, QUESTION_OPENERS
from language.en.place_reminders import read_place_request
from language.en.zones import zone_in
from language.features import words_of
from language.intents import (
    CHANGES_THING,
    NAMES_THING,
    NO_REQUEST,
    ONLY_READS,
    SETS_REMINDER,
    ChatState,
    Intent,
)
from language.intents import IntentKind as Kind
from language.matching import items_named, with_things
from language.titles import by_name, terms
from language.when.parts import Ahead, DaysAhead
from language.when.reading import declines, scanned
from language.when.task_text import task_of

# The least probability at which the reader answers, changes something, and goes ahead of a model.
SURE_TO_READ, SURE_TO_WRITE, UNMISTAKABLE = 0.4, 0.7, 0.9
WORTH_OFFERING = 0.04
_MAY_BE_A_CRISIS = 0.3  # Better said once too often.
_MAX_OTHERS = 2
_OBJECTS = ("it", "the meeting", "everything")  # By what it does to these, a verb shows whether it cancels.
_EVIDENCE = 5  # How much likelier a reading is if what it names exists.
# Kinds that do much the same, so that doubt between them is no reason to ask.
_ALIKE = (
    SETS_REMINDER | {Kind.EVENT_ADD},
    {Kind.LIST_ADD, Kind.SHOPPING_ADD, Kind.LIST_CREATE},
    {Kind.CANCEL, Kind.LIST_REMOVE, Kind.SKIP},
    {Kind.FINISH, Kind.LIST_TICK},
    {Kind.MUTE, Kind.QUIET_HOURS},
    {Kind.GOAL_SHOW, Kind.HABIT_SHOW},
    {Kind.AGENDA_SHOW, Kind.AGENDA_FIND, Kind.REMINDER_LIST},
)
# A model can do more with these than the reader can, or they lean on the conversation.
_BETTER_WITH_MODEL = NO_REQUEST | {
    *(Kind.NOTE_TO_SELF, Kind.SHOPPING_ADD, Kind.AGENDA_FIND, Kind.EVENT_ADD, Kind.OCCASION_ADD, Kind.DONE_CHECK),
    *(Kind.GOAL_ADD, Kind.GOAL_SHOW, Kind.STEP_ADD, Kind.NOTE_FIND, Kind.HELP, Kind.PLACE_SAVE, Kind.TASK_ADD),
    *(Kind.WEATHER, Kind.NEARBY, Kind.PLACE_FIND, Kind.ROUTE, Kind.HEADING, Kind.WHERE_AM_I, Kind.WHERE_WAS_I),
}


def read_request(text: str, state: ChatState) -> Intent:
    """Read a text as one intent."""
    intent = _read_whole(text, state)
    if (intent.kind in NO_REQUEST or intent.doubt == "kind") and not is_question(text):
        opening, items = items_named(text, state)  # More items don't change what is said of the first.
        first = _read_whole(opening, state) if items else intent
        if first.sure and first.kind in (Kind.FINISH, Kind.LIST_TICK) and first.things[0].kind == "item":
            return replace(first, text=text, things=tuple(dict.fromkeys([*first.things, *items])), unmistakable=False)
    return intent


def _read_whole(text: str, state: ChatState) -> Intent:
    odds = _with_evidence(_odds(text, state), text, state)
    kind, *rest = odds
    likely = sum(odds.get(each, 0) for each in next((group for group in _ALIKE if kind in group), {kind}))
    others = [each for each in rest[:4] if each not in NO_REQUEST and odds[each] >= WORTH_OFFERING]
    writes = kind not in NO_REQUEST | ONLY_READS
    if writes and guards.forbids(kind, text):
        return Intent(Kind.NO, text)
    intent = read_as(kind, text, state)
    if kind == Kind.PLACE_FIND and (event := _event_called(intent, state)):
        return event
    if intent.kind in NO_REQUEST or (intent.kind in NAMES_THING and not intent.things):
        # A stored title can tip the balance: "when is the rent due" is a question for Betimes if it has the rent.
        looks = kind == Kind.OTHER_REQUEST or kind not in NO_REQUEST or is_question(text)
        for other in (each for each in others if each in CHANGES_THING or (looks and each in NAMES_THING)):
            if (named := read_as(other, text, state)).sure and terms(named.what):
                return replace(named, doubt=None if other in ONLY_READS else "kind")
    if intent.kind in NO_REQUEST:
        others = [each for each in others if kind == Kind.OTHER_REQUEST or odds[each] >= 1 - SURE_TO_WRITE]
    elif (
        likely < (SURE_TO_WRITE if writes else SURE_TO_READ)
        or (writes and guards.only_wonders(kind, text))
        or (kind in SETS_REMINDER and odds.get(Kind.CANCEL, 0) >= WORTH_OFFERING)  # That would be the very opposite.
        or (kind == Kind.OCCASION_ADD and not explains_every_word(kind, text))
    ):
        intent = replace(intent, doubt="kind")
    if kind in CHANGES_THING and not intent.things and terms(intent.what) and _is_timed_task(text, state):
        others = [Kind.NOTE_TO_SELF, *others] if kind != Kind.FINISH and not declines(text) else others
    intent = replace(intent, others=tuple(dict.fromkeys(others))[:_MAX_OTHERS])
    return replace(intent, unmistakable=likely >= UNMISTAKABLE and _is_unmistakable(intent, state))


def read_as(kind: Kind, text: str, state: ChatState) -> Intent:
    """Read a text as an intent of a given kind, with any doubt about its arguments."""
    if kind in NO_REQUEST:
        return Intent(kind, text)
    if kind in (Kind.REMINDER_SET, Kind.NOTE_TO_SELF):
        return _reminder(kind, text, state)
    intent = with_arguments(kind, text)
    if kind == Kind.MOVE and (corrected := put_right(text)):
        intent = replace(intent, when=with_arguments(kind, corrected).when)
    if kind == Kind.ZONE_SET and not zone_in(intent.place) and (zone := zone_in(text)):
        intent = replace(intent, place=zone)
    if kind == Kind.ZONE_SET and when.read(text, state.caller).slots.day not in (None, DaysAhead(0)):
        return replace(intent, doubt="kind")  # "I'm in New York next week".
    if kind == Kind.BRIEF_SET and intent.what and not intent.when:  # "Change the time of the brief".
        return replace(intent, doubt="missing", missing="when")
    if kind == Kind.STEP_ADD and not intent.new and not by_name(intent.what, state.things)[1]:
        intent = replace(intent, what="", new=intent.what)
    if kind in (Kind.LIST_ADD, Kind.LIST_SHARE, Kind.LIST_UNSHARE) and not intent.list:
        intent = replace(intent, list=state.last_list)
    return asking_for_missing(with_things(intent, state) if kind in NAMES_THING else intent)


def _event_called(intent: Intent, state: ChatState) -> Intent | None:
    """Read "where is the concert" as a question about the agenda, if the user has such an event."""
    events = replace(state, things=tuple(each for each in state.things if each.happens))
    named = with_things(Intent(Kind.AGENDA_FIND, intent.text, intent.place), events) if intent.place else None
    return named if named and named.things and named.sure else None


def _odds(text: str, state: ChatState) -> dict[Kind, float]:
    """Return the classifier's probabilities, corrected by what the grammar and the chat make certain."""
    scan, odds = scanned(text), classify(text)
    if odds[Kind.CRISIS] >= _MAY_BE_A_CRISIS and not asks_outright(text):
        return {Kind.CRISIS: 1}
    if (
        state.last
        and is_bare_time(text, state)
        and (state.quoting or state.last == state.rang or when.read(text, state.caller).task)
    ):
        return {Kind.MOVE: 1}  # "No, 5pm". Out of the blue, a time alone may be anything.
    if state.rang and state.last == state.rang and next(iter(odds)) == Kind.UNWANTED:
        return {Kind.FINISH: 1}  # "Stop", to one that keeps ringing.
    if scan.opener and scan.opener.kind == "again" and when.read(text, state.caller).task.casefold() in POINTING:
        moves = state.last and not state.rang and not state.quoting and next(iter(odds)) == Kind.MOVE
        return {Kind.MOVE if moves else Kind.SNOOZE: 1}
    if DICTATION.match(text) and not is_question(text):
        return {Kind.NOTE_ADD: 1}
    if asks_outright(text) and not _only_names_a_reminder(text):
        return {Kind.ALARM_SET if odds[Kind.ALARM_SET] > odds[Kind.REMINDER_SET] else Kind.REMINDER_SET: 1}
    if not any(model().knows(word.key) or word.time for word in words_of(text)) and len(text.split()) < 3:
        return odds if max(odds.values()) >= UNMISTAKABLE else {Kind.CONFUSED: 1}
    ruled_out = SETS_REMINDER if declines(text) else {Kind.NOTE_TO_SELF, Kind.FINISH} if is_question(text) else set()
    left = sum(each for kind, each in odds.items() if kind not in ruled_out)
    return {kind: each / max(left, 0.2) for kind, each in odds.items() if kind not in ruled_out}


def _only_names_a_reminder(text: str) -> bool:
    """Whether a text that opens like a request for one is "reminder for Thursday, delete"."""
    return text.casefold().startswith("reminder for") and classify(text)[Kind.CANCEL] >= UNMISTAKABLE


def _with_evidence(odds: dict[Kind, float], text: str, state: ChatState) -> dict[Kind, float]:
    """Favour a likely reading that names something real. "Cancel the dentist" is for Betimes if it has the dentist."""
    weighed = dict(odds)
    for kind in (each for each in list(odds)[:2] if WORTH_OFFERING <= odds[each] < UNMISTAKABLE):
        if kind == Kind.ZONE_SET and _may_be_a_town(with_arguments(kind, text).place):
            weighed[kind] *= _EVIDENCE / 2  # People name cities in remarks too.
        elif kind in NAMES_THING and state.things and (named := read_as(kind, text, state)).sure and terms(named.what):
            weighed[kind] *= _EVIDENCE
    scale = sum(odds.values()) / sum(weighed.values())
    return {kind: weighed[kind] * scale for kind in sorted(weighed, key=lambda each: -weighed[each])}


def _may_be_a_town(place: str) -> bool:
    """Whether words name a known zone, or are a proper name that the examples do not have."""
    return bool(zone_in(place)) or (place.istitle() and not all(model().knows(word.key) for word in words_of(place)))


def asks_outright(text: str) -> bool:
    """Whether a clause opens with "remind me" and goes on with a task or a time. Whatever the task is, it is one."""
    scan = scanned(text)
    if scan.opener is None or scan.opener.kind == "hint" or declines(text):
        return False
    if scan.opener.kind == "again" and "remind" not in scan.quote(scan.opener_start, scan.opener_end).casefold():
        return False
    start, following = scan.opener_start, scan.next_word(scan.opener_end)
    opens_clause = start == 0 or scan.key(start - 1) in (*",.;!?", "no") or scan.key(start) in time_words.POLITE
    opens_clause |= any(run[-1].end == start and scan.opens(run) for run in scan.times)
    timed = bool(scan.opener.parts) or any(run[0].start == following for run in scan.times)  # Or it asks for nagging.
    if not (timed or scan.key(following) in ("to", "that", "when", "whenever")) or not opens_clause:
        return False
    head = text[: scan.tokens[start].start]
    if scan.key(following) == "when" and next(iter(classify(text))) in ONLY_READS:  # "Remind me when the party is".
        return False
    return not (head and classify(head)[Kind.EVENT_ADD] >= UNMISTAKABLE)


def is_question(text: str) -> bool:
    keys = [word.key for word in words_of(text)]
    asks = bool(keys) and keys[0] in QUESTION_OPENERS and (keys[0] != "did" or keys[1:2] in (["i"], ["we"], ["you"]))
    return asks or (text.rstrip().endswith("?") and "you" not in keys[:3] and "u" not in keys[:3])


def is_bare_time(text: str, state: ChatState) -> bool:
    """Whether a text is a time and names no task, as in "no, make it 10"."""
    reading = when.read(text, state.caller)
    return reading.has_time and reading.intent is None and names_no_task(reading.task)


def notice_alone(text: str) -> str:
    """Return the notice in "remind me the day before", or nothing if the text says more than that."""
    scan = scanned(text)
    leads = [each for each in scan.found if each.has(Ahead)]
    if not (scan.opener and leads) or not names_no_task(task_of(scan, leads)):
        return ""
    return scan.quote(leads[0].start, leads[-1].end)


def names_no_task(task: str) -> bool:
    return {word.key for word in words_of(task) if word.key.isalnum()} <= BESIDE_A_TIME


def _is_timed_task(text: str, state: ChatState) -> bool:
    reading = when.read(text, state.caller)
    return reading.has_time and not reading.loose and not names_no_task(reading.task)


def _reminder(kind: Kind, text: str, state: ChatState) -> Intent:
    """Read a request for a reminder, whose task and time the grammar tells apart."""
    request = as_reminder_request(text) if kind == Kind.REMINDER_SET else text
    if place := read_place_request(request, state.caller):
        return Intent(kind, text, place.task, place=place.place)
    reading = when.read(request, state.caller)
    scan = scanned(request)
    said = " ".join(scan.time_words)
    intent = Intent(kind, text, reading.task, said if reading.has_time else "")
    if kind == Kind.NOTE_TO_SELF and names_no_task(reading.task):
        return Intent(Kind.CONFUSED, text)
    if kind == Kind.NOTE_TO_SELF and (not reading.has_time or reading.loose or (reading.ask and reading.ask.passed)):
        return replace(intent, doubt="kind")
    if kind == Kind.NOTE_TO_SELF and _may_cancel(text, reading.task):
        return replace(intent, doubt="kind")
    if reading.ask and not reading.ask.refusal:
        return replace(intent, doubt="time")
    return intent if reading.task else replace(intent, doubt="time")


def _may_cancel(text: str, task: str) -> bool:
    """Whether a note to self could as well call something off: "cancel Netflix on Friday"."""
    verb = task.split()[0]
    return text.startswith(verb) and all(classify(f"{verb} {each}")[Kind.CANCEL] >= SURE_TO_WRITE for each in _OBJECTS)


def _is_unmistakable(intent: Intent, state: ChatState) -> bool:
    """Whether nothing is left that a model could read better."""
    if intent.kind == Kind.NOTE_FORGET:  # Only the reader can find a message that never became a note.
        return explains_every_word(intent.kind, intent.text)
    if intent.kind in _BETTER_WITH_MODEL or intent.doubt == "kind":
        return False
    if intent.kind == Kind.REMINDER_SET:
        reading, opener = when.read(intent.text, state.caller), scanned(intent.text).opener
        asked = reading.intent == "remind" and (reading.has_time or intent.place != "" or asks_outright(intent.text))
        asked |= opener is not None and asks_outright(intent.text)
        return asked and (bool(intent.place) or not reading.unread)
    if intent.kind == Kind.MOVE and len(scanned(intent.text).times) > 1:  # One may count from another.
        return False
    if intent.kind == Kind.SNOOZE:
        return when.read(intent.text, state.caller).intent == "again"
    if intent.kind == Kind.NOTE_ADD:
        return intent.sure and (bool(DICTATION.match(intent.text)) or explains_every_word(intent.kind, intent.text))
    return intent.doubt in (None, "many") and explains_every_word(intent.kind, intent.text)
