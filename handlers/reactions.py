"""Takes a 👍 on a reminder that has rung for its Done button. On any other message it means nothing."""

from core.events import ButtonTap, ThumbsUp
from handlers import buttons
from handlers.turn import Turn
from storage import ledger, outbox, reminders


async def handle(turn: Turn, reaction: ThumbsUp) -> None:
    db, user_id = turn.db, turn.user.id
    entry_id = await outbox.entry_of(db, user_id, turn.channel, reaction.message_id)
    entry = await ledger.get(db, user_id, entry_id) if entry_id else None
    if entry is None or (alert := entry.alert) is None:
        return
    reminder = await reminders.get(db, user_id, alert.reminder_id)
    if reminder and reminder.version == alert.version:  # On one that has been snoozed, it only says "fine".
        turn.event = tap = ButtonTap(f"done:{reminder.id}:{reminder.version}", reaction.message_id)
        await buttons.run(turn, tap.data)
