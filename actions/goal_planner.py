"""A model's help with plans. It is optional at every point: slow, absent or wrong all come to None."""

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
from core.message import clip
from core.model import ModelError
from core.user import Caller
from storage.goals import Goal, Step

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 45
_MAX_RISKS = 4
_EFFORT = 0.1, 365

Wanted = TypeVar("Wanted", bound=BaseModel)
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
        found = await self._ask(caller, Prompt(prompt_text("decomposition"), _described(goal, caller)), Decomposition)
        if found is None:
            return None
        steps = {
            _line(step.title): Step(
                _line(step.title), caller.now, min(max(step.effort_days, _EFFORT[0]), _EFFORT[1]), _line(step.reason)
            )
            for step in found.steps
        }
        risks = tuple(filter(None, map(_line, found.risks or ())))[:_MAX_RISKS]
        return Plan(tuple(steps.values()), risks, _line(found.first_action))

    async def smaller(self, goal: Goal, step: Step, caller: Caller) -> str | None:
        prompt = Prompt(prompt_text("smaller"), f"{_described(goal, caller)}\nStep: {step.title}")
        found = await self._ask(caller, prompt, Smaller)
        return _line(found.title) if found and found.title.casefold() != step.title.casefold() else None

    async def _ask(self, caller: Caller, prompt: Prompt, shape: type[Wanted]) -> Wanted | None:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return await self.gateway.structured(caller, prompt, shape)
        except (ModelError, TimeoutError) as error:
            log.info("No help from the model with a plan: %s", str(error) or "it took too long")
            return None


def _described(goal: Goal, caller: Caller) -> str:
    lines = [
        f"Goal: {goal.title} ({messages.due(goal, caller)})",
        goal.description,
        goal.motivation and f"Why: {goal.motivation}",
    ]
    return "\n".join(filter(None, lines))


def _line(text: str | None) -> str:
    return clip(" ".join((text or "").split()), MAX_TITLE_LENGTH)
