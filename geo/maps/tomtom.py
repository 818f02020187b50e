"""Live traffic from TomTom."""

from datetime import timedelta

from pydantic import AliasPath, Field

from core.i18n import _, lazy
from core.place import Point
from geo.maps.server import Amount, MapResponse, MapServer, ServerFault
from geo.maps.types import NoRoute, Traffic


class _Summary(MapResponse):
    travelTimeInSeconds: Amount
    trafficDelayInSeconds: Amount = 0
    noTrafficTravelTimeInSeconds: Amount | None = None


class _Answer(MapResponse):
    summary: _Summary = Field(validation_alias=AliasPath("routes", 0, "summary"))


class TomTom:
    def __init__(self, server: MapServer, key: str) -> None:
        self._server = server
        self._key = key

    async def traffic(self, origin: Point, destination: Point) -> Traffic:
        params = {"key": self._key, "traffic": "true", "travelMode": "car", "computeTravelTimeFor": "all"}
        async with self._server.lookup():
            response = await self._server.send(f"/routing/1/calculateRoute/{origin}:{destination}/json", params)
            if response.status_code in (401, 403):
                raise ServerFault(lazy("{service} refused the key, or its allowance is used up."))
            if response.status_code == 400:
                raise NoRoute(_("TomTom knows no route there by car."))
            summary = _Answer.model_validate_json(response.raise_for_status().content).summary
        # The delay field counts incidents, and may miss an ordinary rush hour.
        clear = summary.noTrafficTravelTimeInSeconds or summary.travelTimeInSeconds
        delay = max(summary.travelTimeInSeconds - clear, summary.trafficDelayInSeconds)
        return Traffic(timedelta(seconds=delay), _severity(delay, summary.travelTimeInSeconds - delay))


def _severity(delay: float, clear: float) -> str:
    """Rate a delay against the time on clear roads: ten minutes is heavy on a short trip and light on a long one."""
    if delay < 60:
        return "none"
    if delay >= 1800 or (delay >= 600 and delay >= clear / 2):
        return "heavy"
    return "moderate" if delay >= 900 or (delay >= 300 and delay >= clear / 5) else "light"
