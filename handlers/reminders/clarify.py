"""Carries a request through to a stored reminder, asking for whatever is missing on the way."""

from dataclasses import replace
from datetime import UTC

from actions.lists import add_items, delete_item_quietly
from actions.preferences import set_preference
from actions.reminders import NewReminder, move_reminder, move_reminder_to_place, rename_reminder, set_reminder
from agenda.reminders import drafts, service
from agenda.reminders.drafts import Draft
from core.errors import Gone, Refusal, ZoneNeeded
from core.events import Attachment, TextMessage
from core.i18n import _
from handlers import timezone
from handlers.turn import ButtonHandler, Turn
from language import when
from language.en.grammar_words import POINTING
from language.en.place_reminders import PlaceRequest, read_place_change, read_place_request
from language.en.shifts import move_words
from language.intents import IntentKind
from language.requests import names_no_task
from storage import lists, questions, reminders
from storage.reminders import Attached, Reminder

_MAX_LINKS = 5


async def proceed(turn: Turn, draft: Draft, reading: when.Reading) -> None:
    """Store the reminder if `reading` has its time, or else ask."""
    if reading.ask and reading.ask.refusal:
        raise Refusal(reading.ask.question)
    if not turn.caller.zone_known and (reading.needs_zone or reading.ask):
        raise ZoneNeeded
    if reading.ask:
        note = ""
        if draft.task and not (reading.has_time or draft.reminder_id or draft.item_id) and draft.kind == "reminder":
            draft, note = await _kept_as_todo(turn, draft)
        await ask(turn, replace(draft, options=reading.ask.options), reading.ask.question, note=note)
    else:
        await _complete(turn, replace(draft, schedule=reading.schedule), reading)


async def _kept_as_todo(turn: Turn, draft: Draft) -> tuple[Draft, str]:
    """Put a task on the to-do list, in case its question goes unanswered. If it can't go there, a note says why."""
    try:
        added = await add_items(turn, [draft.task], attached=draft.attached or attached_in(turn))
    except Refusal as refusal:  # The list is full, or the text too long for it.
        not_kept = _("It is not kept anywhere until it has a time, as I couldn't put it on your to-do list.")
        return draft, f"{not_kept} {refusal}"
    return replace(draft, item_id=added.value[0].id, item_is_new=added.undo_id is not None), ""


async def ask(turn: Turn, draft: Draft, question: str, *, editable: bool = False, note: str = "") -> None:
    draft = replace(draft, attached=draft.attached or attached_in(turn))
    turn.reply(await drafts.ask(turn.db, turn.caller, draft, question, editable=editable, note=note))


def attached_in(turn: Turn) -> Attached | None:
    """Return the file and links of the message being handled, or of the one that it replies to."""
    file, said = (turn.event.remote, turn.event.caption) if isinstance(turn.event, Attachment) else (None, turn.event)
    if not isinstance(said, TextMessage):
        return None
    links = said.links
    if said.quote:
        file, links = file or said.quote.file, links + said.quote.links
    return Attached(file, tuple(dict.fromkeys(links))[:_MAX_LINKS]) if file or links else None


def wants_text(draft: Draft) -> bool:
    """Whether all that a draft lacks is its words."""
    return draft.rewording or draft.schedule is not None


async def take_answer(turn: Turn, question: questions.Question, said: TextMessage, kind: IntentKind) -> None:
    """Carry on with a draft, given a message that the reader has found to answer its question."""
    draft, text = drafts.draft_of(question), said.text.strip()
    reading = await read_draft(turn, draft, said.text)
    further = replace(draft, said=(*draft.said[-3:], said.text))
    if kind == IntentKind.NO:
        turn.reply(await _give_up(turn, draft))
    elif kind == IntentKind.YES:
        await _choose(turn, draft, draft.options[0])
    elif wants_text(draft) and (draft.rewording or said.forwarded or not reading.has_time):
        task = reading.task if reading.intent == "remind" and not said.forwarded else text
        await _complete(turn, replace(draft, task=task or text))
    elif request := _place_answer(turn, draft, said.text):
        await _complete_at_place(turn, draft, request)
    elif draft.task or draft.reminder_id or draft.kind != "reminder" or names_no_task(reading.task):
        further = replace(
            draft, said=(*draft.said[-3:], text if reading.has_time else move_words(text, "", turn.speaker))
        )
        reading = await read_draft(turn, further)
        await _learn_date_order(turn, next((each for each in draft.options if each.schedule == reading.schedule), None))
        await proceed(turn, further, reading)
    else:
        await proceed(turn, replace(further, task=reading.task), reading)
    await questions.close(turn.db, question.id)


def _place_answer(turn: Turn, draft: Draft, text: str) -> PlaceRequest | None:
    """Read an answer that gives a place instead of a time. One with a task of its own is a new request."""
    anew = read_place_request(text, turn.speaker)
    if not draft.task or (anew and anew.task.casefold() not in POINTING):
        return None
    return read_place_change(text, turn.speaker, draft.task)


