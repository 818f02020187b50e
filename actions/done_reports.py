"""Tells whoever set a reminder for someone else that it is done or cancelled, or is so no longer.

They get their own words, even if it was reworded.
"""

from actions.consent import name_of, note_contact, speaking_to, tell, told_enough
from actions.context import ActionContext
from agenda.household.messages import about_someone
from core.i18n import LazyText, _, lazy
from storage import sent_reminders, users
from storage.reminders import Reminder
from storage.sent_reminders import SentReminder

_UNTICKED = lazy("↩️ {name} hasn't done this after all: {title}")
_CANCELLED = lazy("✖️ {name} has cancelled this: {title}")
_RESTORED = lazy("↩️ {name} has brought this back: {title}")
# Translators: A turn is one occurrence of a repeating reminder.
_TURN_UNTICKED = lazy("↩️ {name} hasn't done one turn of this after all: {title}")
_TURN_CANCELLED = lazy("✖️ {name} has cancelled one turn of this: {title}")
_TURN_RESTORED = lazy("↩️ {name} has brought one turn of this back: {title}")


async def report_done(ctx: ActionContext, reminder: Reminder) -> None:
    """Tell a finished reminder's sender, once, if it has one."""
    sent = await sent_reminders.behind(ctx.db, reminder) if reminder.sender_id else None
    if sent and await sent_reminders.add_report(ctx.db, sent, reminder):
        await _report(ctx, sent, lazy("✅ {name} has marked this done: {title}"))


async def report_change(ctx: ActionContext, before: Reminder, after: Reminder) -> None:
    """Tell a reminder's sender, if it has one, that it was ticked, unticked, cancelled or brought back."""
    if before.status == after.status or not after.sender_id or not (sent := await sent_reminders.behind(ctx.db, after)):
        return
    whole = not after.series_id
    if after.status == "done" and not after.is_series:
        await report_done(ctx, after)
    elif before.status == "done" and not before.is_series:
        occasion = await _occasion(ctx, sent, "unticked")
        if occasion and await sent_reminders.remove_report(ctx.db, sent, before):
            await _report(ctx, sent, _UNTICKED if whole else _TURN_UNTICKED, occasion)
    elif after.status == "cancelled" and (occasion := await _occasion(ctx, sent, "cancelled")):
        await _report(ctx, sent, _CANCELLED if whole else _TURN_CANCELLED, occasion)
    elif before.status == "cancelled" and after.is_open and (occasion := await _occasion(ctx, sent, "restored")):
        await _report(ctx, sent, _RESTORED if whole else _TURN_RESTORED, occasion)


async def _occasion(ctx: ActionContext, sent: SentReminder, change: str) -> str | None:
    """Return the occasion of a report, or None if the sender has had enough of those, so that Undo can't pester."""
    occasion = f"sent {sent.id} {change}"
    return None if await told_enough(ctx, await users.get(ctx.db, sent.user_id), occasion) else occasion


async def _report(ctx: ActionContext, sent: SentReminder, news: LazyText, occasion: str = "") -> None:
    sender, recipient = await users.get(ctx.db, sent.user_id), await users.get(ctx.db, sent.recipient_id)
    await note_contact(ctx, sender, recipient)
    with speaking_to(ctx, sender):
        text = _(news, name=name_of(recipient), title=sent.text)
    await tell(ctx, sender, about_someone(text), occasion=occasion)
