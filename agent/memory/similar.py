"""Finds the memories and the earlier messages that are nearest to a text in meaning."""

import asyncio
import logging
import math
import operator
from collections.abc import Mapping, Sequence

from core.message import clip
from core.model import Embedder, ModelError
from storage import history, memories
from storage.database import Database
from storage.history import HistoryLine
from storage.memories import Memory

log = logging.getLogger(__name__)

NEWEST_LINES = 5000  # Older ones are found by their words only.
_AT_ONCE = 64
_MAX_LENGTH = 1000
_SECONDS, _DEEP_SECONDS = 5, 20


async def similar(
    db: Database, embedder: Embedder, user_id: int, text: str, limit: int, *, deep: bool
) -> tuple[list[Memory], list[HistoryLine]]:
    """Return the nearest memories and, if the search is `deep`, the nearest lines. It embeds what is new first."""
    query = None
    try:
        async with asyncio.timeout(_DEEP_SECONDS if deep else _SECONDS):
            [query] = await embedder.embed([clip(text, _MAX_LENGTH)])
            while await _embed_some(db, embedder, user_id) and deep:
                pass
    except (ModelError, TimeoutError) as error:
        log.info("Recall went without some embeddings: %s", str(error) or "they took too long")
    if query is None:
        return [], []
    notes = await asyncio.to_thread(_nearest, query, await memories.vectors(db, user_id, embedder.name), limit)
    said = await history.vectors(db, user_id, embedder.name, NEWEST_LINES) if deep else {}
    lines = await asyncio.to_thread(_nearest, query, said, limit) if said else []
    return await memories.by_ids(db, user_id, notes), await history.by_ids(db, user_id, lines)


async def _embed_some(db: Database, embedder: Embedder, user_id: int) -> bool:
    """Embed a batch of the memories and lines that have no vector, and return whether there were any."""
    notes = await memories.without_vector(db, user_id, embedder.name, _AT_ONCE)
    lines = await history.without_vector(db, user_id, embedder.name, NEWEST_LINES, _AT_ONCE - len(notes))
    new: list[Memory | HistoryLine] = [*notes, *lines]
    vectors = await embedder.embed([clip(each.text, _MAX_LENGTH) or "…" for each in new]) if new else []
    async with db.transaction():
        for each, vector in zip(new, vectors, strict=True):
            length = math.hypot(*vector) or 1
            store = memories.set_vector if isinstance(each, Memory) else history.set_vector
            await store(db, each.id, embedder.name, [value / length for value in vector])
    return bool(new)


def _nearest(query: Sequence[float], vectors: Mapping[int, Sequence[float]], limit: int) -> list[int]:
    likeness = {key: sum(map(operator.mul, query, vector)) for key, vector in vectors.items()}
    return [key for key in sorted(likeness, key=lambda key: -likeness[key])[:limit] if likeness[key] > 0]
