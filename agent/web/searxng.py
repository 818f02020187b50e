"""Search through the operator's SearXNG."""

from agent.web.backend import Hit, RawHit, SearchBlocked, endpoint, retry_after
from core.base_model import Schema
from core.errors import Refusal
from core.http import Http


class _Answer(Schema):
    results: list[RawHit]
    unresponsive_engines: list[object] = []


class Searxng:
    name = "SearXNG"
    rate = (5, 5)

    def __init__(self, http: Http, root: str) -> None:
        self._http = http
        self._url = endpoint(root, "/search")

    async def find(self, query: str, news: bool) -> list[Hit]:
        # No time range for news: SearXNG would skip every engine that lacks one.
        params = {"q": query, "format": "json", "categories": "news" if news else "general"}
        response = await self._http.client.get(self._url, params=params)
        if response.status_code == 403:
            raise Refusal("SearXNG refused the search. Whoever runs it should add json to search.formats.")
        if response.status_code == 429:
            raise SearchBlocked("SearXNG's limiter is blocking my searches.", retry_after(response))
        answer = _Answer.model_validate_json(response.raise_for_status().content)
        if not answer.results and answer.unresponsive_engines:
            # No back-off: SearXNG suspends such engines itself, and the others may answer the next query.
            raise Refusal("Some of SearXNG's engines did not answer, so the search failed. Try again later.")
        return [each.hit for each in answer.results]
