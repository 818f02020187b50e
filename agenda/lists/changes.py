"""Stores a change to a list, keeps its items' reminders in step, and takes it back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from agenda.lists import lookup
from agenda.lists.names import shown_name
from agenda.reminders import service as reminder_service
from core.errors import Refusal
from core.i18n import _, ngettext
from core.user import Caller
from storage import lists, reminders
from storage.database import Database
from storage.lists import Item, ItemList, ItemReminder, Member
from storage.reminders import ReminderStatus

MAX_LISTS = 50
MAX_ITEMS = 200
MAX_MEMBERS = 10

ItemEdit = tuple[Item | None, Item | None]
MemberEdit = tuple[Member | None, Member | None]


@dataclass(frozen=True)
class ListChange:
    """Rows before and after a change, with None for one that doesn't exist. Undo records hold these."""

    list_id: int
    items: tuple[ItemEdit, ...] = ()
    members: tuple[MemberEdit, ...] = ()
    row: tuple[ItemList | None, ItemList | None] | None = None
    cancelled: tuple[int, ...] = ()  # The ids of the reminders that went with removed items.

    @property
    def list_ids(self) -> set[int]:
        return {self.list_id, *(item.list_id for pair in self.items for item in pair if item)}


async def apply(db: Database, caller: Caller, change: ListChange, *, except_reminder: int = 0) -> ListChange:
    """Store a change, and return it with the ids of new items and of the reminders that it cancelled.

    A repeat outlives a tick. It ends only when the user who set it removes its item while that is open.
    """
    now = caller.now
    if change.row and change.row[1]:
        await lists.save(db, change.row[1])
    for old, new in change.members:
        if new:
            await lists.save_member(db, new)
        elif old:
            await lists.delete_member(db, old)
    edits = tuple([(before, await lists.save_item(db, after) if after else None) for before, after in change.items])
    by_item = {item.id: (before, after) for before, after in edits if (item := before or after)}
    cancelled = []
    for reminder in await lists.reminders_of(db, by_item):
        (before, after), live = by_item[reminder.item_id], reminder.status in ("pending", "fired")
        if reminder.id == except_reminder:
            continue
        if before and after and before.text != after.text:
            await _reword(db, reminder, before.text, after.text)
        elif after is None:
            repeats = reminder.is_series or reminder.series_id
            if live and (not repeats or (reminder.user_id == caller.user_id and before and not before.done_at)):
                cancelled.append(reminder.id)
                await _set_status(db, reminder, "cancelled", now)
        elif after.done_at:
            if live and before and not before.done_at and not reminder.is_series:
                await _set_status(db, reminder, "done", after.done_at)
                await _restart_series(db, reminder, now)
        elif reminder.id in change.cancelled or (before and before.done_at and reminder.done_at == before.done_at):
            await _set_status(db, reminder, "pending", now)
    await lists.delete_items(db, [before.id for before, after in edits if before and not after])
    if change.row and not change.row[1]:
        await lists.delete(db, change.list_id)
    return replace(change, items=edits, cancelled=tuple(cancelled))


async def _set_status(db: Database, of_item: ItemReminder, status: ReminderStatus, at: datetime) -> None:
    reminder = await reminders.get(db, of_item.user_id, of_item.id)
    assert reminder
    if status == "pending" and reminder.alerts and reminder.due_at <= at:
        status = "fired"  # It has come already.
    done_at = at if status == "done" else None
    await reminders.save(db, replace(reminder, status=status, done_at=done_at, version=reminder.version + 1))


async def _restart_series(db: Database, turn: ItemReminder, now: datetime) -> None:
    """Give its next time to a repeat that was waiting for this turn's tick."""
    series = await reminders.get(db, turn.user_id, turn.series_id) if turn.series_id else None
    if series and series.status == "pending" and series.repeat and not series.timed:
        await reminders.save(db, reminder_service.counted_from(series, now))


async def _reword(db: Database, of_item: ItemReminder, old: str, new: str) -> None:
    """Give a reminder its item's new text, unless it has words of its own."""
    reminder = await reminders.get(db, of_item.user_id, of_item.id)
    if reminder and reminder.text == old:
        await reminders.save(db, replace(reminder, text=new))


async def opposite(db: Database, caller: Caller, change: ListChange) -> ListChange | None:
    """Return the change that takes one back, or None if its rows have changed since or are out of the user's reach."""
    known = {each.id: each.row for each in await lookup.all_lists(db, caller.user_id)}
    row = (change.row[1], change.row[0]) if change.row else None
    if row and known.get(change.list_id) != row[0]:
        return None
    # One who has left, or has deleted a list, can't see it.
    if not row and not change.members and not change.list_ids <= known.keys():
        return None
    members = {each.user_id: each for each in await lists.members(db, change.list_id)}
    items = {item.id: item for list_id in change.list_ids for item in await lists.items(db, list_id)}
    if any(items.get(item.id) != after for before, after in change.items if (item := before or after)):
        return None
    if any(members.get(each.user_id) != after for before, after in change.members if (each := before or after)):
        return None
    if change.members and not row and change.list_id not in known and caller.user_id not in members:
        return None
    if row and row[1]:
        require_room_for_list([each for each in known.values() if each.id != change.list_id], row[1])
    elif row and (members or len(items) > len(change.items)):  # It was new, but has been put to use since.
        if not change.items:
            return None
        row = None
    for list_id in change.list_ids:
        returning = sum(1 for before, after in change.items if before and not after and before.list_id == list_id)
        leaving = sum(1 for before, after in change.items if after and not before and after.list_id == list_id)
        require_room_for_items(returning - leaving + sum(each.list_id == list_id for each in items.values()))
    return replace(
        change,
        items=tuple((after, before) for before, after in change.items),
        members=tuple((after, before) for before, after in change.members),
        row=row,
    )


def require_room_for_list(others: Sequence[ItemList], new: ItemList) -> None:
    own = [each for each in others if each.user_id == new.user_id]
    if any(each.key == new.key for each in own):
        raise Refusal(_("You have a list called “{list}” already.", list=shown_name(new.name)))
    if new.key != lists.TODO and sum(each.key != lists.TODO for each in own) >= MAX_LISTS:
        raise Refusal(
            ngettext(
                "You have {count} list, which is the limit. “/list delete” and a name deletes one.",
                "You have {count} lists, which is the limit. “/list delete” and a name deletes one.",
                MAX_LISTS,
            )
        )


def make_room(stored: Sequence[Item], keys: Collection[str]) -> list[Item]:
    """Return the ticked items that have to go, longest ticked first, for a list to hold items with these keys."""
    total = len(stored) + len(set(keys) - {item.key for item in stored})
    spare = sorted((item.done_at, item.id, item) for item in stored if item.done_at and item.key not in keys)
    require_room_for_items(total - len(spare))
    return [item for _done_at, _id, item in spare[: max(0, total - MAX_ITEMS)]]


def require_room_for_items(total: int) -> None:
    if total > MAX_ITEMS:
        raise Refusal(
            ngettext(
                "A list holds up to {count} item. Clear or remove some first.",
                "A list holds up to {count} items. Clear or remove some first.",
                MAX_ITEMS,
            )
        )
