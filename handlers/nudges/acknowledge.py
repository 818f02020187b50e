"""With no model, says what the rules made of a remark, where they made anything of it."""

from agent.web.urls import addresses_in
from core import formatting
from core.events import Said
from handlers.turn import Turn
from language.en import cues
from proactive import mentions


async def of(turn: Turn, said: Said) -> str | None:
    if not turn.user.preferences.proactive:
        return None
    for memory in await mentions.keep_mentions(turn.db, turn.speaker, said.text):
        assert memory.due_at
        return f"Noted for {formatting.day(memory.due_at, turn.caller)}. I'll bring it up before then."
    if addresses_in(said.text) and cues.SHIPPED.search(said.text) and cues.LATER.search(said.text):
        return "Noted."
    return None
