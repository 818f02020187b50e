"""Says what a mentioned commitment is and when: the subject first, one date, and then what to do."""

from dataclasses import replace
from datetime import timedelta

from agenda.commitments import dates
from agenda.commitments.dates import Occurrence
from core import formatting
from core.i18n import _
from core.message import Text, bold, compose, styled
from core.user import Caller
from language.when.describe import describe_days
from storage.commitments import Commitment


def statement(commitment: Commitment, occurrence: Occurrence | None, caller: Caller) -> Text:
    """Return a sentence such as "Car insurance runs out in a week (Tue 19 Jan)."."""
    title = replace(bold(commitment.title), untrusted=commitment.forwarded)
    if occurrence is None:
        return with_full_stop(title)
    when = _when(occurrence, caller)
    if commitment.expires and commitment.title.endswith("s") and not commitment.title.endswith(("ss", "us")):
        # Translators: They expire. {title} merely ends in "s", so word it to suit any number and gender.
        return styled("{title} run out {when}.", title=title, when=when)
    if commitment.expires:
        # Translators: It expires. Word it to suit a {title} of any number and gender.
        return styled("{title} runs out {when}.", title=title, when=when)
    if commitment.kind == "owed" and occurrence.ends_at < caller.now:
        return with_full_stop(styled("{title}: was due {when}", title=title, when=when))
    if commitment.kind == "owed":
        # Translators: {title} is something that is owed to the user, such as a refund or a parcel.
        return styled("{title}: expected {when}.", title=title, when=when)
    if commitment.kind in dates.TO_DO:
        return with_full_stop(styled("{title}: due {when}", title=title, when=when))
    return with_full_stop(compose(title, ": ", when))


def receipt(commitment: Commitment, caller: Caller, *, raised_later: bool) -> Text:
    text = compose("📌 ", statement(commitment, dates.in_hand(commitment, caller), caller))
    yearly = commitment.kind == "occasion" and commitment.repeat and commitment.repeat.unit == "year"
    if commitment.repeat and not yearly:
        text = compose(text, " ", _("Repeats {repeat}.", repeat=describe_days(commitment.repeat)))
    if not raised_later:
        return text
    if commitment.due_at is None:
        promise = _("I'll ask about it in a few days.")
    elif commitment.kind == "owed":
        promise = _("I'll ask whether it came.")
    elif yearly:
        promise = _("I'll bring it up before then, every year.")
    else:
        promise = _("I'll bring it up before then.")
    return compose(text, " ", promise)


def with_full_stop(text: Text) -> Text:
    """End a phrase with a full stop, unless it has one, as a date such as "12 Sept." does."""
    return text if text.plain.endswith(".") else compose(text, ".")


def in_month(occurrence: Occurrence, caller: Caller) -> str:
    day = occurrence.day
    month = formatting.month(day.month) if day.year == caller.local.year else formatting.calendar_date(day, "yMMMM")
    # Translators: A {when} with no day. {month} is "June" or "June 2028", in the nominative.
    return _("in {month}", month=month)


def _when(occurrence: Occurrence, caller: Caller) -> str:
    if occurrence.commitment.whole_month:
        return in_month(occurrence, caller)
    date, time = formatting.day(occurrence.at, caller), formatting.clock(occurrence.at, caller)
    if (near := _near(occurrence, caller)) is None:
        return _("on {date}", date=date) if occurrence.all_day else _("on {date} at {time}", date=date, time=time)
    if occurrence.all_day:
        return f"{near} ({date})"
    # Translators: {near} is a phrase such as "tomorrow" or "in 3 days".
    return _("{near} ({date}) at {time}", near=near, date=date, time=time)


def _near(occurrence: Occurrence, caller: Caller) -> str | None:
    days = (occurrence.day - caller.local.date()).days
    if abs(days) <= 1:
        return formatting.brief_day(occurrence.at, caller)
    if days == 7:
        return _("in a week")
    if days == 14:
        return _("in two weeks")
    return formatting.ahead(timedelta(days=days)) if 0 < days < 14 else None
