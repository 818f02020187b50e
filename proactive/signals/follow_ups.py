"""Makes candidates of the commitments that the user mentioned in passing. Those that they added get notices."""

from agenda.commitments import nudge_times, sentences, service
from agenda.commitments.messages import ICONS
from agenda.commitments.nudge_times import Stage
from core import formatting
from core.message import Text, clip, compose
from core.subject import Subject, SubjectKind
from core.user import Caller
from proactive.candidate import Candidate, Offer, Priority
from storage.commitments import Commitment
from storage.database import Database

_MAX_CANDIDATES = 12
# Each of these is the last chance to be of use.
_URGENT = ("urgent", "due", "leave")
_WHAT_TO_DO = {
    "soon": " There is still time to get a present.",
    "late": " Has it come?",
    "open": " Is it still open?",
    "leave": " Leave yourself time to get ready.",
}


async def candidates(db: Database, caller: Caller) -> list[Candidate]:
    watched = reversed(await service.watched(db, caller))
    stages = [(each, stage) for each in watched for stage in nudge_times.stages(each, caller)]
    # Wording them all would be slow. Those that began last are kept, and the next to begin, which schedule a tick.
    stages.sort(key=lambda each: each[1].starts_at)
    begun = sum(stage.starts_at <= caller.now for _, stage in stages)
    return [
        _candidate(each, stage, caller)
        for each, stage in stages[max(0, begun - _MAX_CANDIDATES) : begun + _MAX_CANDIDATES]
    ]


def _candidate(mention: Commitment, stage: Stage, caller: Caller) -> Candidate:
    topic = f"follow-up:{mention.id}"
    turn = f":{stage.occurrence.day.year}" if stage.occurrence and mention.repeat else ""
    whose = "forwarded" if mention.forwarded else "wrote"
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
        why=f"on {formatting.day(mention.at, caller)} you {whose}: “{clip(mention.said, 200)}”",
    )


def _text(mention: Commitment, stage: Stage, caller: Caller) -> Text:
    if stage.name == "after":
        return compose("💬 ", sentences.about(mention, ": how did it go?"))
    advice = _WHAT_TO_DO.get(stage.name, "")
    if mention.lead_days >= nudge_times.SLOW:
        advice = " Renewing can take weeks."
    elif mention.lead_days and mention.kind == "deadline":
        advice = f" Allow {formatting.count(mention.lead_days, 'day')} to see to it."
    return compose(f"{ICONS[mention.kind]} ", sentences.statement(mention, stage.occurrence, caller), advice)


def _offer(mention: Commitment, stage: Stage) -> Offer:
    if stage.name == "after" or (mention.kind in ("event", "occasion") and stage.occurrence):
        return Offer("Thanks" if stage.name == "after" else "Got it", "thanks")
    return Offer("It came" if mention.kind == "owed" else "Done", "dealt_with", mention.id)
