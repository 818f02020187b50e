"""Counts the messages that should have been sent by now. It blocks, and neither migrates nor writes."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from storage import integrity

# Messages for someone who has blocked the bot, or for a terminal that is closed, are meant to wait.
_SENDABLE = """
    FROM outbox JOIN users ON users.id = user_id
    WHERE state = 'pending' AND channel != 'terminal' AND telegram_id IS NOT NULL AND NOT blocked
"""


@dataclass(frozen=True)
class Backlog:
    overdue: int
    refused: int  # Those that were set aside.


def count(path: Path, due_by: datetime) -> Backlog:
    with integrity.connect(path) as connection:
        has_aside = connection.execute("SELECT 1 FROM pragma_table_info('outbox') WHERE name = 'aside'").fetchall()
        aside = "aside" if has_aside else "0"  # An older version's file.
        # Each failed try moves `not_before` on, so it only excuses a row that has not been tried.
        overdue = f"NOT {aside} AND at < ?1 AND (attempts OR coalesce(not_before, 0) < ?1)"
        sql = f"SELECT count(*) FILTER (WHERE {overdue}), count(*) FILTER (WHERE {aside}) {_SENDABLE}"
        return Backlog(*connection.execute(sql, [due_by.timestamp()]).fetchone())
