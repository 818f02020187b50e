"""Goals and their steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from storage.database import Database, Row, instant, maybe_instant
from storage.users import REACHABLE

StepStatus = Literal["todo", "done"]


@dataclass(frozen=True)
class Step:
    id: int
    title: str
    due_at: datetime
    status: StepStatus


@dataclass(frozen=True)
class Goal:
    id: int
    number: int  # What its user calls it: each user's goals count from 1.
    title: str
    deadline: datetime | None
    steps: tuple[Step, ...]

    @property
    def progress(self) -> float:
        return sum(step.status != "todo" for step in self.steps) / len(self.steps)

    @property
    def next_step(self) -> Step | None:
        return next((step for step in self.steps if step.status == "todo"), None)


async def _goal(db: Database, row: Row) -> Goal:
    rows = await db.all("SELECT * FROM steps WHERE goal_id = ? ORDER BY position", row["id"])
    steps = tuple(Step(step["id"], step["title"], instant(step["due_at"]), step["status"]) for step in rows)
    return Goal(row["id"], row["number"], row["title"], maybe_instant(row["deadline"]), steps)


async def add(
    db: Database,
    user_id: int,
    title: str,
    deadline: datetime | None,
    steps: Sequence[tuple[str, datetime]],
    now: datetime,
) -> Goal:
    async with db.transaction():
        [row] = await db.all(
            "INSERT INTO goals (user_id, number, title, deadline, created_at) "
            "SELECT ?, coalesce(max(number), 0) + 1, ?, ?, ? FROM goals WHERE user_id = ? RETURNING *",
            user_id,
            title,
            deadline,
            now,
            user_id,
        )
        for position, (step_title, due_at) in enumerate(steps):
            sql = "INSERT INTO steps (user_id, goal_id, position, title, due_at) VALUES (?, ?, ?, ?, ?)"
            await db.run(sql, user_id, row["id"], position, step_title, due_at)
        return await _goal(db, row)


async def active(db: Database, user_id: int) -> list[Goal]:
    rows = await db.all("SELECT * FROM goals WHERE user_id = ? AND status = 'active' ORDER BY number", user_id)
    return [await _goal(db, row) for row in rows]


async def get(db: Database, user_id: int, goal_id: int) -> Goal | None:
    row = await db.one("SELECT * FROM goals WHERE user_id = ? AND id = ?", user_id, goal_id)
    return await _goal(db, row) if row else None


async def by_number(db: Database, user_id: int, number: int) -> Goal | None:
    row = await db.one("SELECT * FROM goals WHERE user_id = ? AND number = ?", user_id, number)
    return await _goal(db, row) if row else None


async def of_step(db: Database, user_id: int, step_id: int) -> Goal | None:
    sql = "SELECT goals.* FROM goals JOIN steps ON goal_id = goals.id WHERE goals.user_id = ? AND steps.id = ?"
    row = await db.one(sql, user_id, step_id)
    return await _goal(db, row) if row else None


async def set_step_status(db: Database, user_id: int, step_id: int, status: StepStatus, now: datetime) -> None:
    sql = "UPDATE steps SET status = ?, changed_at = ? WHERE user_id = ? AND id = ? AND status != ?"
    await db.run(sql, status, now, user_id, step_id, status)


async def set_status(db: Database, goal_id: int, status: Literal["active", "done"]) -> None:
    await db.run("UPDATE goals SET status = ? WHERE id = ?", status, goal_id)


async def users_with_deadline(db: Database, start: datetime, end: datetime) -> list[int]:
    rows = await db.all(
        "SELECT DISTINCT user_id FROM goals JOIN users ON users.id = user_id "
        f"WHERE status = 'active' AND deadline > ? AND deadline <= ? AND {REACHABLE}",
        start,
        end,
    )
    return [row[0] for row in rows]


async def delete(db: Database, user_id: int, goal_id: int) -> None:
    await db.run("DELETE FROM goals WHERE user_id = ? AND id = ?", user_id, goal_id)
