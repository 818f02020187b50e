"""Names an intent as the tool call that does the same, for `betimes understand`."""

from dataclasses import dataclass

from agenda.lists.names import list_key, split_items
from language.intents import Intent
from language.intents import IntentKind as Kind
from language.matching import named_kinds
from storage.lists import TODO


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict[str, object]


# For each kind: the tool, and its arguments. "{what}" and the like stand for the intent's own.
_CALLS: dict[Kind, tuple[str, dict[str, str]]] = {
    **dict.fromkeys(
        (Kind.REMINDER_SET, Kind.NOTE_TO_SELF, Kind.ALARM_SET, Kind.TIMER_SET),
        ("reminder_set", {"task": "{what}", "when": "{when}"}),
    ),
    **dict.fromkeys((Kind.REMINDER_LIST, Kind.ALARM_LIST), ("reminder_list", {})),
    **dict.fromkeys((Kind.SNOOZE, Kind.MOVE), ("reminder_change", {"which": "{what}", "when": "{when}"})),
    Kind.CANCEL: ("reminder_cancel", {"which": "{what} {when}"}),
    Kind.RENAME: ("reminder_change", {"which": "{what}", "task": "{new}"}),
    Kind.FINISH: ("reminder_done", {"which": "{what}"}),
    Kind.SKIP: ("reminder_change", {"which": "{what}"}),
    Kind.PAUSE: ("reminder_pause", {"which": "{what}", "until": "{when}"}),
    Kind.RESUME: ("reminder_resume", {"which": "{what}"}),
    Kind.DONE_CHECK: ("reminder_log", {"which": "{what}"}),
    **dict.fromkeys((Kind.LIST_ADD, Kind.LIST_CREATE), ("list_add", {"items": "{what}", "list": "{list}"})),
    Kind.SHOPPING_ADD: ("list_add", {"items": "{what}", "list": "shopping"}),
    Kind.LIST_REMOVE: ("list_change", {"action": "remove", "item": "{what}", "list": "{list}"}),
    Kind.LIST_TICK: ("list_change", {"action": "tick", "item": "{what}", "list": "{list}"}),
    Kind.LIST_CLEAR: ("list_change", {"action": "clear", "list": "{list}"}),
    Kind.LIST_DELETE: ("list_change", {"action": "delete", "list": "{list}"}),
    Kind.LIST_SHARE: ("list_change", {"action": "share", "list": "{list}", "person": "{new}"}),
    Kind.LIST_UNSHARE: ("list_change", {"action": "unshare", "list": "{list}", "person": "{new}"}),
    Kind.OWED_SHOW: ("agenda_list", {"kind": "owed"}),
    Kind.LIST_SHOW: ("list_show", {"list": "{list}"}),
    **dict.fromkeys((Kind.AGENDA_SHOW, Kind.AGENDA_FIND), ("agenda_show", {"when": "{when}"})),
    Kind.EVENT_ADD: ("agenda_add", {"title": "{what}", "when": "{when}", "place": "{place}"}),
    Kind.OCCASION_ADD: ("agenda_add", {"title": "{what}", "when": "{when}", "kind": "occasion"}),
    Kind.GOAL_ADD: ("goal_add", {"title": "{what}", "deadline": "{when}"}),
    Kind.GOAL_SHOW: ("goal_list", {}),
    Kind.STEP_ADD: ("goal_step", {"goal": "{what}", "action": "add", "step": "{new}"}),
    Kind.HABIT_ADD: ("habit_add", {"name": "{what}", "target": "{when}"}),
    Kind.HABIT_SHOW: ("habit_list", {"which": "{what}"}),
    Kind.NOTE_ADD: ("memory_save", {"text": "{what}"}),
    Kind.NOTE_FIND: ("memory_search", {"query": "{what}"}),
    Kind.NOTE_FORGET: ("memory_forget", {"query": "{what}"}),
    Kind.WEATHER: ("geo_weather", {"place": "{place}", "when": "{when}"}),
    Kind.NEARBY: ("geo_nearby", {"query": "{what}", "place": "{place}"}),
    Kind.PLACE_FIND: ("geo_geocode", {"query": "{place}"}),
    Kind.ROUTE: ("geo_route", {"origin": "{origin}", "destination": "{place}"}),
    Kind.HEADING: ("trip_plan", {"destination": "{place}", "arrive_by": "{when}"}),
    Kind.WHERE_AM_I: ("geo_whereami", {}),
    Kind.WHERE_WAS_I: ("geo_visit_log", {"action": "query", "when": "{when}"}),
    Kind.PLACE_SAVE: ("place_save", {"name": "{what}", "place": "{place}"}),
    Kind.CLOCK: ("clock", {"place": "{place}", "when": "{when}"}),
    Kind.ZONE_SET: ("timezone_set", {"place": "{place}"}),
    Kind.MUTE: ("mute", {"until": "{when}"}),
    Kind.UNMUTE: ("mute", {"until": "off"}),
    Kind.QUIET_HOURS: ("settings_change", {"name": "dnd", "value": "{when}"}),
    Kind.FEWER_NUDGES: ("settings_change", {"name": "daily_nudges", "value": "{what}"}),
    Kind.DROP_SUBJECT: ("attention_change", {"action": "ignore", "text": "{what}"}),
    Kind.BRIEF_SET: ("settings_change", {"name": "brief", "value": "{when}"}),
    Kind.BRIEF_STOP: ("settings_change", {"name": "brief", "value": "off"}),
    Kind.TASK_ADD: ("task_add", {"instruction": "{what}", "when": "{when}", "only_if": "{new}"}),
    Kind.UNDO: ("undo", {}),
    Kind.HELP: ("help", {"topic": "{what}"}),
}
# Where a change names the kind of thing that it is for: the tool, what it calls the thing, and its verbs.
_CHANGES: dict[str, tuple[str, str, dict[Kind, str]]] = {
    "commitment": (
        "agenda_change",
        "which",
        {Kind.CANCEL: "cancel", Kind.MOVE: "move", Kind.RENAME: "rename", Kind.FINISH: "finish"},
    ),
    "item": ("list_change", "item", {Kind.CANCEL: "remove", Kind.RENAME: "rename", Kind.FINISH: "tick"}),
    "goal": (
        "goal_update",
        "goal",
        {
            Kind.CANCEL: "archive",
            Kind.MOVE: "replan",
            Kind.RENAME: "rename",
            Kind.FINISH: "complete",
            Kind.PAUSE: "pause",
            Kind.RESUME: "resume",
        },
    ),
    "step": ("goal_step", "step", {Kind.MOVE: "date", Kind.RENAME: "rename", Kind.FINISH: "done", Kind.SKIP: "skip"}),
    "habit": (
        "habit_change",
        "which",
        {Kind.CANCEL: "remove", Kind.RENAME: "rename", Kind.FINISH: "tick", Kind.PAUSE: "pause", Kind.RESUME: "resume"},
    ),
}


def tool_call(intent: Intent) -> ToolCall | None:
    """Return the call that an intent amounts to. Chatter has none, and nor have exporting and erasing data."""
    if intent.kind not in _CALLS:
        return None
    name, templates = _CALLS[intent.kind]
    tool, thing, verbs = _CHANGES.get(next(iter(named_kinds(intent)), ""), ("", "", {}))
    if intent.kind in verbs:
        name, templates = tool, {thing: "{what}", "action": verbs[intent.kind], "when": "{when}"}
    arguments: dict[str, object] = {
        key: words for key, each in templates.items() if (words := each.format_map(vars(intent)).strip())
    }
    if intent.kind == Kind.SKIP and name == "reminder_change":
        arguments["skip_next"] = True
    if "items" in arguments:
        arguments["items"] = split_items(intent.what, tasks=list_key(str(arguments.get("list", ""))) == TODO)
    return ToolCall(name, arguments)
