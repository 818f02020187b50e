"""Carries out what the reader has read, or asks first. It also takes the answers to those questions."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from actions.commitment_changes import change_commitment
from actions.commitments import open_commitment
from actions.mentions import HELD_FOR, hold_nudges
from actions.reminder_pauses import resume_reminders
from agenda.reminders.drafts import Draft
from core.errors import Gone, PositionNeeded
from core.events import IncomingEvent, TextMessage
from core.i18n import _
from handlers.intents import ask, changes, chatter
from handlers.intents.one_receipt import do_each
from handlers.intents.state import chat_state
from handlers.intents.table import HANDLERS
from handlers.reminders import clarify
from handlers.turn import ButtonHandler, Turn
from language.arguments import asking_for_missing
from language.intents import CHANGES_THING, CHATTER, NO_REQUEST, ChatState, Intent, Thing
from language.intents import IntentKind as Kind
from language.matching import named_kinds
from language.notice_of_things import read_notice_of_thing
from language.requests import notice_alone
from language.titles import terms
from storage import inbox, questions
from storage.questions import Question

_GOOD_FOR = timedelta(hours=12)
# These may wait for the network, which a turn can do only before it has written.
_WAITING = {Kind.WEATHER, Kind.NEARBY, Kind.ROUTE, Kind.HEADING, Kind.WHERE_AM_I, Kind.PLACE_SAVE, Kind.CLOCK}
_WAITING |= {Kind.GOAL_ADD, Kind.DATA_EXPORT, Kind.PLACE_FIND, Kind.ZONE_SET}


async def carry_out(turn: Turn, intents: list[Intent], state: ChatState) -> None:
    """Carry out a message's intents. Beside a request, a remark needs no answer."""
    requests = [each for each in intents if each.kind not in CHATTER] or intents[-1:]
    if len(requests) == 1 and not (requests[0].when and requests[0].kind in (Kind.LIST_ADD, Kind.STEP_ADD)):
        return await _one(turn, requests[0], state)
    in_order = sorted(enumerate(requests), key=lambda each: not _may_wait(each[1]))
    await do_each(turn, [partial(_one_of_several, turn, intent, state, number) for number, intent in in_order])


async def _one(turn: Turn, intent: Intent, state: ChatState) -> None:
    if intent.kind in NO_REQUEST:
        await chatter.answer(turn, intent, state)
    elif intent.kind == Kind.REMINDER_SET and (notice := _notice_of_the_last(intent, state)) and state.last:
        found = await open_commitment(turn, state.last.id)
        turn.reply(await change_commitment(turn, found, "notice", notice, turn.speaker))
    elif intent.kind == Kind.REMINDER_SET and (reading := read_notice_of_thing(intent.text, state)):
        await clarify.proceed(turn, Draft(task=reading.task), reading)
    elif intent.doubt in ("kind", "missing") or (intent.doubt and intent.kind in CHANGES_THING):
        await ask.about(turn, intent, state)
    elif intent.kind not in CHANGES_THING:
        await HANDLERS[intent.kind](turn, intent)
    elif len(intent.things) == 1:
        await changes.change(turn, intent, intent.things[0])
    elif not _is_for_all_reminders(intent):
        await do_each(turn, [partial(_change_alone, turn, intent, each) for each in intent.things])
    elif result := await (changes.pause(turn, intent, None) if intent.kind == Kind.PAUSE else resume_reminders(turn)):
        turn.reply(result)


def _notice_of_the_last(intent: Intent, state: ChatState) -> str:
    """Return the words of "remind me an hour before", if it follows a commitment."""
    about_a_commitment = state.last is not None and state.last.kind == "commitment"
    return notice_alone(intent.text) if about_a_commitment else ""


async def _change_alone(turn: Turn, intent: Intent, thing: Thing) -> None:
    async with turn.db.savepoint():
        await changes.change(turn, intent, thing)


async def _one_of_several(turn: Turn, intent: Intent, state: ChatState, number: int) -> None:
    """Carry out one of a message's requests, or queue it as a message of its own if it can't be done in this turn."""
    if not _may_wait(intent):
        async with turn.db.savepoint():
            return await _one(turn, intent, state)
    if not turn.db.has_written:
        with suppress(PositionNeeded):
            return await _one(turn, intent, state)
    alone = IncomingEvent(f"part:{turn.inbox_id}:{number}", None, turn.sent_at, TextMessage(intent.text))
    await inbox.add(turn.db, turn.channel, [(turn.user.id, alone)])


def _may_wait(intent: Intent) -> bool:
    at_a_place = intent.kind in (Kind.REMINDER_SET, Kind.NOTE_TO_SELF) and bool(intent.place)
    replans = intent.kind == Kind.MOVE and any(each.kind == "goal" for each in intent.things)
    return intent.kind in _WAITING or at_a_place or replans or intent.kind == Kind.SNOOZE


def _is_for_all_reminders(intent: Intent) -> bool:
    unnamed = not terms(intent.what) and "reminder" in (named_kinds(intent) or ["reminder"])
    return intent.kind in (Kind.PAUSE, Kind.RESUME) and unnamed


async def take_answer(turn: Turn, question: Question, answer: Intent, state: ChatState) -> None:
    """Carry on with a request, given a typed answer to the question about it."""
    pending = ask.pending_of(question)
    await hold_nudges(turn, pending.held)
    if answer.kind == Kind.NO:
        turn.reply(_("All right, I've left it."))
    elif (intent := pending.incomplete) and intent.missing:
        filled = replace(intent, doubt=None, **{intent.missing: answer.text.strip(" .")})  # type: ignore[arg-type]
        await carry_out(turn, [asking_for_missing(filled)], state)
    else:
        await _choose(turn, question, 0 if answer.kind == Kind.YES else int(answer.text.strip(" .")) - 1)
    await questions.close(turn.db, question.id)


async def _choose(turn: Turn, question: Question, index: int) -> None:
    turn.sent_at = question.at  # "In 10 minutes" counts from when it was written.
    chosen = ask.pending_of(question).options[index]
    await carry_out(turn, [asking_for_missing(chosen)], await chat_state(turn, TextMessage(chosen.text), None))


async def _pick(turn: Turn, question_id: int, index: int) -> None:
    question = await _open(turn, question_id)
    if index >= len(ask.pending_of(question).options):
        raise Gone
    await hold_nudges(turn, ask.pending_of(question).held)
    await _choose(turn, question, index)
    await questions.close(turn.db, question_id)
    turn.replace_tapped_message()


async def _drop(turn: Turn, question_id: int) -> None:
    await hold_nudges(turn, ask.pending_of(await _open(turn, question_id)).held)
    await questions.close(turn.db, question_id)
    turn.rewrite(_("All right, I've left it."))


async def _open(turn: Turn, question_id: int) -> Question:
    question = await questions.get(turn.db, turn.user.id, ask.KIND, question_id)
    if question is None or turn.now > question.at + (HELD_FOR if ask.pending_of(question).held else _GOOD_FOR):
        raise Gone
    return question


BUTTONS: dict[str, ButtonHandler] = {"request_pick": _pick, "request_drop": _drop}
