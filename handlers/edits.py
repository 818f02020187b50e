"""Makes an edit of a text message correct what that message did."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import timedelta
from itertools import takewhile

from actions.action import Result
from actions.timezone import ZONE_QUESTION
from actions.undo import Reversal, take_back
from core.errors import Refusal
from core.events import TextMessage
from core.i18n import _, lazy
from core.message import Text, clip, joined, say
from core.subject import NO_SUBJECT
from core.user import Origin
from handlers.turn import Turn
from storage import commitments, current_message, handled_messages, history, inbox, questions, undo
from storage.commitments import Commitment
from storage.handled_messages import HandledMessage
from storage.outbox import Outgoing
from storage.reminders import Reminder

_CHANGED_SINCE = lazy(
    "I saw your edit, but changed nothing: what that message did has already happened, or has changed since. "
    "Please tell me in a new message what you want."
)
_FOR_GOOD = lazy(
    "I saw your edit, but changed nothing: I can't take back what that message did. "
    "Please tell me in a new message what you want."
)
_MAX_NAMED = 5
_MAX_LINES = 50


async def run_and_record(turn: Turn, handler: Callable[[Turn], Awaitable[None]]) -> None:
    """Run a turn's handler. For a text message that can be edited, also record what it did."""
    said = turn.event
    if not isinstance(said, TextMessage) or said.message_id is None:
        await handler(turn)
    elif said.edited:
        turn.keep_out_of_history = True  # Its text enters the history once it is handled as a message.
        await handler(turn)
        if turn.outgoing and not turn.becomes:  # It was refused. A reaction would bring the same edit again.
            await handled_messages.set_text(turn.db, turn.user.id, said.message_id, said.text)
    else:
        await run_editable(turn, said.message_id, said.text, handler)


async def run_editable(
    turn: Turn, message_id: int | None, text: str, handler: Callable[[Turn], Awaitable[None]]
) -> None:
    """Run a handler, and record what it did, so that an edit of the message's text or caption can take that back."""
    with current_message.handling(turn.inbox_id) as handled:
        await handler(turn)
    if message_id is not None and turn.user.admitted:
        await handled_messages.put(turn.db, turn.user.id, message_id, text, turn.sent_at, handled)


async def handle(turn: Turn, edit: TextMessage) -> None:
    """Take back all that a message did, and have its new text handled next. Refuse if any of it has to stay."""
    db, user_id = turn.db, turn.user.id
    original = None if edit.message_id is None else await handled_messages.get(db, user_id, edit.message_id)
    if original is None or original.said(edit.text):
        return
    # The zone is wanted whatever the message says, and giving it changes nothing that the message did.
    asked = await questions.asked_by(db, user_id, original.inbox_id, but_not=ZONE_QUESTION)
    if not all(asked.values()):
        raise Refusal(_(_CHANGED_SINCE))
    mentions = await _erase_exchange(turn, original)
    reversals = await _take_back_changes(turn, original)
    summaries = [each.summary for each in reversals] + await _delete_mentions(turn, mentions)
    for question_id in asked:
        await questions.close(db, question_id)
    was_answer = await questions.reopen_answered_by(db, user_id, original.inbox_id)
    await inbox.drop_if_held(db, original.inbox_id)
    if summaries:
        _report(turn, summaries, reversals[-1].result if reversals else None)
    if summaries or was_answer:
        turn.sent_at = original.at
    turn.becomes = replace(edit, edited=False)


async def _take_back_changes(turn: Turn, original: HandledMessage) -> list[Reversal]:
    """Undo a message's changes, and return them in the order in which they were made."""
    records = await undo.made_by(turn.db, original.inbox_id)
    if original.for_good or any(record.kind == "barrier" for record in records):
        raise Refusal(_(_FOR_GOOD))
    if len(records) != original.changes:
        raise Refusal(_(_CHANGED_SINCE))
    reversals: list[Reversal] = []
    while records:
        try:
            reversals.insert(0, await take_back(turn, records[-1].id))
        except Refusal:
            raise Refusal(_(_CHANGED_SINCE)) from None
        records = await undo.made_by(turn.db, original.inbox_id)  # One record may stand for several.
    return reversals


async def _erase_exchange(turn: Turn, original: HandledMessage) -> list[Commitment]:
    """Erase the old text and its replies from the history, and return the dates that it mentioned in passing.

    Left there, a model or a signal would still act on them.
    """
    db, user_id = turn.db, turn.user.id
    then = await history.said_between(db, user_id, original.at, original.at + timedelta(seconds=1), _MAX_LINES)
    if (line := next((each for each in reversed(then) if original.said(each.text)), None)) is None:
        return []
    later = await history.after(db, user_id, line.id, _MAX_LINES)
    replies = takewhile(lambda each: each.role == "assistant" and each.origin == Origin.USER, later)
    await history.erase(db, user_id, [line.id, *(each.id for each in replies)])
    mentioned = await commitments.mentioned_at(db, user_id, line.at)
    return [each for each in mentioned if line.id in each.source or each.said in line.text]


async def _delete_mentions(turn: Turn, mentions: list[Commitment]) -> list[Text]:
    """Delete what a message mentioned, and name those that no undo record covered.

    One that was only closed would keep the new text from opening it again.
    """
    summaries = []
    for each in mentions:
        if each.status != "open" or each.asked or each.moves:
            raise Refusal(_(_CHANGED_SINCE))
        if await commitments.get(turn.db, turn.user.id, each.id) == each:
            summaries.append(Text(_("I've stopped watching “{title}”.", title=clip(each.said, 80))))
        await commitments.delete(turn.db, turn.user.id, each.id)
    return summaries


def _report(turn: Turn, summaries: list[Text], last: Result[object] | None) -> None:
    """Say in one line what was taken back."""
    more = " " + _("I took back the rest too.") if len(summaries) > _MAX_NAMED else ""
    # A correction such as "no, 10am" applies to the reminder that the bot last spoke of.
    about = last.about if last and isinstance(last.value, Reminder) and last.value.is_open else NO_SUBJECT
    message = say(_("✏️ I took back what you wrote before."), " ", joined(" ", summaries[:_MAX_NAMED]), more)
    turn.outgoing.append(Outgoing("reply", message, turn.channel, about))
