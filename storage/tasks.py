"""Work in the background, and the offers of it. A task is offered, queued, started or done."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from core.subject import Subject, SubjectKind
from storage import scheduled_jobs
from storage.codec import Codec
from storage.database import Database, marks

TaskState = Literal["offered", "queued", "started", "done"]
# Only an "agent" task needs a model. One that "writes" is never run in the background.
TaskKind = Literal["agent", "address", "weather", "brief", "say", "tool", "writes"]


_ANY_TASK = Subject(SubjectKind.TASK)


@dataclass(frozen=True)
class Task:
    kind: TaskKind
    title: str
    words: str = ""  # The instruction, address, place or text; for a tool, its arguments.
    tool: str = ""
    topic: str = "task"  # This and `subject` go to the candidate that reports its result.
    subject: Subject = _ANY_TASK
    channel: str | None = None  # Where the user who picked it is waiting.
    state: TaskState = "queued"
    at: datetime | None = None
    id: int = 0


_TASK = Codec[Task](Task)


async def save(db: Database, user_id: int, task: Task, now: datetime) -> Task:
    task = replace(task, at=now)
    sql = "INSERT OR REPLACE INTO tasks VALUES (?, ?, ?, ?, ?) RETURNING id"
    task_id = await db.value(sql, task.id or None, user_id, task.state, now, _TASK.dump(task))
    if task.state == "queued":
        await scheduled_jobs.no_later_than(db, user_id, "tasks", now)
    return replace(task, id=task_id)


async def in_states(db: Database, user_id: int, *states: TaskState) -> list[Task]:
    sql = f"SELECT id, detail FROM tasks WHERE user_id = ? AND state IN ({marks(states)}) ORDER BY id"
    return [replace(_TASK.load(row[1]), id=row[0]) for row in await db.all(sql, user_id, *states)]
