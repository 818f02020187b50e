"""Finds the commitments that have to be compared with their events, and where those events are."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import timedelta

from agenda.calendar.dav import fields
from agenda.commitments import dates
from core.user import Caller
from storage import calendar_links, calendars, commitments
from storage.calendar_links import Link
from storage.calendars import Calendar
from storage.commitments import Commitment
from storage.database import Database

_LINK_KEPT = timedelta(days=30)  # After its commitment is over, and its event is out of sight.


@dataclass(frozen=True)
class Pair:
    commitment: Commitment
    calendar: Calendar
    stored: Link | None
    link: Link  # As stored, or new, but with the place where the event was last seen.
    mark: str  # Changes whenever the event may have.


async def to_compare(db: Database, caller: Caller, also: Collection[int] = ()) -> list[Pair]:
    """Return the pairs of which a side has changed, and those with the ids `also`. Any that keep failing come last."""
    connected = [each for each in await calendars.list_calendars(db, caller.user_id) if each.login]
    if not connected:
        return []
    links = {each.commitment_id: each for each in await calendar_links.list_links(db, caller.user_id)}
    current = {each.id: each for each in await commitments.current(db, caller.user_id, caller.now - dates.DAY)}
    over = await commitments.get_many(db, caller.user_id, [each for each in links if each not in current])
    found = []
    for commitment in [*current.values(), *over]:
        stored, is_current = links.get(commitment.id), commitment.id in current
        if stored is None and not fields.belongs_in_calendar(commitment):
            continue
        if (pair := _pair(commitment, stored, connected)) is None or pair.calendar.problem:
            continue
        is_listed = pair.link.uid in pair.calendar.own_files
        if stored is None:
            if is_listed or not await _is_there_already(db, caller, pair):
                found.append(pair)
        elif (
            commitment.id in also
            or stored.seen_here != fields.fingerprint(commitment)
            or (stored.seen_there != pair.mark and (is_current or is_listed))
        ):
            found.append(pair)
        elif not (is_current or is_listed or stored.receipt or stored.question):
            ended = commitment.closed_at or commitment.due_at or commitment.at
            if caller.now - ended > _LINK_KEPT:
                await calendar_links.delete(db, caller.user_id, commitment.id)
    return sorted(found, key=lambda pair: pair.link.failures)


def _pair(commitment: Commitment, stored: Link | None, connected: list[Calendar]) -> Pair | None:
    uid = stored.uid if stored else fields.uid_of(commitment)
    own = next((each for each in connected if stored and each.id == stored.calendar_id), None)
    holder = next((each for each in [own, *connected] if each and uid in each.own_files), None)
    receiver = next((each for each in connected if each.receives), None)
    never_arrived = stored is not None and stored.failures > 0 and stored.agreed is None and not stored.text
    if (calendar := holder or (receiver if never_arrived else None) or own or receiver) is None:
        return None
    link = replace(stored or Link(commitment.id, 0, uid, f"{uid}.ics"), calendar_id=calendar.id)
    if holder:
        file, etag = holder.own_files[uid]
        return Pair(commitment, calendar, stored, replace(link, file=file), f"{calendar.id} {etag or calendar.digest}")
    return Pair(commitment, calendar, stored, link, calendar.change_tag or calendar.checked_at.isoformat())


async def _is_there_already(db: Database, caller: Caller, pair: Pair) -> bool:
    """Whether the user has put the same thing in a calendar themselves."""
    turn = dates.in_hand(pair.commitment, caller)
    return bool(turn and await calendars.has_event(db, caller.user_id, pair.commitment.title, turn.at, pair.link.uid))
