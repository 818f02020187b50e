"""The nudge that proposes a routine."""

from datetime import datetime, timedelta

from actions.routines import describe_routine, routine_title
from core.i18n import _, pgettext
from core.message import Text
from core.subject import Subject, SubjectKind
from core.user import Caller
from proactive.candidate import Candidate, Evidence, Offer, Priority
from storage.routines import Routine

_OPEN_FOR = timedelta(days=5)


def proposal(routine: Routine, caller: Caller, since: datetime) -> Candidate:
    what = describe_routine(routine, caller)
    # Translators: {routine} is like "the weather forecast, every day at 08:00". It may follow a colon.
    text = _("🔁 You often ask for this around now. Shall I make it a routine, and send {routine}?", routine=what)
    return Candidate(
        subject=Subject(SubjectKind.ROUTINE, routine.id),
        topic=f"routine:{routine.id}",
        occasion=f"routine:{routine.id}",
        priority=Priority.MEDIUM,
        starts_at=since,
        ends_at=since + _OPEN_FOR,
        text=Text(text),
        offers=(Offer(_("Yes, confirm"), "routine_on", routine.id), Offer(_("No thanks"), "routine_off", routine.id)),
        gist=routine_title(routine.ask),
        why=pgettext("after “because”", "you had asked for it several times, at about the same time"),
        chasing=False,
        wanted=True,
        rests_on=(Evidence("proposed", routine.id),),
    )
