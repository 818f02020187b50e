"""Decides whether a text message is a command, an answer to a question or a request, and hands it on."""

from actions.commitments import cancel_commitment, finish_commitment, undone_by_restoring
from agenda.commitments import service, wording
from agenda.reminders import drafts
from agent.history import CALENDAR_ADDRESS
from agent.web.urls import urls_in
from core import formatting
from core.errors import Refusal
from core.events import TextMessage
from core.message import Message, button, clip, say
from core.subject import SubjectKind
from handlers import calendar, commands, commitments, conversation, memory, small_talk, timezone
from handlers.conversation import try_without_model
from handlers.nudges import mute, replies
from handlers.parsing import split_command
from handlers.reminders import clarify, create, manage
from handlers.turn import Turn
from language.en import cues
from language.when.reading import MAX_TEXT_LENGTH, declines
from proactive import mentions
from storage import questions, reminders, undo
from storage.commitments import Commitment

_STILL_ASKING = "I still need a time, such as “tomorrow 5pm”."


async def handle(turn: Turn, said: TextMessage) -> None:
    if len(said.text) > MAX_TEXT_LENGTH:
        raise Refusal(f"That is too long for me: I read up to {MAX_TEXT_LENGTH:,} characters at a time.")
    question = await questions.latest(turn.db, turn.user.id, drafts.KIND)
    moving = await questions.latest(turn.db, turn.user.id, commitments.MOVE_QUESTION)
    if moving and not (question and question.id > moving.id) and await commitments.answer_move(turn, said, moving):
        return
    nudge, direct = ([], False) if said.forwarded else await replies.nudge_answered(turn, said)
    if nudge and not question and await replies.try_answer(turn, said, nudge, direct=direct):
        return
    understood = await _act(turn, said, question)
    if moving and understood:
        await questions.close(turn.db, moving.id)
    # Mentions are closed now and not at the next tick, so that a queued nudge about one is dropped.
    about_reminder = any(each.about.kind == SubjectKind.REMINDER for each in turn.outgoing)
    reminding = about_reminder and "remind" in said.text.casefold()
    declining, has_model = declines(said.text), turn.context.assistant is not None
    closed = not said.forwarded and await mentions.find_done(
        turn.db, turn.speaker, said.text, reminding=reminding or declining, can_answer=has_model
    )
    if closed and reminding:
        await service.close(turn.db, turn.caller, closed, "replaced")
    elif closed:
        turn.reply(await _stop_watching(turn, closed, declined=declining))
    if understood or closed:
        if question:  # The user has moved on, so later messages are no answers to it.
            await questions.stop_listening(turn.db, turn.user.id, drafts.KIND, up_to=question.id)
    elif declining:
        await manage.show_list(turn)
    elif noted := await _acknowledgement(turn, said):
        turn.reply(noted, kept=False)
    else:
        turn.reply(f"I didn't follow that. {_STILL_ASKING if question else small_talk.HINT}", kept=False)
    await replies.count(turn, said, nudge, direct=direct)


async def _acknowledgement(turn: Turn, said: TextMessage) -> Message | None:
    """Store the dates that a remark mentions, and return a line that says so if a nudge will follow from it."""
    if not turn.user.preferences.proactive:
        return None
    opened, replaced = await mentions.store_mentions(turn.db, turn.speaker, said.text)
    if opened and (due_at := opened[0].due_at):
        undo_id = await undone_by_restoring(turn, replaced, added=opened)
        noted = f"Noted for {formatting.day(due_at, turn.caller)}. I'll bring it up before then."
        return say(noted, buttons=[[button("Undo", "undo", undo_id)]])
    if urls_in(said.text) and cues.SHIPPED.search(said.text) and cues.LATER.search(said.text):
        await undo.add_barrier(turn.db, turn.user.id, turn.now)
        return say("Noted.")
    return None


async def _stop_watching(turn: Turn, mention: Commitment, *, declined: bool) -> Message:
    """Close a mention, and say so. A reminder on the same subject stays, with a button to cancel it."""
    closed = await (cancel_commitment(turn, mention.id) if declined else finish_commitment(turn, mention.id))
    text, rows = f"✅ I'll stop watching this: “{clip(mention.said, 200)}”", closed.receipt.buttons
    for reminder in await reminders.pending(turn.db, turn.user.id):
        if not reminder.repeat and cues.overlap(wording.things(mention), reminder.text) > 0.7:
            text += f"\nYou still have a reminder: “{clip(reminder.text, 200)}”"
            return say(text, buttons=[[button("Cancel the reminder", "cancel", reminder.id)], *rows])
    return say(text, buttons=rows)


async def _act(turn: Turn, said: TextMessage, question: questions.Question | None) -> bool:
    assistant = turn.context.assistant
    if not said.forwarded and (command := split_command(said.text)):
        await commands.run(turn, *command)
    elif not said.forwarded and (address := CALENDAR_ADDRESS.search(said.text)):
        await calendar.subscribe(turn, address[0].rstrip(".,!?)"))
    elif (question and await clarify.try_answer(turn, question, said)) or (
        not said.forwarded and await _needs_no_model(turn, said)
    ):
        pass
    elif assistant:
        await conversation.converse(turn, assistant, said)
    elif said.forwarded:
        await create.offer(turn, said.text.strip())
    else:
        return (
            await small_talk.try_answer(turn, said.text)
            or await try_without_model(turn, said)
            or await timezone.try_ask_again(turn, said.text)
            or await memory.try_question(turn, said.text)
        )
    return True


async def _needs_no_model(turn: Turn, said: TextMessage) -> bool:
    return (
        await mute.try_request(turn, said.text)
        or await create.try_request(turn, said)
        or await create.try_follow_up(turn, said)
        or await memory.try_dictation(turn, said)
        or await timezone.try_answer(turn, said.text)
    )
