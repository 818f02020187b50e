"""Stores and changes goals. Every function returns the goal as it was stored."""

from datetime import datetime

from agenda import when
from agenda.goals.plan import general_plan
from core.errors import Refusal, ZoneNeeded
from core.user import Caller
from storage import goals
from storage.database import Database
from storage.goals import Goal

LONGEST_TITLE = 300


async def add(db: Database, caller: Caller, title: str, deadline: datetime | None) -> Goal:
    if len(title) > LONGEST_TITLE:
        raise Refusal(f"That is long for a goal's name. Could you say it in {LONGEST_TITLE} characters or fewer?")
    if not caller.zone_known:
        raise ZoneNeeded
    return await goals.add(db, caller.user_id, title, deadline, general_plan(deadline, caller), caller.now)


def deadline_from(words: str, caller: Caller) -> datetime | None:
    if not words.strip():
        return None
    reading = when.read_time(words, caller, deadline=True)
    if not reading.has_time:  # "May" alone is a name.
        reading = when.read_time(f"by {words}", caller, deadline=True)
    if reading.schedule is None or reading.schedule.repeat:
        problem = reading.ask.question.removesuffix(when.WHEN).strip() if reading.ask else ""
        raise Refusal(f"{problem or 'I can’t read that deadline.'} Give a date such as “1 March”, or none.")
    return reading.schedule.first


async def finish_step(db: Database, caller: Caller, step_id: int) -> Goal | None:
    async with db.transaction():
        await goals.set_step_status(db, caller.user_id, step_id, "done", caller.now)
        goal = await goals.of_step(db, caller.user_id, step_id)
        if goal and not goal.next_step:
            await goals.set_status(db, goal.id, "done")
        return goal
