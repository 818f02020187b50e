"""Habits. Each row holds its own ticks, so one query gives all that a list of streaks needs."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime

from core.habit_target import Target
from core.subject import Subject, SubjectKind
from storage.codec import Codec
from storage.database import Database, Row, instant


@dataclass(frozen=True)
class Pause:
    first: date
    last: date | None = None  # None while it lasts.


@dataclass(frozen=True)
class EarlierTarget:
    times: int  # In the same kind of period as the present target.
    until: date


@dataclass(frozen=True)
class HabitLog:
    """A habit's target and all that has happened to it. Days are the user's local ones."""

    target: Target
    started: date
    ticks: dict[date, int] = field(default_factory=dict)
    pauses: tuple[Pause, ...] = ()
    earlier_targets: tuple[EarlierTarget, ...] = ()  # Oldest first.

    @property
    def paused(self) -> bool:
        return bool(self.pauses) and self.pauses[-1].last is None

    def ticks_on(self, day: date) -> int:
        """Return the ticks that count on a day."""
        return min(self.ticks.get(day, 0), self.target.ticks_a_day)

    def is_full(self, day: date) -> bool:
        return self.ticks_on(day) == self.target.ticks_a_day


@dataclass(frozen=True)
class Habit:
    id: int
    name: str
    log: HabitLog
    touched_at: datetime  # When it was last ticked or changed.

    @property
    def subject(self) -> Subject:
        return Subject(SubjectKind.HABIT, self.id)


_LOG = Codec[HabitLog](HabitLog)


async def list_habits(db: Database, user_id: int) -> list[Habit]:
    return [_habit(row) for row in await db.all("SELECT * FROM habits WHERE user_id = ? ORDER BY id", user_id)]


async def names(db: Database, user_id: int) -> dict[int, str]:
    """Return the name of each of a user's habits, by its id."""
    rows = await db.all("SELECT id, name FROM habits WHERE user_id = ? ORDER BY id", user_id)
    return {row["id"]: row["name"] for row in rows}


async def get(db: Database, user_id: int, habit_id: int) -> Habit | None:
    row = await db.one("SELECT * FROM habits WHERE user_id = ? AND id = ?", user_id, habit_id)
    return _habit(row) if row else None


async def save(db: Database, user_id: int, habit: Habit) -> Habit:
    """Store a habit under its id, or under a new one if that is 0."""
    sql = (
        "INSERT INTO habits (id, user_id, name, detail, touched_at) VALUES (?1, ?2, ?3, ?4, ?5) "
        "ON CONFLICT (id) DO UPDATE SET name = ?3, detail = ?4, touched_at = ?5 WHERE user_id = ?2 RETURNING id"
    )
    habit_id = await db.value(sql, habit.id or None, user_id, habit.name, _LOG.dump(habit.log), habit.touched_at)
    return replace(habit, id=int(habit_id))


async def delete(db: Database, user_id: int, habit_id: int) -> None:
    await db.run("DELETE FROM habits WHERE user_id = ? AND id = ?", user_id, habit_id)


def _habit(row: Row) -> Habit:
    return Habit(row["id"], row["name"], _LOG.load(row["detail"]), instant(row["touched_at"]))
