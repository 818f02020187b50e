"""Photon, Nominatim, three OSRM servers, Overpass, Open-Meteo and TomTom, on one loopback port.

Services are named photon, nominatim, osrm, overpass, open_meteo and tomtom.
"""

import json
import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from difflib import get_close_matches
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.standins.threaded import ThreadedServer

Answer = tuple[int, Any]  # Text is sent as a web page.
Position = tuple[float, float]  # Latitude first.

DETOUR = 1.3
SPEEDS = {"walk": 1.4, "bike": 4.5, "drive": 11.0}

_NUMBER = r"(-?\d+(?:\.\d+)?)"
_FILTER = r'\["([^"\\]+)"(?:([=~])"([^"\\]+)"(?:,i)?)?\]'
_BOX = rf"(?:\((?P<box>{_NUMBER}(?:,{_NUMBER}){{3}})\))?"
_STATEMENT = rf"nwr(?P<filters>(?:{_FILTER})+){_BOX}\(around:(?P<around>\d+,{_NUMBER},{_NUMBER})\);"
_QUERY = rf"\[out:json\]\[timeout:\d+\](?:\[maxsize:(?P<bytes>\d+)\])?;\((?:{_STATEMENT})+\);out center (?P<limit>\d+);"
_TIMED_OUT = {"elements": [], "remark": 'runtime error: Query timed out in "query" at line 1 after 11 seconds.'}


@dataclass
class Spot:
    name: str
    lat: float
    lon: float
    kind: str = "amenity=cafe"
    tags: dict[str, str] = field(default_factory=dict)
    street: str = "High Street"
    number: str = "1"
    city: str = "Testville"
    other_names: str = ""  # A geocoder finds it by these too, but never answers with them.

    @property
    def at(self) -> Position:
        return self.lat, self.lon

    def name_in(self, language: str) -> str:
        return self.tags.get(f"name:{language}", self.name)

    @property
    def all_tags(self) -> dict[str, str]:
        return dict([self.kind.split("=")]) | ({"name": self.name} if self.name else {}) | self.tags


def metres(one: Position, other: Position) -> float:
    (a, b), (c, d) = map(math.radians, one), map(math.radians, other)
    chord = math.sin((c - a) / 2) ** 2 + math.cos(a) * math.cos(c) * math.sin((d - b) / 2) ** 2
    return 2 * 6_371_000 * math.asin(min(1, math.sqrt(chord)))


