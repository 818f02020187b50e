"""Turns a verb and its words into the action that changes a commitment. The command and the tool share it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Literal

from actions import commitments
from actions.action import Result
from actions.context import ActionContext
from agenda.commitments import dates, messages, moves, parse
from core.errors import Refusal
from core.i18n import _, lazy
from core.message import bold, compose, styled
from core.user import Caller
from language import when
from language.when.parts import Weekday
from storage.commitments import Commitment

Change = Literal["move", "rename", "finish", "cancel", "notice", "place"]
VERBS: dict[str, Change] = {
    "move": "move",
    "reschedule": "move",
    "postpone": "move",
    "rename": "rename",
    "finish": "finish",
    "done": "finish",
    "complete": "finish",
    "cancel": "cancel",
    "delete": "cancel",
    "remove": "cancel",
    "notice": "notice",
    "place": "place",
}
_FROM = re.compile(r"\sfrom\s(?!.*\sfrom\s)(\d\d?$)?", re.IGNORECASE)
_MISSING = {
    "move": lazy("When should it be instead? Try /event move dentist to Friday 3pm"),
    "rename": lazy("What should it be called? Try /event rename dentist to hygienist"),
    "notice": lazy("What notice would you like? Try /event notice dentist: 2 days and 1 hour"),
    "place": lazy("Where is it? Try /event place dentist: 12 High Street, or “none”."),
}


async def change_commitment(
    ctx: ActionContext, commitment: Commitment, change: Change, words: str, speaker: Caller
) -> Result[Commitment]:
    """Make a change to a commitment. `words` give the new time, title, notice or place."""
    if change == "finish":
        return await commitments.finish_commitment(ctx, commitment.id)
    if change == "cancel":
        return await commitments.cancel_commitment(ctx, commitment.id)
    if not words.strip():
        raise Refusal(_(_MISSING[change]))
    if change == "rename":
        return await commitments.rename_commitment(ctx, commitment.id, words)
    if change == "notice":
        return await commitments.set_commitment_notice(ctx, commitment.id, parse.notice(words, speaker))
    if change == "place":
        return await commitments.set_commitment_place(ctx, commitment.id, "" if words.casefold() == "none" else words)
    ctx.require_zone()
    timing = moves.timing(words, commitment.kind, speaker, dates.in_hand(commitment, speaker))
    return await commitments.move_commitment(ctx, commitment.id, timing)


async def change_dated(
    ctx: ActionContext, known: Sequence[Commitment], which: str, change: Change, words: str, speaker: Caller
) -> Result[Commitment]:
    """Change the commitment that a title and its present time name, as in "dentist Friday" or "choir from 7pm"."""
    untied = _FROM.sub(lambda found: f" at {found[1]}" if found[1] else " ", which)
    reading = when.read(untied, speaker, deadline=True)
    if not reading.has_time:
        raise commitments.NoSuchCommitment(which)
    titled = commitments.matching(known, reading.task)
    if not (on_day := [each for each in titled if _falls_on(each, reading, speaker)]):
        problem = _("That is not on the day you named, so I changed nothing. You have:")
        raise Refusal(f"{problem}\n{messages.bullets(titled, speaker)}")
    at_time = [each for each in on_day if _starts_at(each, reading, speaker)]
    found = commitments.named(at_time or on_day, reading.task, speaker)
    current = dates.in_hand(found, speaker)
    if current and found.repeat and not reading.slots.repeats and change in ("move", "finish", "cancel"):
        if reading.slots.has_day and not _is_named(current, reading, speaker):
            raise Refusal(
                _(
                    "“{title}” repeats, and I can move, finish or skip only its next turn, {when}. "
                    "To end them all: /event cancel {title}",
                    title=found.title,
                    when=messages.when(current, speaker),
                )
            )
        if change == "cancel":
            return await skip_commitment(ctx, found)
    return await change_commitment(ctx, found, change, words, speaker)


async def skip_commitment(ctx: ActionContext, found: Commitment, turn: datetime | None = None) -> Result[Commitment]:
    """Leave out the next turn of a repeat, which has to be the `turn` if one is given. The last one is cancelled."""
    current, caller = dates.in_hand(found, ctx.caller), ctx.caller
    if current and turn and turn.astimezone(caller.zone).date() != current.day:
        raise Refusal(
            _(
                "“{title}” repeats, and I can skip only its next turn, {when}.",
                title=found.title,
                when=messages.when(current, caller),
            )
        )
    if not (current and (following := dates.after(current, caller))):
        return await commitments.cancel_commitment(ctx, found.id)
    skipped = await commitments.finish_commitment(ctx, found.id)
    text = compose(
        styled("Skipped: {title}, {when}.", title=bold(found.title), when=messages.when(current, caller)),
        " ",
        _("The next is {when}.", when=messages.when(following, caller)),
    )
    return replace(skipped, receipt=replace(skipped.receipt, text=text))


def _falls_on(commitment: Commitment, reading: when.Reading, speaker: Caller) -> bool:
    """Whether a commitment has a turn on the day that was named. With no such day to go by, any commitment has."""
    current = dates.in_hand(commitment, speaker)
    if current is None or reading.schedule is None or reading.slots.repeats or not reading.slots.has_day:
        return True
    turn = next(dates.occurrences(commitment, speaker, dates.day_start(reading.schedule.first, speaker)), current)
    return _is_named(current, reading, speaker) or _is_named(turn, reading, speaker)


def _is_named(turn: dates.Occurrence, reading: when.Reading, speaker: Caller) -> bool:
    """Whether a turn is on the named day. The grammar reads days as still to come, but a turn may be overdue."""
    weekday = reading.slots.weekday
    if weekday and weekday == Weekday(turn.day.weekday(), "coming") and not (reading.slots.day or reading.slots.delay):
        return True
    day = reading.schedule.first.astimezone(speaker.zone).date() if reading.schedule else None
    return day is not None and (day.month, day.day) == (turn.day.month, turn.day.day)


def _starts_at(commitment: Commitment, reading: when.Reading, speaker: Caller) -> bool:
    current = dates.in_hand(commitment, speaker)
    if current is None or reading.schedule is None or not reading.slots.has_clock:
        return False
    return current.at.astimezone(speaker.zone).time() == reading.schedule.first.astimezone(speaker.zone).time()
