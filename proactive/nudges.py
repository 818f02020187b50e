"""A nudge's way out: into the outbox, and past the facts and the gate once more as it leaves."""

from collections.abc import Sequence
from datetime import datetime

from core.message import Button, Message, button, compose, joined, say
from core.user import Defaults, User
from proactive.candidate import Candidate, subject_of
from proactive.context import assemble
from storage import ledger, looks, outbox
from storage.database import Database


async def queue(db: Database, user: User, candidates: Sequence[Candidate], now: datetime) -> None:
    """Call in the transaction in which the gate passed them, so that two ticks can't both slip through."""
    entry_ids: list[int] = []
    for candidate in candidates:
        sent_with = entry_ids[0] if entry_ids else None
        entry_ids.append(await ledger.add(db, user.id, "nudge", candidate.topic, candidate.occasion, now, sent_with))
    card = _card(list(zip(entry_ids, candidates, strict=True)))
    await outbox.add(
        db, user.id, outbox.Outgoing("nudge", card, about=subject_of(candidates[0].topic), ledger_id=entry_ids[0]), now
    )


async def as_it_stands(
    db: Database, defaults: Defaults, user: User, first: ledger.Entry, now: datetime
) -> Message | None:
    """A queued nudge as it should read now, without what is no longer true or no longer welcome."""
    entries = await ledger.sent_together(db, first.id)
    context = await assemble(db, defaults, user, now, ignoring=[entry.id for entry in entries])
    passing = {each.occasion: each for each in context.candidates if context.policy.check(each) is None}
    for entry in entries:
        if entry.occasion not in passing:
            await ledger.drop(db, entry.id)
            await looks.soon(db, user.id)
    kept = [(entry.id, passing[entry.occasion]) for entry in entries if entry.occasion in passing]
    return _card(kept) if kept else None


def _card(parts: Sequence[tuple[int, Candidate]]) -> Message:
    """Where there are several, each has a letter that its buttons repeat."""
    several = len(parts) > 1
    texts, rows = [], list[list[Button]]()
    for number, (entry_id, candidate) in enumerate(parts, 1):
        mark = f"{'ABCD'[number - 1]}: " if several else ""
        texts.append(compose(mark, candidate.text))
        buttons = [
            button(mark + each.label, f"nudge_{each.action}", entry_id, each.target) for each in candidate.offers
        ]
        per_row = 2 if len(buttons) == 4 else 3
        rows += [buttons[start : start + per_row] for start in range(0, len(buttons), per_row)]
    return say(joined("\n\n", texts), buttons=rows)
