"""Finds the place of a reminder, and makes the reminder due when the user arrives or leaves."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import reduce
from itertools import pairwise

from actions import location_silence
from actions.context import ActionContext, LocationsOff
from agenda.reminders import service
from core import formatting
from core.i18n import _, ngettext
from core.message import Text, compose
from core.place import Place, PlaceTrigger
from core.user import Caller
from geo import geofences, position, tracking
from geo.geofences import Geofence
from geo.maps.tags import is_category
from geo.maps.types import OSM_CREDIT, MapError
from geo.place_resolver import HERE, PlaceNotFound, find_saved, how_to_save, is_personal, name_key
from geo.services import GeoServices
from geo.trips.messages import credit_line
from language import when
from language.en.place_reminders import PlaceRequest
from language.keywords import word_overlap
from language.when.parts import ForGoal
from storage import fixes, places, reminders, scheduled_jobs
from storage.database import Database
from storage.fixes import Fix
from storage.reminders import Reminder

_KIND = re.compile(r"(?:(?P<any>an?|any)|the)\s+(?P<words>.+)", re.IGNORECASE)
_ANY_METRES = 5000
_ANY_PLACES = 20
_LOCAL_METRES = 50_000
_MAX_NAMED = 3


def with_goal(request: PlaceRequest, link: ForGoal | None, caller: Caller) -> PlaceRequest:
    """Return a request with its own goal, one that follows its place as in "home for goal 1", or else `link`."""
    reading = when.read(request.place, caller)
    if reading.slots.goal and not reading.has_time:
        return replace(request, place=reading.task or "here", goal=reading.slots.goal)
    return replace(request, goal=request.goal or link)


async def locate(ctx: ActionContext, request: PlaceRequest) -> PlaceTrigger:
    """Find the place that a request names. A saved one is kept by name, so that it can be moved later."""
    if (geo := ctx.services.geo) is None:
        raise LocationsOff
    name, found = request.place, list[Place]()
    if name == "here":
        found = [await geo.resolver.best_match(ctx.caller, name)]
    elif not (is_personal(name) or find_saved(await places.saved_places(ctx.db, ctx.user_id), name)):
        async with ctx.waiting():
            found = await _on_map(ctx.db, geo, ctx.caller, name)
    spoken = re.sub(r"(?i)^(?:my|our)\b", "your", name)
    return PlaceTrigger(spoken, request.leaving, tuple(found), request.after, request.passing, request.every_time)


async def start_watching(db: Database, caller: Caller, reminder: Reminder) -> Text:
    """Arm a new reminder's geofence, and return the lines that its receipt needs about the place."""
    trigger = reminder.place
    assert trigger
    await arm(db, caller, trigger.name, only=reminder)
    await location_silence.start_counting(db, caller)
    notes = ["🔁 " + _("It keeps coming until you cancel it.")] if trigger.every_time else []
    if mapped := [place for place in trigger.places if place.kind != HERE]:
        labels = [place.label for place in mapped[:_MAX_NAMED]]
        # Translators: Alternatives. Each is a name and an address, with commas of its own.
        named = reduce(lambda first, second: _("{place} or {other}", place=first, other=second), labels)
        if (more := len(mapped) - _MAX_NAMED) > 0:
            notes.append(
                "📍 " + ngettext("{places}, or {count} more.", "{places}, or {count} more.", more, places=named)
            )
        else:
            notes.append(f"📍 {named}.")
    if not _places_of(trigger, await places.saved_places(db, caller.user_id)):
        notes.append(_("I don't know where that is yet.") + f" {how_to_save(trigger.name)}")
    last = await position.last(db, caller)
    if not (last and last.sharing and last.fresh):
        notes.append(_("I need your live location for this.") + f" {position.HOW_TO_SHARE_LIVE}")
    return compose(*(f"\n{note}" for note in notes), credit_line([OSM_CREDIT] if mapped else []))


async def arm(db: Database, caller: Caller, name: str, only: Reminder | None = None) -> None:
    """Reset the geofences at a place from the user's position, so that being there already is not an arrival."""
    tracker = await tracking.load(db, caller.user_id)
    saved = await places.saved_places(db, caller.user_id)
    last = await position.last(db, caller)
    fix = await fixes.latest(db, caller.user_id) if last and last.fresh else None
    armed = dict(tracker.fences)
    for reminder in [only] if only else await reminders.at_places(db, caller.user_id):
        assert reminder.place
        spots = _places_of(reminder.place, saved)
        if spots and (only or find_saved(saved, name) in spots):
            armed[reminder.id] = geofences.advance(Geofence(), fix, spots) if fix else Geofence(armed_at=caller.now)
    await tracking.save(db, caller.user_id, replace(tracker, fences=armed))


