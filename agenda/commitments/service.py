"""Opens, changes, closes and finds commitments. Every action on one writes through it."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice, takewhile

from agenda.commitments import dates, wording
from agenda.commitments.dates import SLACK, Occurrence
from core.user import Caller
from storage import calendar_links, commitments, scheduled_jobs, tick_schedule
from storage.commitments import Commitment, Dated, Status
from storage.database import Database

MAX_COMMITMENTS = 300  # That the user added, and that are still to come or overdue.
MAX_WATCHED = 60  # Of what was mentioned in passing, only so many of the newest are raised.
MAX_MENTIONS = 5000
_WATCHED_AFTER = timedelta(days=40)  # Something owed "in June" is late a month after its day.
_MENTION_LAPSES = timedelta(days=7)  # The user never asked to track it, so it is not overdue for ever.


async def between(
    db: Database, caller: Caller, start: datetime, end: datetime, limit: int | None = None
) -> list[Occurrence]:
    """Return the occurrences of open commitments from `start` up to `end` in order, or the first `limit` of them."""
    rows = await commitments.around(db, caller.user_id, start - SLACK, end + SLACK)
    found = await _earliest(db, caller, rows, lambda row: next(dates.starts(row, caller, start), None), limit)
    merged = heapq.merge(*(dates.occurrences(each, caller, start) for each in found), key=_order)
    return list(islice(takewhile(lambda occurrence: occurrence.at < end, merged), limit))


async def overdue(db: Database, caller: Caller, limit: int | None = None) -> list[Occurrence]:
    """Return the open deadlines, promises and things owed whose date has gone by, oldest first, up to `limit`."""
    rows = await commitments.to_do_by(db, caller.user_id, caller.now + SLACK, caller.now - _MENTION_LAPSES)
    found = await _earliest(db, caller, rows, lambda row: dates.last_start(row, caller), limit)
    return sorted(filter(None, (dates.missed(each, caller) for each in found)), key=_order)[:limit]


async def _earliest(
    db: Database,
    caller: Caller,
    rows: Sequence[Dated],
    start_of: Callable[[Dated], datetime | None],
    limit: int | None,
) -> list[Commitment]:
    """Read in full only the commitments that can be among the first `limit`."""
    ids = [row.id for row in rows]
    if limit is not None and len(rows) > limit:
        ranked = sorted((at, row.id) for row in rows if row.described and (at := start_of(row)))
        ids = [row_id for _, row_id in ranked[:limit]] + [row.id for row in rows if not row.described]
    return [wording.described(each, caller) for each in await commitments.get_many(db, caller.user_id, ids)]


async def current(db: Database, caller: Caller) -> list[Commitment]:
    """Return the open commitments that are overdue, today's or still to come, in order, and then the undated."""
    found, undated = [], []
    for row in await commitments.current(db, caller.user_id, caller.now - _MENTION_LAPSES):
        each = wording.described(row, caller)
        if (occurrence := dates.in_hand(each, caller)) is None:
            undated.append(each)
        elif each.kind in dates.TO_DO or occurrence.day >= caller.local.date():
            found.append(occurrence)
    return [each.commitment for each in sorted(found, key=_order)] + undated


async def watched(db: Database, caller: Caller, limit: int = MAX_WATCHED) -> list[Commitment]:
    """Return the open commitments that were mentioned in passing and are not long past, newest first."""
    found = await commitments.mentioned(db, caller.user_id, caller.now - _WATCHED_AFTER, limit)
    return [wording.described(each, caller) for each in found]


async def get(db: Database, caller: Caller, commitment_id: int) -> Commitment | None:
    found = await commitments.get(db, caller.user_id, commitment_id)
    return found and wording.described(found, caller)


async def add(db: Database, caller: Caller, new: Commitment) -> Commitment:
    stored = await commitments.add(db, caller.user_id, replace(new, noticed_at=caller.now))
    await _reschedule(db, caller, stored)
    return stored


async def change(db: Database, caller: Caller, changed: Commitment) -> Commitment:
    return await put(db, caller, replace(changed, version=changed.version + 1, held_until=None))


async def put(db: Database, caller: Caller, commitment: Commitment) -> Commitment:
    """Store a commitment as it is given. Notices whose time has already passed are not made up for."""
    await commitments.save(db, caller.user_id, stored := replace(commitment, noticed_at=caller.now))
    await _reschedule(db, caller, stored)
    return stored


async def close(db: Database, caller: Caller, commitment: Commitment, status: Status) -> Commitment:
    return await change(db, caller, replace(commitment, status=status, closed_at=caller.now))


async def open_mention(db: Database, speaker: Caller, new: Commitment) -> Commitment | None:
    """Store what was mentioned in passing and return it, unless it is known or that message has been dealt with."""
    earlier = await commitments.mentioned_at(db, speaker.user_id, new.at)
    if any(wording.is_same(new, wording.described(each, speaker)) for each in earlier):
        return None
    if any(wording.is_same(new, each) for each in await watched(db, speaker)):
        return None
    if any(each.asked for each in await alike(db, speaker, new)):
        return None
    return await add(db, speaker, new)


async def alike(db: Database, caller: Caller, new: Commitment) -> list[Commitment]:
    """Return the open commitments on the same day as a new one that seem to be about the same thing."""
    if (own := dates.first(new, caller)) is None:
        return []
    near = await between(db, caller, own.at - dates.DAY, own.ends_at + dates.DAY)
    return [each.commitment for each in near if each.day == own.day and wording.is_alike(new, each.commitment)]


async def describe_new_rows(db: Database, caller: Caller) -> None:
    """Store the title, kind and key words of mentions that have none, and close those that repeat an earlier one."""
    kept: list[Commitment] = []
    for row in reversed(await commitments.without_key_words(db, caller.user_id, MAX_WATCHED)):
        each = wording.described(row, caller)
        if any(wording.is_same(each, other) for other in kept):
            each = replace(each, status="replaced", closed_at=caller.now)
        else:
            kept.append(each)
        await commitments.save(db, caller.user_id, each)


async def _reschedule(db: Database, caller: Caller, commitment: Commitment) -> None:
    await tick_schedule.soon(db, caller.user_id)
    await calendar_links.sync_soon(db, caller.user_id, caller.now)
    if commitment.asked:
        await scheduled_jobs.no_later_than(db, caller.user_id, "commitments", caller.now)
    if commitment.asked and commitment.place:
        await scheduled_jobs.no_later_than(db, caller.user_id, "departures", caller.now)


def _order(occurrence: Occurrence) -> tuple[datetime, int]:
    return occurrence.at, occurrence.commitment.id
