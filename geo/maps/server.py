"""Requests to one map server, with a rate limit, a timeout and a pause after a 429. All failures are MapErrors."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Annotated

import httpx
from aiolimiter import AsyncLimiter
from pydantic import AfterValidator, ConfigDict, Field

from core.base_model import Schema
from core.clock import Clock
from core.http import Http
from core.i18n import ENGLISH, LazyText, _, current_language, lazy, speaking
from core.message import clip
from geo.maps.types import MapError, NoRoute

log = logging.getLogger(__name__)

SECONDS = 10.0
MIN_PAUSE = 30  # Seconds, as Overpass asks.
MAX_PAUSE = 3600

Parameters = Mapping[str, str | int | Sequence[str]]
Latitude = Annotated[float, Field(ge=-90, le=90)]
Longitude = Annotated[float, Field(ge=-180, le=180)]
Amount = Annotated[float, Field(ge=0, le=1e9)]
# Anyone can edit the map, so its text is kept to one short line.
Label = Annotated[str, AfterValidator(lambda text: clip(" ".join(text.split()), 80))]


class ServerFault(Exception):
    """A server's answer shows that it is not working. `lookup` words the problem, whose `{service}` is its name."""

    def __init__(self, problem: LazyText) -> None:
        self.problem = problem


class MapResponse(Schema):
    model_config = ConfigDict(allow_inf_nan=False)


@dataclass
class MapServer:
    name: LazyText
    url: str = field(repr=False)
    http: Http
    clock: Clock
    limiter: AsyncLimiter
    _blocked_until: datetime | None = None
    _failing: bool = False

    @asynccontextmanager
    async def lookup(self) -> AsyncIterator[None]:
        """Wrap one look-up, from waiting to parsing, in the timeout, and turn its failures into MapError."""
        status = 0
        try:
            async with asyncio.timeout(SECONDS):
                yield
        except NoRoute:
            self._log_outage(None)
            raise
        except ServerFault as fault:
            problem = fault.problem
        except (TimeoutError, httpx.TimeoutException):
            # Translators: {service} is a name such as "The geocoder (Photon)", here and in like messages.
            problem = lazy("{service} took too long to answer.")
        except httpx.HTTPStatusError as error:
            if 400 <= (status := error.response.status_code) < 500:
                problem = lazy("{service} refused the request (HTTP {status}).")
            else:
                problem = lazy("{service} is not working (HTTP {status}).")
        except (httpx.HTTPError, httpx.InvalidURL):
            problem = lazy("{service} can't be reached.")
        except ValueError:
            problem = lazy("{service} sent an answer I can't read.")
        else:
            self._log_outage(None)
            return
        self._log_outage(problem, status)
        # Not chained: a foreign error's text can quote a position or a key.
        raise MapError(_(problem, service=self.name, status=status)) from None

    async def send(
        self, path: str, params: Parameters | None = None, form: Mapping[str, str] | None = None
    ) -> httpx.Response:
        self._check_block()
        await self.limiter.acquire()
        self._check_block()  # A request ahead of this one may have met a block.
        response = await self.http.client.request(
            "POST" if form else "GET",
            self.url + path,
            params=params,
            data=form,
            # Nominatim goes by this, and gives the local name of a place that has none in the language.
            headers={"Accept-Language": current_language()},
        )
        if response.status_code == 429:
            asked = response.headers.get("Retry-After", "")
            seconds = min(max(MIN_PAUSE, float(asked) if asked.isdecimal() else 0), MAX_PAUSE)
            self._blocked_until = self.clock.now() + timedelta(seconds=seconds)
            self._check_block()
        return response

    def _check_block(self) -> None:
        if self._blocked_until and self.clock.now() < self._blocked_until:
            raise ServerFault(lazy("{service} has had too many requests and asks for a pause."))

    def _log_outage(self, problem: LazyText | None, status: int = 0) -> None:
        with speaking(ENGLISH):
            if problem and not self._failing:
                log.warning("%s", _(problem, service=self.name, status=status))
            elif self._failing and not problem:
                log.info("%s works again.", str(self.name))
        self._failing = bool(problem)
