"""Search through DuckDuckGo's HTML page, which needs no key but is not a stable API."""

import asyncio
from urllib.parse import parse_qs, urlsplit

from agent.web.backend import Hit, SearchBlocked, endpoint, retry_after
from core.http import Http

_BLOCKED = "DuckDuckGo is blocking my searches. Whoever runs this bot can avoid that with a Tavily key or SearXNG."


class DuckDuckGo:
    name = "DuckDuckGo"
    rate = (3, 6)

    def __init__(self, http: Http, root: str) -> None:
        self._http = http
        self._url = endpoint(root, "/html/")

    async def find(self, query: str, news: bool) -> list[Hit]:
        # This page has no news section. The past week is the nearest thing.
        form = {"q": query, "df": "w"} if news else {"q": query}
        response = await self._http.client.post(self._url, data=form)
        if response.status_code in (202, 403, 418, 429):
            raise SearchBlocked(_BLOCKED, retry_after(response))
        return await asyncio.to_thread(_hits, response.raise_for_status().text)


def _hits(html: str) -> list[Hit]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(html)
    # Detect a CAPTCHA by its elements, not its words, since the page echoes the query.
    if page.css('form#challenge-form, [class*="anomaly-modal"]'):
        raise SearchBlocked(_BLOCKED)
    hits = []
    for result in page.css("div.web-result:not(.result--ad)"):
        links, snippets = result.css("a.result__a"), result.css(".result__snippet")
        if links and (url := _target(links[0].attributes.get("href") or "")):
            hits.append(Hit(links[0].text(), url, snippets[0].text() if snippets else ""))
    if not hits and not page.css(".no-results, .result--no-result"):
        raise ValueError("neither results nor a notice that there are none")
    return hits


def _target(href: str) -> str | None:
    """Return the URL that a link really leads to, or None for an advertisement."""
    try:
        parts = urlsplit(href)
    except ValueError:
        return None
    if not parts.hostname or f".{parts.hostname}".endswith(".duckduckgo.com"):
        if parts.path == "/y.js":
            return None
        if wrapped := parse_qs(parts.query).get("uddg"):
            return _target(wrapped[0])
    return href
