"""The messages about trips."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from core import formatting
from core.i18n import _, number
from core.message import Button, Message, Text, bold, button, clip, compose, joined, link, say, styled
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
    fix_it = compose(" (", link(_("fix the map"), "https://www.openstreetmap.org/fixthemap"), ")")
    sources = joined(" · ", (compose(each, fix_it) if each == ROUTE_CREDIT else each for each in kept))
    return compose("\n", styled("Data: {sources}", sources=sources)) if kept else Text()


def directions(place: Place, mode: TravelMode | None) -> Text:
    """Return a link to directions. It leaves the start to the maps app, so it holds no position of the user's."""
    url = maps_link(place.point, mode=mode)
    return link(url, url)


def nearby_line(found: Nearby) -> str:
    return f"{clip(found.place.name, 60)} ({found.whereabouts})"


def briefing(brief: Briefing, trip: Trip, caller: Caller, *, sharing: bool) -> Message:
    place, journey = brief.destination, brief.journey
    address = f", {place.address}" if place.address else ""
    lines: list[str | Text] = [compose(f"{_ICONS[brief.mode]} ", bold(place.name), address)]
    if journey:
        lines.append(timing(journey, brief.arrive_by, caller))
        lines.append(f"{journey.in_full}.")
    if brief.weather and (journey or brief.arrive_by):
        lines.append(_("On arrival: {weather}.", weather=forecast(brief.weather)))
    elif brief.weather:
        lines.append(_("There now: {weather}.", weather=forecast(brief.weather)))
    if brief.nearby:
        lines.append(_("Nearby: {places}.", places=", ".join(map(nearby_line, brief.nearby))))
    lines += [*filter(None, [brief.personal]), *brief.missing, directions(place, brief.mode)]
    lines.append(f"\n{watch_notice(trip, caller, sharing=sharing)}")
    return say(joined("\n", lines), credit_line(brief.credits), buttons=[stop_button(trip)])


def forecast(weather: Weather) -> str:
    if weather.rain_mm >= 0.1:
        amount = number(weather.rain_mm, 1 if round(weather.rain_mm, 1) % 1 else 0)
        # Translators: {weather} is like "12 °C, light rain".
        return _("{weather}, {amount} mm an hour", weather=weather, amount=amount)
    if (weather.rain_chance or 0) >= 30:
        # Translators: {weather} is like "12 °C, overcast", and {chance} like "40%".
        return _("{weather}, {chance} chance of rain", weather=weather, chance=f"{weather.rain_chance}%")
    return str(weather)


def watch_notice(trip: Trip, caller: Caller, *, sharing: bool) -> str:
    """Say what the bot will do about a stored trip."""
    if trip.watched_from is None:
        return _("I'll tell you when it is time to leave.")
    until = _minute(trip.watched_from + trip.watch_for, caller)
    if not sharing:
        return _("With a live share I'll watch the way, until {time}.", time=until) + f" {HOW_TO_SHARE_LIVE}"
    if trip.destination is None:
        return _("I'm following your live location until {time}, quietly.", time=until)
    return _(
        "I'm watching the way until {time}, and will speak only if you run 10 minutes late, or when you arrive.",
        time=until,
    )


def trip_started(trip: Trip, caller: Caller, *, sharing: bool) -> Message:
    sentences: list[str | Text] = [watch_notice(trip, caller, sharing=sharing)]
    if trip.destination and trip.arrive_by:
        when = formatting.brief_moment(trip.arrive_by, caller)
        # Translators: Heads a trip. {when} is the time to arrive, like "tomorrow at 09:00".
        sentences.insert(0, styled("To {place}, by {when}.", place=bold(trip.destination.label), when=when))
    elif trip.destination:
        # Translators: Heads a trip.
        sentences.insert(0, styled("To {place}.", place=bold(trip.destination.label)))
    return say("🧭 ", joined(" ", sentences), buttons=[stop_button(trip)])


