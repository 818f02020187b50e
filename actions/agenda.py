"""Shows the agenda of any day or period, and deals with all overdue reminders at once."""

import math
import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import groupby

from actions.action import Result, action
from actions.context import ActionContext
from actions.reminders import MAX_PENDING
from agenda import commitments, timeline
from agenda.reminders import service
from agenda.timeline import LONG_AGO, TimelineItem
from core import formatting
from core.errors import Gone, Refusal
from core.i18n import _, ngettext, pgettext
from core.message import Button, Message, Text, bold, button, clip, joined, say
from core.schedule import Schedule, wall_time
from core.user import Caller
from language import when
from language.when.periods import days_meant
from storage import agenda, reminders
from storage.database import Database
from storage.reminders import Reminder

PAGE = 40
MAX_PAGES = 10
_OVERDUE_SHOWN = 8
_DAYTIME = time(6), time(22)
_MORNING = time(9)


@action(tool="agenda_show")
async def show_agenda(ctx: ActionContext, start: datetime, end: datetime, page: int = 0) -> Result[list[TimelineItem]]:
    """Show all that falls in a period, day by day. What is overdue heads today and the coming week."""
    caller, page = ctx.caller, min(page, MAX_PAGES - 1)
    ctx.require_zone()
    items = (await timeline.between(ctx.db, caller, start, end, (page + 1) * PAGE + 1))[page * PAGE :]
    from_now = (start, end) in (days_meant("today", caller), days_meant("", caller))
    late = await overdue_block(ctx.db, caller) if from_now and not page else None
    blocks: list[str | Text] = [late.text] if late else []
    for day, some in groupby(items[:PAGE], lambda each: each.at.astimezone(caller.zone).date()):
        blocks.append(joined("\n", [day_heading(day, caller), *(each.text for each in some)]))
    first, last = formatting.day(start, caller), formatting.day(end - timedelta(seconds=1), caller)
    if not items and first == last:
        blocks.append(_("Nothing is planned for {date}.", date=first))
    elif not items:
        blocks.append(_("Nothing is planned from {first_date} to {last_date}.", first_date=first, last_date=last))
    buttons = list(late.buttons) if late else []
    if len(items) > PAGE and page + 1 < MAX_PAGES:
        buttons.append((button(_("Later ›"), "agenda", int(start.timestamp()), int(end.timestamp()), page + 1),))
    elif len(items) > PAGE:
        blocks.append(_("There is more. Ask for fewer days to see it."))
    return Result(items[:PAGE], say(joined("\n\n", blocks), buttons=buttons))


@action(writes=True, tool="overdue_change")
async def move_overdue(ctx: ActionContext, to: datetime | date, as_of: datetime | None = None) -> Result[int]:
    """Move all overdue reminders to a time, or to their own clock times on a day. `as_of` spares later ones."""
    caller, late = ctx.caller, await _all_overdue(ctx, as_of)
    if await reminders.count_pending(ctx.db, ctx.user_id) + len(late) > MAX_PENDING:
        raise Refusal(
            ngettext(
                "That would leave more than {count} reminder waiting, which is the limit. Drop some first.",
                "That would leave more than {count} reminders waiting, which is the limit. Drop some first.",
                MAX_PENDING,
            )
        )

    def new_time(reminder: Reminder) -> datetime:
        if isinstance(to, datetime):
            return to
        clock = reminder.due_at.astimezone(caller.zone).time().replace(second=0, microsecond=0)
        moment = wall_time(to, clock if _DAYTIME[0] <= clock <= _DAYTIME[1] else _MORNING, caller.zone)
        return moment if moment > caller.now else caller.now + timedelta(hours=1)

    async def moved(reminder: Reminder) -> Reminder:
        series = await reminders.get(ctx.db, ctx.user_id, reminder.series_id) if reminder.series_id else None
        if series and series.status == "pending" and series.timed and series.due_at <= new_time(reminder):
            return replace(reminder, status="missed")  # Its next turn comes by then, and takes its place.
        return service.moved_to(reminder, Schedule(new_time(reminder)))

    def line(after: Reminder) -> str:
        then = formatting.brief_moment(after.due_at, caller) if after.status == "pending" else _("at its next turn")
        return f"• {clip(' '.join(after.text.split()), 80)}: {then}"

    edits = [(each, await moved(each)) for each in late]
    change = await service.save_change(ctx.db, caller, *edits)
    lines = [line(after) for _before, after in edits[:_OVERDUE_SHOWN]]
    if more := len(late) - len(lines):
        lines.append(ngettext("…and {count} more.", "…and {count} more.", more))
    heading = ngettext("I moved {count} overdue reminder.", "I moved {count} overdue reminders.", len(late))
    return Result(len(late), say("\n".join([heading, *lines])), change.undo_id)


