"""Goals, their steps and their timelines."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from storage import tick_schedule
from storage.database import Database, Row, instant, maybe_instant

GoalStatus = Literal["active", "paused", "done", "failed", "archived"]
StepStatus = Literal["todo", "in progress", "done", "skipped"]
GoalSource = Literal["user", "extracted", "proactive"]

_GOAL = (
    *("title", "deadline", "status", "description", "motivation", "priority", "source"),
    *("first_action", "planned_by", "created_at", "touched_at"),
)
_STEP = ("title", "due_at", "status", "reason", "effort_days", "notes", "changed_at", "general")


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
class TimelineEntry:
    at: datetime
    text: str
    progress: float  # The goal's progress after this event.


async def _goal(db: Database, row: Row) -> Goal:
    rows = await db.all("SELECT * FROM steps WHERE goal_id = ? ORDER BY position", row["id"])
    steps: list[dict[str, Any]] = [
        {name: step[name] for name in ("id", *_STEP)} | {"general": bool(step["general"])} for step in rows
    ]
    values = {name: row[name] for name in ("id", "number", "user_id", *_GOAL)}
    for each in (values, *steps):
        each |= {name: maybe_instant(value) for name, value in each.items() if name.endswith(("_at", "deadline"))}
    return Goal(**values, steps=tuple(Step(**step) for step in steps), risks=tuple(json.loads(row["risks"])))


async def _select(db: Database, clause: str, *values: object) -> list[Goal]:
    return [await _goal(db, row) for row in await db.all(f"SELECT * FROM goals WHERE {clause}", *values)]


async def save(db: Database, goal: Goal, event: str, now: datetime) -> Goal:
    """Store a new or changed goal whole, with a line for its timeline."""
    async with db.transaction():
        goal_id = goal.id or await db.value(
            "INSERT INTO goals (user_id, number, title, created_at) "
            "SELECT ?, coalesce(max(number), 0) + 1, '', 0 FROM goals WHERE user_id = ? RETURNING id",
            *(goal.user_id, goal.user_id),
        )
        values = [getattr(goal, name) for name in _GOAL]
        sql = f"UPDATE goals SET {' = ?, '.join(_GOAL)} = ?, risks = ? WHERE id = ?"
        await db.run(sql, *values, json.dumps(goal.risks), goal_id)
        kept = [await _save_step(db, goal.user_id, goal_id, n, step) for n, step in enumerate(goal.steps)]
        await db.run(
            f"DELETE FROM steps WHERE goal_id = ? AND id NOT IN ({', '.join('?' * len(kept))})", goal_id, *kept
        )
        sql = "INSERT INTO goal_events (user_id, goal_id, at, text, progress) VALUES (?, ?, ?, ?, ?)"
        await db.run(sql, goal.user_id, goal_id, now, event, goal.progress)
        await tick_schedule.soon(db, goal.user_id)
        [stored] = await _select(db, "id = ?", goal_id)
    return stored


async def _save_step(db: Database, user_id: int, goal_id: int, position: int, step: Step) -> int:
    columns = ("position", *_STEP)
    return int(
        await db.value(
            f"INSERT INTO steps (id, user_id, goal_id, {', '.join(columns)}) VALUES (?, ?, ?{', ?' * len(columns)}) "
            f"ON CONFLICT DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in columns)} RETURNING id",
            *(step.id, user_id, goal_id, position, *(getattr(step, name) for name in _STEP)),
        )
    )


async def active(db: Database, user_id: int) -> list[Goal]:
    return await _select(db, "user_id = ? AND status = 'active' ORDER BY number", user_id)


async def listed(db: Database, user_id: int, *, ended_too: bool = False) -> list[Goal]:
    """Return the user's active and paused goals, or all of them with `ended_too`."""
    return await _select(
        db, "user_id = ? AND (? OR status IN ('active', 'paused')) ORDER BY number", user_id, ended_too
    )


async def get(db: Database, user_id: int, goal_id: int) -> Goal | None:
    return next(iter(await _select(db, "user_id = ? AND id = ?", user_id, goal_id)), None)


async def by_number(db: Database, user_id: int, number: int) -> Goal | None:
    return (
        next(iter(await _select(db, "user_id = ? AND number = ?", user_id, number)), None) if number < 2**63 else None
    )


async def of_step(db: Database, user_id: int, step_id: int) -> Goal | None:
    return next(
        iter(await _select(db, "user_id = ? AND id = (SELECT goal_id FROM steps WHERE id = ?)", user_id, step_id)), None
    )


async def timeline(db: Database, goal: Goal) -> list[TimelineEntry]:
    rows = await db.all("SELECT at, text, progress FROM goal_events WHERE goal_id = ? ORDER BY id", goal.id)
    return [TimelineEntry(instant(row[0]), row[1], row[2]) for row in rows]


async def delete(db: Database, user_id: int, goal_id: int) -> None:
    await db.run("DELETE FROM goals WHERE user_id = ? AND id = ?", user_id, goal_id)
