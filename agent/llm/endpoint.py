"""HTTP requests to one model on one server, with size limits, a timeout and retries."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx
import stamina

from agent.llm import failures
from agent.llm.failures import NOT_AN_ANSWER, Failure
from core.http import Http
from core.model import ModelError

Json = dict[str, Any]
T = TypeVar("T")

ATTEMPTS = 3
MAX_WAIT = 5.0  # Someone is waiting, and the fallback may be free.
MAX_BYTES = 8_000_000  # A stream spends some 250 bytes on each token.
_CONNECT_SECONDS = 5


@dataclass(frozen=True)
class Endpoint:
    http: Http
    url: str = field(repr=False)
    model: str
    key: str | None = field(default=None, repr=False)
    seconds: float = 120
    settings: str = "BETIMES_LLM"  # The prefix of its settings' names, for error messages.

    async def with_retries(self, attempt: Callable[[], Awaitable[T]], seconds: float | None = None) -> T:
        """Run `attempt` until it succeeds, fails for good, or the time is up."""
        # Left alone, stamina logs every retry, with the exception. The caller logs the outcome.
        stamina.instrumentation.set_on_retry_hooks(())
        seconds = self.seconds if seconds is None else seconds
        try:
            async with asyncio.timeout(seconds):
                async for each in stamina.retry_context(
                    on=_should_retry, attempts=ATTEMPTS, timeout=None, wait_initial=0.3, wait_max=1, wait_jitter=0.2
                ):
                    with each:
                        result = await attempt()
        except TimeoutError:
            problem = f"gave no full answer in {seconds:.4g} s. Raise BETIMES_LLM_TIMEOUT_SECONDS, or change {{model}}"
        except Failure as failure:
            problem = str(failure)
        else:
            return result
        names = {name: f"{self.settings}_{name.upper()}" for name in ("url", "key", "model")}
        server = urlsplit(self.url).netloc.rpartition("@")[2]
        raise ModelError(f"The model server at {server} {problem.format_map(names)}.")

    async def is_ollama(self) -> bool:
        """Ask a server on plain HTTP, as Ollama is, for its version. One behind TLS is known by its first answer."""
        if not self.url.startswith("http://"):
            return False
        with suppress(httpx.HTTPError, httpx.InvalidURL, ValueError, TypeError):
            response = await self.http.client.get(
                f"{self.url.removesuffix('/v1')}/api/version", timeout=_CONNECT_SECONDS
            )
            return set(response.json()) == {"version"}
        return False

    async def post(self, path: str, body: Json, take: Callable[[Json], None]) -> bool:
        """Send a request and pass `take` each streamed event, or the whole answer. Return whether [DONE] was seen."""
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {self.key}"} if self.key else {})
        try:
            async with self.http.client.stream(
                "POST",
                self.url + path,
                content=json.dumps({"model": self.model, **body}),  # As ASCII, which half an emoji can't break.
                headers=headers,
                timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
            ) as response:
                if not response.is_success:
                    error_text = b" ".join([line async for line in _lines(response)]).decode(errors="replace")
                    raise failures.refused(response.status_code, error_text, _retry_after(response))
                return await _read(response, take)
        except (httpx.ConnectError, httpx.TimeoutException, httpx.ProxyError, httpx.InvalidURL) as error:
            transient = isinstance(error, httpx.ConnectError)
            raise Failure("can't be reached. Check that it is running, and {url}", transient=transient) from None
        except httpx.HTTPError:
            raise failures.cut_off() from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            # JSON of any shape may come, and checking each field would bury the readers.
            raise Failure(NOT_AN_ANSWER, transient=True) from None


def _should_retry(error: BaseException) -> bool | float:
    """Tell stamina whether to retry, or how many seconds to wait first."""
    if not (isinstance(error, Failure) and error.transient):
        return False
    # Coming back sooner than asked would only prolong a limit.
    return error.wait is None or (error.wait <= MAX_WAIT and error.wait)


def _retry_after(response: httpx.Response) -> float | None:
    try:
        return max(0.1, float(response.headers["Retry-After"]))
    except (KeyError, ValueError):
        return None


async def _read(response: httpx.Response, take: Callable[[Json], None]) -> bool:
    """Pass `take` the response's events, and return whether [DONE] was seen.

    Only the body shows whether it is a stream: servers ignore the request, and proxies mislabel the answer.
    """
    streamed = False
    plain = []
    async for line in _lines(response):
        if not line.startswith(b"data:"):
            if not line.startswith((b":", b"event:")):
                plain.append(line)
        elif (data := line[5:].strip()) == b"[DONE]":
            return True
        elif data:
            streamed = True
            take(_event(data))
    if not streamed:
        take(_event(b"\n".join(plain)))
    return False


def _event(data: bytes) -> Json:
    event: Json = json.loads(data)
    failures.check(event)
    return event


async def _lines(response: httpx.Response) -> AsyncIterator[bytes]:
    """Yield the body's lines, up to MAX_BYTES. httpx's reader has no limit, and can split inside a JSON string."""
    size, rest = 0, b""
    async for chunk in response.aiter_bytes():
        if (size := size + len(chunk)) > MAX_BYTES:
            raise Failure(failures.TOO_LONG)
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            yield line
    yield rest
