"""Keeps what a user mentions in passing, and holds its nudges while it is in doubt."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from actions.action import Result, action
from actions.commitments import undone_by_restoring
from actions.context import ActionContext
from agenda.commitments import nudge_times, sentences, service
from core.errors import Refusal
from core.i18n import _, ngettext, pgettext
from core.message import button, say
from core.subject import Subject, SubjectKind
from storage import commitments, tick_schedule
from storage.commitments import Commitment

HELD_FOR, HELD_BRIEFLY = timedelta(days=7), timedelta(days=1)


class AlreadyKnown(Refusal):
    def __init__(self) -> None:
        super().__init__(_("I have that noted already."))


@action(writes=True, no_tool="`agenda_add` is for what a user asks to have added. This notes what they only mention.")
async def note_mention(ctx: ActionContext, mention: Commitment) -> Result[Commitment]:
    """Keep something that came up in passing. It is raised only through the gate."""
    if await commitments.count_mentioned(ctx.db, ctx.user_id) >= service.MAX_MENTIONS:
        raise Refusal(
            ngettext(
                "I keep up to {count} thing that you mention. /memory can delete some.",
                "I keep up to {count} things that you mention. /memory can delete some.",
                service.MAX_MENTIONS,
            )
        )
    if (stored := await service.open_mention(ctx.db, ctx.caller, mention)) is None:
        raise AlreadyKnown
    undo_id = await undone_by_restoring(ctx, [], added=[stored])
    text = sentences.receipt(stored, ctx.caller, raised_later=bool(nudge_times.stages(stored, ctx.caller)))
    row = [
        button(pgettext("button", "Change"), "commitment", stored.id),
        button(_("Drop it"), "commitment_cancel", stored.id),
    ]
    return Result(stored, say(text, buttons=[row]), undo_id, Subject(SubjectKind.COMMITMENT, stored.id), True)


async def hold_nudges(ctx: ActionContext, ids: Sequence[int], length: timedelta = timedelta()) -> None:
    """Keep quiet about some mentions for a length of time, or with none end that."""
    for each in await commitments.get_many(ctx.db, ctx.user_id, ids):
        until = ctx.caller.now + length if length else None
        await commitments.save(ctx.db, ctx.user_id, replace(each, held_until=until))
        await tick_schedule.soon(ctx.db, ctx.user_id)
