"""Keeps commitments and their events on CalDAV servers in step.

Each pair is merged against what the two last agreed on. The server is read just before each write, and the write is
conditional on what was read, so nothing that was changed there is overwritten unseen.
"""

import asyncio
from dataclasses import replace
from datetime import datetime, timedelta

from actions import caldav_reports
from actions.context import ActionContext, Services
from agenda.calendar import parse
from agenda.calendar.dav import fields, pairs
from agenda.calendar.dav.client import RequestRefused, file_url
from agenda.calendar.dav.decide import Agree, Unlink, decide
from agenda.calendar.dav.pairs import Pair
from agenda.calendar.dav.reading import client_for
from agenda.calendar.feeds import REFRESH
from agenda.calendar.types import RemoteEvent
from core.calendar_event import SharedFields
from core.errors import Refusal
from core.i18n import _
from core.user import Caller
from storage import calendar_links, calendars, commitments
from storage.calendar_links import Difference, Link
from storage.commitments import Commitment

_AT_ONCE = 50
_RETRY = timedelta(minutes=2)
_MAX_KEPT_TEXT = 20_000


async def run(services: Services, caller: Caller) -> datetime | None:
    """Compare the pairs of which a side has changed, tell the user what they should know, and return when to go on."""
    sync = _Sync(ActionContext(services, caller))
    again = await sync.compare_some()
    untold = await caldav_reports.tell(sync.ctx)
    return min(filter(None, [again, caller.now + REFRESH if untold else None]), default=None)


