"""Gives and takes back consent, shows a user's household, and parts people when one of them leaves."""

from dataclasses import replace

from actions.action import Result, action
from actions.consent import name_of, note_contact, speaking_to, tell, told_enough
from actions.context import ActionContext
from actions.sent_reminders import cancel_received, deliver, has_room
from actions.undo import undone_by
from agenda.household import messages
from agenda.household.messages import about_someone, bullets, next_time
from agenda.lists.names import shown_name
from core.errors import Gone
from core.i18n import _
from core.message import button
from core.user import User
from storage import consents, lists, sent_reminders, traces, users
from storage.consents import ConsentState
from storage.sent_reminders import SentReminder

_OWN_HAND = "Who may send a user things is decided by their own hand, never by a model or another program."
_CHANGED_ANSWER = "consent changed"


@action(tool="household_show")
async def show_household(ctx: ActionContext, page: int = 0) -> Result[list[SentReminder]]:
    sent = await sent_reminders.still_open(ctx.db, ctx.user_id)
    return Result(sent, messages.overview(await consents.involving(ctx.db, ctx.user_id), sent, page, ctx.caller))


@action(writes=True, no_tool=_OWN_HAND)
async def allow_sender(ctx: ActionContext, sender_id: int) -> Result[User]:
    """Agree to take things from someone who has asked, and set the reminders of theirs that were waiting."""
    sender, user, before = await _answer(ctx, sender_id, "agreed")
    delivered: list[SentReminder] = []
    too_late: list[SentReminder] = []
    no_room: list[SentReminder] = []
    for sent in await sent_reminders.waiting(ctx.db, sender.id):
        if sent.recipient_id != user.id:
            continue
        if (due_at := next_time(sent, ctx.caller.now)) and await has_room(ctx, user):
            delivered.append(await deliver(ctx, replace(sent, due_at=due_at), sender, user))
        else:
            (no_room if due_at else too_late).append(sent)
            await sent_reminders.delete(ctx.db, sent.id)
    with speaking_to(ctx, sender):
        news = (
            # Translators: heads a list of reminders.
            bullets(_("Now set:"), delivered)
            # Translators: heads a list of reminders.
            + bullets(_("Not set, since the time has passed:"), too_late)
            # Translators: heads a list of reminders. “They” is one person.
            + bullets(_("Not set, since they can't take any more reminders:"), no_room)
        )
        answer = _("{name} has agreed to take lists and reminders from you.", name=name_of(user))
    await _tell_sender(ctx, sender, before, answer, news)
    undo_id = await undone_by(ctx, "household", traces.consent_key(sender.id), refuse_sender, sender.id)
    text = _(
        "{name} can now share lists with you and set reminders for you. /household can stop that.", name=name_of(sender)
    )
    if shared := await lists.lists_shared_with(ctx.db, user.id, sender.id):
        names = ", ".join(shown_name(each.name) for each in shared)
        text += "\n\n" + _("These lists of theirs are now in /list: {lists}.", lists=names)
    return Result(sender, about_someone(text), undo_id)


@action(writes=True, no_tool=_OWN_HAND, no_undo="A model can undo, and must never agree. The receipt has a button.")
async def refuse_sender(ctx: ActionContext, sender_id: int) -> Result[User]:
    """Refuse a request or take consent back, and cancel the sender's reminders for the caller."""
    sender, user, before = await _answer(ctx, sender_id, "refused")
    ended = await _end_reminders(ctx, sender.id, user.id)
    with speaking_to(ctx, sender):
        answer = _("{name} isn't taking lists or reminders from you.", name=name_of(user))
        # Translators: heads a list of reminders. “Them” is one person.
        news = bullets(_("I won't remind them of:"), ended)
    await _tell_sender(ctx, sender, before, answer, news)
    text = _("{name} can't send you lists or reminders, and can't ask again.", name=name_of(sender))
    # Translators: heads a list of reminders.
    text += bullets(_("Cancelled:"), [each for each in ended if each.state == "set"])
    return Result(sender, about_someone(text, [button(_("Allow after all"), "consent", sender.id, 1)]))


async def part_from_everyone(ctx: ActionContext, user_id: int) -> None:
    """End all consents, shared lists and reminders between a user who is leaving and the others.

    They are told without the person's name, or those of the lists, which may have it.
    """
    for other_id in await traces.contacts_of(ctx.db, user_id):
        received = [each for each in await _end_reminders(ctx, user_id, other_id) if each.state == "set"]
        ended = len(received) + len(await _end_reminders(ctx, other_id, user_id))
        agreed = await consents.state(ctx.db, other_id, user_id) == "agreed"
        shared = len(await lists.lists_shared_with(ctx.db, other_id, user_id)) if agreed else 0
        if ended or shared:
            other = await users.get(ctx.db, other_id)
            with speaking_to(ctx, other):
                await tell(ctx, other, messages.departure(ended, shared))
    await consents.delete_all(ctx.db, user_id)


async def _answer(ctx: ActionContext, sender_id: int, answer: ConsentState) -> tuple[User, User, ConsentState]:
    """Store an answer to someone who has asked. Returns the sender, the caller's user and the state before."""
    before = await consents.state(ctx.db, ctx.user_id, sender_id)
    if before is None or not (sender := await users.get(ctx.db, sender_id)).admitted:
        # Translators: “them” is one person.
        raise Gone(_("There is no request from them to answer."))
    if before == answer:
        raise Gone(
            # Translators: “they” is one person, who may send the user things.
            _("They are allowed already.") if answer == "agreed" else _("They can't send you anything as it is.")
        )
    await consents.put(ctx.db, ctx.user_id, sender_id, answer, ctx.caller.now)
    user = await users.get(ctx.db, ctx.user_id)
    await note_contact(ctx, sender, user)
    return sender, user, before


async def _tell_sender(ctx: ActionContext, sender: User, before: ConsentState, answer: str, news: str) -> None:
    """Tell a sender the answer. A mere change of mind is told only a few times a day, so that it can't pester."""
    if before == "asked" or news:
        await tell(ctx, sender, about_someone(answer + news))
    elif not await told_enough(ctx, sender, _CHANGED_ANSWER):
        await tell(ctx, sender, about_someone(answer), occasion=_CHANGED_ANSWER)


async def _end_reminders(ctx: ActionContext, sender_id: int, recipient_id: int) -> list[SentReminder]:
    """Cancel all of one user's reminders for another, and return those that were open."""
    ended = [each for each in await sent_reminders.open_for(ctx.db, recipient_id) if each.user_id == sender_id]
    await cancel_received(ctx, sender_id, recipient_id)
    await sent_reminders.delete_between(ctx.db, sender_id, recipient_id)
    return ended
