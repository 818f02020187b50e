"""Tells whoever set a reminder for someone else that it is done."""

from actions.consent import name_of, note_contact, tell
from actions.context import ActionContext
from agenda.household.messages import about_someone
from storage import sent_reminders, users
from storage.reminders import Reminder


async def report_done(ctx: ActionContext, reminder: Reminder) -> None:
    """Tell a finished reminder's sender, once, if it has one. They get their own words, even if it was reworded."""
    sent = await sent_reminders.behind(ctx.db, reminder) if reminder.sender_id else None
    if sent and await sent_reminders.add_report(ctx.db, sent, reminder):
        sender, recipient = await users.get(ctx.db, sent.user_id), await users.get(ctx.db, sent.recipient_id)
        await note_contact(ctx, sender, recipient)
        await tell(ctx, sender, about_someone(f"✅ {name_of(recipient)} has marked this done: {sent.text}"))
