"""Makes the changes of one command to several habits into one, with one receipt and one Undo."""

from collections.abc import Awaitable, Iterable

from actions.action import Result, action
from actions.context import ActionContext
from actions.habits import Unchanged
from actions.undo import ONLY_FOR_UNDO, CannotUndo, take_back, undone_by
from agenda.habits import messages
from core.i18n import _
from core.message import Text, button, joined, say
from storage import undo as records
from storage.habits import Habit


async def change_together(ctx: ActionContext, changes: Iterable[Awaitable[Result[Habit]]]) -> Result[object]:
    """Make each change in turn. One that is needless does not hold up the others."""
    lines: list[str | Text] = []
    made = []
    async with ctx.db.transaction():
        for change in changes:
            try:
                made.append(result := await change)
                lines.append(result.receipt.text)
            except Unchanged as unchanged:
                lines.append(str(unchanged))
        text, undo_ids = joined("\n", lines), [each.undo_id for each in made if each.undo_id]
        if not made:
            return Result(None, say(text))
        if len(made) == 1:
            return Result(None, say(text, buttons=made[0].receipt.buttons), made[0].undo_id, made[0].about)
        undo_id = await undone_by(ctx, "habits", f"habits {undo_ids[0]}", undo_habit_changes, undo_ids)
    return Result(
        None, say(text, buttons=[[messages.all_habits_button(), button(_("Undo"), "undo", undo_id)]]), undo_id
    )


@action(writes=True, no_tool=ONLY_FOR_UNDO, no_undo=ONLY_FOR_UNDO)
async def undo_habit_changes(ctx: ActionContext, undo_ids: list[int]) -> Result[None]:
    """Take back all of the changes, or none. Each keeps its own record, which shows if its habit has changed since."""
    if not all([await records.usable(ctx.db, ctx.user_id, each) for each in undo_ids]):
        raise CannotUndo
    lines = [(await take_back(ctx, each)).summary for each in reversed(undo_ids)]
    return Result(None, say(joined("\n", reversed(lines)) if lines else _("Nothing had changed.")))
