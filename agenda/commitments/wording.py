"""Turns what was said into a commitment's title, kind and key words, and tells whether two are about one thing."""

from dataclasses import replace
from datetime import datetime

from agenda.commitments import dates
from agenda.commitments.dates import DAY, END_OF_DAY, Timing
from core.formatting import capitalized
from core.message import clip
from core.schedule import wall_time
from core.user import Caller
from language.intents import Thing
from language.keywords import keywords
from language.mentions import coming_up
from language.mentions.classifier import RemarkKind
from language.mentions.dates import When
from language.mentions.matching import is_another
from language.mentions.types import Mention
from language.titles import terms
from storage.commitments import Commitment, Kind

MAX_TITLE_LENGTH = 120
_MAX_SAID_LENGTH = 300
_DOCUMENT_LEAD_DAYS = 70
_KINDS: dict[RemarkKind, Kind] = {
    **dict.fromkeys((RemarkKind.EVENT, RemarkKind.BIG_EVENT, RemarkKind.NOTICE), "event"),
    **dict.fromkeys((RemarkKind.BILL_NOTICE, RemarkKind.DEADLINE, RemarkKind.EXPIRY, RemarkKind.DOCUMENT), "deadline"),
    **dict.fromkeys((RemarkKind.BIRTHDAY, RemarkKind.OCCASION), "occasion"),
    RemarkKind.PROMISE: "promise",
    RemarkKind.OWED: "owed",
}


def from_mention(mention: Mention, speaker: Caller) -> Commitment:
    """Return the commitment for something that was said in passing."""
    bare = Commitment("", "promise", speaker.now, asked=False, said=clip(mention.said, _MAX_SAID_LENGTH))
    new = _as_read(bare, mention)
    if (due := mention.when) is None:
        return new
    # "Dad's 60th" comes only once.
    yearly = mention.kind == RemarkKind.BIRTHDAY and not (due.whole_month or any(map(str.isdigit, mention.title)))
    timed = dates.timed(new, dates.yearly(due.day, speaker) if yearly else timing(due, speaker))
    return replace(timed, whole_month=due.whole_month)


def timing(due: When, speaker: Caller) -> Timing:
    if due.clock:
        return Timing(wall_time(due.day, due.clock, speaker.zone), None, due.repeat)
    return dates.on_day(due.day, speaker, due.repeat)


def mention(said: str, due_at: datetime | None, speaker: Caller, source: range) -> Commitment:
    """Return the commitment for a model's words about something that the user mentioned."""
    bare = Commitment("", "promise", speaker.now, due_at, asked=False, said=clip(said, _MAX_SAID_LENGTH))
    return described(replace(bare, source_from=source.start, source_to=source.stop), speaker)


def described(commitment: Commitment, caller: Caller) -> Commitment:
    """Return a commitment with its title, kind and key words, which a migrated or reworded mention lacks at first."""
    if commitment.key_words is not None:
        return commitment
    speaker = replace(caller, now=commitment.at)
    found = coming_up.as_mention(commitment.said, speaker)
    found = replace(found, title=found.title or coming_up.plain_title(commitment.said, speaker))
    local = commitment.due_at and commitment.due_at.astimezone(caller.zone)
    day = commitment.day or (local.date() if local and local.time() == END_OF_DAY else None)
    return replace(_as_read(commitment, found), day=day)


def titled(commitment: Commitment, title: str) -> Commitment:
    return replace(commitment, title=title, key_words=tuple(keywords(title)))


def with_capital(commitment: Commitment) -> Commitment:
    """Return a commitment as it is shown at the start of a sentence. A title such as "iPhone repair" stays as it is."""
    title = commitment.title
    return replace(commitment, title=capitalized(title)) if title.partition(" ")[0].islower() else commitment


def is_same(one: Commitment, other: Commitment) -> bool:
    """Whether two mentions are of one thing. The reader and a model may each have found it in their own words."""
    timed = one.day is None and other.day is None
    if one.due_at and other.due_at and abs(one.due_at - other.due_at) >= (DAY / 48 if timed else DAY * 0.99):
        return False
    if one.at == other.at and (one.said == other.said or (one.source and other.source and one.source != other.source)):
        return one.said == other.said or bool(terms(one.title) & terms(other.said))
    return is_alike(one, other)


def is_alike(one: Commitment, other: Commitment) -> bool:
    """Whether either commitment's words name most of what the other is about."""
    if is_another(one.title, one.said or one.title, Thing("commitment", other.id, other.title, said=other.said)):
        return False
    pairs = ((terms(a.title), terms(f"{b.title} {b.said}")) for a, b in ((one, other), (other, one)))
    return any(len(title & words) > 0.6 * len(title) for title, words in pairs)


def _as_read(commitment: Commitment, found: Mention) -> Commitment:
    is_document = found.kind == RemarkKind.DOCUMENT
    return replace(
        titled(commitment, found.title),
        kind=_KINDS[found.kind],
        expires=is_document or found.kind == RemarkKind.EXPIRY,
        matters=found.kind == RemarkKind.BIG_EVENT,
        lead_days=found.lead_days or (_DOCUMENT_LEAD_DAYS if is_document else 0),
    )