class _Sync:
    def __init__(self, ctx: ActionContext) -> None:
        self.ctx = ctx
        self._retries: list[timedelta] = []
        self._down: set[int] = set()  # The calendars whose server has just failed.

    async def compare_some(self) -> datetime | None:
        db, caller = self.ctx.db, self.ctx.caller
        waiting = await pairs.to_compare(db, caller)
        read = await self._read(waiting[:_AT_ONCE])
        if missing := {pair.commitment.id for pair, remote in read if remote is None and _was_there(pair.link)}:
            # It may have been moved to another calendar, or the whole calendar may be out of order.
            await self.ctx.services.feeds.refresh(caller, timedelta(0), only_caldav=True)
            again = [pair for pair in await pairs.to_compare(db, caller, missing) if pair.commitment.id in missing]
            read = [each for each in read if each[0].commitment.id not in missing] + await self._read(again)
        gone = sum(_is_deleted_there(pair, remote) for pair, remote in read)
        if gone:  # Those of an earlier batch count too.
            asked = [each.question for each in await calendar_links.list_links(db, caller.user_id)]
            gone += sum(each.there is None for each in asked if each and not each.answer)
        unreadable = any(each.login and each.problem for each in await calendars.list_calendars(db, caller.user_id))
        for pair, remote in read:
            if remote is None and pair.commitment.id in missing and pair.link.uid in pair.calendar.own_files:
                await self._failed(
                    pair, pair.stored, RequestRefused(_("The server lists the event, but won't send it."))
                )
            elif pair.calendar.id not in self._down:
                await self._compare(pair, remote, doubt_deletion=unreadable or gone >= caldav_reports.MANY)
        if not self._down and any(not pair.link.failures for pair in waiting[_AT_ONCE:]):
            return caller.now
        return caller.now + min(self._retries) if self._retries else None

    async def _read(self, some: list[Pair]) -> list[tuple[Pair, RemoteEvent | None]]:
        read = []
        for pair in some:
            if pair.calendar.id not in self._down:
                client = client_for(self.ctx.services.feeds.fetcher, pair.calendar)
                try:
                    read.append((pair, await client.get(file_url(client.server, pair.link.file), self._zone)))
                except Refusal as refusal:
                    await self._failed(pair, pair.stored, refusal)
        return read

    async def _compare(self, pair: Pair, remote: RemoteEvent | None, *, doubt_deletion: bool) -> None:
        link, there = pair.link, remote.fields if remote else None
        agreed = link.sent if link.sending and link.sent == there else link.agreed
        text = remote.text if remote and len(remote.text) <= _MAX_KEPT_TEXT else link.text
        link = replace(link, agreed=agreed, sending=False, sent=None, text=text)
        match await asyncio.to_thread(decide, pair.commitment, link, there, self.ctx.caller, doubt_deletion):
            case Difference() as question:
                await self._store(pair, _settled(replace(link, question=question), pair))
            case Unlink(commitment):
                await self._store(pair, None, commitment)
            case Agree(commitment, wanted):
                await self._carry_out(pair, replace(link, agreed=there, question=None), commitment, wanted, remote)

    async def _carry_out(
        self, pair: Pair, link: Link, changed: Commitment, wanted: SharedFields | None, remote: RemoteEvent | None
    ) -> None:
        """Change the commitment first and then the event. After a crash in between, only the second is left to do."""
        if wanted == link.agreed:
            await self._store(pair, _settled(link, replace(pair, commitment=changed)), changed)
            return
        sending = await self._store(pair, replace(link, sending=True, sent=wanted, seen_here=""), changed)
        if sending is None:
            return
        pair = replace(pair, commitment=changed, stored=sending, link=sending)
        client = client_for(self.ctx.services.feeds.fetcher, pair.calendar)
        url, before = file_url(client.server, link.file), remote.text if remote else link.text
        try:
            if wanted:
                facts = wanted, changed.kind == "event", self._zone, self.ctx.caller.now
                await client.put(url, await parse.in_worker("dav.events:write", link.uid, before, *facts), remote)
            elif remote:
                await client.delete(url, remote)
        except Refusal as refusal:
            await self._failed(pair, sending, refusal)
            return
        async with self.ctx.db.transaction():
            if await calendar_links.get(self.ctx.db, self.ctx.user_id, changed.id) == sending:
                done = _settled(replace(sending, agreed=wanted, sending=False, sent=None), pair)
                await calendar_links.put(self.ctx.db, self.ctx.user_id, done)

    async def _store(self, pair: Pair, link: Link | None, changed: Commitment | None = None) -> Link | None:
        """Store or delete a link, along with any change to its commitment, unless the user has changed either since."""
        ctx, before = self.ctx, pair.commitment
        async with ctx.db.transaction():
            current = await commitments.get(ctx.db, ctx.user_id, before.id)
            if current is None or await calendar_links.get(ctx.db, ctx.user_id, before.id) != pair.stored:
                return None
            if replace(current, noticed_at=before.noticed_at) != before:
                self._retries.append(_RETRY)
                return None
            if changed and changed != before:
                receipt = await caldav_reports.follow(ctx, before, changed, pair.calendar)
                link = link and replace(link, receipt=receipt)
            if link is None:
                await calendar_links.delete(ctx.db, ctx.user_id, before.id)
            return link if link and await calendar_links.put(ctx.db, ctx.user_id, link) else None

    async def _failed(self, pair: Pair, stored: Link | None, refusal: Refusal) -> None:
        """Note a failure. One of the whole server is told of by the calendar's refresh."""
        if not isinstance(refusal, RequestRefused):
            self._down.add(pair.calendar.id)
        link = pair.link
        self._retries.append(REFRESH if link.failures > 1 else _RETRY)
        since = link.failing_since or self.ctx.caller.now
        failed = replace(link, failures=link.failures + 1, failing_since=since, problem=str(refusal))
        async with self.ctx.db.transaction():
            if await calendar_links.get(self.ctx.db, self.ctx.user_id, pair.commitment.id) == stored:
                await calendar_links.put(self.ctx.db, self.ctx.user_id, failed)

    @property
    def _zone(self) -> str:
        return self.ctx.caller.zone.key


def _settled(link: Link, pair: Pair) -> Link:
    """Return a link that needs no further look until one side changes."""
    seen = replace(link, seen_here=fields.fingerprint(pair.commitment), seen_there=pair.mark)
    return replace(seen, failures=0, failing_since=None, problem="", problem_told=False)


def _was_there(link: Link) -> bool:
    return link.agreed is not None or link.sending


def _is_deleted_there(pair: Pair, remote: RemoteEvent | None) -> bool:
    is_missing = remote is None or remote.fields is None
    return is_missing and pair.link.agreed is not None and pair.commitment.status == "open"
