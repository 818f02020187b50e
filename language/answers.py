"""Decides whether a message answers the bot's open question. Whatever is plainly something else does not."""

from collections.abc import Sequence

from language import when
from language.classifier import classify, model
from language.en.grammar_words import SENTENCE_OPENERS
from language.en.place_reminders import read_place_change
from language.en.zones import says_where, town_in, zone_in
from language.features import words_of
from language.intents import CHANGES_THING, CHATTER, NO_REQUEST, ChatState, Intent
from language.intents import IntentKind as Kind
from language.requests import SURE_TO_WRITE, UNMISTAKABLE, asks_outright, is_bare_time, is_question, read_request

_MAX_ZONE_LENGTH = 80
_MAX_TOWN_WORDS = 4
_MAX_ANSWER_WORDS = 40
# Said to the bot, and so never the name of a task.
_SOCIAL = CHATTER - {Kind.UPCOMING, Kind.REMARK, Kind.CONFUSED}
# A task or a title, read on its own, looks like one of these.
_MAY_BE_A_TITLE = {Kind.NOTE_TO_SELF, Kind.SHOPPING_ADD, Kind.OTHER_REQUEST, Kind.GOAL_ADD, Kind.EVENT_ADD}
_MAY_BE_A_TITLE |= {Kind.UPCOMING, Kind.REMARK, Kind.CONFUSED, Kind.OCCASION_ADD, Kind.HEADING}


def read_zone(text: str, state: ChatState) -> Intent | None:
    """Read a message as the zone that the bot has asked for. "Wat" is a zone's short name, but not an answer."""
    if not state.wants_zone or len(text) > _MAX_ZONE_LENGTH or not (zone := zone_in(text)):
        return None
    word = text.strip(" ?!.").casefold()
    is_chatter = len(word) <= 3 and model().knows(word) and next(iter(classify(text))) in _SOCIAL | {Kind.CONFUSED}
    if is_chatter and word not in zone.casefold() and not text.isupper():
        return None
    return Intent(Kind.ZONE_SET, text, place=zone, unmistakable=True)


def may_name_a_town(text: str, intents: Sequence[Intent]) -> bool:
    """Whether a message that `read_zone` could not place is worth looking for on the map, given how it was read."""
    name, first = town_in(text), intents[0]
    words = name.split()
    if len(intents) > 1 or len(words) > _MAX_TOWN_WORDS or is_question(text) or first.kind == Kind.CRISIS:
        return False
    if zone_in(text) or any(word.time for word in words_of(name)):
        return False
    if says_where(text):
        return True
    if first.kind not in NO_REQUEST and first.doubt != "kind":
        return False
    # "Bath" and "Nice, France" may be towns, but "thanks" and "tell me a joke" are not.
    stands_alone = len(words) == 1 and first.kind not in _SOCIAL | {Kind.YES, Kind.NO}
    return stands_alone or (len(words) > 1 and name.istitle()) or not is_everyday_words(name)


def is_everyday_words(text: str) -> bool:
    return all(model().knows(word.key) for word in words_of(text) if word.key.isalpha())


def read_answer(text: str, state: ChatState) -> Intent | None:
    """Return an ANSWER, YES or NO if that is what a message says to the open question."""
    if (question := state.question) is None:
        return None
    intent, answer = read_request(text, state), Intent(Kind.ANSWER, text, unmistakable=True)
    odds, reading = classify(text).get(intent.kind, 1), when.read(text, state.caller)
    withdrawn = intent.kind in (Kind.CANCEL, Kind.UNWANTED, Kind.UNDO) and len(text.split()) < 3 and not intent.what
    if not reading.has_time and (withdrawn or (intent.kind == Kind.NO and odds >= SURE_TO_WRITE)):
        return Intent(Kind.NO, text, unmistakable=True)
    if intent.kind == Kind.YES and odds >= UNMISTAKABLE and question.options == 1 and not reading.has_time:
        return Intent(Kind.YES, text, unmistakable=True)
    if question.wants == "choice":
        return answer if text.strip(" .").isdecimal() and 0 < int(text.strip(" .")[:4]) <= question.options else None
    if question.wants == "task" and is_bare_time(text, state):
        return answer
    if question.wants == "time":
        shifts = intent.kind in (Kind.MOVE, Kind.SNOOZE) and intent.when and not intent.what
        place = not asks_outright(text) or not intent.what
        timed = any(is_bare_time(f"{opening}{text.removeprefix('for ')}", state) for opening in ("", "in ", "at "))
        return answer if timed or shifts or (place and read_place_change(text, state.caller, "it")) else None
    if asks_outright(text):
        return answer if question.wants == "task" and not reading.has_time else None
    if is_question(text) or len(text.split()) > _MAX_ANSWER_WORDS or (intent.kind in _SOCIAL and odds >= SURE_TO_WRITE):
        return None
    if question.wants == "task" and intent.kind in (Kind.REMARK, Kind.CONFUSED) and _is_an_aside(text):
        return None
    if intent.kind in _MAY_BE_A_TITLE or odds < UNMISTAKABLE or (intent.kind in CHANGES_THING and not intent.sure):
        return answer
    return answer if intent.missing else None


def _is_an_aside(text: str) -> bool:
    """Whether a text is a sentence about something, or a "hang on", and so not the name of a task."""
    odds, keys = classify(text), [word.key for word in words_of(text)]
    if odds[Kind.CONFUSED] >= SURE_TO_WRITE:
        return all(map(model().knows, keys))
    return odds[Kind.REMARK] >= SURE_TO_WRITE and len(keys) > 2 and keys[0] in SENTENCE_OPENERS
