"""Says what a mentioned commitment is and when: the subject first, one date, and then what to do."""

from agenda.commitments import dates
from agenda.commitments.dates import Occurrence
from core import formatting
from core.message import Text, bold, compose
from core.user import Caller
from storage.commitments import Commitment


def statement(commitment: Commitment, occurrence: Occurrence | None, caller: Caller) -> Text:
    """Return a sentence such as "Car insurance runs out in a week (Tue 19 Jan)."."""
    if occurrence is None:
        return about(commitment, ".")
    date = _date(occurrence, caller)
    if commitment.expires:
        many = commitment.title.endswith("s") and not commitment.title.endswith(("ss", "us"))
        return about(commitment, f" run out {date}." if many else f" runs out {date}.")
    if commitment.kind == "owed":
        return about(commitment, f": was due {date}." if occurrence.ends_at < caller.now else f": expected {date}.")
    return about(commitment, f": due {date}." if commitment.kind in dates.TO_DO else f": {date}.")


def about(commitment: Commitment, rest: str) -> Text:
    return compose(bold(commitment.title), Text(rest, untrusted=commitment.forwarded))


def receipt(commitment: Commitment, caller: Caller, *, raised_later: bool) -> Text:
    if commitment.due_at is None or not raised_later:
        promise = " I'll ask about it in a few days." if raised_later else ""
    elif commitment.kind == "owed":
        promise = " I'll ask whether it came."
    else:
        promise = (
            " I'll bring it up before then, every year." if commitment.repeat else " I'll bring it up before then."
        )
    return compose("📌 ", statement(commitment, dates.in_hand(commitment, caller), caller), promise)


def month(occurrence: Occurrence, caller: Caller) -> str:
    return f"{occurrence.day:%B}" if occurrence.day.year == caller.local.year else f"{occurrence.day:%B %Y}"


def _date(occurrence: Occurrence, caller: Caller) -> str:
    if occurrence.commitment.whole_month:
        return f"in {month(occurrence, caller)}"
    days, day = (occurrence.day - caller.local.date()).days, formatting.day(occurrence.at, caller)
    clock = "" if occurrence.all_day else f" at {formatting.clock(occurrence.at, caller)}"
    near = {-1: "yesterday", 0: "today", 1: "tomorrow", 7: "in a week", 14: "in two weeks"}.get(days)
    near = near or (f"in {days} days" if 0 < days < 14 else None)
    return f"{near} ({day}){clock}" if near else f"on {day}{clock}"
