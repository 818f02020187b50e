"""Applies a change that came from a CalDAV server, and tells the user of changes, differences and failures."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta

from actions.action import Result
from actions.commitment_reminders import with_reminders
from actions.commitments import undone_by_restoring
from actions.context import ActionContext
from agenda.calendar.dav import messages
from agenda.commitments import service
from core.i18n import _
from core.message import Message, button, say
from core.notification import Notification
from storage import calendar_links, calendars, commitments
from storage.calendar_links import Link
from storage.calendars import Calendar
from storage.commitments import Commitment

MANY = 4  # So many deletions at once look like an accident.

_FAILURE_TOLD_AFTER = timedelta(minutes=30)


async def follow(ctx: ActionContext, before: Commitment, changed: Commitment, calendar: Calendar) -> Message | None:
    """Change a commitment as its event was changed, along with the reminders about it, and return the receipt."""
    after = await service.change(ctx.db, ctx.caller, changed)
    if after.status == "replaced":  # The user has just chosen that.
        return None
    undo_id = await undone_by_restoring(ctx, [before])
    receipt = say(messages.changed_there(after, calendar, ctx.caller), buttons=[[button(_("Undo"), "undo", undo_id)]])
    if (after.due_at, after.status) == (before.due_at, before.status):
        return receipt
    return (await with_reminders(ctx, before, Result(after, receipt, undo_id))).receipt


async def tell(ctx: ActionContext) -> bool:
    """Send what the user has not been told, and return whether any of it has to wait, as in quiet hours."""
    db, user_id, now = ctx.db, ctx.user_id, ctx.caller.now
    if not any(_has_news(each, now) for each in await calendar_links.list_links(db, user_id)):
        return False
    async with db.transaction():
        known = {each.id: each for each in await calendars.list_calendars(db, user_id)}
        links = [each for each in await calendar_links.list_links(db, user_id) if _has_news(each, now)]
        news = [each.receipt for each in links if each.receipt]
        for group in _questions(links):
            news.append(messages.question(group, known[group[0].calendar_id].name, ctx.caller))
        failing = defaultdict[tuple[int, str], list[int]](list)
        for each in links:
            if _is_failing(each, now) and not known[each.calendar_id].problem:  # Otherwise its refresh tells.
                failing[each.calendar_id, each.problem].append(each.commitment_id)
        for (calendar_id, problem), ids in failing.items():
            titles = [each.title for each in await commitments.get_many(db, user_id, ids)]
            news.append(messages.not_written(titles, known[calendar_id].name, problem))
        for message in news:
            if not await ctx.services.notify(ctx.caller, Notification("notice", message)):
                return True
        for each in links:
            question = each.question and replace(each.question, told=True)
            told = replace(
                each, receipt=None, question=question, problem_told=each.problem_told or _is_failing(each, now)
            )
            await calendar_links.put(db, user_id, told)
    return False


def _questions(links: list[Link]) -> list[list[Link]]:
    """Return the untold differences, each alone, except for many deletions that were found together."""
    groups, deleted = [], defaultdict[int, list[Link]](list)
    for each in links:
        if each.question and not each.question.told:
            if each.question.there is None:
                deleted[each.question.number].append(each)
            else:
                groups.append([each])
    for together in deleted.values():
        groups += [together] if len(together) >= MANY else [[each] for each in together]
    return groups


def _has_news(link: Link, now: datetime) -> bool:
    return bool(link.receipt or (link.question and not link.question.told) or _is_failing(link, now))


def _is_failing(link: Link, now: datetime) -> bool:
    return not link.problem_told and now - (link.failing_since or now) >= _FAILURE_TOLD_AFTER
