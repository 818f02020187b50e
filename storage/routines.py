"""Things that a user asks for at the same time, again and again."""

from dataclasses import dataclass, replace
from datetime import datetime, time
from typing import Literal

from storage import tick_schedule
from storage.codec import Codec
from storage.database import Database

RoutineKind = Literal["weather", "brief", "reminder", "question"]
RoutineState = Literal["proposed", "active", "paused", "retired"]


@dataclass(frozen=True)
class RoutineRequest:
    kind: RoutineKind
    words: str = ""  # The place, the task or the question.


@dataclass(frozen=True)
class Routine:
    ask: RoutineRequest
    weekdays: tuple[int, ...]
    clock: time
    used_at: datetime  # When the user last asked for it, or answered it.
    state: RoutineState = "proposed"
    ran_at: datetime | None = None
    id: int = 0


_ROUTINE = Codec[Routine](Routine)


async def add(db: Database, user_id: int, routine: Routine) -> Routine:
    sql = "INSERT INTO routines (user_id, detail) VALUES (?, ?) RETURNING id"
    return replace(routine, id=await db.value(sql, user_id, _ROUTINE.dump(routine)))


async def save(db: Database, user_id: int, routine: Routine) -> None:
    sql = "UPDATE routines SET detail = ? WHERE user_id = ? AND id = ?"
    await db.run(sql, _ROUTINE.dump(routine), user_id, routine.id)
    await tick_schedule.soon(db, user_id)


async def list_routines(db: Database, user_id: int) -> list[Routine]:
    rows = await db.all("SELECT id, detail FROM routines WHERE user_id = ? ORDER BY id", user_id)
    return [replace(_ROUTINE.load(row[1]), id=row[0]) for row in rows]


async def get(db: Database, user_id: int, routine_id: int) -> Routine | None:
    return next((each for each in await list_routines(db, user_id) if each.id == routine_id), None)
