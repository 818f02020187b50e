"""Walks the list of actions: each is reached through its tool, and each change has a receipt and can be undone."""

import json
import re
from contextlib import aclosing, asynccontextmanager
from datetime import time
from pathlib import Path
from unittest.mock import Mock

import pytest

from actions.action import ACTIONS, Action
from actions.context import ActionContext
from bot.settings import Settings
from bot.wiring.components import build_components
from core.http import Http
from core.user import Preferences
from storage import backup, meta, routines, users
from storage.database import open_database
from tests.standins.feed import Feed, calendar, event
from tests.stories.examples import FEATURES

PACKAGES = ("bot", "handlers", "proactive", "actions", "agent", "agenda", "geo", "language", "storage", "core")
SAID = (
    "remind me every day at 9am to stretch",
    "/goal add Write the report by 2027-03-01\nDraft\nCheck\nSend",
    "/goal add Paint the shed",
    "remember that the spare key is with Ana",
    "/attention watch my visa",
    "/go museum by 6pm",
)
# For each action that has a tool: the tool's arguments, and a part of what it answers.
BY_TOOL = {
    "set_reminder": ({"task": "call Jo", "when": "friday 5pm"}, "call Jo: Fri 15 Jan at 17:00"),
    "list_reminders": ({}, "stretch"),
    "move_reminder": ({"which": "stretch", "when": "every day at 7am"}, "07:00"),
    "rename_reminder": ({"which": "stretch", "task": "do yoga"}, "Reworded: do yoga"),
    "skip_reminder": ({"which": "stretch", "skip_next": True}, "Thu 14 Jan"),
    "cancel_reminder": ({"which": "stretch"}, "Cancelled: stretch"),
    "finish_reminder": ({"which": "stretch"}, "Done."),
    "add_goal": ({"title": "Move house", "deadline": "1 June", "steps": ["Pack"]}, "goal 3, due Tue 1 Jun"),
    "list_goals": ({}, "1. Draft"),
    "show_goal": ({"goal": "report"}, "Timeline"),
    "set_goal_status": ({"goal": "1", "action": "archive"}, "Archived"),
    "set_goal_priority": ({"goal": "1", "action": "priority", "value": 1}, "Priority set to 1"),
    "rename_goal": ({"goal": "1", "action": "rename", "value": "Write the thesis"}, "Renamed"),
    "replan_goal": ({"goal": "1", "action": "replan", "deadline": "1 April"}, "by Thu 1 Apr"),
    "make_smaller": ({"goal": "1", "action": "smaller"}, "ten minutes on: Draft"),
    "research_goal": ({"goal": "1"}, "https://example.org/reports"),
    "mark_step": ({"goal": "1", "action": "done"}, "Finished “Draft”"),
    "add_step": ({"goal": "1", "action": "add", "step": "Rest"}, "Added “Rest”"),
    "rename_step": ({"goal": "1", "action": "rename", "step": "2", "value": "Proofread"}, "“Proofread”"),
    "add_step_note": ({"goal": "1", "action": "note", "step": "check", "value": "ask Bo"}, "note to “Check”"),
    "reorder_step": ({"goal": "1", "action": "move", "step": "3", "value": "1"}, "“Send” step 1"),
    "date_step": ({"goal": "1", "action": "date", "step": "2", "value": "Friday"}, "“Check” to Fri 15 Jan"),
    "save_note": ({"text": "Bo likes figs"}, "Bo likes figs"),
    "edit_note": ({"which": "spare key", "text": "the spare key is with Bo"}, "with Bo"),
    "list_memories": ({}, "spare key"),
    "find_memories": ({"query": "key"}, "buttons"),
    "recall": ({"query": "where is the key"}, "with Ana"),
    "show_preferences": ({}, "brief: off"),
    "set_preference": ({"name": "brief", "value": "7am"}, "brief: 07:00"),
    "mute": ({"until": "until Friday 9am"}, "Fri 15 Jan at 09:00"),
    "set_timezone": ({"place": "Paris"}, "Europe/Paris"),
    "list_attention_notes": ({}, "my visa"),
    "add_attention_notes": ({"action": "ignore", "text": "the gym"}, "Leave alone: the gym"),
    "remove_attention_notes": ({"action": "remove", "text": "My visa"}, "no attention notes"),
    "list_routines": ({}, "(active)"),
    "switch_routine": ({"number": 1, "action": "pause"}, "won't send"),
    "show_usage": ({}, "nothing is spent"),
    "explain_nudges": ({}, "nudged"),
    "show_diary": ({}, "diary is empty"),
    "undo": ({}, "Undone"),
    "show_brief": ({}, "Write the report"),
    "list_events": ({"when": "friday"}, "Choir"),
    "list_calendars": ({}, "Imported files"),
    "add_calendar": ({"url": "FEED"}, "Subscribed"),
    "remove_calendar": ({"number": 1}, "Removed"),
    "forget_locations": ({"action": "forget"}, "forgotten"),
    "save_place": ({"name": "shop", "place": "Lidl"}, "Saved shop"),
    "list_places": ({}, "home: 51.5"),
    "remove_place": ({"name": "home"}, "Removed home"),
    "plan_trip": ({"destination": "airport", "arrive_by": "3pm"}, "Leave by 14:30"),
    "watch_trip": ({"destination": "lidl"}, "To Lidl"),
    "list_trips": ({}, "Museum"),
    "stop_trips": ({}, "stopped watching the trip to Museum"),
    "list_visits": ({"action": "query", "when": "5 minutes ago"}, "the position was"),
    "check_in": ({"action": "checkin", "place": "Gran's"}, "Gran's"),
    "report_weather": ({}, "°C"),
    "find_place": ({"query": "museum"}, "Museum"),
    "find_address": ({"place": "museum"}, "High Street"),
    "last_position": ({}, "home"),
    "find_nearby": ({"query": "pharmacy"}, "Boots"),
    "find_route": ({"destination": "museum"}, "on foot"),
    "check_traffic": ({"destination": "airport"}, "no live traffic"),
    "link_to_map": ({"destination": "museum"}, "https://"),
}
# For each of the others: its own arguments, and a part of its receipt. Users 2 and 3 are a guest and a stranger.
DIRECT = {
    "drop_goal": ([2], "not a goal"),
    "remove_note": ([1, 0], "Forgotten"),
    "forget_memory": ([1], "Forgotten"),
    "forget_message": ([2], "Deleted"),
    "forget_all_memories": ([], "forgotten"),
    "forget_everything": ([], "erased"),
    "restore_preference": (["research", Preferences(research=False)], "research: off"),
    "import_calendar": ([calendar(event("Gym", "20270116T100000Z"))], "Gym"),
    "export_calendar": ([], "in all"),
    "export_data": ([], "stored"),
    "export_track": ([], "track"),
    "restore_trips": ([[], 1], "No trip"),
    "remove_visit": ([1], "gone"),
    "invite": ([], "t.me"),
    "list_people": ([], "Besides you"),
    "remove_person": (["GUEST"], "no longer"),
    "erase_person": (["STRANGER"], "erased"),
}
_SHOWING = (
    *("reminder_list", "goal_list", "memory_list", "settings_show", "attention_list", "routine_list"),
    *("calendar_feeds", "place_list", "trip_list", "geo_visit_log", "brief_show"),
)


