"""Reads GPX 1.0 and 1.1, and writes 1.1."""

from collections.abc import Iterable
from datetime import UTC
from xml.parsers import expat

from core.errors import Refusal
from geo.tracks.values import RawPoint
from storage.fixes import Fix

_POINTS = ("trkpt", "rtept", "wpt")  # Best first: beside a track, the others are plans and bookmarks.
# GPX has no accuracy, so apps add their own. Some put metres in hdop; a true hdop is too small to matter.
_ACCURACIES = ("accuracy", "hacc", "hdop")
_DEEPEST = 50


def rows(text: str) -> list[RawPoint]:
    reader, content = _Reader(), text.lstrip()
    reader.offset = text.count("\n", 0, len(text) - len(content))
    try:
        reader.parser.Parse(content, True)
    except expat.ExpatError as error:
        line = error.lineno + reader.offset
        raise Refusal(f"line {line}: the XML is damaged or cut short ({expat.ErrorString(error.code)}).") from None
    return next((found for found in reader.points.values() if found), [])


class _Reader:
    """Keeps the points and builds no tree. Namespaces are ignored, as exporters often get them wrong."""

    def __init__(self) -> None:
        self.points: dict[str, list[RawPoint]] = {kind: [] for kind in _POINTS}
        self.offset = self.depth = self.line = 0
        self.fields: dict[str, str] = {}
        self.text: list[str] = []
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartDoctypeDeclHandler = self.doctype
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.text.append

    def doctype(self, name: str, system: str | None, public: str | None, has_definitions: bool) -> None:
        if has_definitions:
            raise Refusal("it has a DOCTYPE that can define XML entities, which GPX never needs. Remove that.")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = _local(tag)
        if not self.depth and name != "gpx":
            raise Refusal(f"this is XML but not GPX: it starts with <{tag[:40]}>.")
        self.depth += 1
        if self.depth > _DEEPEST:
            raise Refusal("its XML is nested too deeply to be GPX.")
        if name in _POINTS:
            self.line, self.fields = self.parser.CurrentLineNumber + self.offset, attributes
        self.text.clear()

    def end(self, tag: str) -> None:
        self.depth -= 1
        name = _local(tag)
        if name in _POINTS:
            time, lat, lon, *accuracies = (self.fields.get(k, "").strip() for k in ("time", "lat", "lon", *_ACCURACIES))
            self.points[name].append(RawPoint(self.line, time, lat, lon, next(filter(None, accuracies), "")))
        elif name == "time" or name in _ACCURACIES:
            self.fields.setdefault(name, "".join(self.text))


def _local(tag: str) -> str:
    return tag.rpartition(":")[2].lower()


def to_gpx(fixes: Iterable[Fix]) -> str:
    """One track, in order of time."""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<gpx version="1.1" creator="Betimes" xmlns="http://www.topografix.com/GPX/1/1" xmlns:b="urn:betimes:gpx">',
        "<trk><trkseg>",
        *map(_point, sorted(fixes, key=lambda fix: fix.at)),
        "</trkseg></trk>",
        "</gpx>\n",
    ]
    return "\n".join(lines)


def _point(fix: Fix) -> str:
    time = fix.at.astimezone(UTC).isoformat().replace("+00:00", "Z")
    accuracy = f"<extensions><b:accuracy>{fix.accuracy:g}</b:accuracy></extensions>" if fix.accuracy else ""
    return f'<trkpt lat="{fix.lat:.7f}" lon="{fix.lon:.7f}"><time>{time}</time>{accuracy}</trkpt>'
