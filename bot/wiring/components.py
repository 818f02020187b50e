"""Puts the tools and the model together from the settings."""

from dataclasses import dataclass
from functools import partial

from actions.goal_planner import ModelGoalPlanner
from actions.place_reminders import PlaceReminders
from actions.research import Researcher
from actions.tools.calendar import calendar_tools
from actions.tools.goals import GoalTools
from actions.tools.location import FollowingTools
from actions.tools.maps import LookingTools
from actions.tools.memory import memory_tools
from actions.tools.reminders import ReminderTools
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
from core.notification import Notify
from geo import visit_log
from geo.services import GeoServices
from language.when.arrival import arrival_time
from language.when.past import moment_or_period_in, period_in
from proactive.notify import notify
from proactive.tasks import TaskRunner
from proactive.tick import Ticker
from storage.database import Database

_SHORTEST_TURN_SECONDS = 60


@dataclass(frozen=True)
class Components:
    toolbox: Toolbox
    budget: Budget
    researcher: Researcher
    geo: GeoServices | None
    feeds: Feeds
    notify: Notify
    tasks: TaskRunner
    ticker: Ticker
    # None where no model is set up:
    assistant: Assistant | None
    planner: ModelGoalPlanner | None


def build_components(settings: Settings, db: Database, http: Http, clock: Clock) -> Components:
    meter = Meter(db, Budget(settings.llm_daily_calls, settings.llm_daily_tokens))
    speak = partial(notify, db, settings.defaults)
    geo = build_geo(settings, db, http, clock, speak)
    recall = Recall(db, build_embedder(settings, http), partial(visit_log.recalled, db) if geo else None)
    search = build_search(settings, http, clock)
    web = build_web_tools(settings, http, search)
    if grounding := build_grounding(settings, http):
        web = [grounded(tool, grounding, db, meter) if tool.name != "web_fetch" else tool for tool in web]
    model = build_model(settings, http)
    gateway = Gateway(db, model, meter, settings.context_tokens) if model else None
    planner = ModelGoalPlanner(gateway) if gateway else None
    at_place, places = None, []
    if geo:
        at_place = PlaceReminders(db, geo).from_words
        places = [
            *LookingTools(db, geo, arrival_time).all(),
            *FollowingTools(db, geo, arrival_time, moment_or_period_in).all(),
        ]
    own = [*ReminderTools(db, at_place).all(), *GoalTools(db, planner).all(), *memory_tools(db, recall, period_in)]
    toolbox = Toolbox(db, [*own, *calendar_tools(db), *web, *places])
    turn_seconds = max(_SHORTEST_TURN_SECONDS, 2 * settings.llm_timeout_seconds)
    assistant = Assistant(db, gateway, toolbox, recall, turn_seconds) if gateway else None
    fetcher = Fetcher(
        settings.fetch_allowed_hosts, transport=http.transport, max_bytes=MAX_MEGABYTES * 2**20, seconds=30
    )
    feeds = Feeds(db, fetcher, speak)
    reading = Toolbox(db, [tool for tool in toolbox if not tool.writes])
    tasks = TaskRunner(db, reading, gateway, geo, turn_seconds, speak)
    planning = gateway
    if settings.planner_model and (
        other := build_model(settings.model_copy(update={"llm_model": settings.planner_model}), http)
    ):
        planning = Gateway(db, other, meter, settings.context_tokens)
    ticker = Ticker(db, settings.defaults, clock, gateway, planning)
    return Components(
        toolbox,
        meter.budget,
        Researcher(db, search, gateway, speak),
        geo,
        feeds,
        speak,
        tasks,
        ticker,
        assistant,
        planner,
    )
