"""Erases a whole kind of a user's data, wherever it has left a trace."""

from dataclasses import replace

from storage import conversations, copy_erasure, export, history, inbox, memories, traces
from storage.database import Database

_LOCATIONS = ("fixes", "shares", "trackers", "visits", "places", "trips", "geocodes")


async def erase_locations(db: Database, user_id: int) -> None:
    for table in _LOCATIONS:
        await db.run(f"DELETE FROM {table} WHERE user_id = ?", user_id)
    await db.run("DELETE FROM questions WHERE user_id = ? AND kind IN ('place', 'position', 'zone offer')", user_id)
    has_position = "EXISTS (SELECT 1 FROM json_tree(detail) AS node WHERE node.key = 'lat')"
    await db.run(f"DELETE FROM undo WHERE user_id = ? AND (kind = 'places' OR {has_position})", user_id)

    await db.run("UPDATE reminders SET place = NULL WHERE user_id = ? AND status != 'pending'", user_id)
    # A reminder that still waits keeps a shop's position. One for leaving "here" can't do without the user's own.
    await db.run(
        "UPDATE reminders SET status = 'cancelled', place = NULL "
        "WHERE user_id = ? AND json_extract(place, '$.places[0].kind') = 'position'",
        user_id,
    )
    # Memories drawn from a conversation about where the user was.
    drawn = await db.all(
        "SELECT id FROM remembered AS memories WHERE user_id = ? AND kind != 'note' AND EXISTS "
        "(SELECT 1 FROM history WHERE history.user_id = memories.user_id AND at = memories.at AND located)",
        user_id,
    )
    await memories.delete(db, user_id, [row[0] for row in drawn])
    rows = await db.all("SELECT id FROM history WHERE user_id = ? AND located", user_id)
    await history.erase(db, user_id, [row[0] for row in rows])
    await erase_derived_text(db, user_id)
    db.scrub(whole_file=True)


async def erase_derived_text(db: Database, user_id: int) -> None:
    """Erase all that the bot wrote for itself, since it may paraphrase whatever is being erased."""
    state = await conversations.get(db, user_id)
    await conversations.save(db, user_id, replace(state, summary="", erasures=state.erasures + 1))
    for table in ("leads", "diary", "tasks"):
        await db.run(f"DELETE FROM {table} WHERE user_id = ?", user_id)

    await db.run("UPDATE holds SET gist = '' WHERE user_id = ?", user_id)
    await db.run(
        "UPDATE ledger SET state = 'dropped' WHERE user_id = ? AND state = 'queued' AND wording != ''", user_id
    )
    await db.run("UPDATE ledger SET text = '', gist = '', wording = '', reason = '' WHERE user_id = ?", user_id)
    await db.run("UPDATE minds SET state = json_remove(state, '$.decision') WHERE user_id = ?", user_id)
    await erase_memory_traces(db, user_id)
    await copy_erasure.order(db.run, "erase_kept_copies")


async def erase_memory_traces(db: Database, user_id: int, undo_key: str | None = None) -> None:
    """Erase the undo records of one note or of all, and deleted words from the indexes, log and daily backups."""
    await db.run("DELETE FROM undo WHERE user_id = ? AND kind = 'notes' AND key = coalesce(?, key)", user_id, undo_key)
    # A deleted row's words stay in an index's pages until those are merged.
    for index in ("memories_index", "history_index"):
        await db.run(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
    await copy_erasure.order(db.run, "erase_daily_backups")
    db.scrub()


async def erase_routines_and_questions(db: Database, user_id: int) -> None:
    for table in ("routines", "questions", "handled_messages"):
        await db.run(f"DELETE FROM {table} WHERE user_id = ?", user_id)
    db.scrub(whole_file=True)


async def erase_everything(db: Database, user_id: int) -> None:
    """Erase all of a user's data but their access and the last day's model usage, so that no budget is reset."""
    await db.run("PRAGMA defer_foreign_keys = ON")
    await traces.erase_from_others(db, user_id)
    for table in await export.tables(db):
        if table not in ("inbox", "conversations", "usage"):
            await db.run(f"DELETE FROM {table} WHERE user_id = ?", user_id)
    await db.run(
        "DELETE FROM usage WHERE user_id = ?1 AND day < (SELECT max(day) FROM usage WHERE user_id = ?1)", user_id
    )
    await inbox.withdraw(db, user_id)
    sql = "UPDATE users SET name = '', zone = NULL, first_language = NULL, preferences = '{}' WHERE id = ?"
    await db.run(sql, user_id)
    db.notify("language", user_id)
    await copy_erasure.order(db.run, "erase_tick_log")
    await erase_derived_text(db, user_id)
    db.scrub(whole_file=True)
