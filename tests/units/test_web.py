"""Search, grounding and the web tools, against the stand-in."""

import logging
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import httpx
import pytest

from agent.web.search import Hit
from agent.web.tools import UNTRUSTED, FetchArguments, SearchArguments
from agent.web.urls import known_url, urls_in
from bot.settings import Settings
from bot.wiring.web import build_grounding, build_search, build_web_tools
from core.clock import VirtualClock
from core.errors import Refusal
from core.http import Http
from core.tool import Source
from core.user import Caller, Scene
from tests.standins.search_api import SearchApi

NOW = datetime(2026, 3, 2, tzinfo=UTC)
TIDES = ("Tides & times", "https://sea.test/a?b=1&c=%20", "High at nine.")
BACKENDS = {"Tavily": "/search", "SearXNG": "/search", "DuckDuckGo": "/html/"}
GROUNDED = {"gemini_key": "sekret", "gemini_search_grounding": True}
each_backend = pytest.mark.parametrize("name", BACKENDS)


@pytest.fixture
def web():
    with SearchApi() as web:
        web.results = [TIDES]
        yield web


@pytest.fixture
async def http():
    yield (http := Http())
    await http.aclose()


def settings(web, name="DuckDuckGo", path="", **more):
    urls = dict.fromkeys(("tavily_url", "duckduckgo_url", "gemini_url"), web.url + path)
    if name != "DuckDuckGo":
        urls["searxng_url"] = web.url + path
    return Settings(**urls, **({"tavily_key": "sekret"} if name == "Tavily" else {}), **more)


def canned(status, **content):
    return Http(httpx.MockTransport(lambda request: httpx.Response(status, **content)))


@each_backend
@pytest.mark.parametrize("whole", [False, True])
async def test_the_top_five_web_results_come_back(web, http, name, whole):
    web.results += [("Bad", "javascript:void(0)", ""), *((f"{n}", f"http://{n}.test/", "x" * 900) for n in range(7))]
    search = build_search(settings(web, name, BACKENDS[name] if whole else ""), http)
    hits = await search.search("tides")
    assert (search.name, hits[0], hits[1].title, len(hits[1].snippet)) == (name, Hit(*TIDES), "0", 300)
    assert len(hits) == (4 if name == "Tavily" else 5)  # Tavily sends only the five asked for.


@each_backend
async def test_news_expires_sooner(web, http, name):
    search = build_search(settings(web, name), http, clock := VirtualClock(NOW))
    for minutes in (0, 5, 15):
        clock.move_to(NOW + timedelta(minutes=minutes))
        await search.search("tides")
        await search.search("storm", news=True)
    assert web.queries == ["tides", "storm", "storm"]


@each_backend
async def test_blocked_is_not_empty_and_backs_off(web, http, name, caplog):
    caplog.set_level(logging.DEBUG, "agent")
    search = build_search(settings(web, name), http, clock := VirtualClock(NOW))
    web.blocked = True
    for seconds, wait in ((0, "a minute"), (30, "a minute"), (61, "2 minutes")):
        clock.move_to(NOW + timedelta(seconds=seconds))
        with pytest.raises(Refusal, match=f"{name}.*{wait}"):
            await search.search("anomaly-modal")
    assert [service for service, _ in web.requests] == [name.lower()] * 2
    web.blocked, web.results = False, []
    clock.move_to(NOW + timedelta(minutes=4))
    assert await search.search("anomaly-modal") == []
    assert len(caplog.records) == 2
    assert "anomaly" not in caplog.text
    assert "sekret" not in caplog.text


@each_backend
@pytest.mark.parametrize(
    ("status", "text"),
    [
        *((status, "<p>Hello</p>") for status in (200, 302, 401, 403, 500)),
        (200, "{}"),
        (200, '<form id="challenge-form"></form>'),
        (200, '{"results": [{"url": "nonsense"}]}'),
    ],
)
async def test_failure_and_rubbish_are_refusals(web, name, status, text):
    with pytest.raises(Refusal, match=name):
        await build_search(settings(web, name), canned(status, text=text)).search("tides")


