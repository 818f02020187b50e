"""Reads a letter, a ticket or a bill, which is laid out in lines, has many dates, and is about one thing."""

import re
from dataclasses import replace

from core.message import clip
from core.user import Caller
from language.intents import ChatState
from language.mentions import coming_up, dates
from language.mentions.classifier import RemarkKind
from language.mentions.precedence import news_in
from language.mentions.types import Mention, News, Update

_FULL_LINE = 55  # Characters. A line so long that does not end its sentence has been wrapped.
_MIN_CHANCE = 0.35
_MIN_SENTENCE_WORDS = 8
_MAX_HEADING_LENGTH = 40
_CLOCK = re.compile(r"\b\d\d?:\d\d\b(?: ?[ap]m\b)?", re.IGNORECASE)


def read_document(text: str, state: ChatState) -> list[News]:
    """Return the one thing that a document says is coming up, or the news that it gives of a stored one."""
    parts, speaker = _sentences_and_fields(text), state.caller
    dated = {at: found for at, part in enumerate(parts) if (found := _still_to_come(part, speaker))}
    whole = coming_up.chance(" ".join(parts))
    chances = {at: coming_up.chance(parts[at]) for at in dated}
    if not dated or max(whole, *chances.values()) < _MIN_CHANCE:
        return []
    best = dated[max(chances, key=lambda at: chances[at])]
    at = next(at for at, each in dated.items() if each.when and best.when and each.when.day == best.when.day)
    if updates := [each for each in news_in(parts[at], state) if isinstance(each, Update) and each.sure]:
        return [*updates]
    found = dated[at]
    if found.when and not found.when.clock and (clock := _CLOCK.search(" ".join(parts[at + 1 : at + 2]))):
        found = replace(found, when=dates.date_in([f"{found.when.day} at {clock[0]}"], "", speaker) or found.when)
    return [replace(found, title=_title(found, parts[:at]) or coming_up.plain_title(found.said, speaker))]


def _sentences_and_fields(text: str) -> list[str]:
    joined, wrapped = "", False
    for line in text.splitlines():
        joined += (" " if wrapped or line[:1].islower() else "\n") + line
        wrapped = len(line) >= _FULL_LINE and not line.endswith((".", ":", "!", "?"))
    return [each.strip() for each in coming_up.SENTENCE_END.split(joined) if each.strip()]


def _still_to_come(part: str, speaker: Caller) -> Mention | None:
    if not dates.day_phrases(part):
        return None
    found = coming_up.as_mention(part, speaker)
    due = found.when or coming_up.date_of(part, RemarkKind.DATE_ONLY, speaker)
    return replace(found, when=due) if due and not due.whole_month and due.day > speaker.local.date() else None


def _title(found: Mention, above: list[str]) -> str:
    """Return what the dated line names, with the document's heading. A bare date takes two lines of heading."""
    headings = [each for each in above if len(each) <= _MAX_HEADING_LENGTH and not re.search(r"[\d:,]", each)]
    label, colon, _ = found.said.partition(": ")
    what = found.title or (label if colon else "")
    if not headings or (what and not colon and len(found.said.split()) >= _MIN_SENTENCE_WORDS and "(" in what):
        return what
    return clip(f"{what} ({headings[0]})" if what else ", ".join(headings[:2]), 70)
