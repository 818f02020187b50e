"""Goals as tools."""

from datetime import datetime

from pydantic import BaseModel, Field

from agenda import when
from agenda.goals import book, cards
from core.terms import looks_english
from core.tool import AnyTool, Nothing, Outcome, Tool, Words
from core.user import Caller
from storage import goals
from storage.database import Database


class New(BaseModel):
    title: Words
    deadline: str = Field("", description="The user's own time words, if any")


def goal_tools(db: Database) -> list[AnyTool]:
    async def add(new: New, caller: Caller) -> Outcome:
        goal = await book.add(db, caller, new.title, _deadline(new.deadline, caller))
        return Outcome(
            f"Stored goal {goal.number}, {cards.due(goal, caller)}.", cards.plan(goal, caller, undo=True), stored=True
        )

    async def show(_: Nothing, caller: Caller) -> Outcome:
        active = await goals.active(db, caller.user_id)
        return Outcome(cards.overview(active, caller).text.plain if active else "The user has no goals.")

    return [
        Tool("goal_add", "Start a goal: something big that the user wants to achieve.", New, add, writes=True),
        Tool("goal_list", "List the user's goals and their progress.", Nothing, show),
    ]


def _deadline(words: str, caller: Caller) -> datetime | None:
    """Models invent deadlines and miscount them, so the user's own words come first."""
    if words and caller.scene and looks_english(message := caller.scene.message):
        if words.casefold() in f"{message}\n{caller.scene.earlier}".casefold():
            return book.deadline_from(words, caller)
        heard = when.read(message, caller, deadline=True).schedule
        return heard.first if heard and not heard.repeat else None
    return book.deadline_from(words, caller)
