"""Says what an intent would do, in the words of a button or a question."""

from datetime import datetime

from core import formatting
from core.message import clip
from core.user import Caller
from language.intents import Intent, Role, Thing
from language.intents import IntentKind as Kind

_LABELS: dict[Kind, str] = {
    Kind.REMINDER_SET: "Set a reminder",
    Kind.NOTE_TO_SELF: "Set a reminder",
    Kind.ALARM_SET: "Set an alarm",
    Kind.TIMER_SET: "Start a timer",
    Kind.REMINDER_LIST: "Show my reminders",
    Kind.ALARM_LIST: "Show alarms and timers",
    Kind.SNOOZE: "Snooze the last reminder",
    Kind.CANCEL: "Cancel something",
    Kind.MOVE: "Move something",
    Kind.RENAME: "Rename something",
    Kind.FINISH: "Tick something off",
    Kind.SKIP: "Skip one turn",
    Kind.PAUSE: "Pause something",
    Kind.RESUME: "Resume something",
    Kind.DONE_CHECK: "See when it was done",
    Kind.LIST_ADD: "Add to a list",
    Kind.SHOPPING_ADD: "Add to the shopping list",
    Kind.LIST_REMOVE: "Remove from a list",
    Kind.LIST_TICK: "Tick off a list item",
    Kind.LIST_CREATE: "Start a list",
    Kind.LIST_CLEAR: "Empty a list",
    Kind.LIST_DELETE: "Delete a list",
    Kind.LIST_SHOW: "Show my lists",
    Kind.AGENDA_SHOW: "Show my agenda",
    Kind.AGENDA_FIND: "Find it in my agenda",
    Kind.EVENT_ADD: "Add an event",
    Kind.OCCASION_ADD: "Keep the date every year",
    Kind.GOAL_ADD: "Plan a goal",
    Kind.GOAL_SHOW: "Show my goals",
    Kind.STEP_ADD: "Add a step to a goal",
    Kind.HABIT_ADD: "Track a habit",
    Kind.HABIT_SHOW: "Show my habits",
    Kind.NOTE_ADD: "Keep a note",
    Kind.NOTE_FIND: "Search my notes",
    Kind.NOTE_FORGET: "Forget a note",
    Kind.WEATHER: "Show the weather",
    Kind.NEARBY: "Look nearby",
    Kind.PLACE_FIND: "Find it on the map",
    Kind.ROUTE: "Find the way",
    Kind.HEADING: "Plan the trip",
    Kind.WHERE_AM_I: "Show where I am",
    Kind.WHERE_WAS_I: "Show where I have been",
    Kind.PLACE_SAVE: "Save a place",
    Kind.CLOCK: "Tell the time and date",
    Kind.ZONE_SET: "Change my time zone",
    Kind.MUTE: "Mute nudges",
    Kind.UNMUTE: "Unmute nudges",
    Kind.QUIET_HOURS: "Set quiet hours",
    Kind.FEWER_NUDGES: "Send fewer nudges",
    Kind.DROP_SUBJECT: "Leave that subject alone",
    Kind.BRIEF_SET: "Send a daily brief",
    Kind.BRIEF_STOP: "Stop the daily brief",
    Kind.TASK_ADD: "Make it a standing task",
    Kind.UNDO: "Undo the last change",
    Kind.HELP: "Show what you can do",
    Kind.DATA_EXPORT: "Export my data",
    Kind.DATA_ERASE: "Erase data",
}
# For each change: its label once the thing is known, the question which one, and the question before many.
_CHANGES: dict[Kind, tuple[str, str, str]] = {
    Kind.CANCEL: ("Cancel “{title}”", "Which one shall I cancel?", "Shall I cancel all of these?"),
    Kind.MOVE: ("Move “{title}”", "Which one shall I move?", "Shall I move all of these?"),
    Kind.RENAME: ("Rename “{title}”", "Which one shall I rename?", "Shall I rename all of these?"),
    Kind.FINISH: ("Tick off “{title}”", "Which one is done?", "Shall I tick off all of these?"),
    Kind.SKIP: ("Skip “{title}”", "Which one shall I skip?", "Shall I skip all of these?"),
    Kind.PAUSE: ("Pause “{title}”", "Which one shall I pause?", "Shall I pause all of these?"),
    Kind.RESUME: ("Resume “{title}”", "Which one shall I resume?", "Shall I resume all of these?"),
    Kind.LIST_REMOVE: ("Remove “{title}”", "Which one shall I remove?", "Shall I remove all of these?"),
    Kind.LIST_TICK: ("Tick off “{title}”", "Which one is done?", "Shall I tick off all of these?"),
    Kind.LIST_CLEAR: ("Empty “{title}”", "Which list shall I empty?", "Shall I take everything off this list?"),
    Kind.LIST_DELETE: ("Delete “{title}”", "Which list shall I delete?", "Shall I delete this list, with its items?"),
    Kind.STEP_ADD: ("Add a step to “{title}”", "Which goal is that step for?", "Shall I add it to all of these?"),
}
_MISSING: dict[tuple[Kind, Role], str] = {
    (Kind.ALARM_SET, "when"): "When should the alarm ring?",
    (Kind.TIMER_SET, "when"): "How long should the timer run?",
    (Kind.MOVE, "when"): "When should it be instead?",
    (Kind.RENAME, "new"): "What should it be called?",
    (Kind.LIST_ADD, "what"): "What shall I add?",
    (Kind.SHOPPING_ADD, "what"): "What shall I add to the shopping list?",
    (Kind.LIST_CREATE, "list"): "What should the list be called?",
    (Kind.EVENT_ADD, "what"): "What is the event called?",
    (Kind.EVENT_ADD, "when"): "When is it?",
    (Kind.OCCASION_ADD, "what"): "Whose day is it? Tell me as in “Dad's birthday”.",
    (Kind.OCCASION_ADD, "when"): "On which date is it?",
    (Kind.GOAL_ADD, "what"): "What is the goal, and by when?",
    (Kind.STEP_ADD, "new"): "What is the step?",
    (Kind.HABIT_ADD, "what"): "What is the habit, and how often?",
    (Kind.NOTE_ADD, "what"): "What shall I remember?",
    (Kind.NEARBY, "what"): "What shall I look for?",
    (Kind.PLACE_FIND, "place"): "Which place shall I find?",
    (Kind.ROUTE, "place"): "Where to?",
    (Kind.HEADING, "place"): "Where to?",
    (Kind.PLACE_SAVE, "what"): "What shall I call this place?",
    (Kind.ZONE_SET, "place"): "Which city are you in or near?",
}


