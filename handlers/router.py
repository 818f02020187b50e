"""Handles one inbox row. Its changes, its replies and its completion commit together, or not at all."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from agent import history
from core.errors import Gone, PositionNeeded, Refusal, ZoneNeeded
from core.events import (
    Attachment,
    BlockStatus,
    ButtonTap,
    LocationUpdate,
    SharedPlace,
    TextMessage,
    ThumbsUp,
    UnsupportedMessage,
)
from core.i18n import LazyText, _, speaking
from core.message import Message, compose
from handlers import access, attachments, buttons, calendar_login, edits, reactions, shared_places, text, timezone
from handlers.places import positions
from handlers.turn import HandlerContext, NeedsSlowLane, Progress, Turn
from proactive import nudges
from storage import commitments, conversations, inbox, outbox, tick_schedule, users
from storage.database import Database


async def handle(db: Database, context: HandlerContext, item: inbox.InboxRow, now: datetime, progress: Progress) -> str:
    """Handle an inbox row, and return the short answer to show if it is a tap."""

    async def dispatch(turn: Turn) -> None:
        turn.progress = progress if item.lane == "slow" else None
        await _dispatch(turn, item)

    try:
        return await _commit(db, context, item, now, dispatch)
    except NeedsSlowLane:
        await inbox.move_to_slow_lane(db, item)
        return ""
    except ZoneNeeded:
        return await _commit(db, context, item, now, timezone.ask_and_hold, wait_for_zone=True)
    except PositionNeeded as needed:
        return await _commit(db, context, item, now, partial(positions.ask, reason=str(needed)))
    except Refusal as refusal:
        if isinstance(refusal, Gone) and isinstance(item.event, ButtonTap) and item.lane == "pending":
            return await _commit(db, context, item, now, partial(_toast, text=str(refusal)))
        return await decline(db, context, item, now, str(refusal))


async def decline(
    db: Database, context: HandlerContext, item: inbox.InboxRow, now: datetime, reason: str | LazyText
) -> str:
    """Finish an inbox row without acting on it, and tell the user the reason."""

    async def explain(turn: Turn) -> None:
        if turn.user.admitted and not (isinstance(turn.event, LocationUpdate) and turn.event.phase == "fix"):
            turn.reply(str(reason))

    return await _commit(db, context, item, now, explain)


async def _toast(turn: Turn, text: str) -> None:
    turn.toast = text


async def _commit(
    db: Database,
    context: HandlerContext,
    item: inbox.InboxRow,
    now: datetime,
    handler: Callable[[Turn], Awaitable[None]],
    *,
    wait_for_zone: bool = False,
) -> str:
    async with db.transaction():
        if not await inbox.is_pending(db, item):
            return ""
        user = await users.get(db, item.user_id)
        caller = context.services.defaults.caller(user, now)
        turn = Turn(context.services, caller, context, user, item.channel, item.event, min(item.at, now), now, item.id)
        recorded = partial(edits.run_and_record, handler=handler)
        with speaking(caller.language):
            await (_watch_for_erasure(turn, item, recorded) if item.lane == "slow" else recorded(turn))
            await calendar_login.conceal(turn)
            await _update_blocked(turn)
            if isinstance(item.event, TextMessage) and turn.user.admitted and not (wait_for_zone or item.event.edited):
                await _join_nudge(turn)
                await tick_schedule.soon(db, turn.user.id)
        for outgoing in turn.outgoing:
            await outbox.add(db, turn.user.id, outgoing, now)
        if wait_for_zone:
            await inbox.wait_for_zone(db, item.id)
        elif turn.becomes:
            await inbox.rewrite(db, item, turn.becomes, turn.sent_at)
        else:
            await _record_in_history(turn, item)
            await inbox.finish(db, item)
    return turn.toast


async def _record_in_history(turn: Turn, item: inbox.InboxRow) -> None:
    if not turn.user.admitted or turn.keep_out_of_history:
        return
    said = turn.said_instead or (item.event if isinstance(item.event, TextMessage) else turn.said)
    await history.record_exchange(
        turn.db,
        turn.caller,
        said,
        turn.sent_at,
        turn.spoken,
        located=turn.located,
        model_reply=turn.model_reply,
        tapped=isinstance(turn.event, ButtonTap),
    )
    await commitments.link_to_message(turn.db, turn.user.id, turn.sent_at)


async def _watch_for_erasure(turn: Turn, item: inbox.InboxRow, handler: Callable[[Turn], Awaitable[None]]) -> None:
    """Run a slow turn, keeping it out of the history if the user erased data while it waited."""
    before = await conversations.erasures(turn.db, item.user_id)
    await handler(turn)
    if await conversations.erasures(turn.db, item.user_id) != before:
        turn.keep_out_of_history = True
        if not await inbox.is_pending(turn.db, item):
            raise Refusal(_("That message has been withdrawn."))


async def _join_nudge(turn: Turn) -> None:
    """Append a nudge that was waiting for the next reply to this turn's last reply."""
    last = turn.outgoing[-1] if turn.outgoing else None
    if last is None or last.kind != "reply" or not last.message.is_only_text:
        return
    if nudge := await nudges.take_injected(turn.db, turn.services.defaults, turn.user.id, turn.now):
        both = Message(compose(last.message.text, "\n\n", nudge.text), last.message.buttons + nudge.buttons)
        turn.outgoing[-1] = replace(last, message=both)
        turn.spoken.append(nudge)


async def _update_blocked(turn: Turn) -> None:
    """Record whether the user has blocked the bot. A block ends when Telegram says so, or they write or tap."""
    if isinstance(turn.event, BlockStatus):
        blocked = turn.event.blocked
    elif turn.channel == "terminal" or (isinstance(turn.event, LocationUpdate) and turn.event.phase in ("fix", "stop")):
        return
    else:
        blocked = False
    if blocked != turn.user.blocked:
        await users.set_blocked(turn.db, turn.user.id, blocked)
        turn.user = replace(turn.user, blocked=blocked)


async def _dispatch(turn: Turn, item: inbox.InboxRow) -> None:
    if isinstance(turn.event, TextMessage) and turn.event.edited:
        if turn.user.admitted:
            await edits.handle(turn, turn.event)
        return
    if isinstance(turn.event, ThumbsUp):
        return await reactions.handle(turn, turn.event) if turn.user.admitted else None
    if not turn.user.admitted and not await access.admit(turn):
        return
    if await calendar_login.intercept(turn):
        return
    match turn.event:
        case TextMessage() as said:
            await text.handle(turn, said)
        case ButtonTap() as tapped:
            await buttons.handle(turn, tapped)
        case LocationUpdate():
            rows = [item, *item.following]
            fixes = [(min(row.at, turn.now), row.event) for row in rows if isinstance(row.event, LocationUpdate)]
            await positions.handle(turn, fixes)
        case SharedPlace() as place:
            shared_places.handle(turn, place)
        case UnsupportedMessage():
            turn.reply(str(attachments.UNREADABLE))
        case Attachment() as file:
            await attachments.handle(turn, file)
