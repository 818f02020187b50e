"""`betimes doctor`: try each configured service once, and say how to fix what fails."""

import asyncio
import logging
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial

from telegram.error import InvalidToken, TelegramError

from agent.anchor import bare_anchor
from bot.channels.telegram.api import REFUSED_TOKEN, connect
from bot.cli.health import outbox_problems
from bot.cli.model_check import check_model
from bot.cli.proxy_check import check_proxies, proxies_in_use
from bot.runtime import status
from bot.settings import Settings
from bot.wiring.maps import build_backends
from bot.wiring.models import build_embedder, build_fallback, build_main
from bot.wiring.web import build_grounding, build_search
from core.clock import SystemClock
from core.errors import BetimesError, OperatorError, Refusal
from core.http import Http
from core.place import Point
from core.user import Preferences, User
from geo.maps.client import Backends
from geo.maps.tags import search_by_tags
from geo.maps.types import NoRoute
from storage import daily_backups, faults
from storage.database import open_database

_LANDMARKS = Point(60.1710, 24.9415), Point(60.1695, 24.9522)
_QUESTION = "What is the capital of France?"


class Off(BetimesError):
    """The service is not set up, which is no fault."""


async def _routers(maps: Backends) -> None:
    for router in maps.routers.values():
        with suppress(NoRoute):  # It works, and has a map of somewhere else.
            await router.route(*_LANDMARKS)


async def _traffic(maps: Backends) -> None:
    if maps.tomtom is None:
        raise Off("No key is set (BETIMES_TOMTOM_KEY).")
    await maps.tomtom.traffic(*_LANDMARKS)


_MAP_CHECKS: dict[str, Callable[[Backends], Awaitable[object]]] = {
    "Geocoder": lambda maps: maps.geocoder.search("Helsinki", None),
    "Routes": _routers,
    "Nearby places": lambda maps: maps.overpass.nearby(_LANDMARKS[0], search_by_tags(["amenity=cafe"]), 100, 1),
    "Weather": lambda maps: maps.open_meteo.forecast(_LANDMARKS[0], 1),
    "Traffic": _traffic,
}


async def doctor(settings: Settings) -> None:
    logging.disable(logging.WARNING)  # Each failure has its own line below.
    failed = []
    async with aclosing(Http()) as http:
        for name, check in _Checks(settings, http).all().items():
            try:
                mark, finding = "ok", await check()
            except Off as off:
                mark, finding = "off", str(off)
            except BetimesError as error:
                mark, finding = "FAIL", str(error)
                failed.append(name)
            for secret in settings.secrets:
                if len(secret) >= 8:  # A placeholder such as "ollama" is no secret, and is a word in our advice.
                    finding = finding.replace(secret, "[secret]")
            print(f"{mark:<4}  {name}: {finding}", flush=True)
    if failed:
        raise OperatorError(f"To fix: {', '.join(failed)}.")


