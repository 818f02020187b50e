"""Finds the memories relevant to a message, by words, linked entities, recency, time range and embeddings."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from agent.memory.similar import similar
from agent.prompt import estimate_tokens
from core import formatting
from core.i18n import ENGLISH, speaking
from core.message import clip
from core.model import Embedder
from core.user import Caller
from language.keywords import entity_name, keywords, word_overlap
from language.mentions.matching import related_to
from storage import goals, history, memories
from storage.database import Database
from storage.goals import Goal
from storage.history import HistoryLine
from storage.memories import Memory

Period = tuple[datetime, datetime]
Recallable = Memory | HistoryLine | Goal | str  # A string is a visit.
Ranking = tuple[float, Sequence[Recallable]]  # A weight, and results with the best first.
# Returns a line for each visit in the period or, with no period, to a place whose name matches the words.
Visits = Callable[[Caller, Period | None, Sequence[str]], Awaitable[list[str]]]

_PER_RANKING = 8
_DEEP, _WITH_NEIGHBOURS, _EXPANDED = 50, 8, 4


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
        deep: bool = False,
    ) -> tuple[list[str], bool]:
        """Return lines for a prompt, most relevant first, and whether any of them is a visit.

        History from `before_id` on is left out, since the prompt has it already. A `deep` search is one that was asked
        for: it reads much more of the history, and the lines beside the best matches.
        """
        scores = Counter[Recallable]()
        for weight, ranking in await self._rankings(caller.user_id, text, period, deep=deep):
            for rank, item in enumerate(ranking):
                if not (isinstance(item, HistoryLine) and before_id is not None and item.id >= before_id):
                    scores[item] += round(1000 * weight / (rank + 4))  # Reciprocal rank fusion.
        with speaking(ENGLISH):
            visits = await self.visits(caller, period, keywords(text)) if self.visits else []
        for rank, visit in enumerate(visits):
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

    async def _rankings(self, user_id: int, text: str, period: Period | None, *, deep: bool) -> list[Ranking]:
        """Return a ranking from each search method that applies."""
        db, words = self.db, keywords(text)
        meant = [goal for goal in await goals.active(db, user_id) if _is_about(text, goal)]
        rankings: list[Ranking] = [(1.5, meant)]
        limit = _DEEP if deep else _PER_RANKING
        said = await history.matching(db, user_id, words, limit) if words else []
        notes, lines = await similar(db, self.embedder, user_id, text, limit, deep=deep) if self.embedder else ([], [])
        rankings += [(1 if deep else 0.6, said), (1, notes), (1, lines)]
        for best in (said, lines) if deep else ():  # An answer often lacks the words of the question before it.
            rankings.append(
                (0.35, [each for line in best[:_WITH_NEIGHBOURS] for each in await history.beside(db, user_id, line)])
            )
        if deep and words:  # Other messages about the same matter may share only the words of the best ones.
            near = keywords(" ".join(line.text for line in said[:_EXPANDED] if line.role == "user"), 60)
            for terms in (related_to(words), near):
                rankings.append((0.3, await history.matching(db, user_id, terms, limit)))
        if period:
            rankings.append((2, await history.said_between(db, user_id, *period, 3 * _PER_RANKING)))
        if not await memories.newest(db, user_id, 1):
            return rankings
        matched = await memories.matching(db, user_id, words, _PER_RANKING)
        names = [*words, *map(" ".join, pairwise(words)), *(entity_name(goal.title) for goal in meant)]
        linked = await memories.linked(db, user_id, names, [each.id for each in matched[:3]], _PER_RANKING)
        dated = await memories.between(db, user_id, *period, _PER_RANKING) if period else []
        return [*rankings, (1, matched), (0.7, linked), (2, dated)]


def _is_about(text: str, goal: Goal) -> bool:
    step = goal.next_step.title if goal.next_step and goal.planned_by != "general" else ""
    return word_overlap(f"goal {goal.title} {step}", text) > 0


@speaking(ENGLISH)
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
