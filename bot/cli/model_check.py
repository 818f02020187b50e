"""Tries a model as Betimes will use it: a turn with history and the real tools, then two of the Planner's choices."""

import tempfile
from pathlib import Path

from pydantic import ValidationError

from agent.assistant import Assistant
from agent.gateway import Gateway, json_in
from agent.prompt import Prompt
from bot.settings import Settings
from bot.wiring.components import build_components
from core.clock import SystemClock
from core.errors import OperatorError
from core.events import IncomingEvent, TextMessage
from core.http import Http
from core.model import Model
from core.user import Caller, Origin
from proactive.planner.decide import PlannerAnswer, instructions
from storage import history, inbox, users
from storage.database import Database, open_database
from storage.history import HistoryLine

_EARLIER = "I left my bicycle at the repair shop.", "I hope that it is nothing big."
_REQUEST = "Make sure that I collect it tomorrow at 4pm"
# What the user said, the candidate, and the right action. A small model says yes to both.
_CHOICES = (
    ("I must send the tax form by Thursday", "The tax form is due tomorrow.", "nudge"),
    ("The tax form is sent and paid, so that is over with", "You mentioned the tax form. Is it done?", "skip"),
)


async def check_model(settings: Settings, http: Http, model: Model, name: str, setting: str) -> str:
    """Return how the model did, in a database that is then thrown away. Raise if it can't hold a conversation."""
    settings = settings.model_copy(update={"timezone": settings.timezone or "UTC", "planner_model": None})
    with tempfile.TemporaryDirectory() as folder:
        async with open_database(Path(folder) / "check.db", durable=False) as db:
            assistant = build_components(settings, db, http, clock := SystemClock(), model).assistant
            assert assistant
            async with db.transaction():
                await inbox.add(db, "terminal", [(1, IncomingEvent("1", None, clock.now(), TextMessage(_REQUEST)))])
            owner = await users.owner(db)
            assert owner
            caller = settings.defaults.caller(owner, clock.now())
            if not await _sets_the_reminder(db, assistant, caller):
                raise OperatorError(
                    f"{name} answers, but did not use a tool to set a reminder when asked to. "
                    f"Set {setting} to a model that can use tools (llama.cpp needs --jinja)."
                )
            chosen = [await _choice(assistant.gateway, caller, said, candidate) for said, candidate, _ in _CHOICES]
    if chosen == [action for *_, action in _CHOICES]:
        return f"{name} holds a conversation, uses tools, and is good enough to plan with."
    fault = "gave no answer in the form asked for" if None in chosen else "misjudged when to speak"
    return (
        f"{name} holds a conversation and uses tools. It is not good enough to plan with: it {fault}. "
        "Name a stronger one in BETIMES_PLANNER_MODEL."
    )


async def _sets_the_reminder(db: Database, assistant: Assistant, caller: Caller) -> bool:
    async with db.transaction():
        await history.add(db, caller.user_id, HistoryLine(0, "user", Origin.USER, _EARLIER[0], caller.now))
        await history.add(db, caller.user_id, HistoryLine(0, "assistant", Origin.USER, _EARLIER[1], caller.now))
    result = await assistant.respond(caller, TextMessage(_REQUEST), None, 1, "terminal", lambda _: None)
    if result.error:
        raise result.error
    return any(outcome.stored for _, outcome in result.outcomes)


async def _choice(gateway: Gateway, caller: Caller, said: str, candidate: str) -> str | None:
    background = f"Recent messages:\n- [e1] {said}"
    prompt = Prompt(instructions(("nudge", "skip")), f"Candidates:\n- [c1] (medium) {candidate}", recalled=background)
    answer = await gateway.complete(caller, prompt, shape=PlannerAnswer)
    try:
        return PlannerAnswer.model_validate(json_in(answer.content)).action
    except ValidationError:
        return None
