"""Puts the tools and the model together from the settings."""

from dataclasses import dataclass

from agenda.goals.tools import goal_tools
from agenda.reminders.tools import ReminderTools
from agenda.when.past import period_in
from agent.assistant import Assistant
from agent.gateway import Budget, Gateway, Meter
from agent.grounded import grounded
from agent.memory.recall import Recall
from agent.memory.tools import memory_tools
from agent.toolbox import Toolbox
from bot.models import build_embedder, build_model
from bot.settings import Settings
from bot.web import build_grounding, build_search, build_web_tools
from core.clock import Clock
from core.http import Http
from storage.database import Database

_SHORTEST_TURN_SECONDS = 60


@dataclass(frozen=True)
class Faculties:
    toolbox: Toolbox
    budget: Budget
    assistant: Assistant | None  # None where no model is set up.


def build_faculties(settings: Settings, db: Database, http: Http, clock: Clock) -> Faculties:
    meter = Meter(db, Budget(settings.llm_daily_calls, settings.llm_daily_tokens))
    recall = Recall(db, build_embedder(settings, http))
    web = build_web_tools(settings, http, build_search(settings, http, clock))
    if grounding := build_grounding(settings, http):
        web = [grounded(tool, grounding, db, meter) if tool.name != "web_fetch" else tool for tool in web]
    toolbox = Toolbox(db, [*ReminderTools(db).all(), *goal_tools(db), *memory_tools(db, recall, period_in), *web])
    model = build_model(settings, http)
    if model is None:
        return Faculties(toolbox, meter.budget, None)
    gateway = Gateway(db, model, meter, settings.context_tokens)
    turn_seconds = max(_SHORTEST_TURN_SECONDS, 2 * settings.llm_timeout_seconds)
    return Faculties(toolbox, meter.budget, Assistant(db, gateway, toolbox, recall, turn_seconds))
