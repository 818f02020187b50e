"""Sets a reminder for someone else, and takes it back."""

from dataclasses import replace
from datetime import datetime, timedelta

from actions.action import Result, action
from actions.consent import caller_for, ensure_asked, name_of, speaking_to, tell
from actions.context import ActionContext, Services
from actions.reminders import MAX_PENDING
from actions.undo import ONLY_FOR_UNDO, CannotUndo, undone_by
from agenda.household import messages
from agenda.household.messages import about_someone, next_time
from core import formatting
from core.errors import Gone, Refusal
from core.i18n import _, ngettext
from core.schedule import Schedule
from core.subject import Subject, SubjectKind
from core.user import Caller, User
from language.when import Reading
from storage import consents, reminders, scheduled_jobs, sent_reminders, users
from storage.reminders import Reminder
from storage.sent_reminders import SentReminder

MAX_OPEN = 50  # From one sender, to everyone together.
MAX_TASK_LENGTH = 500
_LOOK_AGAIN_AFTER = timedelta(hours=1)  # At a repeat that waits for consent, however often it would come.


def schedule_of(ctx: ActionContext, reading: Reading, hint: str) -> Schedule:
    """Return the schedule that the sender's words name, or refuse with the problem and a `hint`."""
    if reading.has_time and reading.needs_zone:
        ctx.require_zone()
    if reading.schedule is None:
        problem = reading.ask.problem if reading.ask else ""
        if problem and reading.ask and reading.ask.options:
            times = [formatting.brief_moment(each.schedule.first, ctx.caller) for each in reading.ask.options]
            examples = formatting.listed(map(formatting.quoted, times), "or")
            hint = _("Nothing is set yet. Ask again with the time written out, such as {examples}.", examples=examples)
        problem = problem or _("A reminder for someone else needs a time.")
        raise Refusal(f"{problem} {hint}")
    if reading.slots.goal or reading.slots.via:
        raise Refusal(
            _("A reminder for someone else comes in their chat. It can't go with a goal, a brief or a desktop.")
        )
    return reading.schedule


@action(writes=True, tool="reminder_send")
async def send_reminder(ctx: ActionContext, person: User, task: str, schedule: Schedule) -> Result[SentReminder]:
    """Set a reminder for another user, or keep it until they agree to take things from the caller."""
    if not (task := task.strip()):
        raise Refusal(_("What should I remind them of? Try: {example}", example=messages.EXAMPLE))
    if len(task) > MAX_TASK_LENGTH:
        raise Refusal(
            ngettext(
                "That is too long. A reminder for someone else holds up to {count} character.",
                "That is too long. A reminder for someone else holds up to {count} characters.",
                MAX_TASK_LENGTH,
            )
        )
    repeat = schedule.repeat
    if repeat and repeat.zone != caller_for(ctx, person).zone.key:  # Or it would be moved to the recipient's zone.
        repeat = replace(repeat, zone_named=True)
    return await _send(
        ctx, person, SentReminder(ctx.user_id, person.id, task, schedule.first, repeat, schedule.nag_seconds)
    )


@action(writes=True, tool="reminder_unsend")
async def unsend_reminder(ctx: ActionContext, sent_id: int) -> Result[SentReminder]:
    """Take back a reminder that the caller set for someone else."""
    sent = next((each for each in await sent_reminders.still_open(ctx.db, ctx.user_id) if each.id == sent_id), None)
    if sent is None:
        raise Gone(_("That reminder is no longer waiting."))
    person = await users.get(ctx.db, sent.recipient_id)
    if sent.state == "set":
        await cancel_received(ctx, ctx.user_id, person.id, sent.reminder_id)
        sender = await users.get(ctx.db, ctx.user_id)
        with speaking_to(ctx, person):
            news = _("{name} has taken back their reminder for you: {title}", name=name_of(sender), title=sent.text)
        await tell(ctx, person, about_someone(news))
    sent = await sent_reminders.save(ctx.db, replace(sent, state="withdrawn", reminder_id=None))
    undo_id = await undone_by(ctx, "household", f"sent {sent.id}", resend_reminder, sent.id)
    text = _("I won't remind {name}: {title}", name=name_of(person), title=sent.text)
    return Result(sent, about_someone(text), undo_id)


