"""Goals, their steps and their timelines."""

import json
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Literal

from storage import tick_schedule
from storage.codec import from_row
from storage.database import Database, Row, marks

GoalStatus = Literal["active", "paused", "done", "failed", "archived"]
StepStatus = Literal["todo", "in progress", "done", "skipped"]
GoalSource = Literal["user", "extracted", "proactive"]


@dataclass(frozen=True)
class Step:
    title: str
    due_at: datetime
    effort_days: float = 1
    reason: str = ""
    notes: str = ""
    status: StepStatus = "todo"
    changed_at: datetime | None = None
    id: int | None = None  # None until it is stored.
    general: bool = False  # It stands in where there is no plan, and says nothing of the goal.

    @property
    def open(self) -> bool:
        return self.status in ("todo", "in progress")


@dataclass(frozen=True)
class Goal:
    user_id: int
    title: str
    created_at: datetime
    touched_at: datetime
    deadline: datetime | None = None
    steps: tuple[Step, ...] = ()
    status: GoalStatus = "active"
    description: str = ""
    motivation: str = ""
    priority: int = 3  # 1 is critical.
    source: GoalSource = "user"
    risks: tuple[str, ...] = ()
    first_action: str = ""
    planned_by: Literal["general", "model", "user"] = "general"
    id: int = 0  # 0 until it is stored.
    number: int = 0  # What its user calls it: each user's goals count from 1.

    @property
    def progress(self) -> float:
        return sum(not step.open for step in self.steps) / len(self.steps)

    @property
    def next_step(self) -> Step | None:
        return next((step for step in self.steps if step.open), None)


@dataclass(frozen=True)
class GoalOutline(Goal):
    """A goal whose `steps` hold only the next one, with counts of the rest. It is much cheaper to read."""

    share_done: float = 0
    begun: bool = False
    overdue_steps: int = 0

    @property
    def progress(self) -> float:
        return self.share_done


@dataclass(frozen=True)
class TimelineEntry:
    at: datetime
    text: str
    progress: float  # The goal's progress after this event.


# The fields that `save` writes as they are.
_GOAL = [field.name for field in fields(Goal) if field.name not in ("id", "number", "user_id", "steps", "risks")]
_STEP = [field.name for field in fields(Step) if field.name != "id"]


async def _goal(db: Database, row: Row) -> Goal:
    rows = await db.all("SELECT * FROM steps WHERE goal_id = ? ORDER BY position", row["id"])
    steps = tuple(from_row(Step, step) for step in rows)
    return from_row(Goal, row, steps=steps, risks=tuple(json.loads(row["risks"])))


async def _select(db: Database, clause: str, *values: object) -> list[Goal]:
    return [await _goal(db, row) for row in await db.all(f"SELECT * FROM goals WHERE {clause}", *values)]


async def _first(db: Database, clause: str, *values: object) -> Goal | None:
    return next(iter(await _select(db, clause, *values)), None)


async def save(db: Database, goal: Goal, event: str, now: datetime) -> Goal:
    """Store a new or changed goal whole, with a line for its timeline."""
    async with db.transaction():
        goal_id = goal.id or await db.value(
            "INSERT INTO goals (user_id, number, title, created_at) "
            "SELECT ?1, coalesce(max(number), 0) + 1, '', 0 FROM goals WHERE user_id = ?1 RETURNING id",
            goal.user_id,
        )
        values = [getattr(goal, name) for name in _GOAL]
        sql = f"UPDATE goals SET {' = ?, '.join(_GOAL)} = ?, risks = ? WHERE id = ?"
        await db.run(sql, *values, json.dumps(goal.risks), goal_id)
        kept = [await _save_step(db, goal.user_id, goal_id, n, step) for n, step in enumerate(goal.steps)]
        await db.run(f"DELETE FROM steps WHERE goal_id = ? AND id NOT IN ({marks(kept)})", goal_id, *kept)
        sql = "INSERT INTO goal_events (user_id, goal_id, at, text, progress) VALUES (?, ?, ?, ?, ?)"
        await db.run(sql, goal.user_id, goal_id, now, event, goal.progress)
        await tick_schedule.soon(db, goal.user_id)
        [stored] = await _select(db, "id = ?", goal_id)
    return stored