class _Checks:
    def __init__(self, settings: Settings, http: Http) -> None:
        self._settings = settings
        self._http = http
        self._database_works = False
        nobody = User(0, None, "", "owner", None, Preferences(), blocked=False)
        self._anchor = bare_anchor(settings.defaults.caller(nobody, SystemClock().now()))

    def all(self) -> dict[str, Callable[[], Awaitable[str]]]:
        return {
            "Data folder": self._folder,
            "Daily backups": self._backups,
            "Service": self._service,
            "Outbox": self._outbox,
            **({"Proxy": check_proxies} if proxies_in_use() else {}),
            "Telegram": self._telegram,
            "Model": self._model,
            "Fallback model": self._fallback,
            "Embeddings": self._embeddings,
            "Search": self._search,
            "Gemini grounding": self._grounding,
            **{name: partial(self._map, check) for name, check in _MAP_CHECKS.items()},
        }

    async def _map(self, check: Callable[[Backends], Awaitable[object]]) -> str:
        if self._settings.no_geo:
            raise Off("Turned off (BETIMES_NO_GEO).")
        await check(build_backends(self._settings, self._http, SystemClock()))
        return "It answers."

    async def _folder(self) -> str:
        folder = self._settings.data_dir
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
                file.write(b"?")
        except OSError as error:
            raise OperatorError(f"Can't write in {folder}: {error.strerror}. Check BETIMES_DATA_DIR.") from None
        async with open_database(self._settings.database):
            await asyncio.to_thread(faults.check_thoroughly, self._settings.database)
        self._database_works = True
        return f"{folder} can be written, and the database is intact."

    async def _backups(self) -> str:
        database = self._settings.database
        if not self._settings.daily_backups:
            raise Off("Turned off (BETIMES_DAILY_BACKUPS).")
        if not daily_backups.list_backups(database):
            raise Off("There is none yet. Betimes makes them while it runs.")
        if not (found := await asyncio.to_thread(daily_backups.newest_good, database)):
            raise OperatorError("None of them can be restored. Check the disk, and make one with `betimes backup`.")
        return f"The newest good one is {found[0]}."

    async def _service(self) -> str:
        if (problems := status.read(self._settings.data_dir)) is None:
            raise Off("None is running on this data folder.")
        if problems:
            raise OperatorError(" ".join(problems))
        return "It is running, and so is its background work."

    async def _outbox(self) -> str:
        if not self._database_works:
            raise Off("It can't be checked without the database.")
        if problems := outbox_problems(self._settings.database):
            raise OperatorError(" ".join(problems))
        return "No message is stuck."

    async def _telegram(self) -> str:
        if not (token := self._settings.telegram_token):
            raise Off("No token. `betimes setup` adds one; `betimes chat` needs none.")
        try:
            # Not a poll, which would cut off a running service.
            async with connect(token.get_secret_value(), self._settings.telegram_api_url) as api:
                return f"The token is @{(await api.get_me()).username}'s."
        except InvalidToken:
            raise OperatorError(REFUSED_TOKEN) from None
        except (TelegramError, LookupError, TypeError, AttributeError):  # The last three: some other server's JSON.
            raise OperatorError("Can't reach it. Check the network, and BETIMES_TELEGRAM_API_URL if set.") from None

    async def _model(self) -> str:
        if not (model := build_main(self._settings, self._http)):
            raise Off("None is set. `betimes setup` adds one.")
        return await check_model(self._settings, self._http, model, model.endpoint.model, "BETIMES_LLM_MODEL")

    async def _fallback(self) -> str:
        if not (model := build_fallback(self._settings, self._http)):
            raise Off("None is set (BETIMES_FALLBACK_MODEL).")
        return await check_model(self._settings, self._http, model, model.endpoint.model, "BETIMES_FALLBACK_MODEL")

    async def _embeddings(self) -> str:
        if not (embedder := build_embedder(self._settings, self._http)):
            raise Off("Install the `embeddings` extra, or set BETIMES_EMBEDDING_MODEL.")
        (vector,) = await embedder.embed(["hello"])
        return f"{embedder.name} gives {len(vector)} dimensions."

    async def _search(self) -> str:
        search = build_search(self._settings, self._http)
        advice = "BETIMES_TAVILY_KEY, or else BETIMES_SEARXNG_URL, chooses the service."
        try:
            found = await search.search(_QUESTION)
        except Refusal as refusal:
            raise OperatorError(f"{refusal} {advice}") from None
        if not found:
            raise OperatorError(f"{search.name} found nothing for an easy question. {advice}")
        return f"{search.name} answers."

    async def _grounding(self) -> str:
        if not (grounding := build_grounding(self._settings, self._http)):
            raise Off("Not switched on (BETIMES_GEMINI_SEARCH_GROUNDING).")
        try:
            await grounding.answer(_QUESTION, self._anchor)
        except Refusal as refusal:
            raise OperatorError(f"{refusal} Check BETIMES_GEMINI_KEY and BETIMES_GEMINI_MODEL.") from None
        return f"{self._settings.gemini_model} answers."
