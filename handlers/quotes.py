"""Keeps a reply to a forgotten message from acting on whatever is newest."""

from actions.undo import undo
from core.errors import Refusal
from core.events import TextMessage
from core.i18n import _
from handlers.turn import Turn
from storage import handled_messages, outbox


async def require_known_quote(turn: Turn) -> None:
    """Refuse a reply to a message that is older than a restore, an erasure or what is kept."""
    if isinstance(turn.event, TextMessage) and (quote := turn.event.quote) and not quote.file:
        ours = await outbox.has_sent(turn.db, turn.user.id, turn.channel, quote.message_id)
        if not (ours or await handled_messages.get(turn.db, turn.user.id, quote.message_id)):
            raise Refusal(_("I no longer know what that message was about, so I changed nothing."))


async def undo_last(turn: Turn, _argument: object) -> None:
    await require_known_quote(turn)
    turn.reply(await undo(turn))
