"""Finds the memories relevant to a message, by words, linked entities, recency, time range and embeddings."""

import asyncio
import logging
import math
import operator
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from agent.prompt import estimate_tokens
from core import formatting
from core.message import clip
from core.model import Embedder, ModelError
from core.user import Caller
from language.keywords import entity_name, keywords, word_overlap
from storage import goals, history, memories
from storage.database import Database
from storage.goals import Goal
from storage.history import HistoryLine
from storage.memories import Memory

log = logging.getLogger(__name__)

Period = tuple[datetime, datetime]
Recallable = Memory | HistoryLine | Goal | str  # A string is a visit.
Ranking = tuple[float, Sequence[Recallable]]  # A weight, and results with the best first.
# Returns a line for each visit in the period or, with no period, to a place whose name matches the words.
Visits = Callable[[Caller, Period | None, Sequence[str]], Awaitable[list[str]]]

_PER_RANKING = 8
_EMBEDDED_AT_ONCE = 64
_EMBEDDING_SECONDS = 5


@dataclass(frozen=True)
class Recall:
    db: Database
    embedder: Embedder | None = None
    visits: Visits | None = None

    async def lines(
        self,
        caller: Caller,
        text: str,
        max_tokens: int,
        period: Period | None = None,
        before_id: int | None = None,
        *,
        fill: bool = True,
    ) -> tuple[list[str], bool]:
        """Return lines for a prompt, most relevant first, and whether any of them is a visit.

        History from `before_id` on is left out, since the prompt has it already.
        """
        scores = Counter[Recallable]()
        for weight, ranking in await self._rankings(caller.user_id, text, period):
            for rank, item in enumerate(ranking):
                if not (isinstance(item, HistoryLine) and before_id is not None and item.id >= before_id):
                    scores[item] += round(1000 * weight / (rank + 4))  # Reciprocal rank fusion.
        for rank, visit in enumerate(await self.visits(caller, period, keywords(text)) if self.visits else ()):
            scores[visit] += round((2000 if period else 800) / (rank + 4))
        # Being recent lifts a match. By itself it is a reason only where there is room to `fill`.
        for rank, memory in enumerate(await memories.newest(self.db, caller.user_id, _PER_RANKING)):
            if fill or memory in scores:
                scores[memory] += round(250 / (rank + 4))
        for goal in (await goals.active(self.db, caller.user_id))[:_PER_RANKING] if fill else ():
            scores[goal] += 50
        lines, located = [], False
        for item, _ in scores.most_common():
            if (size := estimate_tokens(line := _line(item, caller)) + 1) <= max_tokens:
                lines.append(line)
                max_tokens -= size
                located |= isinstance(item, str)
        return lines, located

    async def _rankings(self, user_id: int, text: str, period: Period | None) -> list[Ranking]:
        """Return a ranking from each search method that applies."""
        db, words = self.db, keywords(text)
        meant = [goal for goal in await goals.active(db, user_id) if _is_about(text, goal)]
        rankings: list[Ranking] = [(1.5, meant)]
        if words:
            rankings.append((0.6, await history.matching(db, user_id, words, _PER_RANKING)))
        if period:
            rankings.append((2, await history.said_between(db, user_id, *period, 3 * _PER_RANKING)))
        if not await memories.newest(db, user_id, 1):
            return rankings
        matched = await memories.matching(db, user_id, words, _PER_RANKING)
        names = [*words, *map(" ".join, pairwise(words)), *(entity_name(goal.title) for goal in meant)]
        linked = await memories.linked(db, user_id, names, [each.id for each in matched[:3]], _PER_RANKING)
        dated = await memories.between(db, user_id, *period, _PER_RANKING) if period else []
        return [*rankings, (1, matched), (0.7, linked), (2, dated), (1, await self._similar(user_id, text))]

    async def _similar(self, user_id: int, text: str) -> list[Memory]:
        """Return the memories nearest to the text by embedding, after embedding some that have no vector yet."""
        if self.embedder is None:
            return []
        db, name = self.db, self.embedder.name
        new = await memories.without_vector(db, user_id, name, _EMBEDDED_AT_ONCE)
        try:
            async with asyncio.timeout(_EMBEDDING_SECONDS):
                query, *vectors = await self.embedder.embed([clip(text, 1000), *(each.text for each in new)])
        except (ModelError, TimeoutError) as error:
            log.info("Recall went without embeddings: %s", str(error) or "they took too long")
            return []
        async with db.transaction():
            for memory, vector in zip(new, vectors, strict=True):
                length = math.hypot(*vector) or 1
                await memories.set_vector(db, memory.id, name, [value / length for value in vector])
        nearest = await asyncio.to_thread(_nearest, query, await memories.vectors(db, user_id, name))
        return await memories.by_ids(db, user_id, nearest)


def _is_about(text: str, goal: Goal) -> bool:
    step = goal.next_step.title if goal.next_step and goal.planned_by != "general" else ""
    return word_overlap(f"goal {goal.title} {step}", text) > 0


def _nearest(query: Sequence[float], vectors: Mapping[int, Sequence[float]]) -> list[int]:
    likeness = {key: sum(map(operator.mul, query, vector)) for key, vector in vectors.items()}
    return [key for key in sorted(likeness, key=lambda key: -likeness[key])[:_PER_RANKING] if likeness[key] > 0]


def _line(item: Recallable, caller: Caller) -> str:
    if isinstance(item, str):
        return f"- Visit, {item}"
    if isinstance(item, Goal):
        due = f", due {formatting.day(item.deadline, caller)}" if item.deadline else ""
        step = f"; next step: {item.next_step.title}" if item.next_step else ""
        return f"- Goal {item.number}{due}, {item.progress:.0%} done: {item.title}{step}"
    day = formatting.day(item.at, caller)
    if isinstance(item, HistoryLine):
        who = "the user" if item.role == "user" else "you"
        return f"- {day}, {who} said: {clip(' '.join(item.attributed.split()), 300)}"
    due = f", due {formatting.day(item.due_at, caller)}" if item.due_at else ""
    return f"- {day}, {'the user’s note' if item.kind == 'note' else item.kind}{due}: {item.text}"
