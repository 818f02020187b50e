"""Fetches what the reader is told about a chat: the open question, the last thing, and the user's stored things."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from agenda.commitments import dates
from agenda.commitments import service as commitments
from agenda.reminders import drafts
from core.events import TextMessage
from core.subject import Subject, SubjectKind
from handlers import timezone
from handlers.commitments import MOVE_QUESTION
from handlers.intents import ask
from handlers.turn import Turn
from language.intents import ChatState, OpenQuestion, Thing
from language.reader import needs_things
from storage import goals, habits, history, lists, outbox, questions, reminders, sent_reminders
from storage.questions import Question
from storage.reminders import Reminder

QUESTION_KINDS = (drafts.KIND, MOVE_QUESTION, ask.KIND)
# A time alone can only be an answer, but almost any words could be taken for one.
_LISTENS_FOR = {
    "time": timedelta(hours=12),
    "task": timedelta(hours=1),
    "words": timedelta(hours=1),
    "choice": timedelta(hours=1),
}
_JUST_NOW = timedelta(hours=1)
_GOES_ON_WITHIN = timedelta(minutes=15)
_SECOND = timedelta(seconds=1)
_DONE_WITHIN = timedelta(hours=12)
_RANG_WITHIN = timedelta(hours=1)


async def open_question(turn: Turn, said: TextMessage) -> Question | None:
    """Return the question that a message may answer: the latest, unless it has lapsed or the reply is to another."""
    question = await questions.latest_among(turn.db, turn.user.id, QUESTION_KINDS)
    if question is None or turn.sent_at > question.at + _LISTENS_FOR[_wanted(question).wants]:
        return None
    return None if said.quote and (await _subject(turn, said)).kind else question


async def chat_state(turn: Turn, said: TextMessage, question: Question | None, *, whole: bool = False) -> ChatState:
    """Fetch the reader's state. Unless it is wanted `whole`, the stored things are left out where they can't matter."""
    wanted = _wanted(question) if question else None
    state = ChatState(turn.speaker, wanted, await timezone.is_wanted(turn), quoting=said.quote is not None)
    state = replace(state, previous=await _previous(turn))
    if not (whole or await turn.reckon(partial(needs_things, said.text.strip(), state), said.text)):
        return state
    async with turn.db.paused_if_possible():
        things, subject = await stored_things(turn), await _subject(turn, said)
    rang = await reminders.last_unticked(turn.db, turn.user.id, turn.now - _DONE_WITHIN)
    kind = SubjectKind.COMMITMENT if subject.kind == SubjectKind.FOLLOW_UP else subject.kind
    last = next((each for each in things if (each.kind, each.id) == (kind, subject.id)), None)
    state = replace(state, things=tuple(things), rang=_reminder_thing(turn, rang) if rang else None)
    if subject.kind == SubjectKind.REMINDER:
        reminder = await reminders.get(turn.db, turn.user.id, subject.id)
        last = _reminder_thing(turn, reminder) if reminder and reminder.status != "cancelled" else None
    elif subject.kind == SubjectKind.SENT_REMINDER:
        sent = await sent_reminders.get(turn.db, turn.user.id, subject.id)
        last = Thing("sent", sent.id, sent.text, sent.due_at) if sent and sent.state != "withdrawn" else None
    elif last and last.kind == "list":  # After adding to a list, "it" is the new item.
        newest = [each for each in things if each.kind == "item" and each.within == last.title][-1:]
        return replace(state, last_list=last.title, last=next(iter(newest), last))
    return replace(state, last=last)


async def stored_things(turn: Turn) -> list[Thing]:
    """Return all that a user has open, the timed things soonest first. A repeat stands for its turns."""
    db, caller, user_id = turn.db, turn.caller, turn.user.id
    ids = await reminders.open_texts(db, user_id, turn.now - _RANG_WITHIN)
    rows = [each for each in await reminders.by_ids(db, user_id, list(ids)) if each.series_id not in ids]
    things = [_reminder_thing(turn, each) for each in rows]
    for each in await commitments.current(db, caller):
        due = dates.in_hand(each, caller)
        thing = Thing("commitment", each.id, each.title, due.at if due else None, each.repeat, said=each.said)
        things.append(replace(thing, mentioned=not each.asked, happens=each.kind not in dates.TO_DO))
    things.sort(key=lambda each: (each.at is None or each.at < turn.now, each.at or turn.now))
    names = {each.id: each.name for each, _ in await lists.visible(db, user_id)}
    timed = {each.item_id for each in rows}
    things += [Thing("list", list_id, name) for list_id, name in names.items()]
    for item_id, list_id, text in await lists.open_items(db, user_id):
        things.append(Thing("item", item_id, text, within=names[list_id], has_reminder=item_id in timed))
    things += [
        Thing("habit", each.id, each.name, paused=each.log.paused) for each in await habits.list_habits(db, user_id)
    ]
    for goal in await goals.listed(db, user_id):
        things.append(
            Thing("goal", goal.id, goal.title, goal.deadline, number=goal.number, paused=goal.status == "paused")
        )
        steps = [(number, step) for number, step in enumerate(goal.steps, 1) if step.open]
        things += [
            Thing("step", step.id or 0, step.title, step.due_at, within=goal.title, number=n) for n, step in steps
        ]
    return things


async def _previous(turn: Turn) -> str:
    """Return the user's last message, if it is their own words and only minutes old."""
    lines = await history.said_between(turn.db, turn.user.id, turn.sent_at - _GOES_ON_WITHIN, turn.now + _SECOND, 50)
    own = lines and not lines[-1].forwarded and not lines[-1].text.startswith("/")
    return lines[-1].text if own else ""


def _reminder_thing(turn: Turn, reminder: Reminder) -> Thing:
    due_at = reminder.due_at if reminder.timed else None
    thing = Thing(
        reminder.kind, reminder.id, reminder.text, due_at, reminder.repeat, paused=reminder.is_paused(turn.now)
    )
    return replace(thing, event_at=reminder.event.at) if reminder.event else thing


async def _subject(turn: Turn, said: TextMessage) -> Subject:
    if said.quote:
        return await outbox.subject_of(turn.db, turn.user.id, turn.channel, said.quote.message_id)
    return await outbox.recent_subject(turn.db, turn.user.id, turn.sent_at - _JUST_NOW)


def _wanted(question: Question) -> OpenQuestion:
    if question.kind == MOVE_QUESTION:
        return OpenQuestion("time")
    if question.kind == ask.KIND:
        return ask.wanted(question)
    draft = drafts.draft_of(question)
    if draft.rewording:
        return OpenQuestion("words")
    needs_task = draft.schedule is not None or not (draft.task or draft.reminder_id or draft.kind != "reminder")
    return OpenQuestion("task" if needs_task else "time", len(draft.options))
