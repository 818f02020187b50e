"""Builds search, grounding and the web tools from the settings."""

from agent.web.backend import Backend
from agent.web.duckduckgo import DuckDuckGo
from agent.web.grounding import Grounding
from agent.web.search import WebSearch
from agent.web.searxng import Searxng
from agent.web.tavily import Tavily
from agent.web.tools import web_tools
from bot.settings import Settings
from core.clock import Clock, SystemClock
from core.fetch import Fetcher
from core.http import Http
from core.tool import AnyTool


def build_search(settings: Settings, http: Http, clock: Clock | None = None) -> WebSearch:
    """Build the search on one back end, with no fallback: queries go only where the operator chose."""
    backend: Backend
    if settings.tavily_key:
        backend = Tavily(http, settings.tavily_url, settings.tavily_key.get_secret_value())
    elif settings.searxng_url:
        backend = Searxng(http, settings.searxng_url)
    else:
        backend = DuckDuckGo(http, settings.duckduckgo_url)
    return WebSearch(backend, clock or SystemClock())


def build_grounding(settings: Settings, http: Http) -> Grounding | None:
    if not (settings.gemini_search_grounding and settings.gemini_key):
        return None
    return Grounding(http, settings.gemini_url, settings.gemini_key.get_secret_value(), settings.gemini_model)


def build_web_tools(settings: Settings, http: Http, search: WebSearch) -> list[AnyTool]:
    return web_tools(search, Fetcher(settings.fetch_allowed_hosts, transport=http.transport))