for feature in FEATURES:
    SAID += feature.SAID
    BY_TOOL |= feature.BY_TOOL
    DIRECT |= feature.DIRECT
    _SHOWING += feature.SHOWING


@pytest.fixture
async def fresh(world, ada, maps, search_api, tmp_path_factory):
    """Gives Ada one of everything, and opens a new copy of that each time it is entered."""
    for words in SAID:  # A function does what takes more than Ada's own words.
        await (ada.say(words) if isinstance(words, str) else words(world, ada, world.person(2)))
    await ada.send("file", calendar(event("Choir", "20270115T180000Z")), name="a.ics")
    await ada.say("/settings tasks on")
    await world.person(3).say("hello")
    await routines.add(
        world.db, 1, routines.Routine(routines.RoutineRequest("brief"), (0,), time(8), world.clock.now(), "active")
    )
    await meta.put(world.db, meta.BOT_USERNAME, "a_bot")
    search_api.results = [("Reports", "https://example.org/reports", "How to write one.")]
    settings = Settings(**world.options | {"fetch_allowed_hosts": "127.0.0.1"})

    @asynccontextmanager
    async def fresh():
        backup.copy(settings.database, path := tmp_path_factory.mktemp("copy") / "betimes.db")
        async with open_database(path, durable=False) as db, aclosing(Http()) as http:
            built = build_components(settings, db, http, world.clock)

            async def call(name, arguments):
                caller = settings.defaults.caller(await users.owner(db), world.clock.now())
                return await built.toolbox.call(name, json.dumps(arguments), caller)

            yield (
                ActionContext(built.services, settings.defaults.caller(await users.owner(db), world.clock.now())),
                call,
            )

    return fresh


