"""Model calls and tokens, by user, local day and origin."""

from dataclasses import dataclass
from datetime import date

from storage.database import Database


@dataclass(frozen=True)
class Usage:
    origin: str
    calls: int
    tokens: int


async def add(db: Database, user_id: int, day: date, origin: str, calls: int, tokens_in: int, tokens_out: int) -> None:
    sql = (
        "INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET calls = calls + excluded.calls, "
        "input_tokens = input_tokens + excluded.input_tokens, output_tokens = output_tokens + excluded.output_tokens"
    )
    await db.run(sql, user_id, day.isoformat(), origin, calls, tokens_in, tokens_out)


async def since(db: Database, user_id: int, day: date) -> list[Usage]:
    sql = (
        "SELECT origin, sum(calls), sum(input_tokens + output_tokens) FROM usage WHERE user_id = ? AND day >= ? "
        "GROUP BY origin ORDER BY 2 DESC"
    )
    return [Usage(*row) for row in await db.all(sql, user_id, day.isoformat())]
