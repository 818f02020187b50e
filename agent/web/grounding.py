"""Answers that Gemini grounds in Google Search. Its terms restrict storing them, so nothing is cached."""

import asyncio
import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, urlencode

import httpx
from pydantic import ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from agent.web.urls import is_link
from core.base_model import Schema
from core.errors import Refusal
from core.http import Http
from core.tool import Source

SECONDS = 60.0  # It searches, reads and writes before the first byte.


@dataclass(frozen=True)
class Grounded:
    text: str
    sources: tuple[Source, ...]
    suggestions: tuple[Source, ...]  # The terms require showing these to the person who asked.
    input_tokens: int
    output_tokens: int


class _Wire(Schema):
    model_config = ConfigDict(alias_generator=to_camel)


class _Part(_Wire):
    text: str = ""
    thought: bool = False


class _Content(_Wire):
    parts: list[_Part] = []


class _Web(_Wire):
    uri: str = ""
    title: str = ""


class _Chunk(_Wire):
    web: _Web = _Web()


class _EntryPoint(_Wire):
    rendered_content: str = ""


class _Metadata(_Wire):
    grounding_chunks: list[_Chunk] = []
    web_search_queries: list[str] = []
    search_entry_point: _EntryPoint = _EntryPoint()


class _Candidate(_Wire):
    content: _Content = _Content()
    grounding_metadata: _Metadata = _Metadata()


class _Usage(_Wire):
    prompt_token_count: int = 0
    tool_use_prompt_token_count: int = 0
    candidates_token_count: int = 0
    thoughts_token_count: int = 0


class _Answer(_Wire):
    candidates: list[_Candidate] = []
    usage_metadata: _Usage = _Usage()


class Grounding:
    def __init__(self, http: Http, root: str, key: str, model: str) -> None:
        root = re.sub(r"/v1beta(/openai|/models(/[^/]+)?)?$", "", root.rstrip("/"))
        self._http = http
        self._url = f"{root}/v1beta/models/{quote(model.removeprefix('models/'), safe='')}:generateContent"
        self._key = key

    async def answer(self, question: str, anchor: str) -> Grounded:
        answer = await self._ask([text for text in (anchor, question) if text])
        candidate = answer.candidates[0] if answer.candidates else _Candidate()
        text = "".join(part.text for part in candidate.content.parts if not part.thought).strip()
        if not text:
            raise Refusal("Gemini gave no answer to that. Try putting it another way.")
        found, usage = candidate.grounding_metadata, answer.usage_metadata
        rendered = found.search_entry_point.rendered_content
        suggestions = await asyncio.to_thread(_suggestion_links, rendered) if rendered else ()
        searches = (
            (each, f"https://www.google.com/search?{urlencode({'q': each})}") for each in found.web_search_queries
        )
        return Grounded(
            text,
            _links((chunk.web.title, chunk.web.uri) for chunk in found.grounding_chunks),
            suggestions or _links(searches),
            usage.prompt_token_count + usage.tool_use_prompt_token_count,
            usage.candidates_token_count + usage.thoughts_token_count,
        )

    async def _ask(self, texts: list[str]) -> _Answer:
        contents = [{"role": "user", "parts": [{"text": text} for text in texts]}]
        body = {"contents": contents, "tools": [{"googleSearch": {}}]}
        try:
            async with asyncio.timeout(SECONDS):
                response = await self._http.client.post(
                    self._url, json=body, headers={"x-goog-api-key": self._key}, timeout=SECONDS
                )
            if not response.is_success:
                raise Refusal(_problem(response))
            return _Answer.model_validate_json(response.content)
        except (TimeoutError, httpx.TimeoutException):
            raise Refusal("Gemini took too long to answer. Try again later.") from None
        except (httpx.HTTPError, httpx.InvalidURL):
            raise Refusal("Gemini can't be reached. Try again later.") from None
        except ValidationError:
            raise Refusal("Gemini sent an answer I can't read. Try again later.") from None


def _problem(response: httpx.Response) -> str:
    status = response.status_code
    if status in (401, 403) or "API_KEY_INVALID" in response.text:  # A wrong key comes as a 400.
        return "Gemini rejected the key. Whoever runs this bot should check BETIMES_GEMINI_KEY."
    if status in (400, 404):
        return f"Gemini refused the search (HTTP {status}). Whoever runs this bot should check BETIMES_GEMINI_MODEL."
    if status == 429:
        return "Gemini's quota is used up for now. Try again later."
    return f"Gemini answered with HTTP {status}. Try again later."


def _suggestion_links(html: str) -> tuple[Source, ...]:
    from selectolax.lexbor import LexborHTMLParser

    links = LexborHTMLParser(html).css("a[href]")
    return _links((link.text(), link.attributes["href"] or "") for link in links if link.text().strip())


def _links(pairs: Iterable[tuple[str, str]]) -> tuple[Source, ...]:
    return tuple({url: Source(" ".join(title.split()) or url, url) for title, url in pairs if is_link(url)}.values())
