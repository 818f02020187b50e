"""What was looked up for goals, and what is waiting to be."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from core.tool import Source
from storage import tick_schedule
from storage.codec import Codec, from_row
from storage.database import Database, marks
from storage.goals import Goal

Occasion = Literal["creation", "request", "deadline"]

_SOURCES = Codec[tuple[Source, ...]](tuple[Source, ...])


@dataclass(frozen=True)
class Finding:
    at: datetime
    occasion: Occasion
    digest: str = ""
    sources: tuple[Source, ...] = ()  # Only those that no earlier finding had.
    problem: str | None = None  # Why the search failed.


@dataclass(frozen=True)
class QueuedSearch:
    goal_id: int
    occasion: Occasion
    channel: str | None


async def add(db: Database, goal: Goal, finding: Finding) -> None:
    sql = "INSERT INTO research (user_id, goal_id, at, occasion, digest, sources, problem) VALUES (?, ?, ?, ?, ?, ?, ?)"
    sources = _SOURCES.dump(finding.sources)
    await db.run(sql, goal.user_id, goal.id, finding.at, finding.occasion, finding.digest, sources, finding.problem)
    await tick_schedule.soon(db, goal.user_id)


async def findings(db: Database, goal: Goal) -> list[Finding]:
    """Return a goal's findings, oldest first."""
    rows = await db.all("SELECT * FROM research WHERE goal_id = ? ORDER BY id", goal.id)
    return [from_row(Finding, row, sources=_SOURCES.load(row["sources"])) for row in rows]


async def latest(db: Database, goals: Sequence[Goal]) -> dict[int, list[Finding]]:
    """Return each goal's last two findings, oldest first. Nothing older bears on what to say or search next."""
    found: dict[int, list[Finding]] = {goal.id: [] for goal in goals}
    ranked = "SELECT *, row_number() OVER (PARTITION BY goal_id ORDER BY id DESC) AS age FROM research"
    sql = f"SELECT * FROM ({ranked} WHERE goal_id IN ({marks(goals)})) WHERE age <= 2 ORDER BY id"
    for row in await db.all(sql, *found) if goals else ():
        found[row["goal_id"]].append(from_row(Finding, row, sources=_SOURCES.load(row["sources"])))
    return found


async def enqueue(db: Database, goal: Goal, occasion: Occasion, channel: str | None = None) -> None:
    sql = (
        "INSERT INTO research_queue VALUES (?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE SET occasion = excluded.occasion, channel = excluded.channel "
        "WHERE excluded.channel IS NOT NULL"
    )
    await db.run(sql, goal.id, goal.user_id, occasion, channel)
    db.notify("research", goal.user_id)


async def queued(db: Database, user_id: int) -> list[QueuedSearch]:
    sql = "SELECT goal_id, occasion, channel FROM research_queue WHERE user_id = ? ORDER BY channel IS NULL, goal_id"
    return [QueuedSearch(*row) for row in await db.all(sql, user_id)]


async def take(db: Database, goal_id: int) -> QueuedSearch | None:
    row = await db.one("DELETE FROM research_queue WHERE goal_id = ? RETURNING goal_id, occasion, channel", goal_id)
    return QueuedSearch(*row) if row else None


async def waiting_users(db: Database) -> list[int]:
    return [row[0] for row in await db.all("SELECT DISTINCT user_id FROM research_queue")]
