"""Makes candidates of the commitments that the user mentioned in passing. Those that they added get notices."""

from dataclasses import replace

from agenda.commitments import nudge_times, sentences, service
from agenda.commitments.messages import ICONS
from agenda.commitments.nudge_times import Stage
from core import formatting
from core.i18n import _, lazy, ngettext, pgettext
from core.message import Text, bold, clip, compose, styled
from core.subject import Subject, SubjectKind
from core.user import Caller
from proactive.candidate import Candidate, Offer, Priority
from storage.commitments import Commitment
from storage.database import Database

_MAX_CANDIDATES = 12
# Each of these is the last chance to be of use.
_URGENT = ("urgent", "due", "leave")
_WHAT_TO_DO = {
    "soon": lazy("There is still time to get a present."),
    # Translators: "it" is something that the user is owed, such as a parcel or a refund.
    "late": lazy("Has it come?"),
    "open": lazy("Is it still open?"),
}


async def candidates(db: Database, caller: Caller) -> list[Candidate]:
    watched = reversed(await service.watched(db, caller))
    stages = [(each, stage) for each in watched for stage in nudge_times.stages(each, caller)]
    # Wording them all would be slow. Those that began last are kept, and the next to begin, which schedule a tick.
    stages.sort(key=lambda each: each[1].starts_at)
    begun = sum(stage.starts_at <= caller.now for _mention, stage in stages)
    return [
        _candidate(each, stage, caller)
        for each, stage in stages[max(0, begun - _MAX_CANDIDATES) : begun + _MAX_CANDIDATES]
    ]


def _candidate(mention: Commitment, stage: Stage, caller: Caller) -> Candidate:
    topic = f"follow-up:{mention.id}"
    turn = ""
    if stage.occurrence and mention.repeat:
        turn = f":{stage.occurrence.day.year if mention.repeat.unit == 'year' else stage.occurrence.day}"
    return Candidate(
        subject=Subject(SubjectKind.FOLLOW_UP, mention.id),
        topic=f"{topic}:{stage.name}",
        occasion=f"{topic}:{stage.name}{turn}" + (f":{mention.moves}" if mention.moves else ""),
        priority=Priority.HIGH if stage.name in _URGENT else Priority.MEDIUM if stage.occurrence else Priority.LOW,
        starts_at=stage.starts_at,
        ends_at=stage.ends_at,
        text=_text(mention, stage, caller),
        offers=(_offer(mention, stage),),
        gist=mention.title,
        why=_why(mention, caller),
    )


def _why(mention: Commitment, caller: Caller) -> str:
    date, said = formatting.day(mention.at, caller), clip(mention.said, 200)
    if mention.forwarded:
        return pgettext("after “because”", "on {date} you forwarded: “{text}”", date=date, text=said)
    return pgettext("after “because”", "on {date} you wrote: “{text}”", date=date, text=said)


def _text(mention: Commitment, stage: Stage, caller: Caller) -> Text:
    if stage.name == "after":
        question = styled("💬 {title}: how did it go?", title=bold(mention.title))
        return replace(question, untrusted=mention.forwarded)
    advice = _(_WHAT_TO_DO[stage.name]) if stage.name in _WHAT_TO_DO else ""
    if mention.lead_days >= nudge_times.SLOW:
        advice = _("Renewing can take weeks.")
    elif mention.lead_days and mention.kind == "deadline":
        advice = ngettext("Allow {count} day to see to it.", "Allow {count} days to see to it.", mention.lead_days)
    statement = sentences.statement(mention, stage.occurrence, caller)
    return compose(f"{ICONS[mention.kind]} ", statement, f" {advice}" if advice else "")


def _offer(mention: Commitment, stage: Stage) -> Offer:
    if stage.name == "after" or (mention.kind in ("event", "occasion") and stage.occurrence):
        return Offer(_("Thanks") if stage.name == "after" else _("Got it"), "thanks")
    return Offer(_("It came") if mention.kind == "owed" else pgettext("button", "Done"), "dealt_with", mention.id)