async def advance(
    db: Database, caller: Caller, before: Mapping[int, Geofence], new: Sequence[Fix]
) -> dict[int, Geofence]:
    """Apply new fixes to the geofences, make the reminders of those crossed due, and return the other geofences.

    With no new fixes, only the passing of time is applied.
    """
    waiting = await reminders.at_places(db, caller.user_id)
    saved = await places.saved_places(db, caller.user_id) if waiting else {}
    if waiting and new:
        await location_silence.note_fix(db, caller)
    after = {}
    for reminder in waiting:
        trigger = reminder.place
        assert trigger
        if not (spots := _places_of(trigger, saved)):
            continue
        states = [before.get(reminder.id, Geofence())]
        if new and not trigger.leaving:
            states[0] = geofences.awaiting_arrival(states[0], new[0])
        for fix in new:
            states.append(geofences.advance(states[-1], fix, spots))
        states += [] if new else [geofences.state_at(states[-1], caller.now)]
        active = (trigger.after is None or trigger.after <= caller.now) and not reminder.is_paused(caller.now)
        if active and _crossed(trigger, states):
            if not trigger.every_time:
                await reminders.save(db, replace(reminder, due_at=caller.now))
                continue
            await _add_turn(db, reminder, caller.now)
        after[reminder.id] = fence = states[-1]
        if new and fence.flips_at and fence.flips_at != states[0].flips_at:
            await scheduled_jobs.no_later_than(db, caller.user_id, "arrivals", fence.flips_at)
    return after


def _crossed(trigger: PlaceTrigger, states: Sequence[Geofence]) -> bool:
    if trigger.passing and trigger.every_time:  # Coming close and then staying is one visit.
        return any(a.inside is False and not a.crossed_at and (b.inside or b.crossed_at) for a, b in pairwise(states))
    passed = trigger.passing and any(each.inside is False and each.crossed_at for each in states[1:])
    return passed or any((a.inside, b.inside) == (trigger.leaving, not trigger.leaving) for a, b in pairwise(states))


async def _add_turn(db: Database, series: Reminder, now: datetime) -> None:
    """Make a turn of a series due, in place of any earlier one that is still to come."""
    for earlier in await reminders.open_turns(db, series.id):
        if earlier.status == "pending":
            await reminders.save(db, replace(earlier, status="missed", due_at=min(earlier.due_at, now)))
    await reminders.add(db, replace(service.occurrence(series), due_at=now), now)


async def advance_by_time(db: Database, caller: Caller) -> datetime | None:
    """Advance the geofences without a new fix, and return when one may next change."""
    async with db.transaction():
        tracker = await tracking.load(db, caller.user_id)
        after = await advance(db, caller, tracker.fences, ())
        await tracking.save(db, caller.user_id, replace(tracker, fences=after))
    return min(filter(None, (fence.flips_at for fence in after.values())), default=None)


async def _on_map(db: Database, geo: GeoServices, caller: Caller, name: str) -> list[Place]:
    """Return the places that a name may mean, including every branch of it nearby.

    A geocoder offers something for any words, so a result has to match the name.
    """
    last = await position.last(db, caller)
    if (kind := _KIND.fullmatch(name)) and (found := await _of_kind(geo, caller, kind, located=last is not None)):
        return found
    offered = await geo.resolver.candidates(caller, name)
    found = [each for each in offered if word_overlap(name_key(name), f"{each.label} {each.kind}") >= 0.5]
    found = found or [each for each in offered if each.kind == "coordinates"]
    if not found:
        raise PlaceNotFound(_("I can't find “{place}” on the map.", place=name))
    found = [each for each in found if last and last.point.metres_to(each.point) < _LOCAL_METRES] or found
    best = found[0]
    return [each for each in found if each.name == best.name and each.point.metres_to(best.point) < _LOCAL_METRES]


async def _of_kind(geo: GeoServices, caller: Caller, kind: re.Match[str], *, located: bool) -> list[Place]:
    """Return the places around that "a pharmacy" may mean, or the nearest few for "the pharmacy"."""
    words, any_will_do = kind["words"], bool(kind["any"])
    known = is_category(words)
    if not ((known and any_will_do) or (located and (known or any_will_do))):
        return []
    centre = await geo.resolver.best_match(caller, "here", roughly=True)
    try:
        around = await geo.maps.nearby(
            centre.point, words, (), [_ANY_METRES], _ANY_PLACES if any_will_do else _MAX_NAMED
        )
    except MapError:
        if any_will_do:
            raise
        return []
    if known and any_will_do and not around:
        raise PlaceNotFound(
            _(
                "The map has no “{words}” within {distance} of you.",
                words=words,
                distance=formatting.distance(_ANY_METRES),
            )
        )
    return [each.place for each in around]


def _places_of(trigger: PlaceTrigger, saved: Mapping[str, Place]) -> tuple[Place, ...]:
    return (place,) if (place := find_saved(saved, trigger.name)) else trigger.places
