"""Web search through one back end: cached, paced, and left alone after a block."""

import asyncio
import logging
import math
from datetime import datetime, timedelta

import httpx
from aiolimiter import AsyncLimiter
from cachetools import TLRUCache

from agent.web.backend import MAX_HITS, Backend, Hit, SearchBlocked
from agent.web.urls import is_link
from core.clock import Clock
from core.errors import Refusal
from core.message import clip

log = logging.getLogger(__name__)

SECONDS = 10.0
QUERY_CHARS = 400  # Tavily's limit, and the lowest.
TITLE_CHARS = 100
SNIPPET_CHARS = 300
CACHE_SIZE = 256
CACHE_TTL = timedelta(hours=1)
NEWS_CACHE_TTL = timedelta(minutes=10)
FIRST_PAUSE = timedelta(minutes=1)
MAX_PAUSE = timedelta(hours=1)


class WebSearch:
    def __init__(self, backend: Backend, clock: Clock) -> None:
        self.name = backend.name
        self._backend = backend
        self._clock = clock
        self._limiter = AsyncLimiter(*backend.rate)
        self._cache = TLRUCache[tuple[str, bool], list[Hit], datetime](CACHE_SIZE, _expiry, clock.now)
        self._block: tuple[datetime, str] | None = None  # Until when, and why.
        self._pause = FIRST_PAUSE
        self._failing = False

    async def search(self, query: str, news: bool = False) -> list[Hit]:
        """Search the web. An empty list means that nothing was found; any failure is a Refusal."""
        query = " ".join(query.split())[:QUERY_CHARS].encode(errors="ignore").decode()
        if not query:
            raise Refusal("Tell me what to search for.")
        key = (query.casefold(), news)
        if (cached := self._cache.get(key)) is not None:
            return list(cached)
        await self._wait_for_rate_limit()
        try:
            hits = await self._query_backend(query, news)
        except Refusal as refusal:
            if not self._failing:
                log.warning("Web search is failing: %s", refusal)
            self._failing = True
            raise
        if self._failing:
            log.info("Web search works again.")
        self._failing, self._pause = False, FIRST_PAUSE
        self._cache[key] = list(hits)
        return hits

    async def _wait_for_rate_limit(self) -> None:
        if refusal := self._block_refusal():
            raise refusal
        try:
            async with asyncio.timeout(SECONDS):
                await self._limiter.acquire()
        except TimeoutError:
            raise Refusal(f"Too many searches are waiting for {self.name}. Try again in a minute.") from None
        if refusal := self._block_refusal():  # A search ahead of this one may have met a block.
            raise refusal

    def _block_refusal(self) -> Refusal | None:
        if not self._block or (left := self._block[0] - self._clock.now()) <= timedelta(0):
            return None
        minutes = math.ceil(left.total_seconds() / 60)
        return Refusal(f"{self._block[1]} Try again in {'a minute' if minutes == 1 else f'{minutes} minutes'}.")

    async def _query_backend(self, query: str, news: bool) -> list[Hit]:
        # Library errors are not chained, because their text can quote the query.
        try:
            async with asyncio.timeout(SECONDS):
                return _clean_hits(await self._backend.find(query, news))
        except SearchBlocked as block:
            if not self._block_refusal():  # Searches that were under way together count as one block.
                asked = timedelta(seconds=min(block.seconds, MAX_PAUSE.total_seconds()))
                self._block = (self._clock.now() + max(self._pause, asked), str(block))
                self._pause = min(self._pause * 2, MAX_PAUSE)
            raise self._block_refusal() or block from None
        except (TimeoutError, httpx.TimeoutException):
            problem = "took too long to answer"
        except httpx.HTTPStatusError as error:
            problem = f"answered with HTTP {error.response.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL):
            problem = "can't be reached"
        except ValueError:
            problem = "sent an answer I can't read"
        raise Refusal(f"{self.name} {problem}, so the search failed. Try again later.")


def _expiry(key: tuple[str, bool], hits: list[Hit], now: datetime) -> datetime:
    _, news = key
    return now + (CACHE_TTL if hits and not news else NEWS_CACHE_TTL)


def _clean_hits(found: list[Hit]) -> list[Hit]:
    """Return the first few distinct hits that have a web address, with their text shortened."""
    hits: dict[str, Hit] = {}
    for hit in found:
        url = hit.url.strip().replace(" ", "%20")
        if is_link(url):
            title, snippet = " ".join(hit.title.split()), " ".join(hit.snippet.split())
            hits.setdefault(url, Hit(clip(title or url, TITLE_CHARS), url, clip(snippet, SNIPPET_CHARS)))
    if found and not hits:
        raise ValueError("no result has a web address")
    return list(hits.values())[:MAX_HITS]
