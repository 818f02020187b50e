"""Says what an intent would do, in the words of a button or a question."""

from datetime import datetime

from core import formatting
from core.i18n import LazyText, _, lazy, lazy_pgettext
from core.message import clip
from core.user import Caller
from language.intents import Intent, Role, Thing, ThingKind
from language.intents import IntentKind as Kind

_LABELS: dict[Kind, LazyText] = {
    Kind.REMINDER_SET: lazy("Set a reminder"),
    Kind.NOTE_TO_SELF: lazy("Set a reminder"),
    Kind.ALARM_SET: lazy("Set an alarm"),
    Kind.TIMER_SET: lazy("Start a timer"),
    Kind.REMINDER_LIST: lazy("Show my reminders"),
    Kind.ALARM_LIST: lazy("Show alarms and timers"),
    Kind.SNOOZE: lazy("Snooze the last reminder"),
    Kind.CANCEL: lazy("Cancel something"),
    Kind.MOVE: lazy("Move something"),
    Kind.RENAME: lazy("Rename something"),
    Kind.FINISH: lazy("Tick something off"),
    Kind.SKIP: lazy("Skip one turn"),
    Kind.PAUSE: lazy("Pause something"),
    Kind.RESUME: lazy("Resume something"),
    Kind.DONE_CHECK: lazy("See when it was done"),
    Kind.LIST_ADD: lazy("Add to a list"),
    Kind.SHOPPING_ADD: lazy("Add to the shopping list"),
    Kind.LIST_REMOVE: lazy("Remove from a list"),
    Kind.LIST_TICK: lazy("Tick off a list item"),
    Kind.LIST_CREATE: lazy("Start a list"),
    Kind.LIST_CLEAR: lazy("Empty a list"),
    Kind.LIST_DELETE: lazy("Delete a list"),
    Kind.LIST_SHOW: lazy("Show my lists"),
    Kind.LIST_SHARE: lazy("Share a list"),
    Kind.LIST_UNSHARE: lazy("Stop sharing a list"),
    Kind.OWED_SHOW: lazy("Show what I am owed"),
    Kind.AGENDA_SHOW: lazy("Show my agenda"),
    Kind.AGENDA_FIND: lazy("Find it in my agenda"),
    Kind.EVENT_ADD: lazy("Add an event"),
    Kind.OCCASION_ADD: lazy("Keep the date every year"),
    Kind.GOAL_ADD: lazy("Plan a goal"),
    Kind.GOAL_SHOW: lazy("Show my goals"),
    Kind.STEP_ADD: lazy("Add a step to a goal"),
    Kind.HABIT_ADD: lazy("Track a habit"),
    Kind.HABIT_SHOW: lazy("Show my habits"),
    Kind.NOTE_ADD: lazy("Keep a note"),
    Kind.NOTE_FIND: lazy("Search my notes"),
    Kind.NOTE_FORGET: lazy("Forget a note"),
    Kind.WEATHER: lazy("Show the weather"),
    Kind.NEARBY: lazy("Look nearby"),
    Kind.PLACE_FIND: lazy("Find it on the map"),
    Kind.ROUTE: lazy("Find the way"),
    Kind.HEADING: lazy("Plan the trip"),
    Kind.WHERE_AM_I: lazy("Show where I am"),
    Kind.WHERE_WAS_I: lazy("Show where I have been"),
    Kind.PLACE_SAVE: lazy("Save a place"),
    Kind.CLOCK: lazy("Tell the time and date"),
    Kind.ZONE_SET: lazy("Change my time zone"),
    Kind.MUTE: lazy("Mute nudges"),
    Kind.UNMUTE: lazy("Unmute nudges"),
    Kind.QUIET_HOURS: lazy("Set quiet hours"),
    Kind.FEWER_NUDGES: lazy("Send fewer nudges"),
    Kind.DROP_SUBJECT: lazy("Leave that subject alone"),
    Kind.BRIEF_SET: lazy("Send a daily brief"),
    Kind.BRIEF_STOP: lazy("Stop the daily brief"),
    Kind.TASK_ADD: lazy("Make it a standing task"),
    Kind.UNDO: lazy("Undo the last change"),
    Kind.HELP: lazy("Show what you can do"),
    Kind.CALENDAR_CONNECT: lazy("Connect a calendar"),
    Kind.DATA_EXPORT: lazy("Export my data"),
    Kind.DATA_ERASE: lazy("Erase data"),
}
# For each change: its label once the thing is known, the question which one, and the question before many.
_CHANGES: dict[Kind, tuple[LazyText, LazyText, LazyText]] = {
    Kind.CANCEL: (lazy("Cancel “{title}”"), lazy("Which one shall I cancel?"), lazy("Shall I cancel all of these?")),
    Kind.MOVE: (lazy("Move “{title}”"), lazy("Which one shall I move?"), lazy("Shall I move all of these?")),
    Kind.RENAME: (lazy("Rename “{title}”"), lazy("Which one shall I rename?"), lazy("Shall I rename all of these?")),
    Kind.FINISH: (lazy("Tick off “{title}”"), lazy("Which one is done?"), lazy("Shall I tick off all of these?")),
    Kind.SKIP: (lazy("Skip “{title}”"), lazy("Which one shall I skip?"), lazy("Shall I skip all of these?")),
    Kind.PAUSE: (lazy("Pause “{title}”"), lazy("Which one shall I pause?"), lazy("Shall I pause all of these?")),
    Kind.RESUME: (lazy("Resume “{title}”"), lazy("Which one shall I resume?"), lazy("Shall I resume all of these?")),
    Kind.LIST_REMOVE: (
        lazy("Remove “{title}”"),
        lazy("Which one shall I remove?"),
        lazy("Shall I remove all of these?"),
    ),
    Kind.LIST_TICK: (lazy("Tick off “{title}”"), lazy("Which one is done?"), lazy("Shall I tick off all of these?")),
    Kind.LIST_CLEAR: (
        lazy("Empty “{title}”"),
        lazy("Which list shall I empty?"),
        lazy("Shall I take everything off this list?"),
    ),
    Kind.LIST_DELETE: (
        lazy("Delete “{title}”"),
        lazy("Which list shall I delete?"),
        lazy("Shall I delete this list, with its items?"),
    ),
    Kind.STEP_ADD: (
        lazy("Add a step to “{title}”"),
        lazy("Which goal is that step for?"),
        lazy("Shall I add it to all of these?"),
    ),
}
_MISSING: dict[tuple[Kind, Role], LazyText] = {
    (Kind.ALARM_SET, "when"): lazy("When should the alarm ring?"),
    (Kind.TIMER_SET, "when"): lazy("How long should the timer run?"),
    (Kind.MOVE, "when"): lazy("When should it be instead?"),
    (Kind.BRIEF_SET, "when"): lazy("When should it be instead?"),
    (Kind.RENAME, "new"): lazy("What should it be called?"),
    (Kind.LIST_ADD, "what"): lazy("What shall I add?"),
    (Kind.SHOPPING_ADD, "what"): lazy("What shall I add to the shopping list?"),
    (Kind.LIST_CREATE, "list"): lazy("What should the list be called?"),
    (Kind.LIST_SHARE, "list"): lazy("Which list?"),
    (Kind.LIST_SHARE, "new"): lazy("With whom shall I share it?"),
    (Kind.LIST_UNSHARE, "list"): lazy("Which list?"),
    (Kind.EVENT_ADD, "what"): lazy("What is the event called?"),
    (Kind.EVENT_ADD, "when"): lazy("When is it?"),
    (Kind.OCCASION_ADD, "what"): lazy("Whose day is it? Tell me as in “Dad's birthday”."),
    (Kind.OCCASION_ADD, "when"): lazy("On which date is it?"),
    (Kind.GOAL_ADD, "what"): lazy("What is the goal, and by when?"),
    (Kind.STEP_ADD, "new"): lazy("What is the step?"),
    (Kind.HABIT_ADD, "what"): lazy("What is the habit, and how often?"),
    (Kind.NOTE_ADD, "what"): lazy("What shall I remember?"),
    (Kind.NEARBY, "what"): lazy("What shall I look for?"),
    (Kind.PLACE_FIND, "place"): lazy("Which place shall I find?"),
    (Kind.ROUTE, "place"): lazy("Where to?"),
    (Kind.HEADING, "place"): lazy("Where to?"),
    (Kind.PLACE_SAVE, "what"): lazy("What shall I call this place?"),
    (Kind.ZONE_SET, "place"): lazy("Which city are you in or near?"),
}
_KINDS: dict[ThingKind, LazyText] = {
    "reminder": lazy_pgettext("kind of thing", "reminder"),
    "alarm": lazy_pgettext("kind of thing", "alarm"),
    "timer": lazy_pgettext("kind of thing", "timer"),
    "commitment": lazy_pgettext("kind of thing", "commitment"),
    "item": lazy_pgettext("kind of thing", "item"),
    "list": lazy_pgettext("kind of thing", "list"),
    "habit": lazy_pgettext("kind of thing", "habit"),
    "goal": lazy_pgettext("kind of thing", "goal"),
    "step": lazy_pgettext("kind of thing", "step"),
}