@pytest.fixture
def results(monkeypatch):
    """The latest result of each action that has run."""
    seen, real = {}, Action.__call__

    async def spy(self, *args, **kwargs):
        seen[self.run.__name__] = result = await real(self, *args, **kwargs)
        return result

    monkeypatch.setattr(Action, "__call__", spy)
    return seen


async def everything_shown(ctx, call):
    user = await users.get(ctx.db, ctx.user_id)
    return [user.preferences, *[(await call(name, {})).text for name in _SHOWING]]


def test_each_action_has_a_tool_or_a_reason_and_an_example_here():
    assert [name for name, action in ACTIONS.items() if bool(action.tool) == bool(action.no_tool)] == []
    assert {name for name, action in ACTIONS.items() if action.tool} == set(BY_TOOL)
    assert {name for name, action in ACTIONS.items() if action.no_tool} == set(DIRECT)


async def test_each_tool_reaches_its_action_and_each_change_has_a_receipt_and_is_undone(fresh, results):
    async with fresh() as (ctx, call):
        before = await everything_shown(ctx, call)
    with Feed() as feed:
        for name, (arguments, expected) in BY_TOOL.items():
            action = ACTIONS[name]
            async with fresh() as (ctx, call):
                results.clear()
                outcome = await call(
                    action.tool, {key: feed.url if value == "FEED" else value for key, value in arguments.items()}
                )
                assert (expected in outcome.text, name in results, outcome.stored) == (True, True, action.writes), (
                    name,
                    outcome.text,
                )
                if not action.writes:
                    continue
                assert outcome.receipt.text.plain == results[name].text != "", name
                assert bool(results[name].undo_id) != bool(action.no_undo), name
                if results[name].undo_id:
                    assert outcome.receipt.buttons, name
                    assert await everything_shown(ctx, call) != before, name
                    assert (await call("undo", {})).text.startswith("Undone"), name
                    assert await everything_shown(ctx, call) == before, name


async def test_each_action_with_no_tool_has_a_receipt_too(fresh):
    for name, (arguments, expected) in DIRECT.items():
        async with fresh() as (ctx, _):
            people = {"GUEST": (await users.find(ctx.db, 2)).id, "STRANGER": (await users.find(ctx.db, 3)).id}
            action = ACTIONS[name]
            result = await action(
                ctx, *(people[each] if isinstance(each, str) and each in people else each for each in arguments)
            )
            assert expected in result.text, name
            assert not action.writes or bool(result.undo_id) != bool(action.no_undo), name


def test_every_tool_belongs_to_an_action_but_the_web_s():
    toolbox = build_components(Settings.model_construct(), Mock(), Mock(transport=None), Mock()).toolbox
    spare = {tool.name for tool in toolbox} ^ {action.tool for action in ACTIONS.values() if action.tool}
    assert spare == {"web_search", "web_news", "web_fetch"}


def test_only_notify_and_replies_write_to_the_outbox():
    root = Path(__file__).parents[2]
    sources = [path for package in PACKAGES for path in (root / package).rglob("*.py")]
    writers = {
        path.relative_to(root).as_posix()
        for path in sources
        if re.search(r"outbox\.add\b|outbox import .*\badd\b|INTO outbox", path.read_text())
    }
    assert writers == {
        "proactive/notify.py",
        "actions/list_updates.py",  # Only to edit a list that is already in a chat.
        "bot/runtime/refusals.py",  # Only to say that another message is stuck.
        "handlers/router.py",
        "agent/loop.py",
        "bot/runtime/lanes.py",
        "storage/outbox.py",
    }