class GeoApi(ThreadedServer):
    def __init__(self) -> None:
        self.places: list[Spot] = []
        self.off_road: list[Position] = []  # No road lies within 5 km of these.
        self.traffic_delay = 0.0
        self.celsius = 12.0
        self.weather_code = 2
        self.rain_mm = 0.0
        self.wind_kmh = 10.0
        self.uv_index: float | None = 1.0
        self.rain_from: datetime | None = None  # Until then it is dry and partly cloudy.
        self.now: Callable[[], datetime] = lambda: datetime.now(UTC)
        self.key = "a-tomtom-key-0123456789"
        self.photon_languages = ["de", "en", "fr"]  # Those of the public server.
        self.down: set[str] = set()
        self.answers: dict[str, Answer] = {}  # A service named here says this, whatever it is asked.
        self.requests: list[tuple[str, str, dict[str, str]]] = []  # Service, path and parameters.
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "photon_url": f"{self.url}/photon",
            "osrm_url": f"{self.url}/osrm/drive",
            "osrm_foot_url": f"{self.url}/osrm/walk",
            "osrm_bike_url": f"{self.url}/osrm/bike",
            "overpass_url": f"{self.url}/overpass/api/interpreter",
            "open_meteo_url": f"{self.url}/open_meteo",
            "tomtom_url": f"{self.url}/tomtom",
            "geo_requests_per_second": 10_000,
        }

    @property
    def traffic_settings(self) -> dict[str, Any]:
        return self.settings | {"tomtom_key": self.key}

    @property
    def nominatim_settings(self) -> dict[str, Any]:
        return self.settings | {"nominatim_url": f"{self.url}/nominatim"}

    def add(self, name: str, lat: float, lon: float, kind: str = "amenity=cafe", **more: Any) -> Spot:
        self.places.append(Spot(name, lat, lon, kind, **{"number": str(len(self.places) + 1)} | more))
        return self.places[-1]

    def asked(self, service: str) -> list[dict[str, str]]:
        return [params for name, _, params in self.requests if name == service]

    def respond(self, target: str, headers, body: bytes) -> Answer:
        url = urlsplit(target)
        service, _, path = unquote(url.path)[1:].partition("/")
        pairs = parse_qsl(url.query) + parse_qsl(body.decode())
        params = {name: "|".join(value for key, value in pairs if key == name) for name, _ in pairs}
        if service not in ("photon", "nominatim", "osrm", "overpass", "open_meteo", "tomtom"):
            return 404, "<h1>Not found</h1>"
        self.requests.append((service, path, params))
        if headers.get("User-Agent", "python").lower().startswith(("python", "mozilla")):
            return 406 if service == "overpass" else 403, "<h1>Identify your application</h1>"
        if service in self.down:
            return 503, "<h1>Service unavailable</h1>"
        if service == "nominatim":  # The parameter counts before the header.
            params = {"accept-language": headers.get("Accept-Language", "")} | params
        try:
            return self.answers.get(service) or getattr(self, f"_{service}")(path, params)
        except (KeyError, ValueError):
            return 400, {"message": "A parameter is missing or invalid."}

    def _search(self, query: str, near: Position | None, *, fuzzy: bool = False) -> list[Spot]:
        def words(text: str) -> set[str]:
            return set(re.findall(r"\w+", text.casefold()))

        def fits(spot: Spot, asked: set[str]) -> bool:
            translated = " ".join(name for key, name in spot.tags.items() if key.startswith("name:"))
            names = words(f"{spot.name} {spot.other_names} {translated}")
            if fuzzy:  # Photon completes words and forgives a slip.
                asked = {next(iter(get_close_matches(each, names, 1, 0.8)), each) for each in asked}
            return bool(asked & names) and asked <= names | words(f"{spot.street} {spot.number} {spot.city}")

        found = [spot for spot in self.places if fits(spot, words(query))]
        return sorted(found, key=lambda spot: metres(near, spot.at) if near else 0)

    def _around(self, centre: Position, radius: float) -> list[Spot]:
        inside = (spot for spot in self.places if metres(centre, spot.at) <= radius)
        return sorted(inside, key=lambda spot: metres(centre, spot.at))

    def _photon(self, path: str, params: dict[str, str]) -> Answer:
        allowed = {"api": {"q", "bbox"}, "reverse": {"radius"}}[path] | {"lat", "lon", "limit", "lang", "osm_tag"}
        if set(params) - allowed:
            return 400, {"message": "Unknown query parameter."}
        if (language := params.get("lang", "default")) not in ("default", *self.photon_languages):
            message = f"Language is not supported. Supported are: default, {', '.join(self.photon_languages)}"
            return 400, {"lang": [{"message": message, "args": {}, "value": language}]}
        if path == "api":
            near = _position(params["lat"], params["lon"]) if "lat" in params else None
            spots = _within(self._search(params["q"], near, fuzzy=True), params.get("bbox"))
        elif 0 < (kilometres := float(params.get("radius", 1))) <= 5000:
            spots = self._around(_position(params["lat"], params["lon"]), kilometres * 1000)
        else:
            return 400, {"message": "Invalid radius."}
        if "osm_tag" in params:  # Only a place's main tag is indexed, and only if it has a name.
            wanted = {tag.replace(":", "=") for tag in params["osm_tag"].split("|")}
            spots = [spot for spot in spots if spot.name and wanted & {spot.kind, spot.kind.partition("=")[0]}]
        spots = spots[: min(int(params.get("limit", 15 if path == "api" else 1)), 50)]
        return 200, {"type": "FeatureCollection", "features": [_feature(spot, language) for spot in spots]}

    def _nominatim(self, path: str, params: dict[str, str]) -> Answer:
        if params.get("format") != "jsonv2":
            return 200, "<title>Nominatim</title>"
        if path == "reverse":
            spots = self._around(_position(params["lat"], params["lon"]), 50_000)
            return 200, _hit(spots[0], params) if spots else {"error": "Unable to geocode"}
        near = None
        if "viewbox" in params:
            west, south, east, north = map(float, params["viewbox"].split(","))
            near = (south + north) / 2, (west + east) / 2
        bounds = params["viewbox"] if params.get("bounded") == "1" else None
        if tag := re.fullmatch(rf"\[([a-zA-Z_]+=[a-zA-Z_]+)\](?: {_NUMBER},{_NUMBER})?", params["q"]):
            around = self._around(_position(tag[2], tag[3]), 10_000) if tag[2] else []
            spots = [spot for spot in around if spot.kind == tag[1]]
        else:
            spots = self._search(params["q"], near)
        return 200, [_hit(spot, params) for spot in _within(spots, bounds)[: min(int(params.get("limit", 10)), 40)]]

    def _osrm(self, path: str, params: dict[str, str]) -> Answer:
        # The server decides the mode. The profile in the path is ignored.
        match = re.fullmatch(rf"(\w+)/route/v1/\w+/{_NUMBER},{_NUMBER};{_NUMBER},{_NUMBER}", path)
        if not match or set(params) - {"overview", "steps", "radiuses", "geometries", "generate_hints"}:
            return 400, {"code": "InvalidQuery", "message": "Query string malformed"}
        try:
            ends = _position(match[3], match[2]), _position(match[5], match[4])
        except ValueError:
            return 400, {"code": "InvalidValue", "message": "Invalid coordinate value."}
        if "radiuses" in params and any(map(self._is_off_road, ends)):
            return 400, {"code": "NoSegment", "message": "Could not find a matching segment for coordinate 1"}
        length = metres(*ends) * DETOUR
        shares = (("Station Road", 0.3), ("", 0.1), ("High Street", 0.6), ("High Street", 0))
        steps = [{"name": name, "distance": length * share} for name, share in shares if params.get("steps") == "true"]
        route = {"distance": length, "duration": length / SPEEDS[match[1]], "legs": [{"steps": steps}]}
        waypoints = [{"location": [lon, lat], "name": "", "distance": 0} for lat, lon in ends]
        return 200, {"code": "Ok", "routes": [route], "waypoints": waypoints}

    def _is_off_road(self, at: Position) -> bool:
        return any(metres(at, each) < 4000 for each in self.off_road)

    def _overpass(self, path: str, params: dict[str, str]) -> Answer:
        if path != "api/interpreter" or not (query := re.fullmatch(_QUERY, params["data"])):
            return 400, "<p>Error: line 1: parse error</p>"
        if int(query["bytes"] or 512 * 2**20) > 128 * 2**20:  # The public server seldom has that much to spare.
            return 504, "<p>The server is probably too busy to handle your request.</p>"
        wanted = set()
        for statement in re.finditer(_STATEMENT, query[0]):
            radius, lat, lon = statement["around"].split(",")
            filters = re.findall(_FILTER, statement["filters"])
            south, west, north, east = map(float, (statement["box"] or "-90,-180,90,180").split(","))
            if _position(str(south), str(west))[0] > _position(str(north), str(east))[0]:
                return 400, "<p>Error: line 1: static error: n must be greater than s</p>"
            # The real server then reads a key's worldwide index. It only slows over a regex, which is refused here.
            unbounded = (north - south) * (east - west) >= 1 and int(radius) >= 2000
            if unbounded or any(operator == "~" for _, operator, _ in filters):
                return 200, _TIMED_OUT
            for spot in _within(self._around(_position(lat, lon), int(radius)), f"{west},{south},{east},{north}"):
                tags = spot.all_tags
                if all(key in tags and (not value or tags[key] == value) for key, _, value in filters):
                    wanted.add(id(spot))
        # In the order of their ids, not by distance.
        elements = [_element(number, spot) for number, spot in enumerate(self.places) if id(spot) in wanted]
        return 200, {"elements": elements[: int(query["limit"])]}

    def _open_meteo(self, path: str, params: dict[str, str]) -> Answer:
        _position(params["latitude"], params["longitude"])
        days = int(params.get("forecast_days", 7))
        if path != "v1/forecast" or not 0 <= days <= 16:
            return 400, {"error": True, "reason": "Forecast days is invalid. Allowed range 0 to 16."}

        def values(second: int) -> dict[str, Any]:
            begun = not self.rain_from or second > self.rain_from.timestamp()  # Rain is the preceding hour's.
            text = datetime.fromtimestamp(second, UTC).strftime("%Y-%m-%dT%H:%M")
            return {
                "time": second if params.get("timeformat") == "unixtime" else text,
                "temperature_2m": self.celsius,
                "weather_code": self.weather_code if begun else 2,
                "precipitation": self.rain_mm if begun else 0,
                "precipitation_probability": 90 if begun and self.rain_mm else 0,
                "wind_speed_10m": self.wind_kmh,
                "uv_index": self.uv_index,
            }

        now = int(self.now().timestamp())
        midnight, past = now - now % 86400, int(params.get("past_days", 0))
        hours = [values(second) for second in range(midnight - past * 86400, midnight + days * 86400, 3600)]
        return 200, {
            "utc_offset_seconds": 0,
            "current": {name: values(now)[name] for name in ("time", *params["current"].split(","))},
            "hourly": {name: [hour[name] for hour in hours] for name in ("time", *params["hourly"].split(","))},
        }

    def _tomtom(self, path: str, params: dict[str, str]) -> Answer:
        if params.get("key") != self.key:
            return 403, "<h1>Developer Inactive</h1>"
        if not (match := re.fullmatch(rf"routing/1/calculateRoute/{_NUMBER},{_NUMBER}:{_NUMBER},{_NUMBER}/json", path)):
            return 400, {"detailedError": {"code": "BAD_INPUT"}}
        ends = _position(match[1], match[2]), _position(match[3], match[4])
        if any(map(self._is_off_road, ends)):
            return 400, {"detailedError": {"code": "MAP_MATCHING_FAILURE"}}
        clear = round(metres(*ends) * DETOUR / SPEEDS["drive"])
        # Ordinary congestion, which the delay field leaves out.
        summary = {"travelTimeInSeconds": clear + round(self.traffic_delay), "trafficDelayInSeconds": 0}
        if params.get("computeTravelTimeFor") == "all":
            summary["noTrafficTravelTimeInSeconds"] = clear
        return 200, {"routes": [{"summary": summary}]}


