"""Turns words into places: "here", coordinates, a saved place, or whatever the geocoder knows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.errors import Refusal
from core.i18n import LazyText, _, lazy_pgettext, ngettext
from core.message import clip
from core.place import HOME, WORK, Place, Point
from core.synonyms import is_named
from core.user import Caller
from geo import position
from geo.maps.client import MapClient
from storage import places, visits
from storage.database import Database

HERE = "position"  # The kind of a place that is the user's own position.
MAX_SAVED = 100
MAX_NAME_LENGTH = 200
SAME_PLACE_METRES = 150

_HERE = {"", "here", "me", "near me", "nearby", "location", "position", "current location", "current position"}
# Translators: Never shown. List with commas what is typed for one's own position, as in “/weather here”.
_HERE_LABEL = lazy_pgettext("as a place", "here")
_ALIASES = {HOME: {"home", "house", "flat", "apartment", "place"}, WORK: {"work", "office", "job", "workplace"}}
_NUMBER = r"([-+−]?\d{1,3}(?:\.\d+)?)\s*°?\s*"
_COORDINATES = re.compile(rf"(?:geo:|@)?[(\[]?\s*{_NUMBER}([NS])?\s*[,;\s]\s*{_NUMBER}([EW])?[)\]]?", re.IGNORECASE)


class PlaceNotFound(Refusal):
    pass


class SeveralPlaces(Refusal):
    """The words fit more than one place. The chat offers them as buttons."""

    def __init__(self, found: Sequence[Place]) -> None:
        lines = "".join(f"\n• {place.label}: {place.point}" for place in found)
        super().__init__(_("Several places match. Give one's coordinates or its full address:") + lines)
        self.places = tuple(found)


def is_clear(words: str, found: Sequence[Place]) -> bool:
    """Whether there is just one place, or only the best has exactly that name."""
    return len(found) == 1 or [place for place in found if name_key(place.name) == name_key(words)] == [found[0]]


def name_key(name: str) -> str:
    """Normalise a place name for comparison: lower case, without a leading "the" or "my" or outer punctuation."""
    plain = " ".join(name.casefold().replace("’", "'").split()).strip(' .!?"“”')
    return re.sub(r"^(?:(?:the|my|our|your) )+", "", plain)


def is_personal(name: str) -> bool:
    """Whether the name is one like "home" or "my gym", which no map knows."""
    mine = name.casefold().split()[:1] in (["my"], ["our"])
    return not _is_here(name) and (mine or _home_or_work(name) is not None)


def find_saved(saved: Mapping[str, Place], name: str) -> Place | None:
    """Return the saved place of a name. For home and work, any of their names finds one saved under another."""
    key, meant = name_key(name), _home_or_work(name)
    others = sorted(other for other in saved if _home_or_work(other) == meant) if meant else []
    return next((saved[each] for each in [key, *others] if each in saved), None)


def _home_or_work(name: str) -> LazyText | None:
    key = name_key(name)
    return next((label for label, english in _ALIASES.items() if key in english or is_named(label, key)), None)


def _is_here(words: str) -> bool:
    return name_key(words) in _HERE or is_named(_HERE_LABEL, words)


def name_at(saved: Mapping[str, Place], point: Point) -> str | None:
    nearest = min(saved.values(), key=lambda place: place.point.metres_to(point), default=None)
    return nearest.name if nearest and nearest.point.metres_to(point) <= SAME_PLACE_METRES else None


def how_to_save(name: str) -> str:
    # Translators: "at" is a keyword of the command, and stays in English.
    return _("Send “/place {name}” when you are there, or “/place {name} at” and its address.", name=name_key(name))


def coordinates_in(text: str) -> Point | None:
    if not (found := _COORDINATES.fullmatch(text.strip())):
        return None
    lat, lon = (
        float(number.replace("−", "-")) * (-1 if (side or "").upper() in ("S", "W") else 1)
        for number, side in (found.group(1, 2), found.group(3, 4))
    )
    if abs(lat) > 90 or abs(lon) > 180:
        raise Refusal(_("Those coordinates are off the globe. Give the latitude first, as in 60.17, 24.94."))
    return Point(lat, lon)


async def save(db: Database, user_id: int, name: str, point: Point) -> None:
    key = name_key(name)
    if _is_here(name) or len(name) > 40:
        raise Refusal(_("Give the place a name of up to 40 characters, as in: /place home"))
    saved = await places.saved_places(db, user_id)
    if key not in saved and len(saved) >= MAX_SAVED:
        raise Refusal(
            ngettext(
                "You have {count} saved place, which is the limit. “/place remove” and a name frees one.",
                "You have {count} saved places, which is the limit. “/place remove” and a name frees one.",
                MAX_SAVED,
            )
        )
    await places.put(db, user_id, key, name, point)
    for visit in await visits.around(db, user_id, point, SAME_PLACE_METRES):
        if not visit.name:
            await visits.set_name(db, user_id, visit, name)


@dataclass(frozen=True)
class PlaceResolver:
    db: Database
    maps: MapClient

    async def candidates(
        self, caller: Caller, words: str, *, roughly: bool = False, near: Point | None = None
    ) -> list[Place]:
        """Return at least one place that the words may mean, best first, or raise Refusal.

        With `roughly`, as for the weather, "here" may be an old position, or else home.
        """
        if len(words) > MAX_NAME_LENGTH:
            raise Refusal(
                ngettext(
                    "That is long for a place. I read up to {count} character.",
                    "That is long for a place. I read up to {count} characters.",
                    MAX_NAME_LENGTH,
                )
            )
        if point := coordinates_in(words):
            return [Place(str(point), point, "coordinates")]
        saved = await places.saved_places(self.db, caller.user_id)
        if place := find_saved(saved, words):
            return [place]
        last, home = await position.last(self.db, caller), find_saved(saved, "home")
        if _is_here(words):
            if roughly and last is None and home:
                return [home]
            last = last if roughly and last else await position.current(self.db, caller)
            # Translators: Stands as a place's name, in any {place}. {ago} is like "5 minutes ago".
            name = _("your position") if last.fresh else _("your last position ({ago})", ago=last.ago)
            return [Place(name, last.point, HERE)]
        if is_personal(words):
            raise PlaceNotFound(_("I don't know where “{place}” is.", place=words) + f" {how_to_save(words)}")
        near = near or (last.point if last else home.point if home else None)
        found = await self.maps.geocode(caller.user_id, words, near)
        if not found and name_key(words) != words.casefold().strip():  # Map search takes "the" for a part of the name.
            found = await self.maps.geocode(caller.user_id, name_key(words), near)
        if not found:
            raise PlaceNotFound(
                _(
                    "I can't find “{place}” on the map. Try adding the town, or check the spelling.",
                    place=clip(words, 80),
                )
            )
        return found

    async def unique_match(self, caller: Caller, words: str) -> Place:
        """Return the place that the words clearly mean, or raise SeveralPlaces."""
        if not is_clear(words, found := await self.candidates(caller, words)):
            raise SeveralPlaces(found)
        return found[0]

    async def best_match(
        self, caller: Caller, words: str, *, roughly: bool = False, near: Point | None = None
    ) -> Place:
        """Return the likeliest place that the words mean."""
        return (await self.candidates(caller, words, roughly=roughly, near=near))[0]
