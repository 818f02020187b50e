"""What the goal commands do."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from datetime import datetime
from typing import TYPE_CHECKING

from actions import steps
from agenda.goals import service
from agenda.goals.parse import parse_goal
from bot.cli.goal import json_output, tables
from bot.cli.output import print_json, spinner
from bot.cli.process import owner_in_zone
from bot.settings import Settings
from core.clock import SystemClock
from core.errors import Refusal
from core.http import Http
from core.user import Caller
from storage import goals, reminders, research
from storage.database import Database
from storage.goals import GoalStatus

if TYPE_CHECKING:
    pass

from bot.wiring.components import Components


@asynccontextmanager
async def _components(settings: Settings, db: Database) -> AsyncIterator["Components"]:
    from bot.wiring.components import build_components  # Slow to import, and most commands need no model.

    async with aclosing(Http()) as http:
        yield build_components(settings, db, http, SystemClock())


async def add(
    settings: Settings,
    title: str,
    deadline: str,
    priority: int,
    own_steps: Sequence[str],
    description: str,
    motivation: str,
    json: bool,
) -> None:
    async with owner_in_zone(settings) as (db, caller), _components(settings, db) as components:
        due = _deadline(deadline, caller)
        if due is None and (typed := parse_goal(title, caller)).deadline:
            title, due = typed.title, typed.deadline
        with spinner("Planning"):
            goal = await service.add(
                *(db, caller, components.planner, title, due),
                steps=own_steps,
                priority=priority,
                description=description,
                motivation=motivation,
            )
    if json:
        return print_json(json_output.goal(goal, caller))
    tables.plan(goal, caller)


async def listing(settings: Settings, ended_too: bool, json: bool) -> None:
    async with owner_in_zone(settings) as (db, caller):
        found = await goals.listed(db, caller.user_id, ended_too=ended_too)
    if json:
        return print_json([json_output.goal(goal, caller) for goal in found])
    tables.overview(found, caller)


async def show(settings: Settings, which: str, json: bool) -> None:
    async with owner_in_zone(settings) as (db, caller):
        goal = await service.find(db, caller, which)
        findings, timeline = await research.findings(db, goal), await goals.timeline(db, goal)
        waiting = await reminders.of_goal(db, goal.id)
    if json:
        return print_json(json_output.goal(goal, caller) | json_output.history(findings, waiting, timeline, caller))
    tables.plan(goal, caller)
    tables.history(findings, waiting, timeline, caller)


async def step(settings: Settings, which: str, verb: str, words: str, json: bool) -> None:
    if verb == "add" and not words.strip():
        raise Refusal('Give the new step a title, as in: betimes goal step 1 add "Book the room"')
    async with owner_in_zone(settings) as (db, caller), db.transaction():
        goal = await service.find(db, caller, which)
        if verb == "add":
            change = await steps.add(db, caller, goal, words)
        else:
            picked = steps.pick(goal, words, finished=verb == "reopen")
            change = await steps.mark(db, caller, goal, picked, steps.VERBS[verb])
    _tell(change, caller, json)


async def set_status(settings: Settings, which: str, status: GoalStatus, json: bool) -> None:
    async with owner_in_zone(settings) as (db, caller), db.transaction():
        change = await service.set_status(db, caller, await service.find(db, caller, which), status)
    _tell(change, caller, json)


async def replan(settings: Settings, which: str, words: str, json: bool) -> None:
    async with owner_in_zone(settings) as (db, caller), db.transaction():
        goal, deadline = await service.find(db, caller, which), _deadline(words, caller)
        if not deadline and goal.deadline and goal.deadline <= caller.now:
            raise Refusal("Its deadline has passed. Give a new one with --deadline.")
        change = await service.replan(db, caller, goal, deadline)
    _tell(change, caller, json, with_steps=True)


async def smaller(settings: Settings, which: str, json: bool) -> None:
    async with owner_in_zone(settings) as (db, caller), _components(settings, db) as components, db.transaction():
        with spinner("Finding a smaller step"):
            change = await steps.make_smaller(db, caller, components.planner, await service.find(db, caller, which))
    _tell(change, caller, json)


async def look_up(settings: Settings, which: str, json: bool) -> None:
    async with owner_in_zone(settings) as (db, caller), _components(settings, db) as components:
        goal = await service.find(db, caller, which)
        with spinner("Researching"):
            finding = await components.researcher.research(caller, goal, "request")
    if finding.problem:
        raise Refusal(f"The search failed: {finding.problem}")
    if json:
        return print_json(json_output.finding(finding, caller))
    tables.finding(finding)


def _deadline(words: str, caller: Caller) -> datetime | None:
    deadline = service.deadline_from(words, caller)
    if deadline and deadline <= caller.now:
        raise Refusal("That deadline has passed. Give one that is still to come.")
    return deadline


def _tell(change: service.Change, caller: Caller, json: bool, *, with_steps: bool = False) -> None:
    """Call once the change is committed."""
    if json:
        return print_json(json_output.goal(change.goal, caller) | {"change": change.what})
    tables.changed(change.what, change.goal, caller, with_steps=with_steps)
