"""Finds where a model says that it has stored or changed something, so that code can check."""

import re
from dataclasses import dataclass

from core.i18n import LazyText, lazy


@dataclass(frozen=True)
class Claim:
    backed_by: tuple[str, ...]  # The tools, any one of which makes it true.
    correction: LazyText
    patterns: tuple[str, ...]
    if_asked: tuple[str, ...] = ()  # Patterns that count as a claim only in answer to a request.


_I = r"\bI(?:'ve| have)?(?: just| now| already| also| successfully| gone ahead and| went ahead and)*"
_I_WILL = r"(?:\bI(?:'ll| will| shall|'m going to| am going to)|^\W*will)(?: definitely| also| \w+ sure to)?"
_IS = r"(?:'s| is| was| are| has been| have been)?(?: now| all| successfully)*"
_NEAR = r".{0,80}?"
_MADE = "(?:set|added|created|scheduled|saved|made|stored|logged|put)"
_CHANGED = "(?:cancell?ed|deleted|removed|moved|rescheduled|updated|changed)"
_REMINDER = rf"(?<!no )\breminders?(?: (?:for|to|about)\b{_NEAR})?"

_ALSO_REMIND = (
    "agenda_add",
    "agenda_change",
    "list_add",
    "list_change",
    "habit_add",
    "overdue_change",
    "goal_add",
    "task_add",
    "trip_plan",
    "geo_track_start",
    "settings_change",
)

REMINDER = Claim(
    ("reminder_set", "reminder_change", "undo", *_ALSO_REMIND),
    lazy("I haven't set a reminder for that."),
    (
        rf"{_I_WILL} remind you",
        rf"{_I_WILL} (?:send you|give you|set|add|create|schedule)(?: up)? \w+ (?:\w+ )?(?:reminder|alarm|nudge)",
        rf"{_I} {_MADE}\b{_NEAR}\b(?:reminder|alarm)",
        rf"^\W*(?:{_MADE}|setting)(?: up)? (?:a|the|your) reminder",
        rf"{_REMINDER}{_IS} (?:{_MADE}|in place)\b",
        r"\byou(?:'ll| will) (?:be reminded|(?:get|receive) \w+ reminder)",
        r"\b(?:te (?:lo )?recordaré|ich erinnere dich|ich werde dich|te (?:le )?rappellerai|ricorderò|te lembrar)\b",
    ),
    (
        rf"{_I_WILL} (?:ping|nudge|alert|notify|wake|message|tell) you|{_I_WILL} let you know",
        rf"^\W*(?:done|all set|scheduled|it's set|consider it done)\b|\byou're all set\b|{_I} {_MADE}\b",
    ),
)
CLAIMS = (
    REMINDER,
    Claim(
        ("reminder_cancel", "reminder_change", "reminder_done", "overdue_change", "undo"),
        lazy("I haven't changed any reminder. /reminders shows them as they stand."),
        (rf"{_I} {_CHANGED}\b{_NEAR}\breminder", rf"{_REMINDER}{_IS} {_CHANGED}\b"),
    ),
    Claim(
        ("goal_add", "goal_step", "goal_update"),
        lazy("I haven't stored a goal. /goal add and its name will do that."),
        (
            rf"{_I} {_MADE}\b{_NEAR}\bgoal",
            rf"(?:^\W*|\b(?:your|new) (?:\w+ )?)goal{_IS} {_MADE}\b",
            rf"^\W*{_MADE}\b{_NEAR}\b(?:to your goals|as a goal)",
        ),
    ),
    Claim(
        ("goal_update", "goal_step", "undo"),
        lazy("I haven't changed any goal. /goals shows them as they stand."),
        (rf"{_I} (?:{_CHANGED}|paused|resumed|marked|ticked|completed|re-?planned)\b{_NEAR}\b(?:goal|step)\b",),
    ),
    Claim(
        ("memory_save", "memory_edit", "goal_step", "attention_change"),
        lazy("I haven't saved a note. “remember that …” will do that."),
        (rf"{_I} {_MADE}\b{_NEAR}\b(?:memory|notes?)\b",),
    ),
    Claim(
        ("undo", "attention_change"),
        lazy("I haven't deleted any memory. /memory lets you do that."),
        (rf"{_I} (?:deleted|erased|removed|wiped)\b{_NEAR}\b(?:memory|note)", r"\bI(?:'ve| have) forgotten\b"),
    ),
)

_SENTENCE_END = re.compile(r"(?<=[.!?])[^\S\n](?=\D)|\n")
_MAX_SENTENCE_LENGTH = 400
# Words that the model has drafted or is quoting: in a fence, in quotation marks, in a quoted line or between rules.
_QUOTED = re.compile(
    r'```[^`]*```|"[^"]{0,2000}"|“[^“”]{0,2000}”|«[^«»]{0,2000}»|^ ?>.*$|^---\n[\s\S]{0,4000}?\n---$', re.M
)
_INTRODUCED = re.compile(r":\**[^\S\n]?\n")
_OFFER = re.compile(r"^\W*(?:shall|should|would|do you|if|once|when|(?:just )?(?:tell|say|give|let me know))\b", re.I)


def claims_in(text: str, *, asked: bool, drafting: bool = False) -> list[tuple[Claim, str]]:
    """Return each claim with its sentence, leaving out drafts and quotations.

    `asked` says that the user seemed to want something stored, and `drafting` that they wanted something written.
    """
    found, own = [], _QUOTED.sub("…", text)
    for sentence in map(str.strip, _SENTENCE_END.split(_INTRODUCED.split(own)[0] if drafting else own)):
        plain = re.sub(r"[*_`]", "", sentence[:_MAX_SENTENCE_LENGTH]).replace("’", "'")
        if not _OFFER.match(plain):
            sure = [claim for claim in CLAIMS if any(re.search(each, plain, re.I) for each in claim.patterns)]
            likely = [
                claim for claim in CLAIMS if asked and any(re.search(each, plain, re.I) for each in claim.if_asked)
            ]
            found += [(claim, sentence) for claim in sure or likely]
    return found
