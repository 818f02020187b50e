"""Reminders at a place: sets them, and makes them due when the user arrives or leaves."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

from agenda.reminders import messages, service
from core.message import Message, compose
from core.place import Place, PlaceTrigger
from core.schedule import Schedule
from core.tool import Outcome
from core.user import Caller
from geo import geofences, position, tracking
from geo.geofences import Geofence
from geo.maps.types import OSM_CREDIT
from geo.place_resolver import HERE, PlaceNotFound, find_saved, how_to_save, is_personal, key_of
from geo.services import GeoServices
from geo.trips.messages import credit_line
from language.en import place_reminders
from language.keywords import word_overlap
from storage import fixes, places, reminders, scheduled_jobs
from storage.database import Database
from storage.fixes import Fix
from storage.reminders import Reminder

_ANY = re.compile(r"(?:an?|any)\s+(.+)", re.IGNORECASE)
_ANY_METRES = 5000
_ANY_PLACES = 20
_LOCAL_METRES = 50_000
_NAMED = 3


@dataclass(frozen=True)
class PlaceReminders:
    db: Database
    geo: GeoServices

    async def needs_map(self, caller: Caller, name: str) -> bool:
        return not (
            is_personal(name) or name == "here" or find_saved(await places.saved_places(self.db, caller.user_id), name)
        )

    async def locate(self, caller: Caller, request: place_reminders.PlaceRequest) -> PlaceTrigger:
        """A saved place is looked up by name each time, so that one saved or moved later counts."""
        name, found = request.place, list[Place]()
        if name == "here":
            found = [await self.geo.resolver.one(caller, name)]
        elif await self.needs_map(caller, name):
            found = await self._on_map(caller, name)
        spoken = re.sub(r"(?i)^(?:my|our)\b", "your", name)
        return PlaceTrigger(spoken, request.leaving, tuple(found), request.after, request.passing)

    async def add(
        self, caller: Caller, request: place_reminders.PlaceRequest, trigger: PlaceTrigger
    ) -> tuple[Reminder, Message]:
        reminder = await service.add(self.db, caller, request.task, Schedule(reminders.UNTIMED), place=trigger)
        await self.arm(caller, trigger.name, only=reminder)
        notes = ["It comes once."] * request.every_time
        mapped = [place for place in trigger.places if place.kind != HERE]
        if mapped:
            more = f", or {len(mapped) - _NAMED} more" if len(mapped) > _NAMED else ""
            notes.append(f"📍 {' or '.join(place.label for place in mapped[:_NAMED])}{more}.")
        if not _spots(trigger, await places.saved_places(self.db, caller.user_id)):
            notes.append(f"I don't know where that is yet. {how_to_save(trigger.name)}")
        if not await position.is_sharing(self.db, caller):
            notes.append(f"I need your live location for this. {position.HOW_TO_SHARE_LIVE}")
        card = await messages.confirmation(self.db, reminder, caller)
        text = compose(card.text, *(f"\n{note}" for note in notes), credit_line([OSM_CREDIT] * bool(mapped)))
        return reminder, replace(card, text=text)

    async def from_words(self, caller: Caller, task: str, words: str) -> Outcome | None:
        """For the reminder tool."""
        if (request := place_reminders.read_place_request(f"remind me to do it {words}", caller)) is None:
            return None
        request = replace(request, task=task)
        async with self.db.paused():
            trigger = await self.locate(caller, request)
        reminder, receipt = await self.add(caller, request, trigger)
        return Outcome(receipt.text.plain, receipt, reminder.subject, stored=True)

    async def arm(self, caller: Caller, name: str, only: Reminder | None = None) -> None:
        """Start the fences at a place afresh, from where the user is, so that being there is no arrival."""
        tracker, saved = (
            await tracking.load(self.db, caller.user_id),
            await places.saved_places(self.db, caller.user_id),
        )
        last = await position.last(self.db, caller)
        fix = await fixes.latest(self.db, caller.user_id) if last and last.fresh else None
        armed = dict(tracker.fences)
        for reminder in [only] if only else await reminders.at_places(self.db, caller.user_id):
            assert reminder.place
            spots = _spots(reminder.place, saved)
            if spots and (only or find_saved(saved, name) in spots):
                armed[reminder.id] = geofences.advance(Geofence(), fix, spots) if fix else Geofence()
        await tracking.save(self.db, caller.user_id, replace(tracker, fences=armed))

    async def advance(self, caller: Caller, before: Mapping[int, Geofence], new: Sequence[Fix]) -> dict[int, Geofence]:
        """With no new fixes, it sees what time alone has brought about."""
        waiting = await reminders.at_places(self.db, caller.user_id)
        saved = await places.saved_places(self.db, caller.user_id) if waiting else {}
        after = {}
        for reminder in waiting:
            trigger = reminder.place
            assert trigger
            if not (spots := _spots(trigger, saved)):
                continue
            states = [before.get(reminder.id, Geofence())]
            for fix in new:
                states.append(geofences.advance(states[-1], fix, spots))
            states += [] if new else [geofences.at(states[-1], caller.now)]
            crossed = any((a.inside, b.inside) == (trigger.leaving, not trigger.leaving) for a, b in pairwise(states))
            crossed |= trigger.passing and any(each.inside is False and each.crossed_at for each in states[1:])
            if crossed and (trigger.after is None or trigger.after <= caller.now):
                await reminders.save(self.db, replace(reminder, due_at=caller.now))
                continue
            after[reminder.id] = fence = states[-1]
            if new and fence.flips_at and fence.flips_at != states[0].flips_at:
                await scheduled_jobs.no_later_than(self.db, caller.user_id, "arrivals", fence.flips_at)
        return after

    async def run(self, caller: Caller) -> datetime | None:
        async with self.db.transaction():
            tracker = await tracking.load(self.db, caller.user_id)
            after = await self.advance(caller, tracker.fences, ())
            await tracking.save(self.db, caller.user_id, replace(tracker, fences=after))
        return min(filter(None, (fence.flips_at for fence in after.values())), default=None)

    async def _on_map(self, caller: Caller, name: str) -> list[Place]:
        """Any branch nearby will do. A geocoder offers something for any words, so the name has to match."""
        last = await position.last(self.db, caller)
        if last and (kind := _ANY.fullmatch(name)):
            around = await self.geo.maps.nearby(last.point, kind[1], (), _ANY_METRES, _ANY_PLACES)
            if around:
                return [each.place for each in around]
        offered = await self.geo.resolver.candidates(caller, name)
        found = [each for each in offered if word_overlap(key_of(name), f"{each.label} {each.kind}") >= 0.5]
        found = found or [each for each in offered if each.kind == "coordinates"]
        if not found:
            raise PlaceNotFound(f"I can't find “{name}” on the map.")
        found = [each for each in found if last and last.point.metres_to(each.point) < _LOCAL_METRES] or found
        best = found[0]
        return [each for each in found if each.name == best.name and each.point.metres_to(best.point) < _LOCAL_METRES]


def _spots(trigger: PlaceTrigger, saved: Mapping[str, Place]) -> tuple[Place, ...]:
    return (place,) if (place := find_saved(saved, trigger.name)) else trigger.places
