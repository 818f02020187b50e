"""Work that users have asked to have done on a schedule."""

from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Literal

from core.schedule import Repeat
from storage import scheduled_jobs
from storage.codec import REPEAT, from_row, load_repeat
from storage.database import Database, marks

Status = Literal["active", "paused", "ended"]


@dataclass(frozen=True)
class StandingTask:
    instruction: str
    only_if: str  # With a condition, it speaks only when that becomes true.
    needs_model: bool
    at: datetime  # When it was asked for.
    due_at: datetime
    repeat: Repeat | None
    touched_at: datetime  # When it was last added or resumed.
    status: Status = "active"
    was_true: bool = False
    failures: int = 0  # In a row.
    unanswered: int = 0  # Results sent since the user last wrote.
    id: int = 0


_COLUMNS = [field.name for field in fields(StandingTask) if field.name != "id"]


async def save(db: Database, user_id: int, task: StandingTask) -> StandingTask:
    values = {name: getattr(task, name) for name in _COLUMNS} | {"repeat": task.repeat and REPEAT.dump(task.repeat)}
    sql = f"INSERT OR REPLACE INTO standing_tasks (id, user_id, {', '.join(_COLUMNS)}) VALUES (?, ?, {marks(_COLUMNS)})"
    task_id = await db.value(f"{sql} RETURNING id", task.id or None, user_id, *values.values())
    if task.status == "active":
        await scheduled_jobs.no_later_than(db, user_id, "standing", task.due_at)
    return replace(task, id=task_id)


async def get(db: Database, user_id: int, task_id: int) -> StandingTask | None:
    return next(iter(await _select(db, "user_id = ? AND id = ?", user_id, task_id)), None)


async def current(db: Database, user_id: int) -> list[StandingTask]:
    """Return the active and the paused tasks, oldest first."""
    return await _select(db, "user_id = ? AND status != 'ended' ORDER BY id", user_id)


async def _select(db: Database, clause: str, *values: object) -> list[StandingTask]:
    rows = await db.all(f"SELECT * FROM standing_tasks WHERE {clause}", *values)
    return [from_row(StandingTask, row, repeat=row["repeat"] and load_repeat(row["repeat"])) for row in rows]
