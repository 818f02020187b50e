"""Erases memories, along with the history lines and suggested goals that would reveal them."""

from language.keywords import keywords, word_overlap
from storage import erasure, history, memories, suggested_goals
from storage.database import Database
from storage.memories import Memory

MAX_MEMORIES = 5000


async def erase(db: Database, user_id: int, memory: Memory) -> None:
    await _erase_suggested_goals(db, user_id, memory.text)
    await _erase(db, user_id, [memory.id], await lines_behind(db, user_id, memory))


async def erase_message(db: Database, user_id: int, text: str) -> None:
    await _erase_suggested_goals(db, user_id, text)
    await _erase(db, user_id, [], await _lines_revealing(db, user_id, text, range(0)))


async def _erase_suggested_goals(db: Database, user_id: int, like: str | None) -> None:
    """Delete the suggested goals that resemble `like`, or all of them if it is None."""
    for suggestion in await suggested_goals.list_suggestions(db, user_id):
        if like is None or word_overlap(suggestion.title, like) >= 0.6:
            await suggested_goals.delete(db, user_id, suggestion.id)


async def lines_behind(db: Database, user_id: int, memory: Memory) -> list[int]:
    """Return the ids of the messages that give a memory away, in its present wording or an earlier one."""
    wordings = [memory.text, *await memories.earlier_wordings(db, memory)]
    return [each for text in wordings for each in await _lines_revealing(db, user_id, text, memory.source)]


async def _lines_revealing(db: Database, user_id: int, text: str, source: range) -> list[int]:
    """Return the ids of history lines that reveal the text. Left there, it would be recalled and learned again."""
    codes = {term for term in keywords(text) if len(term) > 2 and any(map(str.isdigit, term))}
    ids = []
    for line in await history.matching(db, user_id, keywords(text)):
        if line.id in source or word_overlap(text, line.text) >= 0.6 or codes.intersection(keywords(line.text, None)):
            answer = await history.after(db, user_id, line.id, 1) if line.role == "user" else []
            ids += [line.id, *(each.id for each in answer if each.role == "assistant")]
    return ids


async def erase_all(db: Database, user_id: int) -> None:
    await _erase_suggested_goals(db, user_id, None)
    await erasure.erase_routines_and_questions(db, user_id)
    await _erase(db, user_id, None, None)


async def _erase(db: Database, user_id: int, memory_ids: list[int] | None, history_ids: list[int] | None) -> None:
    async with db.transaction():
        await memories.delete(db, user_id, memory_ids)
        await history.erase(db, user_id, history_ids)
        await erasure.erase_derived_text(db, user_id)
