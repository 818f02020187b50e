"""Cuts a message that holds several requests into one text for each."""

import re
from dataclasses import dataclass

from language import when
from language.arguments import DICTATION, with_arguments
from language.classifier import BEFORE, classify, tag
from language.en.grammar_words import JOINING, POINTING, SMALL_WORDS
from language.en.place_reminders import read_place_request
from language.features import words_of
from language.intents import CHANGES_THING, NO_REQUEST, SETS_REMINDER, ChatState, Intent
from language.intents import IntentKind as Kind
from language.matching import named_kinds
from language.mentions import classifier as remarks
from language.mentions.classifier import RemarkKind
from language.requests import SURE_TO_WRITE, asks_outright, is_question, names_no_task, read_request
from language.titles import same_list
from language.when.reading import scanned

MAX_REQUESTS = 20
_MAX_GAPS = 60
_LONGEST_ITEM = 3  # Words.
_ADDS_ITEMS = (Kind.LIST_ADD, Kind.SHOPPING_ADD)
_JOINER = f"(?:{'|'.join(sorted(JOINING))})"
_GAP = re.compile(
    rf"""(?P<quoted>"[^"\n]*"|“[^”\n]*”)
    | (?: (?P<hard>\n\s*(?:[-*•]\s+|\d\d?[.)]\s+)? | ;\s+ | (?<=[?!])\s+
          | (?<!\b[DM]r|\bMs|\bSt)(?<!\b\w\.m|\bMrs)\.\s+)
        | ,\s+ | \s(?=(?:and|then|also)\s) ) (?:{_JOINER},?\s+)*""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Part:
    text: str
    continues: bool = False  # It is one more reminder, and borrows "remind me" from the part before.


def split_requests(text: str, state: ChatState) -> list[Part]:
    """Cut a message wherever what comes before is complete and what follows is a request of its own."""
    if DICTATION.match(text):
        return [Part(text)]
    if _GAP.search(text) and not scanned(text).opener and _is_pasted(text):
        return [Part(text)]  # "Reply NO to cancel" is not said to the bot.
    gaps = [each for each in _GAP.finditer(text) if not each["quoted"] and each.start() > 0 and each.end() < len(text)]
    parts, start, continues, verb = [], 0, False, ""
    for at, gap in enumerate(gaps if len(gaps) <= _MAX_GAPS else []):
        piece = verb + text[start : gap.start()]
        before = f"remind me {piece}" if continues else piece
        # What follows is tried up to the next gap, and then further, since "add milk and eggs to …" has one inside.
        ends = [each.start() for each in gaps[at + 1 : at + 4]] + [len(text)]
        ends = ends[: next((n + 1 for n, each in enumerate(gaps[at + 1 : at + 4]) if each["hard"]), 4)]
        hard = gap["hard"] is not None
        if not hard and _is_one_more_item(before, text[gap.end() : ends[0]], state):
            continue
        if not hard and any(_goes_on_with_items(before, text[gap.end() : end]) for end in ends):
            continue
        if _is_another_reminder(before, text[gap.end() : ends[0]], state):
            parts.append(Part(piece, continues))
            start, continues, verb = gap.end(), not scanned(text[gap.end() : ends[0]]).opener, ""
        elif _goes_on_to_another_list(before, [text[gap.end() : end] for end in ends], state):
            parts.append(Part(piece, continues))
            start, continues, verb = gap.end(), False, "add "
        elif any(_is_another_request(before, text[gap.end() : end], state, hard=hard) for end in {ends[0], ends[-1]}):
            parts.append(Part(piece, continues))
            start, continues, verb = gap.end(), False, ""
    return [*parts, Part(verb + text[start:], continues)]


def _is_one_more_item(before: str, after: str, state: ChatState) -> bool:
    """Whether a few words that could be a request, such as "bin bags", go on with the items before them."""
    keys, kind = [word.key for word in words_of(after)], next(iter(classify(before)))
    if kind not in _ADDS_ITEMS or len(keys) > _LONGEST_ITEM or SMALL_WORDS.intersection(keys) or scanned(after).times:
        return False
    if tag(before, kind)[-1][1] != "what" or before.casefold().split()[:1] == keys[:1]:
        return False
    alone = read_request(after, state)
    is_a_request = alone.sure and alone.kind not in _ADDS_ITEMS and bool(alone.things or named_kinds(alone))
    return not (is_a_request or (alone.kind == Kind.LIST_ADD and alone.list and tag(after, alone.kind)[0][1] == BEFORE))


def _goes_on_to_another_list(before: str, afters: list[str], state: ChatState) -> bool:
    """Whether a gap is the one in "add a hat to packing and rice to shopping", where the first list exists."""
    lists = [each.title for each in state.things if each.kind == "list"]
    if not lists or next(iter(classify(before))) != Kind.LIST_ADD:
        return False
    first = with_arguments(Kind.LIST_ADD, before)
    if not (afters[0].strip() and first.what and any(same_list(first.list, each) for each in lists)):
        return False
    alone, (opening, role) = read_request(afters[0], state), tag(afters[0], Kind.LIST_ADD)[0]
    has_a_verb = alone.kind == Kind.LIST_ADD and role == BEFORE and opening.key not in SMALL_WORDS
    if has_a_verb or (alone.kind not in _ADDS_ITEMS and alone.unmistakable):
        return False
    seconds = (with_arguments(Kind.LIST_ADD, f"add {each}") for each in afters)
    return any(each.what and each.list and classify(each.text)[Kind.LIST_ADD] >= 0.5 for each in seconds)


def _goes_on_with_items(before: str, after: str) -> bool:
    """Whether a gap lies among the items of "add milk, eggs and bread to the shopping list"."""
    if next(iter(classify(before))) != Kind.LIST_ADD or with_arguments(Kind.LIST_ADD, before).list:
        return False
    adds = next(iter(classify(after))) == Kind.LIST_ADD and bool(with_arguments(Kind.LIST_ADD, after).list)
    return adds and tag(after, Kind.LIST_ADD)[0][1] != BEFORE


def _is_pasted(text: str) -> bool:
    if classify(text)[Kind.UPCOMING] < 0.5:
        return False
    odds = remarks.classify(text)
    return odds[RemarkKind.NOTICE] + odds[RemarkKind.BILL_NOTICE] + odds[RemarkKind.MOVED] >= SURE_TO_WRITE


def _is_whole_reminder(text: str, state: ChatState) -> bool:
    """Whether a text has a task and a time of its own. "An hour before" is only notice of another."""
    reading = when.read(text, state.caller)
    timed = (
        reading.slots.has_time
        and not reading.slots.ahead
        and bool(reading.schedule or (reading.ask and reading.ask.options))
    )
    return timed and not names_no_task(reading.task) and reading.task.casefold() not in POINTING


def _is_another_reminder(before: str, after: str, state: ChatState) -> bool:
    if not (
        scanned(before).times and _is_whole_reminder(before, state) and _is_whole_reminder(f"remind me {after}", state)
    ):
        return False
    if read_request(before, state).kind not in (Kind.REMINDER_SET, Kind.NOTE_TO_SELF):
        return False
    if re.search(r"\bthat\b", before) and not scanned(after).opener:  # "… that rent is due, and gas on Monday".
        return False
    kind, odds = next(iter(classify(after).items()))
    if kind in (Kind.REMINDER_SET, Kind.NOTE_TO_SELF) or any(map(scanned(after).opens, scanned(after).times)):
        return kind not in (Kind.ALARM_SET, Kind.TIMER_SET) and not is_question(after)
    return odds < SURE_TO_WRITE and not is_question(after) and kind not in (Kind.REMARK, Kind.UPCOMING)


def _is_another_request(before: str, after: str, state: ChatState, *, hard: bool) -> bool:
    kind, odds = next(iter(classify(after).items()))
    outright = asks_outright(after)
    if not outright and (odds < SURE_TO_WRITE or kind == Kind.NOTE_TO_SELF):
        return False
    if outright and read_place_request(f"{before}, {after}", state.caller) and not scanned(before).opener:
        return False  # "When I get home, remind me to …".
    first, second = read_request(before, state), read_request(after, state)
    if second.kind in NO_REQUEST:  # A question that can't be answered is still not part of the request before it.
        return (
            second.kind == Kind.OTHER_REQUEST
            and hard
            and is_question(after)
            and first.sure
            and first.kind not in NO_REQUEST
        )
    if second.kind == Kind.REMINDER_SET and _leans_on(before, after, second, state):
        return False
    if first.kind in NO_REQUEST:  # A remark, and then a request that does not lean on it.
        stands_alone = bool(second.what or second.place or second.kind not in CHANGES_THING) and not second.missing
        return stands_alone and (hard or (outright and bool(second.when))) and not before.rstrip().endswith(":")
    if first.doubt in ("kind", "missing") or (
        first.kind in SETS_REMINDER and not (first.when or first.place or outright)
    ):
        return False
    if second.missing or (second.kind in CHANGES_THING and not (second.what or second.when or second.list)):
        return False
    if second.kind in (Kind.MOVE, Kind.SNOOZE) and not second.what:  # "At 2, no wait, at 3".
        return False
    if hard or outright:
        return True
    if first.kind in (Kind.REMINDER_SET, Kind.NOTE_TO_SELF, Kind.NOTE_ADD):
        # "… to pack and check the weather" goes on with the task, unless it speaks to the bot or of its things.
        addressed = is_question(after) or re.match(r"(?i)\w+ (?:me|you)\b", after) is not None
        return addressed or bool(named_kinds(second)) or (second.kind in CHANGES_THING and second.sure)
    return tag(after, second.kind)[0][1] == BEFORE or bool(first.list and second.list)


def _leans_on(before: str, after: str, request: Intent, state: ChatState) -> bool:
    """Whether a request for a reminder is about what came before: "Dentist at 10, remind me the day before"."""
    if names_no_task(request.what) or request.what.casefold() in POINTING:
        return True
    together = when.read(f"{before}, {after}", state.caller)
    return together.slots.ahead is not None and not when.read(after, state.caller).schedule


def clauses(text: str) -> list[str]:
    """Return the pieces between all the places at which a message might be cut."""
    gaps = [each for each in _GAP.finditer(text) if not each["quoted"]][:_MAX_GAPS]
    starts, ends = [0, *(each.end() for each in gaps)], [*(each.start() for each in gaps), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]
