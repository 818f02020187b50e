"""Handles a text message: a command, a forward, or plain words, which are read once and then acted on."""

from dataclasses import replace
from functools import partial

from agenda.reminders import drafts
from agent.history import CALENDAR_ADDRESS
from core.errors import Refusal
from core.events import TextMessage
from handlers import calendar, commands, commitments, conversation, mentions, short_replies, timezone
from handlers.intents import carry_out
from handlers.intents.one_receipt import do_each
from handlers.intents.state import QUESTION_KINDS, chat_state, open_question
from handlers.nudges import replies
from handlers.parsing import split_command
from handlers.reminders import clarify, create
from handlers.turn import Turn
from language.intents import NO_REQUEST, ChatState, Intent
from language.intents import IntentKind as Kind
from language.logins import holds_password
from language.mentions.precedence import news_in, remark_in
from language.reader import read, too_long
from language.when.reading import MAX_TEXT_LENGTH
from storage import questions, undo
from storage.questions import Question


async def handle(turn: Turn, said: TextMessage) -> None:
    if len(said.text) > MAX_TEXT_LENGTH:
        raise Refusal(too_long())
    if said.quote and holds_password(said.quote.text):
        said = turn.event = replace(said, quote=None)
    question = await open_question(turn, said)
    if said.forwarded:
        return await _forward(turn, said, question)
    nudge, direct = await replies.nudge_answered(turn, said)
    moved_on, reply = True, said
    if command := split_command(said.text):
        await commands.run(turn, *command)
    elif address := CALENDAR_ADDRESS.search(said.text):
        await calendar.subscribe(turn, address[0].rstrip(".,!?)"))
    elif await timezone.take_clock(turn, said.text):
        return None
    else:
        intents, state = await _read(turn, said, question)
        if translated := await short_replies.in_english(turn, said, question, intents, state):
            reply, intents, state = translated
        if question and intents[0].kind in (Kind.ANSWER, Kind.YES, Kind.NO) and intents[0].unmistakable:
            return await _answer(turn, question, reply, intents[0], state)
        if nudge and len(intents) == 1 and await replies.answer(turn, reply, intents[0], nudge, direct=direct):
            return None
        if state.wants_zone and await timezone.take_town(turn, said.text, intents):
            return None
        moved_on = await _plain_words(turn, said, intents, state)
    if question and moved_on:  # Later messages are no answers to it, though its buttons still work.
        for kind in QUESTION_KINDS:
            await questions.stop_listening(turn.db, turn.user.id, kind, up_to=question.id)
    await replies.count(turn, reply, nudge, direct=direct)


async def _read(turn: Turn, said: TextMessage, question: Question | None) -> tuple[list[Intent], ChatState]:
    state = await chat_state(turn, said, question)
    return await turn.reckon(partial(read, said.text, state), said.text, state.things), state


async def _remark(turn: Turn, said: TextMessage, intents: list[Intent], state: ChatState) -> str:
    return await turn.reckon(partial(remark_in, said.text.strip(), intents, state), said.text, state.things)


async def _plain_words(turn: Turn, said: TextMessage, intents: list[Intent], state: ChatState) -> bool:
    """Act on what was read, or let the model. Return whether the message was more than a remark."""
    requested = any(each.kind not in NO_REQUEST for each in intents)
    assistant = turn.context.assistant
    if assistant and not (all(each.unmistakable for each in intents) or _keeps_a_file(turn, intents[0])):
        before = await undo.latest(turn.db, turn.user.id)
        failure = await conversation.converse(turn, assistant, said, intents=intents)
        if failure is None:
            if await undo.latest(turn.db, turn.user.id) == before:  # Otherwise the model has seen to it.
                await _follow_remark(turn, said, intents, state)
            return True
        if not requested:
            if not await _follow_remark(turn, said, intents, state):
                turn.reply(failure, kept=False)
            return False
        intents, state = await _read(turn, said, None)  # Things may have changed meanwhile.
    if len(intents) > 1 and await _remark(turn, said, intents, state) != said.text.strip():
        await carry_out.carry_out(turn, intents, state)
        await _follow_remark(turn, said, intents, state)
    elif await _follow_remark(turn, said, intents, state):
        return True
    elif requested or not await mentions.note_address(turn, said.text):
        await _carry_out(turn, said, intents, state)
    return requested


async def _carry_out(turn: Turn, said: TextMessage, intents: list[Intent], state: ChatState) -> None:
    first = intents[0]
    if first.kind == Kind.FINISH and first.sure and first.what and any(each.mentioned for each in state.things):
        jobs = [partial(carry_out.carry_out, turn, intents, state), partial(_finish_mention, turn, said)]
        return await do_each(turn, jobs)
    await carry_out.carry_out(turn, intents, state)


async def _finish_mention(turn: Turn, said: TextMessage) -> None:
    await mentions.finish_too(turn, said.text, await chat_state(turn, said, None, whole=True))


async def _follow_remark(turn: Turn, said: TextMessage, intents: list[Intent], state: ChatState) -> bool:
    """Act on what the message tells in passing, and return whether it told anything."""
    remark = await _remark(turn, said, intents, state)
    return bool(remark) and await mentions.follow(turn, remark, await chat_state(turn, said, None, whole=True))


async def _answer(turn: Turn, question: Question, said: TextMessage, answer: Intent, state: ChatState) -> None:
    if question.kind == drafts.KIND:
        await clarify.take_answer(turn, question, said, answer.kind)
    elif question.kind == commitments.MOVE_QUESTION:
        await commitments.take_answer(turn, question, answer)
    else:
        await carry_out.take_answer(turn, question, answer, state)


async def _forward(turn: Turn, said: TextMessage, question: Question | None) -> None:
    """Handle someone else's words. They are never read as a request, but may be the task that was asked for."""
    if question and question.kind == drafts.KIND and clarify.wants_text(drafts.draft_of(question)):
        await clarify.take_answer(turn, question, said, Kind.ANSWER)
    elif not await read_as_data(turn, said):
        await create.offer(turn, said.text.strip())


async def read_as_data(turn: Turn, said: TextMessage, reader: mentions.NewsReader = news_in) -> bool:
    """Look in someone else's words for what is coming up or has changed. Return whether anything was answered."""
    if (assistant := turn.context.assistant) is None:
        return await _follow_forward(turn, said, reader)
    before = await undo.latest(turn.db, turn.user.id)
    failure = await conversation.converse(turn, assistant, said)
    seen_to = await undo.latest(turn.db, turn.user.id) != before
    if not seen_to and not await _follow_forward(turn, said, reader) and failure:
        turn.reply(failure, kept=False)
    return True


async def _follow_forward(turn: Turn, said: TextMessage, reader: mentions.NewsReader) -> bool:
    """Follow what a forward tells. Its "tomorrow" counts from when it was first written."""
    state = replace(await chat_state(turn, said, None, whole=True), previous="")
    if said.author and said.author.at < turn.sent_at:
        state = replace(state, caller=replace(turn.speaker, now=said.author.at))
    return await mentions.follow(turn, said.text.strip(), state, forwarded=True, reader=reader)


def _keeps_a_file(turn: Turn, intent: Intent) -> bool:
    """Whether a reminder is asked for in reply to a file, which a model could not attach to it."""
    attached = clarify.attached_in(turn)
    return intent.kind == Kind.REMINDER_SET and attached is not None and attached.file is not None
