"""What was said in each chat."""

from datetime import datetime
from typing import Literal

from core.user import Origin
from storage.database import Database

Role = Literal["user", "assistant"]


async def add(db: Database, user_id: int, role: Role, origin: Origin, text: str, at: datetime) -> None:
    sql = "INSERT INTO history (user_id, role, origin, text, at) VALUES (?, ?, ?, ?, ?)"
    await db.run(sql, user_id, role, origin.value, text, at)
