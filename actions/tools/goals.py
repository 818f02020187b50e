"""Goals as tools."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from actions import steps
from agenda.goals import messages, service
from agenda.goals.plan import GoalPlanner
from core.base_model import Schema
from core.errors import Refusal
from core.message import button, say
from core.tool import AnyTool, Nothing, Outcome, Tool, Words
from core.user import Caller
from language import when
from language.keywords import looks_english
from storage import goals
from storage.database import Database

Deadline = Annotated[str, Field(description="The user's own time words, if any")]
Which = Annotated[Words, Field(description="Its number or title")]

_STATUSES: dict[str, goals.GoalStatus] = {"pause": "paused", "resume": "active", "complete": "done", "fail": "failed"}


class New(Schema):
    title: Words
    deadline: Deadline = ""
    motivation: str = ""


class Update(Schema):
    goal: Which
    action: Literal["pause", "resume", "complete", "fail", "replan"]
    deadline: Deadline = ""


class StepUpdate(Schema):
    goal: Which
    action: Literal["done", "skip", "start", "reopen", "add"]
    step: Words | Literal[""] = Field("", description="Its number or title; default: the next")


class GoalTools:
    def __init__(self, db: Database, planner: GoalPlanner | None) -> None:
        self._db = db
        self._planner = planner

    def all(self) -> list[AnyTool]:
        return [
            Tool(
                "goal_add", "Start a goal: something big that the user wants to achieve.", New, self._add, writes=True
            ),
            Tool("goal_list", "List the user's goals and their progress.", Nothing, self._list),
            Tool("goal_update", "Change a whole goal.", Update, self._update, writes=True, ask_first=self._offer),
            Tool("goal_step", "Tick off or add a step of a goal.", StepUpdate, self._step, writes=True),
        ]

    async def _add(self, new: New, caller: Caller) -> Outcome:
        for twin in await goals.listed(self._db, caller.user_id):
            if twin.title.casefold() == new.title.casefold():
                return Outcome(f"That is goal {twin.number} already.", stored=True)
        deadline = _deadline(new.deadline, caller)
        goal = await service.add(self._db, caller, self._planner, new.title, deadline, motivation=new.motivation)
        return Outcome(
            f"Stored goal {goal.number}, {messages.due(goal, caller)}.", messages.created(goal, caller), stored=True
        )

    async def _list(self, _: Nothing, caller: Caller) -> Outcome:
        known = await goals.listed(self._db, caller.user_id)
        return Outcome(
            "\n\n".join(messages.plan(goal, caller).text.plain for goal in known) or "The user has no goals."
        )

    async def _update(self, update: Update, caller: Caller) -> Outcome:
        goal = await service.find(self._db, caller, update.goal)
        if update.action != "replan":
            return _changed(await service.set_status(self._db, caller, goal, _STATUSES[update.action]), caller)
        deadline = _deadline(update.deadline, caller)
        if update.deadline and deadline is None:
            raise Refusal("That deadline is not what the user said. Ask them for it.")
        return _changed(await service.replan(self._db, caller, goal, deadline), caller)

    async def _offer(self, update: Update, caller: Caller) -> Outcome:
        if update.action not in ("complete", "fail"):
            return await self._update(update, caller)
        goal, status = await service.find(self._db, caller, update.goal), _STATUSES[update.action]
        offer = say(
            f"Shall I mark “{goal.title}” as {status}?", buttons=[[button("Yes", f"goal_{update.action}", goal.id)]]
        )
        return Outcome("Nothing is changed yet. The user has been asked to confirm with a button.", offer)

    async def _step(self, update: StepUpdate, caller: Caller) -> Outcome:
        goal = await service.find(self._db, caller, update.goal)
        if update.action == "add":
            return _changed(await steps.add(self._db, caller, goal, update.step), caller)
        step = steps.pick(goal, update.step, finished=update.action == "reopen")
        return _changed(await steps.mark(self._db, caller, goal, step, steps.VERBS[update.action]), caller)


def _changed(change: service.Change, caller: Caller) -> Outcome:
    return Outcome(
        f"{change.what}. {messages.progress_and_next(change.goal, caller)}",
        messages.changed(change, caller),
        stored=True,
    )


def _deadline(words: str, caller: Caller) -> datetime | None:
    """Models invent deadlines and miscount them, so the user's own words come first."""
    if words and caller.scene and looks_english(message := caller.scene.message):
        if words.casefold() in f"{message}\n{caller.scene.earlier}".casefold():
            return service.deadline_from(words, caller)
        heard = when.read(message, caller, deadline=True).schedule
        return heard.first if heard and not heard.repeat else None
    return service.deadline_from(words, caller)