async def read_draft(turn: Turn, draft: Draft, *latest: str) -> when.Reading:
    """Read a draft's messages and then `latest`, each one adding to the time given by those before it."""
    reminder = await reminders.get(turn.db, turn.user.id, draft.reminder_id) if draft.reminder_id else None
    given = when.slots_at(reminder.due_at, turn.caller) if draft.keep_time and reminder and reminder.timed else None
    read = drafts.read_for_alarm if (reminder or draft).kind == "alarm" else when.read
    moving = reminder.due_at if reminder and reminder.timed else None
    reading = when.Reading("")
    for text in (*draft.said, *latest):
        reading = read(text, turn.speaker, given=given, moving=moving)
        given = reading.slots
    return reading


async def _complete(turn: Turn, draft: Draft, reading: when.Reading | None = None) -> None:
    if draft.reminder_id:
        return await _change(turn, draft)
    assert draft.schedule
    if not draft.task and draft.kind == "reminder":
        return await ask(turn, replace(draft, options=()), _("What should I remind you of?"))
    new = NewReminder.at_time(draft.task, draft.schedule, reading or await read_draft(turn, draft), draft.kind)
    await _store(turn, draft, new, repeats=draft.schedule.repeat is not None)
    await timezone.ask_once(turn)


async def _complete_at_place(turn: Turn, draft: Draft, request: PlaceRequest) -> None:
    if draft.reminder_id:
        return turn.reply(await move_reminder_to_place(turn, await _changing(turn, draft), request))
    goal = request.goal or (await read_draft(turn, draft)).slots.goal
    await _store(turn, draft, NewReminder.at_place(replace(request, goal=goal)), repeats=request.every_time)


async def _store(turn: Turn, draft: Draft, new: NewReminder, *, repeats: bool) -> None:
    """Set a new reminder, with its draft's file and to-do."""
    item = await lists.get_item(turn.db, turn.user.id, draft.item_id) if draft.item_id else None
    if item and not item.done_at and not repeats:
        new = replace(new, item_id=item.id)
    turn.rewrite(await set_reminder(turn, replace(new, attached=draft.attached or attached_in(turn))))
    if item and draft.item_is_new and repeats:  # A repeat is never finished, as a to-do is.
        await delete_item_quietly(turn, item.id)


async def _changing(turn: Turn, draft: Draft) -> Reminder:
    reminder = await reminders.get(turn.db, turn.user.id, draft.reminder_id or 0)
    if reminder is None or reminder.status == "cancelled":
        raise Refusal(_("That reminder is gone. /reminders lists those that are waiting."))
    return reminder


async def _change(turn: Turn, draft: Draft) -> None:
    reminder = await _changing(turn, draft)
    if draft.schedule:
        schedule = draft.schedule
        if draft.keep_time:
            schedule = service.retimed(reminder, draft.said, schedule, turn.caller)
        turn.rewrite(await move_reminder(turn, reminder, schedule))
    else:
        turn.rewrite(await rename_reminder(turn, reminder, draft.task))


async def _choose(turn: Turn, draft: Draft, option: when.TimeOption) -> None:
    if option.schedule.first.astimezone(UTC) <= turn.now and not option.schedule.repeat:
        raise Refusal(_("That time has passed by now. Tell me another."))
    await _learn_date_order(turn, option)
    schedule = option.schedule
    if not schedule.nag_seconds and (await read_draft(turn, draft)).slots.nag:
        schedule = replace(schedule, nag_seconds=when.NAG_SECONDS)
    await _complete(turn, replace(draft, schedule=schedule, task=option.task or draft.task, keep_time=False))


async def _learn_date_order(turn: Turn, chosen: when.TimeOption | None) -> None:
    if chosen and chosen.date_order:
        await set_preference(turn, "date_order", chosen.date_order)


async def _pick(turn: Turn, question_id: int, index: int) -> None:
    draft = await _close_question(turn, question_id)
    if index < len(draft.options):
        await _choose(turn, draft, draft.options[index])


async def _drop(turn: Turn, question_id: int) -> None:
    turn.rewrite(await _give_up(turn, await _close_question(turn, question_id)))


async def _close_question(turn: Turn, question_id: int) -> Draft:
    question = await questions.get(turn.db, turn.user.id, drafts.KIND, question_id)
    if question is None:
        raise Gone
    await questions.close(turn.db, question_id)
    return drafts.draft_of(question)


async def _give_up(turn: Turn, draft: Draft) -> str:
    if draft.item_id and draft.item_is_new and await delete_item_quietly(turn, draft.item_id):
        return _("All right, I haven't set anything, and I've taken it off your to-do list.")
    return _("All right, I've left it as it was.") if draft.reminder_id else _("All right, I haven't set anything.")


BUTTONS: dict[str, ButtonHandler] = {"pick": _pick, "drop": _drop}