async def test_searxng_with_its_engines_down_is_not_empty(web):
    http = canned(200, json={"results": [], "unresponsive_engines": [["brave", "CAPTCHA"]]})
    with pytest.raises(Refusal, match="engines"):
        await build_search(settings(web, "SearXNG"), http).search("tides")


async def test_a_grounded_answer_has_sources_and_suggestions(web, http):
    assert build_grounding(settings(web, gemini_key="sekret"), http) is None
    grounding = build_grounding(settings(web, path="/v1beta", **GROUNDED), http)
    answer = await grounding.answer("high tide", "It is Monday.")
    assert (answer.text, answer.input_tokens, answer.output_tokens) == (web.grounded_answer, 40, 12)
    assert answer.sources == (Source(*TIDES[:2]),)
    assert answer.suggestions == (Source("high tide", "https://www.google.com/search?q=high+tide"),)
    assert web.requests[0][1]["contents"][0]["parts"] == [{"text": "It is Monday."}, {"text": "high tide"}]
    web.key = "another"
    with pytest.raises(Refusal, match="GEMINI_KEY"):
        await grounding.answer("high tide", "It is Monday.")


async def test_suggestions_fall_back_to_the_queries(web):
    parts = [{"text": "Hmm", "thought": True}, {"text": "Nine."}]
    body = {"candidates": [{"content": {"parts": parts}, "groundingMetadata": {"webSearchQueries": ["a b"]}}]}
    answer = await build_grounding(settings(web, **GROUNDED), canned(200, json=body)).answer("tide", "")
    assert (answer.text, answer.suggestions) == ("Nine.", (Source("a b", "https://www.google.com/search?q=a+b"),))


async def test_the_tools_search_and_open_only_known_addresses(web, http):
    chosen = settings(web, fetch_allowed_hosts=web.url.removeprefix("http://"))
    search, _, fetch = build_web_tools(chosen, http, build_search(chosen, http))
    prose = "The harbour floods at nine and drains by three. " * 20
    web.pages["/tides"] = f"<html><title>Tides</title><body><nav>Menu</nav><article><p>{prose}</p></article></html>"
    url = f"{web.url}/tides"
    caller = Caller(1, ZoneInfo("UTC"), NOW, scene=Scene(addresses=frozenset(urls_in(f"Read {url}."))))
    assert (await search.run(SearchArguments(query="tides"), caller)).sources == (Source(*TIDES[:2]),)
    outcome = await fetch.run(FetchArguments(url=url), caller)
    assert (outcome.text, outcome.sources) == (f"{UNTRUSTED}\nTides\n{prose.strip()}", (Source("Tides", url),))
    with pytest.raises(Refusal, match="only addresses"):
        await fetch.run(FetchArguments(url=f"{url}?note=private"), caller)
    assert web.fetched == ["/tides"]
    assert await fetch.run(FetchArguments(url=url), Caller(1, ZoneInfo("UTC"), NOW)) == outcome


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("see example.com, or www.b.test/x?y=1!", {"example.com", "www.b.test/x?y=1"}),
        ("(https://w.test/Tide_(sea)).", {"https://w.test/Tide_(sea)"}),
        ("[https://a.test](https://b.test/c)", {"https://a.test", "https://b.test/c"}),
        ("nas.test:8080/a and münchen.test?", {"nas.test:8080/a", "münchen.test"}),
        ("ann.lee@mail.example.com, e.g. at 3.30pm, notes.txt, ftp://a.test", set()),
    ],
)
def test_addresses_are_found_as_typed(text, found):
    assert urls_in(text) == found


def test_a_models_spelling_leads_to_the_known_address():
    known = {"example.com/Tides"}
    assert known_url("http://WWW.example.com/%54ides/#top", known) == "https://example.com/Tides"
    for other in ("example.com", "example.com/tides", "example.com/Tides?a", "a.example.com/Tides", "http://[", ""):
        assert known_url(other, known) is None
