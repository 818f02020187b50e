"""Memory as tools."""

from collections.abc import Callable

from agent.memory import messages, service
from agent.memory.recall import Period, Recall
from core.base_model import Schema
from core.errors import Refusal
from core.tool import AnyTool, Outcome, Tool, Words
from core.user import Caller
from language.keywords import keywords, word_overlap
from storage import memories
from storage.database import Database

_FOUND_TOKENS = 700


class Note(Schema):
    text: Words


class Query(Schema):
    query: Words


def memory_tools(db: Database, recall: Recall, period_in: Callable[[str, Caller], Period | None]) -> list[AnyTool]:
    async def save(note: Note, caller: Caller) -> Outcome:
        memory = await service.note(db, caller, note.text)
        return Outcome(f"Saved: {memory.text}", messages.noted(memory), stored=True)

    async def save_if_said(note: Note, caller: Caller) -> Outcome:
        if caller.scene and word_overlap(note.text, caller.scene.message) < 0.5:
            raise Refusal(
                "After reading outside text I save only the user's own words. They can say “remember that …”."
            )
        return await save(note, caller)

    async def search(asked: Query, caller: Caller) -> Outcome:
        lines, located = await recall.lines(caller, asked.query, _FOUND_TOKENS, period_in(asked.query, caller))
        return Outcome("\n".join(lines) or "Nothing is remembered about that.", located=located)

    async def forget(asked: Query, caller: Caller) -> Outcome:
        """Forgetting can't be undone, so it always takes the user's own tap."""
        found = await memories.matching(db, caller.user_id, keywords(asked.query), 4)
        if not found:
            raise Refusal("No memory matches that. Tell the user that /memory lists them all.")
        offer = messages.listing("Tap what I should forget.", found, caller)
        return Outcome("Nothing is deleted yet. The user has been given buttons to confirm.", offer, private=True)

    return [
        Tool(
            "memory_save",
            "Save a fact that the user wants kept. Not for things with a time.",
            Note,
            save,
            writes=True,
            ask_first=save_if_said,
        ),
        Tool("memory_search", "Look up what the user told you before.", Query, search),
        Tool("memory_forget", "Forget something that the user told you.", Query, forget, writes=True),
    ]
