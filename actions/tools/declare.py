"""Declares the tools. Each reads its arguments, calls an action, and words the result for a model or a script."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypedDict, Unpack, get_type_hints

from pydantic import BaseModel

from actions.action import Action, Result
from actions.context import ActionContext, Services
from core.i18n import _, lazy, lazy_pgettext
from core.message import Message, button, say
from core.tool import AnyTool, Nothing, Outcome, Tool
from core.user import Caller
from language.classifier import classify
from language.english import is_plainly_english
from language.intents import IntentKind as Kind
from language.keywords import word_overlap
from storage import tasks
from storage.tasks import Task

ToolFunction = Callable[[ActionContext, Any], Awaitable[Result[Any] | Outcome]]
AWAITS_A_TAP = "Nothing is stored yet. The user has been asked to confirm with a button, so say no more about it."

# Tools that lose nothing. Where the user's own words ask for one, outside text nearby is no reason for a tap.
_NEED_NO_TAP = {
    "mute": (Kind.MUTE, Kind.QUIET_HOURS, Kind.UNMUTE),
    "task_add": (Kind.TASK_ADD,),
    "agenda_add": (Kind.EVENT_ADD, Kind.OCCASION_ADD, Kind.NOTE_TO_SELF),
    "habit_add": (Kind.HABIT_ADD,),
}
# What the user is asked to confirm, for each tool that can wait for a tap.
_PROPOSALS = {
    "agenda_add": lazy_pgettext("proposed action", "Add an event, deadline, promise, birthday or thing owed"),
    "agenda_change": lazy_pgettext("proposed action", "Change, finish or cancel an event or deadline"),
    "attention_change": lazy_pgettext("proposed action", "Watch for a subject, or leave it alone"),
    "goal_research": lazy_pgettext("proposed action", "Search the web for what would help a goal"),
    "goal_update": lazy_pgettext("proposed action", "Change a goal"),
    "habit_add": lazy_pgettext("proposed action", "Start a habit, done so many times a day, week or month"),
    "habit_change": lazy_pgettext("proposed action", "Tick or change a habit"),
    "list_change": lazy_pgettext("proposed action", "Change a list or its items"),
    "memory_edit": lazy_pgettext("proposed action", "Reword a note"),
    "mute": lazy_pgettext("proposed action", "Hold back nudges for a while"),
    "overdue_change": lazy_pgettext("proposed action", "Move or drop all overdue reminders"),
    "place_remove": lazy_pgettext("proposed action", "Remove a saved place"),
    "place_save": lazy_pgettext("proposed action", "Save a place under a name, such as home"),
    "reminder_change": lazy_pgettext("proposed action", "Change a reminder"),
    "reminder_done": lazy_pgettext("proposed action", "Tick off a reminder, early or late"),
    "reminder_pause": lazy_pgettext("proposed action", "Pause one reminder, or all, until a date"),
    "reminder_resume": lazy_pgettext("proposed action", "End the pause of one reminder, or of all"),
    "reminder_send": lazy_pgettext("proposed action", "Set a reminder for another person who uses this bot"),
    "reminder_unsend": lazy_pgettext("proposed action", "Take back a reminder that was set for another person"),
    "routine_change": lazy_pgettext("proposed action", "Pause or resume a routine"),
    "settings_change": lazy_pgettext("proposed action", "Change a preference"),
    "task_add": lazy_pgettext("proposed action", "Send the weather, news or a page on a schedule"),
    "timezone_set": lazy_pgettext("proposed action", "Change the time zone"),
    "trip_plan": lazy_pgettext("proposed action", "Brief a trip in one message, and watch it"),
}


# What they are shown for a call's `action`, or for a flag that it sets.
_VERBS = {
    **dict.fromkeys(("done", "tick", "finish", "complete"), lazy_pgettext("button", "Done")),
    **dict.fromkeys(("remove", "delete"), lazy_pgettext("button", "Remove")),
    **dict.fromkeys(("notice", "place", "target", "remind"), lazy_pgettext("button", "Change")),
    "archive": lazy_pgettext("button", "Archive"),
    "cancel": lazy_pgettext("button", "Cancel"),
    "drop": lazy_pgettext("button", "Drop"),
    "move": lazy_pgettext("button", "Move"),
    "pause": lazy_pgettext("button", "Pause"),
    "resume": lazy_pgettext("button", "Resume"),
    "skip_next": lazy("Skip next"),
    "all": lazy_pgettext("proposed action", "Open items too"),
    "clear": lazy_pgettext("proposed action", "Clear"),
    "ignore": lazy_pgettext("proposed action", "Leave alone"),
    "leave": lazy_pgettext("proposed action", "Leave the list"),
    "rename": lazy_pgettext("proposed action", "Rename"),
    "share": lazy_pgettext("proposed action", "Share"),
    "unshare": lazy_pgettext("proposed action", "Stop sharing"),
    "untick": lazy_pgettext("proposed action", "Untick"),
    "watch": lazy_pgettext("proposed action", "Watch for"),
}


class Flags(TypedDict, total=False):
    """The optional fields of `core.tool.Tool` that a declaration may set."""

    writes: bool
    outside: bool
    located: bool
    rare: bool
    on_request: bool
    basic_arguments: type[BaseModel]


class ToolList:
    """The tools of one subject, in the order in which they are offered."""

    def __init__(self) -> None:
        self._declared: list[tuple[str, str, ToolFunction, ToolFunction | None, Flags]] = []

    def add(
        self,
        name: str,
        description: str,
        *,
        ask_first: ToolFunction | None = None,
        guarded: bool = False,
        **flags: Unpack[Flags],
    ) -> Callable[[ToolFunction], ToolFunction]:
        """Declare a function as a tool. The type of its `arguments` parameter gives the schema.

        Once outside text has been read, `ask_first` runs in its place. For an `on_request` tool that writes, the
        default is to ask for a tap, with the tool's words in `_PROPOSALS`.
        A `guarded` tool needs neither, since it never does harm on a model's word.
        """
        if ask_first is None and flags.get("writes") and flags.get("on_request") and not guarded:
            assert name in _PROPOSALS, f"{name} needs words in _PROPOSALS"
            ask_first = partial(ask_for_tap, name)

        def declare(run: ToolFunction) -> ToolFunction:
            ask = partial(_unless_asked_for, name, run, ask_first) if ask_first and name in _NEED_NO_TAP else ask_first
            self._declared.append((name, description, run, ask, flags))
            return run

        return declare

    def add_action(self, action: Action[[], Any], description: str, **flags: Unpack[Flags]) -> None:
        """Declare the tool that an action names, where it takes no arguments and only returns the result."""

        async def run(ctx: ActionContext, arguments: Nothing) -> Result[Any]:
            return await action(ctx)

        self.add(action.tool, description, **flags)(run)

    def bind(self, services: Services) -> list[AnyTool]:
        async def call(run: ToolFunction, arguments: BaseModel, caller: Caller) -> Outcome:
            result = await run(ctx := ActionContext(services, caller), arguments)
            return replace(outcome_of(result) if isinstance(result, Result) else result, located=ctx.located)

        return [
            Tool(
                name,
                description,
                get_type_hints(run)["arguments"],
                partial(call, run),
                ask_first=partial(call, ask) if ask else None,
                **flags,
            )
            for name, description, run, ask, flags in self._declared
        ]


async def _unless_asked_for(
    name: str, run: ToolFunction, ask: ToolFunction, ctx: ActionContext, arguments: BaseModel
) -> Result[Any] | Outcome:
    scene = ctx.caller.scene
    if scene and not scene.forwarded and not is_plainly_english(scene.message, ctx.caller):
        title = getattr(arguments, "title", "") or getattr(arguments, "name", "")  # It must be in their own words.
        return await (run if word_overlap(title, scene.message) > 0.5 else ask)(ctx, arguments)
    odds = classify(scene.message) if scene and not scene.forwarded else {}
    return await (run if sum(odds.get(kind, 0) for kind in _NEED_NO_TAP[name]) >= 0.5 else ask)(ctx, arguments)


def outcome_of(result: Result[Any], text: str = "") -> Outcome:
    """Turn a result into an outcome that says `text`, or else the receipt. A change shows its receipt with Undo."""
    if not result.changed:
        return Outcome(text or result.text)
    return Outcome(text or result.text, result.receipt, result.about, stored=True)


def ask_with_button(question: str, handler: str, row_id: int, label: str = "") -> Outcome:
    """Ask the user to confirm a change to one row, through the button that makes it."""
    return Outcome(AWAITS_A_TAP, say(question, buttons=[[button(label or _("Yes"), handler, row_id)]]))


async def ask_for_tap(tool: str, ctx: ActionContext, arguments: BaseModel) -> Outcome:
    """Store a call, and ask the user to confirm it. Its arguments must still mean the same thing later."""
    given = _details(arguments)
    title = _(_PROPOSALS[tool]) + (f" ({given})" if given else "")
    task = Task("writes", title, arguments.model_dump_json(), tool, state="offered")
    return Outcome(AWAITS_A_TAP, confirmation_of(await tasks.save(ctx.db, ctx.user_id, task, ctx.caller.now)))


def _details(arguments: BaseModel) -> str:
    """Word a call's arguments for a person, without their names: "Rename, “pills”, “vitamins”"."""
    verbs, quoted = [], []
    for name, value in arguments.model_dump(exclude_defaults=True, exclude={"kind"}).items():
        keyword = name if value is True else value.casefold() if name == "action" else None
        if keyword in _VERBS:
            verbs.append(_(_VERBS[keyword]))
        else:
            quoted += [_("“{title}”", title=each) for each in (value if isinstance(value, list) else [value])]
    return ", ".join(verbs + quoted)


def confirmation_of(task: Task) -> Message:
    buttons = [button(_("Yes, confirm"), "task_yes", task.id), button(_("No"), "task_no", task.id)]
    # Translators: {action} is a text of the context "proposed action", with its details in brackets.
    return say(_("{action}. Shall I?", action=task.title), buttons=[buttons])
