"""Reads the words in which a commitment's title, time, place and notice are given."""

import re
from calendar import isleap
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from zoneinfo import ZoneInfo

from agenda.commitments import dates, notices
from agenda.commitments.dates import Occurrence, Timing
from core.errors import Refusal
from core.i18n import LazyText, _, lazy, ngettext
from core.message import clip
from core.schedule import wall_time
from core.user import Caller
from language import when
from language.when.local_words import in_english
from storage.commitments import Kind, Notice

EXAMPLES: dict[Kind, LazyText] = {
    "event": lazy("/event dentist Thursday 10:15 at the clinic, notice 2 days and 1 hour"),
    "deadline": lazy("/deadline tax return 31 January"),
    "promise": lazy("/promise send Bo the photos by Friday"),
    "occasion": lazy("/birthday Mum 3 March"),
    "owed": lazy("/owed refund from the airline by 1 March"),
}
KINDS: dict[str, Kind] = {
    **{kind: kind for kind in EXAMPLES},
    **{"appointment": "event", "meeting": "event", "birthday": "occasion", "anniversary": "occasion"},
}
_NAMED_NOTICES = {
    "evening": notices.EVENING_BEFORE,
    "night": notices.EVENING_BEFORE,
    "day": Notice(days=1),
    "week": Notice(days=7),
    "on day": notices.ON_THE_DAY,
    "same day": notices.ON_THE_DAY,
    "morning": notices.ON_THE_DAY,
    "in morning": notices.ON_THE_DAY,
    "on morning": notices.ON_THE_DAY,
    "that morning": notices.ON_THE_DAY,
    "at time": notices.AT_THE_TIME,
    "day after": notices.DAY_AFTER,
}
_NOTICE_FILLER = re.compile(
    r"\b(?:the|of|before(?:hand)?|ahead|earlier|early|in advance|notice|(?:about )?it|please)\b|['’.!]"
)
_NOTICE = re.compile(
    r"[,;\s]+(?:with )?(?:(no) notice\W*$|notices?\b:?\s*(?=.*[\w]))(.*)"
    r"|[,;\n]\s*(?:with )?([^,;\n]+) notice\W*$",
    re.IGNORECASE | re.DOTALL,
)
# The usual ways to ask for notice without that word. Each is rewritten to its form with "notice".
_REMIND_ME = (
    (r"^remind me (.{1,60}? before) (.+)", r"\2, notice \1"),
    (r"[,;.\s]+(?:(?:and|but) )?(?:(?:don['’]?t|do not) remind me|no reminders?)\W*$", ", no notice"),
    (r"(?<=\S)[,;.\s]+(?:(?:and|but) )?(?:please )?remind me\W*$", ""),
    (r"(?<=\S)(?<!\bto)[,;.\s]+(?:(?:and|but) )?(?:please )?remind me\b", ", notice"),
    (
        r"(?<=\S)[,;.\s]+(?:(?:and|but|with) )?(?:please )?(?:(?:tell|notify|warn|alert|ping) me|let me know"
        r"|(?:an? )?(?:reminder|alert)s?:?)(?= .*\b(?:before|beforehand|ahead|earlier|in advance|on the day)\W*$)",
        ", notice",
    ),
)
_PLACE = re.compile(r"(?<!\blook)(?<!\blooking),?\s+(?:at\s|@|place:)\s*", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


@dataclass(frozen=True)
class Request:
    title: str
    timing: Timing
    kind: Kind = "event"
    place: str = ""
    notices: tuple[Notice, ...] | None = None


def request(text: str, kind: Kind, speaker: Caller) -> Request:
    """Read a title and a time in either order, with an event's place after "at", and any notice at the end."""
    wanted = None
    for pattern, replacement in _REMIND_ME:
        text = re.sub(pattern, replacement, text, count=1, flags=re.IGNORECASE)
    for found in _NOTICE.finditer(text):
        try:
            wanted, text = notice(found[1] or found[2] or found[3], speaker), text[: found.start()]
        except Refusal:
            if found[0][0] in ",;\n":  # Otherwise the word is part of the title: "give notice on the flat".
                raise
    reading = _read(" ".join(text.split()), kind, speaker)
    at = _PLACE.search(reading.task) if kind == "event" else None
    title, place = (reading.task[: at.start()], reading.task[at.end() :]) if at else (reading.task, "")
    # Translators: {example} is a whole command, so no full stop follows it.
    advice = _("Try {example}", example=_(EXAMPLES[kind]))
    if not title.strip():
        raise Refusal(f"{_('What is it called?')} {advice}")
    return Request(title, _timing(reading, kind, speaker, advice), kind, place, wanted)


def timing(words: str, kind: Kind, speaker: Caller, current: Occurrence | None = None) -> Timing:
    """Read a time alone. What it leaves unsaid stays as the `current` occurrence has it."""
    moving = current.at if current and not current.all_day else None
    reading = _read(words, kind, speaker, moving)
    advice = _("Try “Friday 3pm” or “3 March”.")
    if reading.task and not reading.ask:
        problem = _("I don't understand “{words}” as a time.", words=clip(reading.task, 60))
        raise Refusal(f"{problem} {advice}")
    slots = reading.slots
    if current and reading.has_time and slots.has_clock and not (slots.has_day or slots.repeats):
        if current.day >= speaker.local.date():
            reading = when.read(f"{current.day.isoformat()} {words}", speaker, deadline=True, moving=moving)
        rule = current.commitment.repeat
        if rule and reading.schedule and (series := when.retimed(rule, reading.schedule, speaker.now)):
            return Timing(series.first, None, series.repeat)
    found = _timing(reading, kind, speaker, advice)
    if current and current.all_day and slots.same_time and not (slots.times or found.day):
        return dates.on_day(found.first.astimezone(speaker.zone).date(), speaker, found.repeat)
    if current and not current.all_day and found.day and not found.repeat:
        kept = wall_time(found.day, current.at.astimezone(speaker.zone).time(), speaker.zone)
        return Timing(kept) if kept > speaker.now else found
    return found


def notice(words: str, speaker: Caller) -> tuple[Notice, ...] | None:
    """Read notices such as "2 days and 1 hour". "None" gives no notices, and "usual" gives None."""
    words = in_english(words).casefold().strip(" .")
    if words in ("usual", "default", "the usual"):
        return None
    if words in ("no", "none", "off", "never", "no notice"):
        return ()
    pieces = [each for each in re.split(r"[,;&+\n]|\band\b(?! a half)", words) if each.strip()]
    if len(pieces) > notices.MAX_NOTICES:
        raise Refusal(
            ngettext(
                "I can give up to {count} notice of one thing.",
                "I can give up to {count} notices of one thing.",
                notices.MAX_NOTICES,
            )
        )
    return tuple(dict.fromkeys(_one_notice(each, speaker) for each in pieces or [words]))


def _one_notice(words: str, speaker: Caller) -> Notice:
    bare = " ".join(_NOTICE_FILLER.sub("", words).split())
    if bare in _NAMED_NOTICES:
        return _NAMED_NOTICES[bare]
    reading = when.read(f"in {bare}", speaker)
    delay = None if bare.startswith("in ") else reading.slots.delay  # "In 2 hours" would count from now.
    if delay is None or reading.task or reading.slots.has_clock or delay.length.workdays or delay.length.about < 0:
        raise Refusal(
            _(
                "I don't understand “{words}” as notice. "
                "Try “2 days and 1 hour”, “the evening before”, “on the day” or “none”.",
                words=clip(words.strip(), 60),
            )
        )
    if delay.length.about > 366 * 86400:
        raise Refusal(_("I can give notice up to a year ahead."))
    return Notice(delay.length.months, delay.length.days, delay.length.seconds)


def _read(text: str, kind: Kind, speaker: Caller, moving: datetime | None = None) -> when.Reading:
    reading = when.read(text, speaker, deadline=True, moving=moving)
    if kind == "occasion" and reading.ask:  # It may be a date of birth, whose year has long passed.
        leap_year = next(year for year in count(speaker.local.year + 1) if isleap(year))
        return when.read(_YEAR.sub(str(leap_year), text), speaker, deadline=True)
    return reading


def _timing(reading: when.Reading, kind: Kind, speaker: Caller, advice: str) -> Timing:
    if (schedule := reading.schedule) is None:
        problem = reading.ask.problem if reading.ask else ""
        raise Refusal(f"{problem or _('I need a date for that.')} {advice}")
    rule, slots = schedule.repeat, reading.slots
    if rule and (rule.unit == "second" or len(rule.times) > 1):
        raise Refusal(_("That can repeat once a day at most. For anything more often, use /remind."))
    day = schedule.first.astimezone(ZoneInfo(rule.zone) if rule else speaker.zone).date()
    if kind == "occasion" and not rule:
        return dates.yearly(day, speaker)
    if slots.has_clock or (slots.delay and not slots.delay.length.dated):
        return Timing(schedule.first, None, rule)
    return dates.on_day(day, speaker, rule)
