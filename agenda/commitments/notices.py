"""Which notices a commitment gets, when each is due, and how they are named."""

from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta

from agenda.commitments import dates
from agenda.commitments.dates import Occurrence
from core import formatting
from core.i18n import _, lazy, ngettext
from core.schedule import wall_time
from core.user import Caller
from language.when.parts import Length
from language.when.which_day import shifted
from storage.commitments import Commitment, Kind, Notice

MAX_NOTICES = 5
_MORNING = time(9)
_LATE = timedelta(minutes=10)
_MAX_AHEAD = 8
_PERIOD_DAYS = {"day": 1, "week": 7, "month": 28, "year": 365}
_OWED_RAISED_WITHIN = timedelta(days=14)

EVENING_BEFORE = Notice(days=1, clock=time(18))
ON_THE_DAY = Notice(clock=_MORNING)
AT_THE_TIME = Notice()
DAY_AFTER = Notice(days=-1, clock=_MORNING)
_HOUR_BEFORE = Notice(seconds=3600)
_DAY_BEFORE = Notice(days=1, clock=_MORNING)
_WEEK_BEFORE = Notice(days=7, clock=_MORNING)

_USUAL: dict[Kind, tuple[Notice, ...]] = {
    "event": (EVENING_BEFORE, ON_THE_DAY),
    "deadline": (_WEEK_BEFORE, _DAY_BEFORE, ON_THE_DAY),
    "promise": (_DAY_BEFORE, ON_THE_DAY),
    "occasion": (_WEEK_BEFORE, ON_THE_DAY),
    "owed": (DAY_AFTER,),
}
_NAMES = {
    # Translators: This and the like say when notice of an event is given: "I'll tell you the evening before."
    EVENING_BEFORE: lazy("the evening before"),
    ON_THE_DAY: lazy("on the day"),
    AT_THE_TIME: lazy("at the time"),
    DAY_AFTER: lazy("the day after"),
}


def notices_of(commitment: Commitment, *, leaving: bool) -> Sequence[Notice]:
    """Return a commitment's notices. With `leaving`, a leave-by alert stands in for the usual last one."""
    if commitment.notices is not None:
        return commitment.notices
    if commitment.kind == "event" and commitment.day is None:
        return (EVENING_BEFORE,) if leaving else (EVENING_BEFORE, _HOUR_BEFORE)
    return _USUAL[commitment.kind]


def to_come(occurrence: Occurrence, caller: Caller, *, leaving: bool) -> list[tuple[datetime, Notice]]:
    """Return an occurrence's notices that have not been dealt with, each with its time, in order."""
    commitment = occurrence.commitment
    noticed_at = commitment.noticed_at or commitment.at
    # The usual week's notice of something weekly would be taken for this week's.
    rule, earliest = commitment.repeat, noticed_at
    if rule and commitment.notices is None:
        earliest = max(noticed_at, occurrence.ends_at - timedelta(days=_PERIOD_DAYS[rule.unit] * rule.every))
    moments = {_moment(each, occurrence, caller): each for each in notices_of(commitment, leaving=leaving)}
    found = [(moment, moments[moment]) for moment in sorted(moments) if moment > earliest]
    # One that was added too late for any of its usual notices is still not left unsaid.
    too_late = commitment.notices is None and not leaving and max(moments) <= commitment.at
    if too_late and not occurrence.all_day and occurrence.at > noticed_at:
        return [(occurrence.at, AT_THE_TIME)]
    return found


def near(commitment: Commitment, caller: Caller) -> Iterator[Occurrence]:
    """Yield the occurrences that may have a notice due now or next: any that are under way, and a few more."""
    ahead, since = 0, caller.now - (_OWED_RAISED_WITHIN if commitment.kind == "owed" else _LATE)
    leads = (Length(each.months, each.days, each.seconds).about for each in notices_of(commitment, leaving=False))
    horizon = caller.now + timedelta(seconds=max(leads, default=0)) + dates.SLACK
    for each in dates.occurrences(commitment, caller, since):
        yield each
        if each.at > horizon or (ahead := ahead + (each.at > caller.now)) == _MAX_AHEAD:
            return


def is_stale(occurrence: Occurrence, now: datetime) -> bool:
    """Whether it is too late to give notice. Of something owed, it never is."""
    return occurrence.commitment.kind != "owed" and now > occurrence.ends_at + _LATE


def name(notice: Notice) -> str:
    """Return when a notice comes, such as "on the day" or "2 weeks before"."""
    if notice in _NAMES:
        return _(_NAMES[notice])
    months, seconds = notice.months, notice.seconds
    weeks, days = (0, notice.days) if notice.days % 7 else (notice.days // 7, 0)
    if months and not (notice.days or seconds):
        return ngettext("{count} month before", "{count} months before", months)
    if weeks and not (months or seconds):
        return ngettext("{count} week before", "{count} weeks before", weeks)
    if days and not (months or seconds):
        return ngettext("{count} day before", "{count} days before", days)
    parts = [
        ngettext("{count} month", "{count} months", months) if months else "",
        ngettext("{count} week", "{count} weeks", weeks) if weeks else "",
        ngettext("{count} day", "{count} days", days) if days else "",
        formatting.duration(timedelta(seconds=seconds)) if seconds else "",
    ]
    # Translators: When notice of an event is given, as in "I'll tell you 1 hour 30 minutes before."
    return _("{duration} before", duration=" ".join(filter(None, parts)))


def _moment(notice: Notice, occurrence: Occurrence, caller: Caller) -> datetime:
    own = _MORNING if occurrence.all_day else occurrence.at.astimezone(caller.zone).time()
    if notice.months or notice.days or notice.clock or occurrence.all_day:
        day = shifted(occurrence.day, -Length(notice.months, notice.days))
        moment = wall_time(day, notice.clock or own, caller.zone)
    else:
        moment = occurrence.at
    if notice == ON_THE_DAY and not occurrence.all_day:
        return min(moment, occurrence.at - timedelta(hours=1))
    return moment - timedelta(seconds=notice.seconds)
