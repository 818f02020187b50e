"""The entry point for model calls: adds the anchor, fits the prompt to the context and enforces the budget."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from agent.anchor import anchor
from agent.prompt import ANSWER_TOKENS, Prompt, entry_size, fit, size_of
from core.errors import first_problem
from core.model import CannotSee, Model, ModelError, ModelRequest, PromptMessage
from core.user import Caller, Origin
from storage import usage
from storage.database import Database

log = logging.getLogger(__name__)

AnswerT = TypeVar("AnswerT", bound=BaseModel)

# Calls under way at once. Each origin has its own bound, so that background work can't keep a person waiting.
_MAX_CONCURRENT = {Origin.USER: 64, Origin.REMINDER: 2, Origin.PLANNER: 2, Origin.MEMORY: 1, Origin.TASK: 2}
_THINKING_TOKENS = 16384  # For a second try, where the first was all thinking.


class BudgetSpent(ModelError):
    pass


@dataclass(frozen=True)
class Budget:
    """The most calls and tokens that one user may spend in a local day."""

    calls: int
    tokens: int


class Meter:
    def __init__(self, db: Database, budget: Budget) -> None:
        self._db = db
        self.budget = budget
        self._slots = {origin: asyncio.Semaphore(bound) for origin, bound in _MAX_CONCURRENT.items()}

    @asynccontextmanager
    async def call(self, caller: Caller) -> AsyncIterator[list[int]]:
        """Check the budget and count one call. The caller puts its input and output tokens in the yielded list."""
        day = caller.local.date()
        async with self._slots[caller.origin]:
            used = await usage.since(self._db, caller.user_id, day)
            if sum(u.calls for u in used) >= self.budget.calls or sum(u.tokens for u in used) >= self.budget.tokens:
                raise BudgetSpent("Today's budget for the model is spent.")
            spent = [0, 0]
            try:
                yield spent
            finally:
                await usage.add(self._db, caller.user_id, day, caller.origin.value, 1, *spent)


class Gateway:
    def __init__(self, db: Database, model: Model, meter: Meter, context_tokens: int) -> None:
        self._db = db
        self._model = model
        self._meter = meter
        self.context_tokens = context_tokens
        self._problem: str | None = None

    async def complete(
        self,
        caller: Caller,
        prompt: Prompt,
        on_text: Callable[[str], None] | None = None,
        shape: type[BaseModel] | None = None,
    ) -> PromptMessage:
        request = fit(prompt, await anchor(self._db, caller), self.context_tokens)
        request = replace(request, schema=shape.model_json_schema()) if shape else request
        answer = await self._call(caller, request, on_text)
        if answer.cut_off and not (answer.content or answer.calls) and request.max_tokens == ANSWER_TOKENS:
            answer = await self._call(caller, replace(request, max_tokens=_THINKING_TOKENS), on_text)
        if answer.cut_off:
            log.warning("The model ran out of room for its answer. If it thinks first, lower BETIMES_LLM_EFFORT.")
        return answer

    async def _call(
        self, caller: Caller, request: ModelRequest, on_text: Callable[[str], None] | None
    ) -> PromptMessage:
        async with self._meter.call(caller) as spent:
            try:
                answer = await self._model.complete(request, on_text)
            except ModelError as error:
                self._log_outage(None if isinstance(error, CannotSee) else str(error))
                raise
            spent[:] = answer.input_tokens or size_of(request), answer.output_tokens or entry_size(answer.entry)
        self._log_outage(None)
        return answer.entry

    async def structured(self, caller: Caller, prompt: Prompt, shape: type[AnswerT]) -> AnswerT:
        """Return the model's answer parsed as `shape`. If a user is waiting, an invalid one is retried once."""
        for _ in range(2 if caller.origin == Origin.USER else 1):
            answer = await self.complete(caller, prompt, shape=shape)
            try:
                return shape.model_validate(json_in(answer.content))
            except ValidationError as error:
                complaint = f"That won't do: {first_problem(error)} Answer with the JSON object alone."
                rounds = PromptMessage("assistant", answer.content or "?"), PromptMessage("user", complaint)
                prompt = replace(prompt, rounds=rounds)
        raise ModelError("The model's answer was not of the form that was asked for.")

    def _log_outage(self, problem: str | None) -> None:
        """Log an outage once, and its end once."""
        if problem and problem != self._problem:
            log.warning("The model failed: %s", problem)
        elif self._problem and not problem:
            log.info("The model is answering again.")
        self._problem = problem


def json_in(text: str) -> object:
    """Return the first JSON object in the text, or None. Models put code fences and remarks around it."""
    try:
        return json.JSONDecoder().raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError):
        return None
