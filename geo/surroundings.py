"""What is around a place, and where the user is, for the tools and the commands alike."""

from collections.abc import Sequence

from core import formatting
from core.place import Place
from core.user import Caller
from geo import position
from geo.maps.client import MapClient
from geo.maps.types import Nearby
from geo.place_resolver import name_at
from storage import places
from storage.database import Database

_CIRCLES = (1000, 5000)  # Metres. The wider is searched only where the first is empty.


async def around(
    maps: MapClient, centre: Place, word: str, tags: Sequence[str] = (), metres: float | None = None
) -> tuple[list[Nearby], float]:
    """What was found, and within how many metres."""
    for radius in (metres,) if metres else _CIRCLES:
        if found := await maps.nearby(centre.point, word, tags, radius):
            break
    return found, radius


async def last_seen(db: Database, caller: Caller) -> str:
    """It asks no service."""
    last = await position.last(db, caller)
    if last is None:
        return f"I don't have a position yet. {position.HOW_TO_SHARE}"
    name = name_at(await places.saved_places(db, caller.user_id), last.point)
    within = f", to within {formatting.distance(max(10, last.accuracy))}" if last.accuracy else ""
    state = " A live share is running." if last.sharing else "" if last.fresh else f" {position.HOW_TO_SHARE}"
    return f"Last position, {last.ago}: {f'{name}, ' if name else ''}{last.point}{within}.{state}"
