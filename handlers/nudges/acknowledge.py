"""With no model, says what the rules made of a remark, where they made anything of it."""

from agent.web.urls import urls_in
from core import formatting
from core.events import TextMessage
from handlers.turn import Turn
from language.en import cues
from proactive import mentions


async def acknowledgement(turn: Turn, said: TextMessage) -> str | None:
    if not turn.user.preferences.proactive:
        return None
    for memory in await mentions.store_mentions(turn.db, turn.speaker, said.text):
        assert memory.due_at
        return f"Noted for {formatting.day(memory.due_at, turn.caller)}. I'll bring it up before then."
    if urls_in(said.text) and cues.SHIPPED.search(said.text) and cues.LATER.search(said.text):
        return "Noted."
    return None
