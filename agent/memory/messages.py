"""Formats stored memories for the chat."""

from collections.abc import Sequence

from core import formatting
from core.i18n import _
from core.message import Message, button, clip, say
from core.user import Caller
from storage.memories import Memory

PAGE = 8


def listing(heading: str, shown: Sequence[Memory], caller: Caller, page: int = 0, total: int = 0) -> Message:
    numbered = list(enumerate(shown, page * PAGE + 1))
    lines = [f"\n{n}. {clip(memory.text, 400)} ({_origin(memory, caller)})" for n, memory in numbered]
    deletes = [button(_("Delete {number}", number=n), "forget", memory.id) for n, memory in numbered]
    paging = [button(_("‹ Newer"), "memories", page - 1)] if page > 0 else []
    paging += [button(_("Next page ›"), "memories", page + 1)] if (page + 1) * PAGE < total else []
    return say(f"{heading}\n", *lines, buttons=[deletes[:4], deletes[4:], paging])


def _origin(memory: Memory, caller: Caller) -> str:
    date = formatting.day(memory.due_at, caller) if memory.due_at else formatting.brief_day(memory.at, caller)
    if memory.due_at or memory.kind == "follow-up":
        # Translators: In brackets after a memory that the bot will ask about.
        return _("to follow up, {date}", date=date)
    return _("your note, {date}", date=date) if memory.kind == "note" else _("from our chat, {date}", date=date)
