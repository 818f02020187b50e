"""Works out a commitment's title, kind and key words from what was said, and whether two are about one thing."""

from dataclasses import replace
from datetime import datetime

from agenda.commitments.dates import DAY, END_OF_DAY
from core.message import clip
from core.user import Caller
from language import when
from language.en import cues
from language.keywords import keywords
from storage.commitments import Commitment, Kind

MAX_TITLE_LENGTH = 120
_MAX_SAID_LENGTH = 300
_KINDS: dict[str | None, Kind] = {"expiry": "deadline", "celebration": "occasion", "event": "event"}


def mention(said: str, due_at: datetime | None, speaker: Caller, source: range) -> Commitment:
    """Return the commitment for words that were said in passing."""
    said = clip(said, _MAX_SAID_LENGTH)
    bare = Commitment("", "promise", speaker.now, due_at, asked=False, said=said)
    return described(replace(bare, source_from=source.start, source_to=source.stop), speaker)


def described(commitment: Commitment, caller: Caller) -> Commitment:
    """Return a commitment with its title, kind and key words, which a migrated or reworded mention lacks at first."""
    if commitment.key_words is not None:
        return commitment
    said, cue = commitment.said, cues.mention_kind(commitment.said)
    task = when.read(said, replace(caller, now=commitment.at)).task or said
    words = (cues.expiring_thing(said) if cue == "expiry" else []) or cues.subject_words(task)
    local = commitment.due_at and commitment.due_at.astimezone(caller.zone)
    return replace(
        commitment,
        title=clip(_subject_clause(task, words), MAX_TITLE_LENGTH),
        kind=_KINDS.get(cue, "promise"),
        key_words=tuple(words),
        day=commitment.day or (local.date() if local and local.time() == END_OF_DAY else None),
    )


def titled(commitment: Commitment, title: str) -> Commitment:
    return replace(commitment, title=title, key_words=tuple(keywords(title)))


def things(commitment: Commitment) -> list[str]:
    return list(commitment.key_words or ())


def is_same(one: Commitment, other: Commitment) -> bool:
    """Whether two mentions are about one thing. A rule and reflection may each have found it in their own words."""
    if one.due_at and other.due_at and abs(one.due_at - other.due_at) >= DAY:
        return False
    if one.at == other.at:
        overlap = cues.overlap(things(one), other.said)
        return one.said == other.said or overlap >= (0.5 if one.source != other.source else 1)
    return min(cues.overlap(things(one), other.said), cues.overlap(things(other), one.said)) > 0.7


def is_alike(one: Commitment, other: Commitment) -> bool:
    """Whether either commitment's words name most of what the other is about."""
    return any(cues.overlap(things(a), b.said or b.title) > 0.7 for a, b in ((one, other), (other, one)))


def _subject_clause(task: str, words: list[str]) -> str:
    """Return the clause that says what a remark is about, without an aside such as "by the way"."""
    clauses = task.split(", ")
    return max(clauses, key=lambda each: (cues.mention_kind(each) is not None, cues.overlap(words, each)))
