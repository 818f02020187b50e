"""Notes a date that a remark mentions in passing, and stops watching one that is done or declined."""

from actions.commitments import cancel_commitment, finish_commitment, undone_by_restoring
from agenda.commitments import service, wording
from agent.web.urls import urls_in
from core import formatting
from core.message import Message, button, clip, say
from core.subject import SubjectKind
from handlers.turn import Turn
from language.en import cues
from language.when.reading import declines
from proactive import mentions
from storage import reminders, undo
from storage.commitments import Commitment


async def close(turn: Turn, text: str) -> bool:
    """Stop watching the mention that a message reports as done or declines. Return whether there was one."""
    declined, has_model = declines(text), turn.context.assistant is not None
    if found := await mentions.find_done(turn.db, turn.speaker, text, reminding=declined, can_answer=has_model):
        turn.reply(await _stop_watching(turn, found, declined=declined))
    return found is not None


async def replace_by_reminder(turn: Turn, text: str) -> None:
    """Close the mention that a new reminder is about, now and not at the next tick, so that no nudge doubles it."""
    if "remind" in text.casefold() and any(each.about.kind == SubjectKind.REMINDER for each in turn.outgoing):
        has_model = turn.context.assistant is not None
        if found := await mentions.find_done(turn.db, turn.speaker, text, reminding=True, can_answer=has_model):
            await service.close(turn.db, turn.caller, found, "replaced")


async def note(turn: Turn, text: str) -> bool:
    """Store the dates that a remark mentions, and say so if a nudge will follow. Return whether one will."""
    if not turn.user.preferences.proactive:
        return False
    opened, replaced = await mentions.store_mentions(turn.db, turn.speaker, text)
    if opened and (due_at := opened[0].due_at):
        undo_id = await undone_by_restoring(turn, replaced, added=opened)
        noted = f"Noted for {formatting.day(due_at, turn.caller)}. I'll bring it up before then."
        turn.reply(say(noted, buttons=[[button("Undo", "undo", undo_id)]]), kept=False)
    elif urls_in(text) and cues.SHIPPED.search(text) and cues.LATER.search(text):
        await undo.add_barrier(turn.db, turn.user.id, turn.now)
        turn.reply("Noted.", kept=False)
    else:
        return False
    return True


async def _stop_watching(turn: Turn, mention: Commitment, *, declined: bool) -> Message:
    """Close a mention, and say so. A reminder on the same subject stays, with a button to cancel it."""
    closed = await (cancel_commitment(turn, mention.id) if declined else finish_commitment(turn, mention.id))
    text, rows = f"✅ I'll stop watching this: “{clip(mention.said, 200)}”", closed.receipt.buttons
    for reminder in await reminders.pending(turn.db, turn.user.id):
        if not reminder.repeat and cues.overlap(wording.things(mention), reminder.text) > 0.7:
            text += f"\nYou still have a reminder: “{clip(reminder.text, 200)}”"
            return say(text, buttons=[[button("Cancel the reminder", "cancel", reminder.id)], *rows])
    return say(text, buttons=rows)
