"""Finds and erases what one user has left in other users' rows."""

import re
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from storage import history, outbox, users
from storage.database import Database

_SENT_BY = "SELECT id FROM reminders WHERE sender_id = ?1"


async def note_contact(db: Database, user_id: int, person_id: int, name: str, now: datetime) -> None:
    """Record that a user is being shown a person's name."""
    await db.run("INSERT OR IGNORE INTO contacts VALUES (?, ?, ?, ?)", user_id, person_id, name, now)


async def contacts_of(db: Database, person_id: int) -> list[int]:
    return [row[0] for row in await db.all("SELECT DISTINCT user_id FROM contacts WHERE person_id = ?", person_id)]


async def erase_from_others(db: Database, person_id: int) -> None:
    """Erase a person's reminders, name and id from the rows of everyone else."""
    person, owner = await users.get(db, person_id), await users.owner(db)
    names = defaultdict[int, set[str]](lambda: {person.name} - {""})
    for user_id, name in await db.all("SELECT user_id, name FROM contacts WHERE person_id = ?", person_id):
        names[user_id].add(name)
    for user_id, shown in names.items():
        await _erase_reminder_traces(db, user_id, person_id)
        await _erase_messages(db, user_id, shown)
    if person.name and owner.id != person_id:  # As /people and /remove write it.
        sql = "DELETE FROM history WHERE user_id = ? AND role = 'assistant' AND instr(text, ?)"
        await db.run(sql, owner.id, f"{person.name} ({person.telegram_id})")
    await db.run("DELETE FROM reminders WHERE sender_id = ?", person_id)
    await db.run("DELETE FROM sent_reminders WHERE recipient_id = ?", person_id)
    await db.run("DELETE FROM consents WHERE sender_id = ?", person_id)
    await db.run("DELETE FROM contacts WHERE person_id = ?", person_id)


def consent_key(sender_id: int) -> str:
    """Return the key of the undo records of a user's answers to a sender."""
    return f"consent {sender_id}"


async def _erase_reminder_traces(db: Database, user_id: int, person_id: int) -> None:
    from_them = "EXISTS (SELECT 1 FROM json_tree(detail) AS node WHERE node.key = 'sender_id' AND node.value = ?1)"
    sql = f"DELETE FROM undo WHERE user_id = ?2 AND (key = ?3 OR {from_them})"
    await db.run(sql, person_id, user_id, consent_key(person_id))
    sql = f"UPDATE ledger SET text = '' WHERE user_id = ?2 AND json_extract(alert, '$.reminder_id') IN ({_SENT_BY})"
    await db.run(sql, person_id, user_id)


async def _erase_messages(db: Database, user_id: int, names: Collection[str]) -> None:
    """Erase the household's messages that name a person, and the commands that do, with their answers.

    A name may be an ordinary word, so a line that merely has it stays. The household's messages are all untrusted.
    """
    shown = "|".join(map(re.escape, names))
    typed = "|".join([shown, *(re.escape(word) for name in names for word in name.split()[:1] if word != "user")])
    naming = re.compile(rf"(?<!\w)(?:{shown})(?!\w)")
    command = re.compile(rf"\s*/(?:(?:household|remove|\w+.*\bshare)\b.*|remind\S*\s+)(?<!\w)(?:{typed})(?!\w)", re.I)
    doomed, answering = [], False
    sql = "SELECT id, role, text, untrusted, origin FROM history WHERE user_id = ? ORDER BY id"
    for line_id, role, text, untrusted, origin in await db.all(sql, user_id):
        if role == "user":
            answering = named = bool(command.match(text))
        else:
            named, answering = (answering and origin == "user") or bool(untrusted and naming.search(text)), False
        if named:
            doomed.append(line_id)
    await history.erase(db, user_id, doomed)
    unsent = await db.all(
        "SELECT id, json_extract(message, '$.text.plain') FROM outbox "
        "WHERE user_id = ? AND state = 'pending' AND json_extract(message, '$.text.untrusted')",
        user_id,
    )
    for row_id, text in unsent:
        if naming.search(text):
            await outbox.drop(db, row_id)
