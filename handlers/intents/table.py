"""Which handler carries out which intent."""

from collections.abc import Awaitable, Callable

from handlers import commands, standing_tasks
from handlers.intents import additions, lookups, places
from handlers.nudges import mute
from handlers.quotes import undo_last
from handlers.turn import Turn
from language.intents import Intent
from language.intents import IntentKind as Kind


async def _help(turn: Turn, intent: Intent) -> None:
    await commands.show_topic(turn, intent.what)


async def _connect_calendar(turn: Turn, _intent: Intent) -> None:
    await commands.run(turn, "calendar", "help")


async def _export(turn: Turn, _: Intent) -> None:
    await commands.run(turn, "export", "")


async def _erase(turn: Turn, intent: Intent) -> None:
    """Ask whether to erase. The erasing itself always takes a tap."""
    about_places = any(word in intent.text.casefold() for word in ("location", "where", "places", "visits"))
    await commands.run(turn, "forget", "locations" if about_places else "everything")


# The intents that change a stored thing go to `changes`, and those that are no request to `chatter`.
HANDLERS: dict[Kind, Callable[[Turn, Intent], Awaitable[None]]] = {
    Kind.REMINDER_SET: additions.reminder,
    Kind.NOTE_TO_SELF: additions.note_to_self,
    Kind.ALARM_SET: additions.alarm,
    Kind.TIMER_SET: additions.timer,
    Kind.SNOOZE: additions.snooze,
    Kind.LIST_ADD: additions.items,
    Kind.SHOPPING_ADD: additions.items,
    Kind.LIST_CREATE: additions.items,
    Kind.LIST_SHARE: additions.share,
    Kind.LIST_UNSHARE: additions.share,
    Kind.EVENT_ADD: additions.event,
    Kind.OCCASION_ADD: additions.event,
    Kind.GOAL_ADD: additions.goal,
    Kind.HABIT_ADD: additions.habit,
    Kind.NOTE_ADD: additions.note,
    Kind.REMINDER_LIST: lookups.show_reminders,
    Kind.ALARM_LIST: lookups.show_alarms,
    Kind.DONE_CHECK: lookups.check_done,
    Kind.LIST_SHOW: lookups.show_list,
    Kind.AGENDA_SHOW: lookups.show_agenda,
    Kind.AGENDA_FIND: lookups.find_in_agenda,
    Kind.OWED_SHOW: lookups.show_owed,
    Kind.GOAL_SHOW: lookups.show_progress,
    Kind.HABIT_SHOW: lookups.show_progress,
    Kind.NOTE_FIND: lookups.find_notes,
    Kind.NOTE_FORGET: lookups.forget_notes,
    Kind.WEATHER: places.weather,
    Kind.NEARBY: places.nearby,
    Kind.PLACE_FIND: places.find_place,
    Kind.ROUTE: places.route,
    Kind.HEADING: places.heading,
    Kind.WHERE_AM_I: places.where_am_i,
    Kind.WHERE_WAS_I: places.where_was_i,
    Kind.PLACE_SAVE: places.save_place,
    Kind.CLOCK: places.tell_time,
    Kind.ZONE_SET: places.set_zone,
    Kind.MUTE: mute.keep_quiet,
    Kind.QUIET_HOURS: mute.keep_quiet,
    Kind.UNMUTE: mute.unmute,
    Kind.FEWER_NUDGES: mute.send_fewer,
    Kind.DROP_SUBJECT: mute.drop_subject,
    Kind.BRIEF_SET: mute.set_brief,
    Kind.BRIEF_STOP: mute.set_brief,
    Kind.TASK_ADD: standing_tasks.add_from_intent,
    Kind.UNDO: undo_last,
    Kind.HELP: _help,
    Kind.CALENDAR_CONNECT: _connect_calendar,
    Kind.DATA_EXPORT: _export,
    Kind.DATA_ERASE: _erase,
}
