"""What the search back ends have in common."""

from dataclasses import dataclass
from typing import Protocol

import httpx

from core.base_model import Schema
from core.errors import Refusal

MAX_HITS = 5


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    snippet: str


class RawHit(Schema):
    """A search result in the JSON form that SearXNG and Tavily share."""

    url: str | None = None
    title: str | None = None
    content: str | None = None

    @property
    def hit(self) -> Hit:
        return Hit(self.title or "", self.url or "", self.content or "")


class SearchBlocked(Refusal):
    """The service wants no more requests for now. Leave it alone, for `seconds` if it said how long."""

    def __init__(self, cause: str, seconds: float = 0) -> None:
        super().__init__(cause)
        self.seconds = seconds


class Backend(Protocol):
    name: str
    rate: tuple[int, int]  # So many requests in so many seconds.

    async def find(self, query: str, news: bool) -> list[Hit]:
        """Return the hits. Raise Refusal, an httpx error, or ValueError for an answer that can't be read."""


def endpoint(root: str, path: str) -> str:
    """Join `root` and `path`, unless the operator's URL already ends in the path."""
    return root.rstrip("/").removesuffix(path.rstrip("/")) + path


def retry_after(response: httpx.Response) -> float:
    seconds = response.headers.get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else 0
