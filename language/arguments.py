"""Turns a tagged message into an intent's arguments, in the user's own spelling."""

import re
from dataclasses import replace
from itertools import groupby

from language.classifier import AFTER, BEFORE, model, tag
from language.en.grammar_words import POINTING
from language.features import Word
from language.intents import Intent, IntentKind, Role
from language.when.reading import scanned

# The documented way to keep a note, which holds whatever words follow.
DICTATION = re.compile(r"(?:please\s+)?(?:(?:remember|note)\s*[:,]|remember\s+that\b(?!\s+time\b))\s*", re.IGNORECASE)
_OF_ITEMS = (IntentKind.LIST_ADD, IntentKind.SHOPPING_ADD, IntentKind.LIST_CREATE, IntentKind.LIST_REMOVE)
_NEEDS: dict[IntentKind, tuple[Role, ...]] = {
    IntentKind.ALARM_SET: ("when",),
    IntentKind.TIMER_SET: ("when",),
    IntentKind.MOVE: ("when",),
    IntentKind.RENAME: ("new",),
    IntentKind.LIST_ADD: ("what",),
    IntentKind.SHOPPING_ADD: ("what",),
    IntentKind.LIST_CREATE: ("list",),
    IntentKind.LIST_SHARE: ("list", "new"),
    IntentKind.LIST_UNSHARE: ("list",),
    IntentKind.EVENT_ADD: ("what", "when"),
    IntentKind.OCCASION_ADD: ("what", "when"),
    IntentKind.GOAL_ADD: ("what",),
    IntentKind.STEP_ADD: ("new",),
    IntentKind.HABIT_ADD: ("what",),
    IntentKind.NOTE_ADD: ("what",),
    IntentKind.NEARBY: ("what",),
    IntentKind.PLACE_FIND: ("place",),
    IntentKind.ROUTE: ("place",),
    IntentKind.HEADING: ("place",),
    IntentKind.PLACE_SAVE: ("what",),
    IntentKind.ZONE_SET: ("place",),
}


def with_arguments(kind: IntentKind, text: str) -> Intent:
    """Return the intent that a text has if it is of a given kind. No time phrase is left out of the arguments."""
    if kind == IntentKind.NOTE_ADD and (opening := DICTATION.match(text)):
        return Intent(kind, text, text[opening.end() :])
    tagged = [(word, "when" if word.time and role in (BEFORE, AFTER) else role) for word, role in tag(text, kind)]
    pieces: dict[str, list[str]] = {}
    for role, some in groupby(_whole_words(tagged), lambda each: each[1]):
        words = [word for word, _ in some]
        if (piece := text[words[0].start : words[-1].end].strip(" \n,.;:!?")).casefold() not in POINTING:
            pieces.setdefault(role, []).append(piece)
    given = {role: " ".join(each) for role, each in pieces.items()}
    what = (", " if kind in _OF_ITEMS else " ").join(pieces.get("what", ()))
    if kind == IntentKind.TASK_ADD:  # The day in "if it rains on Friday" is part of the condition.
        return _standing_task(text, tagged)
    if kind == IntentKind.NOTE_ADD and what:  # A note is kept to its end, times and all.
        what = text[next(word.start for word, role in tagged if role not in (BEFORE, AFTER)) :].strip()
    when, name, place, origin, new = (given.get(role, "") for role in ("when", "list", "place", "origin", "new"))
    return Intent(kind, text, what, when, name, place, origin, new)


def _standing_task(text: str, tagged: list[tuple[Word, str]]) -> Intent:
    def span(role: str) -> str:
        words = [word for word, each in tagged if each == role]
        return text[words[0].start : words[-1].end].strip(" ,.") if words else ""

    scan, condition = scanned(text), span("new")
    times = scan.time_words
    schedule = " ".join(each for each in times if each not in condition and each not in span("what"))
    return Intent(IntentKind.TASK_ADD, text, span("what"), schedule, new=condition)


def _whole_words(tagged: list[tuple[Word, str]]) -> list[tuple[Word, str]]:
    """Give the parts of a word such as "AA-12" or "7:30" one role."""
    result: list[tuple[Word, str]] = []
    for word, role in tagged:
        before, earlier_role = result[-1] if result else (word, role)
        joined = (
            before.end == word.start
            and not {word.key, before.key} & set(",.;!?()")
            and earlier_role not in (BEFORE, AFTER)
        )
        result.append((word, earlier_role if joined else role))
    return result


def asking_for_missing(intent: Intent) -> Intent:
    """Mark the first argument that an intent needs and lacks, unless something else has to be asked first."""
    missing = next((role for role in _NEEDS.get(intent.kind, ()) if not getattr(intent, role)), None)
    return replace(intent, missing=missing, doubt=intent.doubt or ("missing" if missing else None))


def explains_every_word(kind: IntentKind, text: str) -> bool:
    """Whether each word of a text is an argument, or one that frames such requests in the examples."""
    frame = model().frames[kind]
    return all(
        role not in (BEFORE, AFTER) or word.key in frame or not word.key.isalnum() for word, role in tag(text, kind)
    )


def as_reminder_request(text: str) -> str:
    """Reword a request for a reminder so that the time grammar finds its task: "ping us at 5" is "remind me at 5".

    Only the words around the task and the time are dropped, so the grammar still sees all that could be a time.
    """
    scan, tagged = scanned(text), tag(text, IntentKind.REMINDER_SET)
    if scan.opener and scan.opener_start == 0:
        return text
    said = [word for word, role in tagged if role not in (BEFORE, AFTER) or word.time]
    if scan.opener:  # A preamble goes, unless the task or the time is in it.
        start = scan.tokens[scan.opener_start].start
        return text[start:] if said and said[0].start > start and any(role == "what" for _, role in tagged) else text
    frame, task = model().frames[IntentKind.REMINDER_SET], [word for word, role in tagged if role == "what"]
    if not said or any(role == "place" for _, role in tagged):
        return f"remind me {text[task[0].start :]}" if task else "remind me"
    kept = [
        (word, word in said or (word.start > said[0].start and word.key not in frame))
        if not (task and task[0].start <= word.start <= task[-1].start)
        else (word, True)
        for word, _ in tagged
    ]
    runs = [[word for word, _ in some] for keep, some in groupby(kept, lambda each: each[1]) if keep]
    return " ".join(["remind me", *(text[run[0].start : run[-1].end] for run in runs)])
