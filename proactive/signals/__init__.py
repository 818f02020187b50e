"""Cheap checks that find something worth saying. Without a signal there is no nudge."""

from collections.abc import Awaitable, Callable

from agenda.goals import messages
from core.i18n import _, pgettext
from core.message import bold, styled
from core.subject import Subject, SubjectKind
from core.user import Caller
from proactive.candidate import Candidate, Offer, Priority
from proactive.signals import conversation, follow_ups, goal_progress, habits, stored
from storage import goals, research, suggested_goals
from storage.database import Database

# Returns the candidates that apply now, and those that will if nothing but the clock changes.
Signal = Callable[[Database, Caller], Awaitable[list[Candidate]]]


async def _goals(db: Database, caller: Caller) -> list[Candidate]:
    watched = await goals.outlines(db, caller.user_id, caller.now, goal_progress.MAX_WATCHED)
    findings = await research.latest(db, watched)
    return [each for goal in watched for each in goal_progress.candidates(goal, findings[goal.id], caller)]


async def _wishes(db: Database, caller: Caller) -> list[Candidate]:
    suggestions = await suggested_goals.list_suggestions(db, caller.user_id)
    return [_proposal(each, caller) for each in suggestions if each.state == "new"]


def _proposal(wish: suggested_goals.SuggestedGoal, caller: Caller) -> Candidate:
    title = bold(wish.title)
    if wish.deadline:
        text = styled(
            "💡 You mentioned something that sounds like a goal: {title}, due {when}. Shall I plan it?",
            title=title,
            when=messages.deadline_words(wish.deadline, caller),
        )
    else:
        text = styled("💡 You mentioned something that sounds like a goal: {title}. Shall I plan it?", title=title)
    return Candidate(
        subject=Subject(SubjectKind.SUGGESTED_GOAL, wish.id),
        topic=f"wish:{wish.id}",
        occasion=f"wish:{wish.id}",
        priority=Priority.LOW,
        starts_at=wish.at,
        ends_at=min(filter(None, [wish.at + goal_progress.WEEK, wish.deadline])),
        text=text,
        offers=(Offer(_("Make it a goal"), "wish_yes", wish.id), Offer(_("No thanks"), "wish_no", wish.id)),
        gist=wish.title,
        why=pgettext("after “because”", "you mentioned it as something you would like to do"),
        wanted=True,
    )


SIGNALS: tuple[Signal, ...] = (
    _goals,
    _wishes,
    follow_ups.candidates,
    conversation.candidates,
    stored.candidates,
    habits.candidates,
)
