"""Tavily, SearXNG, DuckDuckGo's HTML page, Gemini's grounding and plain pages, on one loopback port."""

import json
import re
from contextlib import suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, quote, quote_plus, urlsplit

from tests.standins.threaded import ThreadedServer

Answer = tuple[int, dict[str, Any] | str]  # Text is sent as a web page.

_TAVILY_FIELDS = {
    "topic": ("general", "news", "finance"),
    "search_depth": ("basic", "advanced"),
    "time_range": ("day", "week", "month", "year", "d", "w", "m", "y"),
    "max_results": range(21),
    "include_raw_content": (True, False),
}
_CHALLENGE = '<div class="anomaly-modal__mask"></div><form id="challenge-form" action="/anomaly.js"></form>'
_NO_RESULTS = '<div class="result web-result result--no-result"><div class="no-results">No results.</div></div>'
_AD = '<div class="web-result result--ad"><a class="result__a" href="https://duckduckgo.com/y.js?ad=1">Buy</a></div>'


class SearchApi(ThreadedServer):
    def __init__(self) -> None:
        self.results: list[tuple[str, str, str]] = []  # Title, address, snippet.
        self.pages: dict[str, str] = {}
        self.grounded_answer = "A grounded answer."
        self.blocked = False  # Each service refuses in its own way. Pages are still served.
        self.key: str | None = None  # The only key accepted. None accepts any, though one must be sent.
        self.queries: list[str] = []  # From every well-formed request, blocked or not.
        self.requests: list[tuple[str, dict[str, Any]]] = []  # The same, as service and parameters.
        self.fetched: list[str] = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def respond(self, method: str, target: str, headers, body: bytes) -> Answer:
        url = urlsplit(target)
        params, data = dict(parse_qsl(url.query)), None
        if headers.get_content_type() == "application/x-www-form-urlencoded":
            params |= parse_qsl(body.decode())
        elif headers.get_content_type() == "application/json":
            with suppress(ValueError):
                data = json.loads(body)
        data = data if isinstance(data, dict) else {}
        if url.path == "/search" and method == "POST":
            return self._tavily(headers.get("Authorization", ""), data)
        if url.path == "/search":
            return self._searxng(params)
        if url.path == "/html/":
            return self._duckduckgo(params)
        if method == "POST" and re.fullmatch(r"/v1beta/models/[\w.-]+:generateContent", url.path):
            return self._gemini(headers.get("x-goog-api-key", ""), data)
        self.fetched.append(target)
        page = self.pages.get(target, self.pages.get(url.path)) if method == "GET" else None
        return (404, "<h1>Not found</h1>") if page is None else (200, page)

    def _note(self, service: str, query: str, params: dict[str, Any]) -> None:
        self.queries.append(query)
        self.requests.append((service, params))

    def _listed(self) -> list[dict[str, Any]]:
        return [{"title": title, "url": url, "content": text, "score": 0.9} for title, url, text in self.results]

    def _tavily(self, authorization: str, data: dict[str, Any]) -> Answer:
        scheme, _, key = authorization.partition(" ")
        if scheme != "Bearer" or not key or self.key not in (None, key):
            return 401, {"detail": {"error": "Unauthorized: missing or invalid API key."}}
        query = data.get("query")
        known = all(value in _TAVILY_FIELDS.get(name, ()) for name, value in data.items() if name != "query")
        if not (known and isinstance(query, str) and 0 < len(query) <= 400):
            return 400, {"detail": {"error": "Invalid request."}}
        self._note("tavily", query, data)
        if self.blocked:
            return 429, {"detail": {"error": "Your request has been blocked due to excessive requests."}}
        return 200, {"query": query, "results": self._listed()[: data.get("max_results", 5)]}

    def _searxng(self, params: dict[str, str]) -> Answer:
        if params.get("format") != "json":
            return 200, "<title>SearXNG</title>"
        if not params.get("q"):
            return 400, {"error": "No query"}
        self._note("searxng", params["q"], params)
        if self.blocked:
            return 429, "Too Many Requests"
        return 200, {"query": params["q"], "results": self._listed(), "answers": [], "unresponsive_engines": []}

    def _duckduckgo(self, params: dict[str, str]) -> Answer:
        if not 0 < len(query := params.get("q", "")) < 500:
            return 200, "<title>DuckDuckGo</title>"
        self._note("duckduckgo", query, params)
        if self.blocked:
            return 202, _CHALLENGE
        results = "".join(
            f'<div class="result results_links web-result"><h2><a class="result__a" '
            f'href="//duckduckgo.com/l/?uddg={quote(url, safe="")}&amp;rut=1">{escape(title)}</a></h2>'
            f'<a class="result__snippet">{escape(text)}</a></div>'
            for title, url, text in self.results
        )
        return 200, f"<title>{escape(query)} at DuckDuckGo</title>{_AD + results if results else _NO_RESULTS}"

    def _gemini(self, key: str, data: dict[str, Any]) -> Answer:
        if not key:
            return 403, {"error": {"code": 403, "status": "PERMISSION_DENIED"}}
        if self.key not in (None, key):
            return 400, {"error": {"code": 400, "details": [{"reason": "API_KEY_INVALID"}]}}
        texts = [part.get("text") for content in data.get("contents", []) for part in content.get("parts", [])]
        if not texts or not all(texts) or set(data) - {"contents", "tools", "systemInstruction", "generationConfig"}:
            return 400, {"error": {"code": 400, "status": "INVALID_ARGUMENT"}}
        self._note("gemini", query := texts[-1], data)
        if self.blocked:
            return 429, {"error": {"code": 429, "status": "RESOURCE_EXHAUSTED"}}
        candidate = {"content": {"role": "model", "parts": [{"text": self.grounded_answer}]}, "finishReason": "STOP"}
        if {"googleSearch": {}} in data.get("tools", []):
            chip = f'<a class="chip" href="https://www.google.com/search?q={quote_plus(query)}">{escape(query)}</a>'
            candidate["groundingMetadata"] = {
                "groundingChunks": [{"web": {"uri": url, "title": title}} for title, url, _ in self.results],
                "webSearchQueries": [query],
                "searchEntryPoint": {"renderedContent": f'<style>.chip {{}}</style><div class="carousel">{chip}</div>'},
            }
        return 200, {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 40, "candidatesTokenCount": 12}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, answer = self.server.api.respond(self.command, self.path, self.headers, body)
        is_page = isinstance(answer, str)
        payload = (answer if is_page else json.dumps(answer)).encode()
        with suppress(OSError):  # a client hangs up on a page that is too long
            self.send_response(status)
            self.send_header("Content-Type", "text/html; charset=utf-8" if is_page else "application/json")
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)

    do_GET = do_POST

    def log_message(self, format: str, *args: object) -> None:
        pass
