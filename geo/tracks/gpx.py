"""Reads GPX 1.0 and 1.1, and writes 1.1.

gpxpy does only the writing. Its reader silently drops times such as 10:00Z, expands entities and names no line.
"""

from collections.abc import Iterable
from datetime import UTC
from xml.etree.ElementTree import Element
from xml.parsers import expat

from core.errors import Refusal
from geo.tracks.values import RawPoint
from storage.fixes import Fix

_POINT_TAGS = ("trkpt", "rtept", "wpt")  # Best first: beside a track, the others are plans and bookmarks.
# GPX has no accuracy, so apps add their own. Some put metres in hdop; a true hdop is too small to matter.
_ACCURACY_TAGS = ("accuracy", "hacc", "hdop")
_FIELDS = ("time", "lat", "lon", *_ACCURACY_TAGS)
_MAX_DEPTH = 50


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
    """Collects a GPX file's points without building a tree. It ignores namespaces, which exporters get wrong."""

    def __init__(self) -> None:
        self.points: dict[str, list[RawPoint]] = {kind: [] for kind in _POINT_TAGS}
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
        name = _local_name(tag)
        if not self.depth and name != "gpx":
            raise Refusal(f"this is XML but not GPX: it starts with <{tag[:40]}>.")
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            raise Refusal("its XML is nested too deeply to be GPX.")
        if name in _POINT_TAGS:
            self.line, self.fields = self.parser.CurrentLineNumber + self.offset, attributes
        self.text.clear()

    def end(self, tag: str) -> None:
        self.depth -= 1
        name = _local_name(tag)
        if name in _POINT_TAGS:
            time, lat, lon, *accuracies = (self.fields.get(key, "").strip() for key in _FIELDS)
            self.points[name].append(RawPoint(self.line, time, lat, lon, next(filter(None, accuracies), "")))
        elif name == "time" or name in _ACCURACY_TAGS:
            self.fields.setdefault(name, "".join(self.text))


def _local_name(tag: str) -> str:
    return tag.rpartition(":")[2].lower()


def to_gpx(fixes: Iterable[Fix]) -> str:
    """Return the fixes as a GPX document with one track, in order of time."""
    from gpxpy.gpx import GPX, GPXTrack, GPXTrackPoint, GPXTrackSegment

    gpx, track, segment = GPX(), GPXTrack(), GPXTrackSegment()
    gpx.creator, gpx.nsmap, gpx.tracks, track.segments = "Betimes", {"b": "urn:betimes:gpx"}, [track], [segment]
    for fix in sorted(fixes, key=lambda fix: fix.at):
        segment.points.append(point := GPXTrackPoint(round(fix.lat, 7), round(fix.lon, 7), time=fix.at.astimezone(UTC)))
        if fix.accuracy:
            point.extensions.append(accuracy := Element("{urn:betimes:gpx}accuracy"))
            accuracy.text = f"{fix.accuracy:g}"
    return gpx.to_xml(prettyprint=False) + "\n"