async def _save_step(db: Database, user_id: int, goal_id: int, position: int, step: Step) -> int:
    columns = ["position", *_STEP]
    values = [step.id, user_id, goal_id, position, *(getattr(step, name) for name in _STEP)]
    updates = ", ".join(f"{name} = excluded.{name}" for name in columns)
    sql = f"INSERT INTO steps (id, user_id, goal_id, {', '.join(columns)}) VALUES ({marks(values)})"
    return int(await db.value(f"{sql} ON CONFLICT DO UPDATE SET {updates} RETURNING id", *values))


async def active(db: Database, user_id: int) -> list[Goal]:
    return await _select(db, "user_id = ? AND status = 'active' ORDER BY number", user_id)


async def outlines(db: Database, user_id: int, now: datetime, limit: int) -> list[GoalOutline]:
    """Return the active goals whose next step, deadline or last change is nearest to now, in order of number.

    One with no open step comes with all of its steps.
    """
    is_open = "status IN ('todo', 'in progress')"
    next_step = f"(SELECT id FROM steps WHERE goal_id = goals.id AND {is_open} ORDER BY position)"
    due = f"(SELECT due_at FROM steps WHERE id = {next_step})"
    nearness = f"min(abs(coalesce({due}, ?2) - ?2), abs(coalesce(deadline, 0) - ?2), abs(touched_at - ?2))"
    nearest = f"SELECT *, {next_step} AS next_id FROM goals WHERE user_id = ?1 AND status = 'active'"
    counts = {"share_done": f"avg(NOT {is_open})", "begun": "count(changed_at) > 0"}
    counts["overdue_steps"] = f"sum({is_open} AND due_at < ?2)"
    columns = ", ".join(f"(SELECT {sql} FROM steps WHERE goal_id = goal.id) AS {name}" for name, sql in counts.items())
    sql = f"SELECT *, {columns} FROM ({nearest} ORDER BY {nearness} LIMIT ?3) AS goal ORDER BY number"
    rows = await db.all(sql, user_id, now, limit)
    next_ids, finished = [row["next_id"] for row in rows], [row["id"] for row in rows if row["next_id"] is None]
    sql = f"SELECT * FROM steps WHERE id IN ({marks(next_ids)}) OR goal_id IN ({marks(finished)}) ORDER BY position"
    steps: dict[int, tuple[Step, ...]] = {}
    for step in await db.all(sql, *next_ids, *finished) if rows else ():
        steps[step["goal_id"]] = (*steps.get(step["goal_id"], ()), from_row(Step, step))
    return [from_row(GoalOutline, row, steps=steps[row["id"]], risks=()) for row in rows]


async def active_titles(db: Database, user_id: int) -> dict[int, str]:
    sql = "SELECT id, title FROM goals WHERE user_id = ? AND status = 'active' ORDER BY number"
    return {row[0]: row[1] for row in await db.all(sql, user_id)}


async def most_urgent(db: Database, user_id: int, limit: int) -> list[Goal]:
    """Return active goals that have an open step, by priority and then by when their next step is due."""
    next_due = (
        "(SELECT due_at FROM steps WHERE goal_id = goals.id AND status IN ('todo', 'in progress') ORDER BY position)"
    )
    clause = (
        f"user_id = ? AND status = 'active' AND {next_due} IS NOT NULL ORDER BY priority, {next_due}, number LIMIT ?"
    )
    return await _select(db, clause, user_id, limit)


async def listed(db: Database, user_id: int, *, ended_too: bool = False) -> list[Goal]:
    """Return the user's active and paused goals, or all of them with `ended_too`."""
    clause = "user_id = ? AND (? OR status IN ('active', 'paused')) ORDER BY number"
    return await _select(db, clause, user_id, ended_too)


async def get(db: Database, user_id: int, goal_id: int) -> Goal | None:
    return await _first(db, "user_id = ? AND id = ?", user_id, goal_id)


async def by_number(db: Database, user_id: int, number: int) -> Goal | None:
    return await _first(db, "user_id = ? AND number = ?", user_id, number) if number < 2**63 else None


async def of_step(db: Database, user_id: int, step_id: int) -> Goal | None:
    return await _first(db, "user_id = ? AND id = (SELECT goal_id FROM steps WHERE id = ?)", user_id, step_id)


async def timeline(db: Database, goal: Goal) -> list[TimelineEntry]:
    rows = await db.all("SELECT at, text, progress FROM goal_events WHERE goal_id = ? ORDER BY id", goal.id)
    return [from_row(TimelineEntry, row) for row in rows]


async def delete(db: Database, user_id: int, goal_id: int) -> None:
    await db.run("DELETE FROM goals WHERE user_id = ? AND id = ?", user_id, goal_id)
