"""The messages about trips."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from core import formatting
from core.message import Button, Message, Text, bold, button, clip, compose, joined, link, say
from core.place import Place, TravelMode
from core.user import Caller
from geo import routing
from geo.maps.links import maps_link
from geo.maps.types import OSM_CREDIT, ROUTE_CREDIT, WEATHER_CREDIT, Nearby, Weather
from geo.position import HOW_TO_SHARE_LIVE
from geo.trips.briefing import Briefing
from storage.trips import Trip

_ICONS: dict[TravelMode | None, str] = {"walk": "🚶", "bike": "🚲", "drive": "🚗", None: "🧭"}


def credit_line(credits: Iterable[Text]) -> Text:
    """Return a "Data:" line that names each source once, starting with a line break."""
    unique = set(credits)
    unique -= {OSM_CREDIT} if ROUTE_CREDIT in unique else set()  # That one names OpenStreetMap too.
    kept = sorted(unique, key=lambda each: (-len(each.plain), each.plain))
    return compose("\nData: ", joined(" · ", kept)) if kept else Text()


def directions(place: Place, mode: TravelMode | None) -> Text:
    """Return a link to directions. It leaves the start to the maps app, so it holds no position of the user's."""
    url = maps_link(place.point, mode=mode)
    return link(url, url)


def nearby_line(found: Nearby) -> str:
    return f"{clip(found.place.name, 60)} ({formatting.distance(found.metres)} {found.bearing})"


def briefing(brief: Briefing, trip: Trip, caller: Caller, *, sharing: bool) -> Message:
    place, journey = brief.destination, brief.journey
    address = f", {place.address}" if place.address else ""
    lines: list[str | Text] = [compose(f"{_ICONS[brief.mode]} ", bold(place.name), address)]
    if journey:
        lines.append(timing(journey, brief.arrive_by, caller))
        lines.append(f"{formatting.distance(journey.route.metres)}, {journey} {journey.route.summary}".strip() + ".")
    if brief.weather:
        lines.append(f"{'On arrival' if journey or brief.arrive_by else 'There now'}: {forecast(brief.weather)}.")
    if brief.nearby:
        lines.append(f"Nearby: {', '.join(map(nearby_line, brief.nearby))}.")
    lines += [*filter(None, [brief.personal]), *brief.missing, directions(place, brief.mode)]
    lines.append(f"\n{watch_notice(trip, caller, sharing=sharing)}")
    return say(joined("\n", lines), credit_line(brief.credits), buttons=[stop_button(trip)])


def forecast(weather: Weather) -> str:
    chance = f", {weather.rain_chance}% chance of rain" if (weather.rain_chance or 0) >= 30 else ""
    return f"{weather}{f', {weather.rain_mm:g} mm an hour' if weather.rain_mm >= 0.1 else chance}"


def watch_notice(trip: Trip, caller: Caller, *, sharing: bool) -> str:
    """Say what the bot will do about a stored trip."""
    if trip.watched_from is None:
        return "I'll tell you when it is time to leave."
    until = _minute(trip.watched_from + trip.watch_for, caller)
    if not sharing:
        return f"With a live share I'll watch the way, until {until}. {HOW_TO_SHARE_LIVE}"
    if trip.destination is None:
        return f"I'm following your live location until {until}, quietly."
    return f"I'm watching the way until {until}, and will speak only if you run 10 minutes late, or when you arrive."


def trip_started(trip: Trip, caller: Caller, *, sharing: bool) -> Message:
    by = f", by {formatting.brief_moment(trip.arrive_by, caller)}" if trip.arrive_by else ""
    heading = compose("To ", bold(trip.destination.label), f"{by}. ") if trip.destination else ""
    return say("🧭 ", heading, watch_notice(trip, caller, sharing=sharing), buttons=[stop_button(trip)])


def stopped(ended: Sequence[Trip]) -> str:
    names = ", ".join(dict.fromkeys(trip.destination.name for trip in ended if trip.destination))
    return f"I've stopped watching{f' the trip to {names}' if names else ''}." if ended else "No trip is being watched."


def stop_button(trip: Trip) -> list[Button]:
    return [button("Stop watching" if trip.watched_from else "Cancel the alert", "trip_stop", trip.id)]


def leave_now(trip: Trip, journey: routing.Journey | None, weather: Weather | None, caller: Caller) -> Message:
    assert trip.destination
    assert trip.arrive_by
    wanted = formatting.clock(trip.arrive_by, caller)
    if journey is None:
        rest = f", to be there by {wanted}. I couldn't check the route just now."
    elif (arrival := caller.now + journey.takes) > trip.arrive_by + timedelta(minutes=1):
        rest = f": {journey}, so you'd arrive about {_minute(arrival, caller)} rather than {wanted}."
    else:
        rest = f": {journey}, to be there by {wanted}."
    wet = weather if weather and weather.wet else None
    return say(
        f"{_ICONS[trip.going]} Leave now for ",
        bold(trip.destination.name),
        rest,
        f" Expect {forecast(wet)}.\n" if wet else "\n",
        directions(trip.destination, trip.going),
        credit_line([*(journey.credits if journey else ()), *([WEATHER_CREDIT] if wet else [])]),
        buttons=[stop_button(trip)],
    )


def slipped(trip: Trip, journey: routing.Journey, caller: Caller) -> Message:
    assert trip.destination
    assert trip.promised
    arrival = caller.now + journey.takes
    return say(
        f"⏳ Running {routing.minutes(arrival - trip.promised)} late: you should now reach ",
        bold(trip.destination.name),
        f" at {_minute(arrival, caller)}. Still to go: {journey}.",
        credit_line(journey.credits),
        buttons=[stop_button(trip)],
    )


def arrived(place: Place) -> Message:
    return say("🏁 You've arrived at ", bold(place.name), ".")


def timing(journey: routing.Journey, arrive_by: datetime | None, caller: Caller) -> Text:
    arrival = _minute(caller.now + journey.takes, caller)
    if arrive_by is None:
        return compose(bold("Leave now"), f" and you arrive at {arrival}.")
    wanted = formatting.clock(arrive_by, caller)
    if (leave_by := journey.leave_by(arrive_by)) < caller.now - timedelta(minutes=1):
        return compose(bold("Leave now"), f": you can't make {wanted}, and would arrive at {arrival}.")
    day = "" if formatting.is_today(leave_by, caller) else f" {formatting.brief_day(leave_by, caller)}"
    return compose(bold(f"Leave by {formatting.clock(leave_by, caller)}{day}"), f" to arrive by {wanted}.")


def _minute(moment: datetime, caller: Caller) -> str:
    return formatting.clock(moment.replace(second=0, microsecond=0), caller)