def label(intent: Intent) -> str:
    if intent.kind in _CHANGES and len(intent.things) == 1 and intent.doubt != "which":
        return _(_CHANGES[intent.kind][0], title=_title(intent.things[0], 30))
    if intent.kind == Kind.LIST_ADD and not intent.list:
        return _("Add to my to-do list")
    return _(_LABELS[intent.kind])


def which_question(kind: Kind) -> str:
    return _(_CHANGES[kind][1]) if kind in _CHANGES else _("Which one do you mean?")


def many_question(kind: Kind) -> str:
    return _(_CHANGES[kind][2])


def missing_question(intent: Intent) -> str:
    assert intent.missing
    return _(_MISSING[intent.kind, intent.missing])


def thing_line(thing: Thing, caller: Caller, length: int = 100) -> str:
    """Describe a thing so that it can be told from others with the same title."""
    if due := (thing.turn or thing.at) if thing.kind != "step" else None:
        whole_day = thing.kind == "goal" or due == caller.midnight(due.astimezone(caller.zone).date())
        detail = day_or_moment(due, caller, whole_day)
    else:
        detail = clip(thing.within, 30) or _(_KINDS[thing.kind])
    return f"{_title(thing, length)} ({detail})"


def day_or_moment(due: datetime, caller: Caller, whole_day: bool) -> str:
    return (formatting.brief_day if whole_day else formatting.brief_moment)(due, caller)


def _title(thing: Thing, length: int) -> str:
    return clip(" ".join(thing.title.split()), length)
