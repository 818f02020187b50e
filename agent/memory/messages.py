"""Formats stored memories for the chat."""

from collections.abc import Sequence

from core import formatting
from core.message import Message, button, clip, say
from core.user import Caller
from storage.memories import Memory

PAGE = 8


def listing(heading: str, shown: Sequence[Memory], caller: Caller, page: int = 0, total: int = 0) -> Message:
    numbered = list(enumerate(shown, page * PAGE + 1))
    lines = [f"\n{n}. {clip(memory.text, 400)} ({_origin(memory, caller)})" for n, memory in numbered]
    deletes = [button(f"Delete {n}", "forget", memory.id) for n, memory in numbered]
    paging = [button("‹ Newer", "memories", page - 1)] if page > 0 else []
    paging += [button("Next page ›", "memories", page + 1)] if (page + 1) * PAGE < total else []
    return say(f"{heading}\n", *lines, buttons=[deletes[:4], deletes[4:], paging])


def _origin(memory: Memory, caller: Caller) -> str:
    if memory.due_at:
        return f"to follow up, {formatting.day(memory.due_at, caller)}"
    kind = {"note": "your note", "fact": "from our chat", "follow-up": "to follow up"}[memory.kind]
    return f"{kind}, {formatting.brief_day(memory.at, caller)}"