def stopped(ended: Sequence[Trip]) -> str:
    names = ", ".join(dict.fromkeys(trip.destination.name for trip in ended if trip.destination))
    if names:
        return _("I've stopped watching the trip to {place}.", place=names)
    return _("I've stopped watching.") if ended else _("No trip is being watched.")


def stop_button(trip: Trip) -> list[Button]:
    return [button(_("Stop watching") if trip.watched_from else _("Cancel the alert"), "trip_stop", trip.id)]


def leave_now(trip: Trip, journey: routing.Journey | None, weather: Weather | None, caller: Caller) -> Message:
    assert trip.destination
    assert trip.arrive_by
    place, wanted = bold(trip.destination.name), formatting.clock(trip.arrive_by, caller)
    if journey is None:
        opening = styled(
            "Leave now for {place}, to be there by {time}. I couldn't check the route just now.",
            place=place,
            time=wanted,
        )
    elif (arrival := caller.now + journey.takes) > trip.arrive_by + timedelta(minutes=1):
        # Translators: {journey} is like "20 minutes on foot". {arrival} and {time} are clock times.
        opening = styled(
            "Leave now for {place}: {journey}, so you'd arrive about {arrival} rather than {time}.",
            place=place,
            journey=journey,
            arrival=_minute(arrival, caller),
            time=wanted,
        )
    else:
        # Translators: {journey} is like "20 minutes on foot".
        opening = styled(
            "Leave now for {place}: {journey}, to be there by {time}.", place=place, journey=journey, time=wanted
        )
    wet = weather if weather and weather.wet else None
    return say(
        f"{_ICONS[trip.going]} ",
        opening,
        # Translators: {weather} is like "12 °C, light rain, 2 mm an hour".
        " " + _("Expect {weather}.", weather=forecast(wet)) if wet else "",
        "\n",
        directions(trip.destination, trip.going),
        credit_line([*(journey.credits if journey else ()), *([WEATHER_CREDIT] if wet else [])]),
        buttons=[stop_button(trip)],
    )


def slipped(trip: Trip, journey: routing.Journey, caller: Caller) -> Message:
    assert trip.destination
    assert trip.promised
    arrival = caller.now + journey.takes
    return say(
        "⏳ ",
        # Translators: {journey} is like "20 minutes on foot".
        styled(
            "Running {duration} late: you should now reach {place} at {time}. Still to go: {journey}.",
            duration=routing.minutes(arrival - trip.promised),
            place=bold(trip.destination.name),
            time=_minute(arrival, caller),
            journey=journey,
        ),
        credit_line(journey.credits),
        buttons=[stop_button(trip)],
    )


def arrived(place: Place) -> Message:
    return say("🏁 ", styled("You've arrived at {place}.", place=bold(place.name)))


def timing(journey: routing.Journey, arrive_by: datetime | None, caller: Caller) -> Text:
    arrival = _minute(caller.now + journey.takes, caller)
    leave = bold(_("Leave now"))
    if arrive_by is None:
        # Translators: {leave} is "Leave now", in bold.
        return styled("{leave} and you arrive at {time}.", leave=leave, time=arrival)
    wanted = formatting.clock(arrive_by, caller)
    if (leave_by := journey.leave_by(arrive_by)) < caller.now - timedelta(minutes=1):
        # Translators: {leave} is "Leave now", in bold. {time} and {arrival} are clock times.
        return styled(
            "{leave}: you can't make {time}, and would arrive at {arrival}.", leave=leave, time=wanted, arrival=arrival
        )
    clock = formatting.clock(leave_by, caller)
    if formatting.is_today(leave_by, caller):
        leave = bold(_("Leave by {time}", time=clock))
    else:
        # Translators: {date} is "tomorrow" or like "Fri 15 Jan".
        leave = bold(_("Leave by {time} {date}", time=clock, date=formatting.brief_day(leave_by, caller)))
    # Translators: {leave} is like "Leave by 14:30", in bold.
    return styled("{leave} to arrive by {time}.", leave=leave, time=wanted)


def _minute(moment: datetime, caller: Caller) -> str:
    return formatting.clock(moment.replace(second=0, microsecond=0), caller)
