"""Connects a CalDAV account, chooses the calendar that gets commitments, and takes the answer to a difference."""

from dataclasses import replace

from actions.action import Result, action
from actions.calendars import first_calendar_note, stored_calendar
from actions.context import ActionContext
from agenda.calendar import messages as calendar_messages
from agenda.calendar.dav import messages
from core.errors import Gone, Refusal
from core.i18n import _, ngettext
from core.message import Text, say
from storage import calendar_links, calendars
from storage.calendar_links import Side
from storage.calendars import Calendar, Login


@action(
    writes=True,
    no_tool="It takes a password, which must never reach a model.",
    no_undo="Removing its calendars disconnects it, and no copy of the password is kept.",
)
async def connect_calendars(ctx: ActionContext, server: str, user_name: str, password: str) -> Result[list[Calendar]]:
    """Connect an account's calendars, or give those that are connected a new password."""
    async with ctx.waiting():
        readings, left_out = await ctx.services.feeds.read_account(ctx.caller, server, Login(user_name, password))
    note = await first_calendar_note(ctx)
    has_receiver = any(each.receives for each in await calendars.list_calendars(ctx.db, ctx.user_id))
    stored = [await ctx.services.feeds.store(ctx.caller, each) for each in readings]
    lines = [_("📅 Connected. These calendars now come in:")]
    for each in readings:
        lines.append(f"• {each.calendar.name}: " + ngettext("{count} event", "{count} events", each.contents.read))
        lines += calendar_messages.left_out(each.contents)
    for name, problem in list(left_out.items())[:10]:
        # Translators: {name} is a calendar's, and {problem} is one or more whole sentences.
        lines.append(_("I left out “{name}”. {problem}", name=name, problem=problem))
    writable = [each for each in stored if each.writable]
    asking = bool(writable) and not has_receiver
    if asking and len(writable) == 1 and not any(each.calendar.id for each in readings):
        await calendars.save_details(ctx.db, replace(writable[0], receives=True))
        asking = False
    receiver = next((each for each in await calendars.list_calendars(ctx.db, ctx.user_id) if each.receives), None)
    if asking or receiver:
        lines.append(f"\n{_(messages.WHICH_RECEIVES) if asking else messages.destination(receiver)}")
    await calendar_links.sync_soon(ctx.db, ctx.user_id, ctx.caller.now)
    text = Text("\n".join(lines) + note, untrusted=True)
    return Result(stored, say(text, buttons=messages.destination_buttons(writable) if asking else ()))


@action(
    writes=True,
    no_tool="Other people may read that calendar, so only the user's own tap or command chooses it.",
    no_undo="What has gone to a calendar stays there. Choosing again changes where the rest goes.",
)
async def choose_destination(ctx: ActionContext, calendar_id: int) -> Result[Calendar | None]:
    """Choose the calendar to which new commitments go, or with 0 none."""
    chosen = await stored_calendar(ctx, calendar_id) if calendar_id else None
    if chosen and not (chosen.login and chosen.writable):
        advice = "" if chosen.login else f"\n{_(messages.HOW_TO_CONNECT)}"
        raise Refusal(_("I can only read “{name}”.", name=chosen.name) + advice)
    for each in await calendars.list_calendars(ctx.db, ctx.user_id):
        await calendars.save_details(ctx.db, replace(each, receives=each.id == calendar_id))
    await calendar_links.sync_soon(ctx.db, ctx.user_id, ctx.caller.now)
    return Result(chosen, say(Text(messages.destination(chosen), untrusted=chosen is not None)))


@action(
    writes=True,
    no_tool="It is the answer to a question that has its own buttons.",
    no_undo="It only records a choice. A change to a commitment that follows has its own Undo.",
)
async def settle_difference(ctx: ActionContext, commitment_id: int, number: int, side: Side) -> Result[int]:
    """Record which side is right about a commitment or, with the id 0, about all that were deleted together."""
    answered = 0
    for link in await calendar_links.list_links(ctx.db, ctx.user_id):
        question = link.question
        if not question or question.number != number or question.answer:
            continue
        if link.commitment_id == commitment_id or (not commitment_id and question.there is None):
            chosen = replace(link, question=replace(question, answer=side), seen_here="")
            answered += await calendar_links.put(ctx.db, ctx.user_id, chosen)
    if not answered:
        raise Gone(_("That is settled, or has changed since."))
    await calendar_links.sync_soon(ctx.db, ctx.user_id, ctx.caller.now)
    done = (
        _("I'll bring the calendar into line with what is here.") if side == "here" else _("I'll go by the calendar.")
    )
    return Result(answered, say(f"📅 {done}"))