def _position(lat: str, lon: str) -> Position:
    if not (abs(float(lat)) <= 90 and abs(float(lon)) <= 180):
        raise ValueError("out of range")
    return float(lat), float(lon)


def _within(spots: list[Spot], box: str | None) -> list[Spot]:
    west, south, east, north = map(float, (box or "-180,-90,180,90").split(","))
    _position(str(south), str(west)), _position(str(north), str(east))
    return [spot for spot in spots if south <= spot.lat <= north and west <= spot.lon <= east]


def _feature(spot: Spot, language: str) -> dict[str, Any]:
    key, value = spot.kind.split("=")
    about = {"name": spot.name_in(language), "street": spot.street, "housenumber": spot.number, "city": spot.city}
    return {
        "type": "Feature",
        "geometry": {"type": "Point", "coordinates": [spot.lon, spot.lat]},
        "properties": {"osm_key": key, "osm_value": value} | {name: text for name, text in about.items() if text},
    }


def _hit(spot: Spot, params: dict[str, str]) -> dict[str, Any]:
    key, value = spot.kind.split("=")
    box = [f"{middle + side:.7f}" for middle in spot.at for side in (-0.00005, 0.00005)]
    name = spot.name_in(re.split("[-,;]", params["accept-language"])[0])
    hit = {"lat": str(spot.lat), "lon": str(spot.lon), "name": name, "category": key, "type": value}
    address = {"road": spot.street, "house_number": spot.number, "city": spot.city}
    return hit | {"boundingbox": box} | ({"address": address} if params.get("addressdetails") == "1" else {})


def _element(number: int, spot: Spot) -> dict[str, Any]:
    """Every other one is a building, which has a centre and no position."""
    at = {"lat": spot.lat, "lon": spot.lon}
    shape = {"type": "way", "center": at} if number % 2 else {"type": "node", **at}
    return {"id": number, "tags": spot.all_tags, **shape}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, answer = self.server.api.respond(self.path, self.headers, body)
        is_page = isinstance(answer, str)
        payload = (answer if is_page else json.dumps(answer)).encode()
        with suppress(OSError):  # a client hangs up when it has waited too long
            self.send_response(status)
            self.send_header("Content-Type", "text/html; charset=utf-8" if is_page else "application/json")
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)

    do_GET = do_POST

    def log_message(self, format: str, *args: object) -> None:
        pass
