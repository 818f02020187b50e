"""Search through Tavily's API."""

from agent.web.backend import MAX_HITS, Hit, RawHit, SearchBlocked, endpoint, retry_after
from core.base_model import Schema
from core.errors import Refusal
from core.http import Http


class _Answer(Schema):
    results: list[RawHit]


class Tavily:
    name = "Tavily"
    rate = (10, 10)

    def __init__(self, http: Http, root: str, key: str) -> None:
        self._http = http
        self._url = endpoint(root, "/search")
        self._key = key

    async def find(self, query: str, news: bool) -> list[Hit]:
        body = {"query": query, "max_results": MAX_HITS, "search_depth": "basic", "topic": "general"}
        if news:
            body |= {"topic": "news", "time_range": "week"}
        response = await self._http.client.post(self._url, json=body, headers={"Authorization": f"Bearer {self._key}"})
        if response.status_code == 401:
            raise Refusal("Tavily rejected the key. Whoever runs this bot should check BETIMES_TAVILY_KEY.")
        if response.status_code == 429:
            raise SearchBlocked("Tavily is limiting my searches.", retry_after(response))
        if response.status_code in (403, 432, 433):
            raise SearchBlocked("Tavily refused the search. Whoever runs this bot should check the plan's credits.")
        results = _Answer.model_validate_json(response.raise_for_status().content).results
        return [each.hit for each in results]
