"""Decides what becomes of a commitment and its event, from what each says and what they last agreed on."""

from dataclasses import dataclass, replace
from typing import TypeVar

from agenda.calendar.dav.fields import fields_of, following
from core.calendar_event import SharedFields
from core.user import Caller
from storage.calendar_links import Difference, Link, Side
from storage.commitments import Commitment

T = TypeVar("T")


@dataclass(frozen=True)
class Agree:
    """Both sides are to say this. With no fields, there is to be no event."""

    commitment: Commitment
    fields: SharedFields | None


@dataclass(frozen=True)
class Unlink:
    """The event lives on by itself, like any other of its calendar."""

    commitment: Commitment


class _Conflict(Exception):
    """Only the user can say which side is right."""


def decide(
    commitment: Commitment, link: Link, there: SharedFields | None, caller: Caller, doubt_deletion: bool
) -> Agree | Unlink | Difference:
    """Return what to do, or the difference to ask about. An answer holds only for the versions that were shown."""
    here, asked = fields_of(commitment), link.question
    asked = asked if asked and (asked.here, asked.there) == (here, there) else None
    question = asked or Difference(here, there, int(caller.now.timestamp()))
    try:
        wanted = _merge(link.agreed, here, there, question.answer)
    except _Conflict:
        return Unlink(commitment) if commitment.status == "done" else question
    if wanted == here:
        return Agree(commitment, here)
    if here is None or commitment.status != "open":
        return Unlink(commitment)
    if wanted and (changed := following(commitment, here, wanted, caller)):
        return Agree(changed, wanted)
    if question.answer == "here":
        return Agree(commitment, here)
    if wanted is None:
        if question.answer or not (doubt_deletion or asked):
            return Agree(replace(commitment, status="cancelled", closed_at=caller.now), None)
        return question
    if question.answer:
        return Unlink(replace(commitment, status="replaced", closed_at=caller.now))
    return replace(question, can_follow=False)


def _merge(
    base: SharedFields | None, here: SharedFields | None, there: SharedFields | None, prefer: Side | None
) -> SharedFields | None:
    """Return what both sides should say, given what they last agreed on. None stands for a missing event."""

    def pick(before: T, ours: T, theirs: T) -> T:
        if theirs in (before, ours):
            return ours
        if ours == before:
            return theirs
        if prefer is None:
            raise _Conflict
        return ours if prefer == "here" else theirs

    if not (base and here and there):
        return pick(base, here, there)
    return SharedFields(
        pick(base.title, here.title, there.title),
        pick(base.place, here.place, there.place),
        pick(base.start, here.start, there.start),
    )
