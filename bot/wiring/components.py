"""Builds the services, the tools and the model's gateways from the settings."""

from dataclasses import dataclass
from functools import partial

from actions.context import Services
from actions.goal_planner import ModelGoalPlanner
from actions.research import Researcher
from actions.tools.all import build_tools
from agenda.calendar.feeds import Feeds
from agenda.calendar.parse import MAX_MEGABYTES
from agent.assistant import Assistant
from agent.gateway import Budget, Gateway, Meter
from agent.memory.recall import Recall
from agent.toolbox import Toolbox
from agent.web.grounded_tool import grounded
from bot.settings import Settings
from bot.wiring.maps import build_geo
from bot.wiring.models import build_embedder, build_model
from bot.wiring.web import build_grounding, build_search, build_web_tools
from core.clock import Clock
from core.fetch import Fetcher
from core.http import Http
from core.model import Model
from geo import visit_log
from proactive import explain
from proactive.notify import notify
from proactive.tasks import TaskRunner
from proactive.tick import Ticker
from storage.database import Database

_MIN_TURN_SECONDS = 60


@dataclass(frozen=True)
class Components:
    services: Services
    toolbox: Toolbox
    tasks: TaskRunner
    ticker: Ticker
    assistant: Assistant | None  # None where no model is set up.


def build_components(
    settings: Settings, db: Database, http: Http, clock: Clock, model: Model | None = None
) -> Components:
    meter = Meter(db, Budget(settings.llm_daily_calls, settings.llm_daily_tokens))
    model = model or build_model(settings, http)
    gateway = planning = Gateway(db, model, meter, settings.context_tokens) if model else None
    if settings.planner_model and (
        other := build_model(settings.model_copy(update={"llm_model": settings.planner_model}), http)
    ):
        planning = Gateway(db, other, meter, settings.context_tokens)

    send = partial(notify, db, settings.defaults)
    geo, search = build_geo(settings, db, http, clock, send), build_search(settings, http, clock)
    fetcher = Fetcher(
        settings.fetch_allowed_hosts, transport=http.transport, max_bytes=MAX_MEGABYTES * 2**20, seconds=30
    )
    services = Services(
        db,
        settings.defaults,
        send,
        Feeds(db, fetcher, send),
        Recall(db, build_embedder(settings, http), partial(visit_log.recalled, db) if geo else None),
        Researcher(db, search, gateway, send),
        meter.budget,
        geo,
        ModelGoalPlanner(gateway) if gateway else None,
    )

    web = build_web_tools(settings, http, search)
    if grounding := build_grounding(settings, http):
        web = [grounded(tool, grounding, db, meter) if tool.name != "web_fetch" else tool for tool in web]
    toolbox = Toolbox(db, [*build_tools(services, web), *explain.TOOLS.bind(services)])
    turn_seconds = max(_MIN_TURN_SECONDS, 2 * settings.llm_timeout_seconds)
    tasks = TaskRunner(services, Toolbox(db, [tool for tool in toolbox if not tool.writes]), gateway, turn_seconds)
    ticker = Ticker(db, settings.defaults, clock, gateway, planning)
    assistant = Assistant(db, gateway, toolbox, services.recall, turn_seconds) if gateway else None
    return Components(services, toolbox, tasks, ticker, assistant)
