"""Finds where a model says that it did something which no tool did."""

import re
from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class Claim:
    pattern: re.Pattern[str]
    backed_by: tuple[str, ...]  # The tools, any one of which makes it true.
    correction: str


def _claim(correction: str, backed_by: str, *patterns: str) -> Claim:
    return Claim(
        re.compile("|".join(f"(?:{each})" for each in patterns), re.IGNORECASE), tuple(backed_by.split()), correction
    )


_I = r"\bI(?:['’]ve| have)?(?: just| now| already| also| successfully| gone ahead and| went ahead and)*"
_I_WILL = r"(?:\bI(?:['’]ll| will| shall|['’]m going to| am going to)|^\W*will)"
_I_WILL += r"(?: definitely| also| be sure to| make sure to)?"
_IS = r"(?:['’]s| is| was| are| has been| have been)?(?: now| all| successfully)*"
_NEAR = r"[^.!?\n]{0,80}?"
_MADE = "set|added|created|scheduled|saved|made|stored|logged|put"
_CHANGED = "cancell?ed|deleted|removed|moved|rescheduled|updated|changed"

REMINDER = _claim(
    "I haven't set a reminder for that.",
    "reminder_set reminder_change",
    rf"{_I_WILL} (?:remind|ping|nudge|alert|notify|wake) you",
    rf"{_I_WILL} (?:send you|give you|set|add|create|schedule)(?: up)? "
    r"(?:a|an|the|that|your) (?:\w+ )?(?:reminder|alarm|nudge)",
    rf"{_I} (?:{_MADE})\b{_NEAR}\b(?:reminder|alarm)",
    rf"^\W*(?:{_MADE}|setting)(?: up)? (?:a|the|your) (?:reminder|alarm)",
    rf"(?<!no )\b(?:reminder|alarm)s?(?: (?:for|to|about)\b{_NEAR})?{_IS} (?:{_MADE}|in place)\b",
    r"\byou(?:['’]ll| will) (?:be reminded|(?:get|receive) (?:a|the|your) reminder)",
)
CLAIMS = (
    REMINDER,
    _claim(
        "I haven't changed any reminder. /reminders shows them as they stand.",
        "reminder_cancel reminder_change",
        rf"{_I} (?:{_CHANGED})\b{_NEAR}\breminder",
        rf"\breminders?(?: (?:for|to|about)\b{_NEAR})?{_IS} (?:{_CHANGED})\b",
    ),
    _claim(
        "I haven't stored a goal. /goal add and its name will do that.",
        "goal_add",
        rf"{_I} (?:{_MADE})\b{_NEAR}\bgoal",
        rf"(?<!no )\bgoal{_IS} (?:{_MADE})\b",
        rf"^\W*(?:{_MADE})\b{_NEAR}\b(?:to your goals|as a goal)",
    ),
)

_SENTENCES = re.compile(r"(?<=[.!?])\s+(?=\D)|\n")
_NOT_A_CLAIM = re.compile(
    r"\?\W*$|\b(?:if you|once you|tell me|let me know|haven['’]t|not|can['’]t|couldn['’]t)\b", re.IGNORECASE
)


def unbacked(text: str, done: Collection[str]) -> list[Claim]:
    """The claims in a reply for which none of the tools `done` vouches."""
    sentences = [each for each in _SENTENCES.split(text) if not _NOT_A_CLAIM.search(each)]
    doubtful = [claim for claim in CLAIMS if not set(claim.backed_by) & set(done)]
    return [claim for claim in doubtful if any(claim.pattern.search(sentence) for sentence in sentences)]
