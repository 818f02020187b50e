"""The arguments of the geo tools. A place is given as words, but coordinates in several shapes are accepted too."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BeforeValidator, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from core.base_model import Schema
from core.place import TravelMode
from core.tool import Words
from geo.maps.links import Provider

_MODES = {
    **dict.fromkeys(("car", "driving"), "drive"),
    **dict.fromkeys(("foot", "on foot", "walking"), "walk"),
    **dict.fromkeys(("bicycle", "bicycling", "cycle", "cycling", "biking"), "bike"),
}


def _as_words(value: object) -> object:
    match value:
        case [lat, lon] | {"lat": lat, "lon": lon} | {"lat": lat, "lng": lon} | {"latitude": lat, "longitude": lon}:
            return ",".join(f"{each:.6f}" if isinstance(each, float) else str(each) for each in (lat, lon))
    return value


def _as_tags(value: object) -> object:
    if isinstance(value, dict):
        return [f"{key}={each}" for key, each in value.items()]
    return [tag for tag in value.split(",") if tag.strip()] if isinstance(value, str) else value


Where = Annotated[Words, BeforeValidator(_as_words)]
Travel = Annotated[TravelMode, BeforeValidator(lambda value: _MODES.get(str(value).lower(), str(value).lower()))]


class _Lenient(Schema):
    @model_validator(mode="before")
    @classmethod
    def _tidied(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        given = {key: value for key, value in values.items() if value != ""}
        point = _as_words(given)
        return {"place": point} | given if isinstance(point, str) else given


class GeocodeArguments(_Lenient):
    query: Where = Field(validation_alias=AliasChoices("query", "place", "name"))


class PlaceArguments(_Lenient):
    place: Where = Field(
        "here", validation_alias=AliasChoices("place", "location", "near", "destination", "coordinates")
    )


class EndsArguments(_Lenient):
    origin: Where = "here"
    destination: Where = Field(validation_alias=AliasChoices("destination", "place", "to"))


class RouteArguments(EndsArguments):
    mode: Travel | None = None
    arrive_by: Words | None = Field(None, validation_alias=AliasChoices("arrive_by", "arrival_time", "arrive_at"))


class NearbyArguments(PlaceArguments):
    query: Words | None = Field(None, validation_alias=AliasChoices("query", "what", "category"))
    tags: Annotated[list[str], BeforeValidator(_as_tags)] = []
    radius_m: SkipJsonSchema[float | None] = Field(
        None, gt=0, le=25_000, validation_alias=AliasChoices("radius_m", "radius")
    )


class WeatherArguments(PlaceArguments):
    when: str = Field("", max_length=200)
    eta_hours: float = Field(0, ge=0, le=15 * 24)


class LinkArguments(_Lenient):
    destination: Where = Field(validation_alias=AliasChoices("destination", "place", "query"))
    origin: Where | None = None
    mode: Travel | None = None
    provider: Annotated[Provider, BeforeValidator(lambda value: str(value).lower())] = "google"


class WatchArguments(_Lenient):
    destination: Where | None = Field(None, validation_alias=AliasChoices("destination", "place"))
    minutes: int | None = Field(None, ge=1, le=10**6)
    mode: Travel | None = None
    arrive_by: Words | None = None


class TripArguments(_Lenient):
    destination: Where
    mode: Travel | None = None
    arrive_by: Words | None = None


class WhichPlace(Schema):
    name: Words


class SavedPlaceArguments(WhichPlace):
    place: Where | Literal[""] = Field("", description="An address or coordinates; default: where the user is")


class VisitLogArguments(_Lenient):
    action: Literal["checkin", "query", "forget"]
    place: Where | None = None
    when: Words | None = None

    @model_validator(mode="before")
    @classmethod
    def _plain_action(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        said = str(values.get("action") or ("forget" if values.get("forget") is True else "query")).lower()
        same = {"check_in": "checkin", "check-in": "checkin", "record": "checkin", "where": "query", "list": "query"}
        return values | {"action": same.get(said, said)}
