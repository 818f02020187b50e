"""Tracks as files: GPX and CSV in, GPX out."""

from datetime import UTC, tzinfo
from pathlib import Path

from core.errors import Refusal
from core.files import read_text
from geo.tracks import csv_track, gpx
from geo.tracks.gpx import to_gpx
from geo.tracks.values import Track, build_track

__all__ = ["MAX_MEGABYTES", "Track", "read", "to_gpx"]

MAX_MEGABYTES = 50


def read(path: Path, zone: tzinfo = UTC) -> Track:
    """Read a GPX or CSV track, told apart by content. Times that name no zone are taken to be in `zone`."""
    text = read_text(path, MAX_MEGABYTES)
    start = text.lstrip()[:1024]
    try:
        if not start:
            raise Refusal("the file is empty.")
        if "\0" in start or start.startswith(("{", "[")):
            raise Refusal("this is neither GPX nor CSV. Unpack it, or export it as one of those.")
        return build_track(gpx.rows(text) if start.startswith("<") else csv_track.rows(text), zone)
    except Refusal as error:
        raise Refusal(f"{path}: {error}") from None
