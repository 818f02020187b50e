"""Turns a verb and its words into the action that changes a commitment. The command and the tool share it."""

from typing import Literal

from actions import commitments
from actions.action import Result
from actions.context import ActionContext
from agenda.commitments import dates, parse
from core.errors import Refusal
from core.user import Caller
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
_MISSING = {
    "move": "When should it be instead? Try /event move dentist to Friday 3pm",
    "rename": "What should it be called? Try /event rename dentist to hygienist",
    "notice": "What notice would you like? Try /event notice dentist: 2 days and 1 hour",
    "place": "Where is it? Try /event place dentist: 12 High Street, or “none”.",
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
        raise Refusal(_MISSING[change])
    if change == "rename":
        return await commitments.rename_commitment(ctx, commitment.id, words)
    if change == "notice":
        return await commitments.set_commitment_notice(ctx, commitment.id, parse.notice(words, speaker))
    if change == "place":
        return await commitments.set_commitment_place(ctx, commitment.id, "" if words.casefold() == "none" else words)
    ctx.require_zone()
    timing = parse.timing(words, commitment.kind, speaker, dates.in_hand(commitment, speaker))
    return await commitments.move_commitment(ctx, commitment.id, timing)
