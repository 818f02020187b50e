"""Puts the tools and the model together from the settings."""

from dataclasses import dataclass

from agenda.goals.tools import GoalTools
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
from proactive.coach import ModelCoach
from proactive.research import Researcher
from storage.database import Database

_SHORTEST_TURN_SECONDS = 60


@dataclass(frozen=True)
class Faculties:
    toolbox: Toolbox
    budget: Budget
    researcher: Researcher
    # None where no model is set up:
    assistant: Assistant | None
    coach: ModelCoach | None


def build_faculties(settings: Settings, db: Database, http: Http, clock: Clock) -> Faculties:
    meter = Meter(db, Budget(settings.llm_daily_calls, settings.llm_daily_tokens))
    recall = Recall(db, build_embedder(settings, http))
    search = build_search(settings, http, clock)
    web = build_web_tools(settings, http, search)
    if grounding := build_grounding(settings, http):
        web = [grounded(tool, grounding, db, meter) if tool.name != "web_fetch" else tool for tool in web]
    model = build_model(settings, http)
    gateway = Gateway(db, model, meter, settings.context_tokens) if model else None
    coach = ModelCoach(gateway) if gateway else None
    own = [*ReminderTools(db).all(), *GoalTools(db, coach).all(), *memory_tools(db, recall, period_in)]
    toolbox = Toolbox(db, [*own, *web])
    turn_seconds = max(_SHORTEST_TURN_SECONDS, 2 * settings.llm_timeout_seconds)
    assistant = Assistant(db, gateway, toolbox, recall, turn_seconds) if gateway else None
    return Faculties(toolbox, meter.budget, Researcher(db, search, gateway), assistant, coach)
