"""Asks a model to plan a goal or shrink a step. A slow, failed or invalid answer gives None."""

import asyncio
import logging
from dataclasses import dataclass
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, StringConstraints

from agenda.goals import messages
from agenda.goals.plan import Plan
from agenda.goals.service import MAX_STEPS, MAX_TITLE_LENGTH
from agent.gateway import Gateway
from agent.prompt import Prompt, prompt_text
from core.base_model import Schema
from core.i18n import ENGLISH, speaking
from core.message import clip
from core.model import ModelError
from core.user import Caller
from storage.goals import Goal, Step

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 45
_MAX_RISKS = 4
_MIN_EFFORT_DAYS, _MAX_EFFORT_DAYS = 0.1, 365

AnswerType = TypeVar("AnswerType", bound=BaseModel)
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=2)]


class PlannedStep(Schema):
    title: Title
    reason: str | None = None
    effort_days: float = Field(ge=0, allow_inf_nan=False)


class Decomposition(Schema):
    steps: list[PlannedStep] = Field(min_length=2, max_length=MAX_STEPS)
    risks: list[str] | None = None
    first_action: str | None = None


class Smaller(Schema):
    title: Title


@dataclass(frozen=True)
class ModelGoalPlanner:
    gateway: Gateway

    async def decompose(self, goal: Goal, caller: Caller) -> Plan | None:
        found = await self._ask(
            caller, Prompt(prompt_text("decomposition"), _describe_goal(goal, caller)), Decomposition
        )
        if found is None:
            return None
        steps = {}  # By title, which drops duplicates.
        for step in found.steps:
            title, effort = _one_line(step.title), min(max(step.effort_days, _MIN_EFFORT_DAYS), _MAX_EFFORT_DAYS)
            steps[title] = Step(title, caller.now, effort, _one_line(step.reason))
        risks = tuple(filter(None, map(_one_line, found.risks or ())))[:_MAX_RISKS]
        return Plan(tuple(steps.values()), risks, _one_line(found.first_action))

    async def smaller(self, goal: Goal, step: Step, caller: Caller) -> str | None:
        prompt = Prompt(prompt_text("smaller"), f"{_describe_goal(goal, caller)}\nStep: {step.title}")
        found = await self._ask(caller, prompt, Smaller)
        return _one_line(found.title) if found and found.title.casefold() != step.title.casefold() else None

    async def _ask(self, caller: Caller, prompt: Prompt, shape: type[AnswerType]) -> AnswerType | None:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return await self.gateway.structured(caller, prompt, shape)
        except (ModelError, TimeoutError) as error:
            log.info("No help from the model with a plan: %s", str(error) or "it took too long")
            return None


def _describe_goal(goal: Goal, caller: Caller) -> str:
    why = f"Why: {goal.motivation}" if goal.motivation else ""
    with speaking(ENGLISH):
        due = messages.due(goal, caller)
    return "\n".join(filter(None, [f"Goal: {goal.title} ({due})", goal.description, why]))


def _one_line(text: str | None) -> str:
    return clip(" ".join((text or "").split()), MAX_TITLE_LENGTH)