def label(intent: Intent) -> str:
    if intent.kind in _CHANGES and len(intent.things) == 1 and intent.doubt != "which":
        return _CHANGES[intent.kind][0].format(title=_title(intent.things[0], 30))
    if intent.kind == Kind.LIST_ADD and not intent.list:
        return "Add to my to-do list"
    return _LABELS[intent.kind]


def which_question(kind: Kind) -> str:
    return _CHANGES[kind][1] if kind in _CHANGES else "Which one do you mean?"


def many_question(kind: Kind) -> str:
    return _CHANGES[kind][2]


def missing_question(intent: Intent) -> str:
    assert intent.missing
    return _MISSING[intent.kind, intent.missing]


def thing_line(thing: Thing, caller: Caller, length: int = 100) -> str:
    """Describe a thing so that it can be told from others with the same title."""
    if due := (thing.turn or thing.at) if thing.kind != "step" else None:
        whole_day = thing.kind == "goal" or due == caller.midnight(due.astimezone(caller.zone).date())
        detail = day_or_moment(due, caller, whole_day)
    else:
        detail = clip(thing.within, 30) or thing.kind
    return f"{_title(thing, length)} ({detail})"


def day_or_moment(due: datetime, caller: Caller, whole_day: bool) -> str:
    return (formatting.brief_day if whole_day else formatting.brief_moment)(due, caller)


def _title(thing: Thing, length: int) -> str:
    return clip(" ".join(thing.title.split()), length)