@action(writes=True, no_tool=ONLY_FOR_UNDO)
async def resend_reminder(ctx: ActionContext, sent_id: int) -> Result[SentReminder]:
    """Set a reminder again that was taken back, if its time is still to come."""
    sent = await sent_reminders.get(ctx.db, ctx.user_id, sent_id)
    if sent is None or sent.state != "withdrawn" or (due_at := next_time(sent, ctx.caller.now)) is None:
        raise CannotUndo
    person = await users.get(ctx.db, sent.recipient_id)
    if not person.admitted or await consents.state(ctx.db, person.id, ctx.user_id) not in ("asked", "agreed"):
        raise CannotUndo
    return await _send(ctx, person, replace(sent, due_at=due_at, state="waiting"))


async def _send(ctx: ActionContext, person: User, sent: SentReminder) -> Result[SentReminder]:
    name, already = name_of(person), await sent_reminders.still_open(ctx.db, ctx.user_id)
    if any(_gist(each) == _gist(sent) for each in already):
        raise Refusal(
            _("You have set that reminder for {name} already. /household lists what you have sent.", name=name)
        )
    if len(already) >= MAX_OPEN:
        raise Refusal(
            ngettext(
                "You have {count} reminder open for others, which is the limit. /household can take some back.",
                "You have {count} reminders open for others, which is the limit. /household can take some back.",
                MAX_OPEN,
            )
        )
    if not await ensure_asked(ctx, person):
        sent = await sent_reminders.save(ctx.db, sent)
        await scheduled_jobs.no_later_than(ctx.db, ctx.user_id, "household", sent.due_at)
    elif await has_room(ctx, person):
        sent = await deliver(ctx, sent, await users.get(ctx.db, ctx.user_id), person)
    else:
        raise Refusal(_("{name} can't take any more reminders just now.", name=name))
    undo_id = await undone_by(ctx, "household", f"sent {sent.id}", unsend_reminder, sent.id)
    about = Subject(SubjectKind.SENT_REMINDER, sent.id)
    return Result(sent, messages.receipt(sent, name, ctx.caller, undo_id), undo_id, about, offers_undo=True)


def _gist(sent: SentReminder) -> tuple[object, ...]:
    return sent.recipient_id, sent.text.casefold(), sent.due_at, sent.repeat


async def has_room(ctx: ActionContext, person: User) -> bool:
    return await reminders.count_pending(ctx.db, person.id) < MAX_PENDING


async def deliver(ctx: ActionContext, sent: SentReminder, sender: User, recipient: User) -> SentReminder:
    """Make a sent reminder one of the recipient's own, and tell them."""
    reminder = Reminder(
        recipient.id, sent.text, sent.due_at, repeat=sent.repeat, nag_seconds=sent.nag_seconds, sender_id=sender.id
    )
    reminder = await reminders.add(ctx.db, reminder, ctx.caller.now)
    sent = await sent_reminders.save(ctx.db, replace(sent, state="set", reminder_id=reminder.id))
    with speaking_to(ctx, recipient):
        announcement = messages.announcement(sent, name_of(sender), caller_for(ctx, recipient))
    await tell(ctx, recipient, announcement, reminder.subject)
    return sent


async def cancel_received(
    ctx: ActionContext, sender_id: int, recipient_id: int, reminder_id: int | None = None
) -> None:
    """Cancel a recipient's unfinished reminders from a sender: all, or one and its turns."""
    for each in await sent_reminders.unfinished_ids(ctx.db, sender_id, recipient_id, reminder_id):
        if reminder := await reminders.get(ctx.db, recipient_id, each):
            await reminders.save(ctx.db, replace(reminder, status="cancelled", version=reminder.version + 1))


async def drop_expired(services: Services, caller: Caller) -> datetime | None:
    """Drop a sender's reminders whose time came before consent did, and say so. Returns when to look again."""
    ctx, ahead = ActionContext(services, caller), []
    async with ctx.db.transaction():
        for sent in await sent_reminders.waiting(ctx.db, ctx.user_id):
            if (due_at := next_time(sent, caller.now)) and (due_at > caller.now or sent.repeat):
                ahead.append(max(due_at, caller.now + _LOOK_AGAIN_AFTER) if sent.repeat else due_at)
                continue
            await sent_reminders.delete(ctx.db, sent.id)
            name = name_of(await users.get(ctx.db, sent.recipient_id))
            text = _(
                "{name} hasn't answered your request in time, so I couldn't remind them: {title}",
                name=name,
                title=sent.text,
            )
            await tell(ctx, await users.get(ctx.db, ctx.user_id), about_someone(text))
    return min(ahead, default=None)