@action(writes=True, tool="overdue_change")
async def drop_overdue(ctx: ActionContext, as_of: datetime | None = None) -> Result[int]:
    """Drop all overdue reminders. A repeat goes on, and its record has that turn as missed."""
    late = await _all_overdue(ctx, as_of)
    change = await service.save_change(ctx.db, ctx.caller, *((each, replace(each, status="missed")) for each in late))
    text = ngettext("I dropped {count} overdue reminder.", "I dropped {count} overdue reminders.", len(late))
    return Result(len(late), say(text), change.undo_id)


async def overdue_block(db: Database, caller: Caller) -> Message | None:
    """List what is overdue, with buttons to tick or open each reminder, and to move or drop them all."""
    late = await agenda.overdue(db, caller.user_id, caller.now, _OVERDUE_SHOWN)
    lines: list[str | Text] = [
        Text(
            f"⏰ {timeline.one_line(each)} ({formatting.brief_moment(each.due_at, caller)})",
            untrusted=each.sender_id is not None,
        )
        for each in late
    ]
    if len(late) == _OVERDUE_SHOWN and (more := await agenda.count_overdue(db, caller.user_id, caller.now) - len(late)):
        lines.append(ngettext("…and {count} older reminder.", "…and {count} older reminders.", more))
    for each in await commitments.overdue(db, caller, _OVERDUE_SHOWN):
        lines.append(f"{timeline.commitment_line(each)} ({formatting.brief_day(each.at, caller)})")
    for step in await agenda.steps(db, caller.user_id, LONG_AGO, caller.midnight(caller.local.date()), 3):
        lines.append(f"🎯 {clip(step.title, 100)} ({clip(step.goal, 60)}, {formatting.brief_day(step.due_at, caller)})")
    buttons = [
        [
            button(f"✓ {clip(timeline.one_line(each), 30)}", "overdue_done", each.id),
            button(pgettext("button", "Change"), "overdue_open", each.id),
        ]
        for each in late
    ]
    return (
        say(
            joined("\n", [bold(pgettext("heading", "Overdue")), *lines]),
            buttons=[*buttons, _for_all(caller) if late else []],
        )
        if lines
        else None
    )


def day_heading(day: date, caller: Caller) -> Text:
    written = formatting.calendar_date(day, "MMMMEEEEd" if day.year == caller.local.year else "yMMMMEEEEd")
    return bold(formatting.capitalized(written))


def _for_all(caller: Caller) -> list[Button]:
    as_of = math.ceil(caller.now.timestamp())
    return [button(_("Move all to tomorrow"), "overdue_move", as_of), button(_("Drop all"), "overdue_drop", as_of)]


async def _all_overdue(ctx: ActionContext, as_of: datetime | None) -> list[Reminder]:
    lines = await agenda.overdue(ctx.db, ctx.user_id, as_of or ctx.caller.now, MAX_PENDING)
    if not lines:
        raise Gone(_("No reminder is overdue."))
    return [found for each in reversed(lines) if (found := await reminders.get(ctx.db, ctx.user_id, each.id))]


def read_move_time(words: str, caller: Caller) -> datetime | date:
    """Read where overdue reminders should go: a time, or just a day. No words mean tomorrow."""
    words = re.sub(r"(?i)^(?:all\b\s*)?(?:to\s+)?", "", words.strip()) or "tomorrow"
    if words.casefold() == "today":
        return caller.local.date()
    reading = when.read_time(words, caller)
    if reading.schedule is None or reading.schedule.repeat:
        raise Refusal(_("I can't read that as one time. Try “tomorrow”, “Saturday” or “6pm”."))
    timed = reading.slots.has_clock or (reading.slots.delay and not reading.slots.delay.length.dated)
    return reading.schedule.first if timed else reading.schedule.first.astimezone(caller.zone).date()
