"""Queues nudges, and checks each against the facts and the gate once more just before it is sent."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from core.i18n import _
from core.message import Button, Message, Text, button, clip, joined, say
from core.notification import Notification
from core.user import Defaults, Origin, User
from proactive.candidate import Candidate, Offer
from proactive.context import IDLE_AFTER, PlannerContext, assemble
from proactive.gate.policy import NudgePolicy
from proactive.notify import notify
from proactive.planner.decide import Decision
from storage import held_candidates, ledger, tick_schedule, users
from storage.database import Database
from storage.held_candidates import HeldCandidate, HoldReason
from storage.ledger import LedgerEntry, Timing

MAX_INJECTS = 3
EXPIRES_AFTER: dict[Timing, timedelta] = {"inject": timedelta(minutes=30), "defer": timedelta(days=1)}

_TIMINGS: dict[str, Timing] = {"nudge": "now", "nudge_inject": "inject", "nudge_defer": "defer"}


async def queue(db: Database, defaults: Defaults, user: User, decision: Decision, now: datetime) -> None:
    """Enter a nudge in the ledger, and send it unless it is to wait.

    Call this in the transaction in which the gate passed it, so that two ticks can't both slip through.
    """
    timing = _TIMINGS[decision.action]
    if timing == "inject" and sum(each.way == timing for each in await ledger.waiting(db, user.id)) >= MAX_INJECTS:
        return await pass_over(db, user.id, decision.candidates, now)
    entries: list[LedgerEntry] = []
    for each in decision.candidates:
        why = "; ".join(dict.fromkeys(filter(None, [each.why, decision.reason])))
        entry = LedgerEntry(
            "nudge",
            each.subject,
            each.occasion,
            now,
            text=each.text.plain,
            priority=each.priority,
            reason=why,
            wording=decision.message,
            way=timing,
            gist=each.gist,
            topic=each.topic,
            menu=each.menu,
            is_result=each.is_result,
            sent_with=entries[0].id if entries else None,
        )
        entries.append(replace(entry, id=await ledger.add(db, user.id, entry)))
    if timing == "now":
        await _send(db, defaults, user, entries[0], _message(list(zip(entries, decision.candidates, strict=True))), now)


async def pass_over(db: Database, user_id: int, candidates: Sequence[Candidate], now: datetime) -> None:
    """Record that candidates were not chosen, so that they are not offered again."""
    for each in candidates:
        await held_candidates.put(db, user_id, HeldCandidate(each.occasion, HoldReason.PASSED_OVER, each.gist, now))


async def send_deferred(db: Database, defaults: Defaults, user: User, now: datetime) -> datetime | None:
    """Send the nudges that waited for an idle chat, drop the expired ones, and return when to check again."""
    again = []
    for entry in await ledger.waiting(db, user.id):
        if now >= (expires_at := entry.at + EXPIRES_AFTER[entry.way]):
            for each in await ledger.entries_of_message(db, entry.message):
                await held_candidates.put(db, user.id, HeldCandidate(each.occasion, HoldReason.EXPIRED, each.gist, now))
            await ledger.close(db, entry.message, "dropped", now)
        elif entry.way == "inject":
            again.append(expires_at)
        elif (context := await assemble(db, defaults, user, now, judging=entry.message)).talking:
            again.append((context.heard_at or now) + IDLE_AFTER)
        elif message := await _recheck(db, context, entry, can_wait=True):
            await ledger.release(db, entry.message)
            await _send(db, defaults, user, entry, message, now)
        else:
            again.append(now + IDLE_AFTER)
    return min(again, default=None)


async def take_injected(db: Database, defaults: Defaults, user_id: int, now: datetime) -> Message | None:
    """Return the oldest nudge that waits to join a reply. It counts as delivered, so commit it with that reply."""
    for entry in await ledger.waiting(db, user_id):
        if entry.way == "inject" and now < entry.at + EXPIRES_AFTER["inject"]:
            context = await assemble(db, defaults, await users.get(db, user_id), now, judging=entry.message)
            if message := await _recheck(db, context, entry, can_wait=True):
                await NudgePolicy.record_sent(db, user_id, entry.message, now)
                return message
    return None


async def current_nudge(
    db: Database, defaults: Defaults, user: User, first: LedgerEntry, now: datetime
) -> Message | None:
    """Return a queued nudge as it should read now, without what is no longer true or that the gate now refuses."""
    async with db.transaction():
        return await _recheck(db, await assemble(db, defaults, user, now, judging=first.message), first, can_wait=False)


async def _recheck(db: Database, context: PlannerContext, first: LedgerEntry, *, can_wait: bool) -> Message | None:
    """Drop a nudge's entries that are no longer true, and return the message for the rest if the gate passes it.

    Entries that the gate refuses are dropped too, unless the nudge `can_wait`.
    """
    entries = [each for each in await ledger.entries_of_message(db, first.message) if each.state == "queued"]
    still_true = {each.occasion: each for each in context.candidates}
    passing = {each.occasion for each in context.passing}
    kept = [each for each in entries if each.occasion in (still_true if can_wait else passing)]
    if first.wording and len(kept) < len(entries):  # The Planner's words can't be taken apart.
        kept = []
    for entry in entries:
        if entry not in kept:
            await ledger.drop(db, entry)
            await tick_schedule.soon(db, context.caller.user_id)
    if not kept or any(each.occasion not in passing for each in kept):
        return None
    return _message([(entry, still_true[entry.occasion]) for entry in kept])


async def _send(
    db: Database, defaults: Defaults, user: User, first: LedgerEntry, message: Message, now: datetime
) -> None:
    nudge = Notification("nudge", message, first.subject, ledger_id=first.message)
    await notify(db, defaults, defaults.caller(user, now, Origin.PLANNER), nudge)


def _message(parts: Sequence[tuple[LedgerEntry, Candidate]]) -> Message:
    """Build a nudge's message. Several parts make a short list, with one button for each."""
    wording, first = parts[0][0].wording, parts[0][1]
    if len(parts) == 1:
        replies = Offer(_("Later"), "later"), Offer(_("Not useful"), "useless")
        offers, answers = ([_button(parts[0][0], each) for each in some] for some in (first.offers, replies))
        text, rows = first.text, [offers + answers] if len(offers) == 1 else [offers[:2], offers[2:], answers]
    else:
        texts = [candidate.text for _entry, candidate in parts]
        text = joined("\n\n" if any("\n" in each.plain for each in texts) else "\n", texts)
        rows = [[_button(entry, offer, each.gist)] for entry, each in parts for offer in each.offers[:1]]
    return say(Text(wording, untrusted=text.untrusted) if wording else text, buttons=rows)


def _button(entry: LedgerEntry, offer: Offer, about: str = "") -> Button:
    label = f"{clip(about, 28)}: {offer.label}" if about else offer.label
    return button(label, f"nudge_{offer.action}", entry.id, offer.target)
