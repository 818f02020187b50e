"""Reads a letter, a ticket or a bill, which is laid out in lines, has many dates, and is about one thing."""

import re
from dataclasses import replace
from datetime import date, time, timedelta

from core.message import clip
from core.user import Caller
from language.intents import ChatState
from language.mentions import coming_up, dates
from language.mentions.classifier import RemarkKind, classify
from language.mentions.precedence import news_in
from language.mentions.types import Mention, News, Update

_FULL_LINE = 55  # Characters. A line so long that does not end its sentence has been wrapped.
_MIN_CHANCE = 0.35
_MIN_SENTENCE_WORDS = 8
_MAX_HEADING_LENGTH = 40
_MAX_FIELD_WORDS = 4
_TASKS = (RemarkKind.DEADLINE, RemarkKind.PROMISE, RemarkKind.OWED, RemarkKind.BILL_NOTICE)
_NEAR = timedelta(days=180)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b(?!\.\d)")
_CLOCK = re.compile(r"\b\d\d?(?:(?:[:.]\d\d)? ?[ap]m|:\d\d)\b", re.IGNORECASE)


def read_document(text: str, state: ChatState) -> list[News]:
    """Return the first thing that a document says is coming up, and any news that it gives of a stored one."""
    parts, speaker = _sentences_and_fields(text), state.caller
    written = _date_of_writing(parts, speaker)
    news: list[News] = []
    dated: list[tuple[int, Mention]] = []
    for at, part in enumerate(parts):
        if (found := _still_to_come(part, parts[max(at - 1, 0) : at + 3], written, speaker)) is None:
            continue
        if next(iter(classify(part))) == RemarkKind.CANCELLED:
            news += _cancellation(found, state)
        else:
            dated.append((at, found))
    has_clock = any(each.when and each.when.clock for _, each in dated)
    chances = map(coming_up.chance, [" ".join(parts), *(each.said for _, each in dated)])
    if not dated or not (has_clock or max(chances) >= _MIN_CHANCE):
        return news
    # "05/01/2027" may be May, but beside another date it is more likely the day of writing.
    at, found = min(dated, key=lambda each: _just_gone(each[1].said, speaker) is not None)
    if moves := [each for each in news_in(found.said, state) if isinstance(each, Update) and each.sure]:
        return [*news, *moves]
    return [*news, replace(found, title=_title(found, parts[:at]) or coming_up.plain_title(found.said, speaker))]


def _sentences_and_fields(text: str) -> list[str]:
    joined, wrapped = "", False
    for line in text.splitlines():
        joined += (" " if wrapped or line[:1].islower() else "\n") + line
        wrapped = len(line) >= _FULL_LINE and not line.endswith((".", ":", "!", "?"))
    return [each.strip() for each in coming_up.SENTENCE_END.split(joined) if each.strip()]


def _date_of_writing(parts: list[str], speaker: Caller) -> Caller:
    """Return the speaker as of the document's latest past date, from which its "next Friday" counts."""
    day = max(filter(None, (_just_gone(part, speaker) for part in parts)), default=speaker.local.date())
    return replace(speaker, now=speaker.midnight(day))


def _just_gone(part: str, speaker: Caller) -> date | None:
    """Return the day of the past year that a part names in full, if it can be read as one."""
    if not _YEAR.search(part):
        return None
    found = dates.date_in(dates.day_phrases(part)[:1], part, replace(speaker, now=speaker.now - timedelta(days=365)))
    return found.day if found and not found.whole_month and found.day <= speaker.local.date() else None


def _still_to_come(part: str, around: list[str], written: Caller, speaker: Caller) -> Mention | None:
    """Return a part as a mention, if its date is ahead. With no year, it has to be near the day of writing."""
    if not dates.day_phrases(part):
        return None
    has_year = bool(_YEAR.search(part))
    counted_from = replace(speaker, now=speaker.midnight(speaker.local.date())) if has_year else written
    found = coming_up.as_mention(part, counted_from)
    due = found.when or coming_up.date_of(part, RemarkKind.DATE_ONLY, counted_from)
    if due is None or due.whole_month or (not has_year and due.day - written.local.date() > _NEAR):
        return None
    fields = [each for each in around if len(each.split()) <= _MAX_FIELD_WORDS and not dates.day_phrases(each)]
    if not due.clock and (clock := next(filter(None, map(_CLOCK.search, fields)), None)):
        due = dates.date_in([f"{due.day} at {clock[0]}"], "", counted_from) or due
    if due.clock and found.kind in _TASKS and len(part.split()) < _MIN_SENTENCE_WORDS:
        found = replace(found, kind=RemarkKind.EVENT)  # A form's date and time are nearly always an event's.
    is_ahead = (due.day, due.clock or time.min) > (speaker.local.date(), speaker.local.time())
    return replace(found, when=due) if is_ahead else None


def _cancellation(found: Mention, state: ChatState) -> list[News]:
    """Return a question about what is stored for the day that a document calls off."""
    assert found.when
    things = [each for each in state.things if each.kind == "commitment" and each.at and not each.repeat]
    that_day = [each for each in things if each.at and each.at.astimezone(state.caller.zone).date() == found.when.day]
    return [Update("cancel", tuple(that_day[:3]), sure=False)] if that_day else []


def _title(found: Mention, above: list[str]) -> str:
    """Return what the dated line names, with the document's heading. A bare date takes two lines of heading."""
    headings = [each for each in above if len(each) <= _MAX_HEADING_LENGTH and not re.search(r"[\d:,]", each)]
    label, colon, _ = found.said.partition(": ")
    what = found.title or (label if colon else "")
    if not headings or (what and not colon and len(found.said.split()) >= _MIN_SENTENCE_WORDS and "(" in what):
        return what
    return clip(f"{what} ({headings[0]})" if what else ", ".join(headings[:2]), 70)
