"""Finds the header and the columns of a CSV track."""

import csv
import io
import re
from itertools import islice

from core.errors import Refusal
from geo.tracks.values import RawPoint

_MAX_TITLE_LINES = 30
# Names for each column, best first, without case, spaces, punctuation or units.
_HEADERS = {
    "time": "ts timestamp timestampms tst epoch epochms unix unixtime unixtimestamp datetime isotime time timems utc "
    "recordedat trackedat fixtime gpstime locationtimestamp createdat at t date",
    "date": "date day",
    "lat": "lat latitude gpslatitude locationlatitude positionlat latitudens latns latitudee7 late7 y",
    "lon": "lon lng long longitude gpslongitude locationlongitude positionlong longitudeew lonew longitudee7 lone7 "
    "lnge7 x",
    "north": "ns",  # The hemispheres, where they have columns of their own.
    "east": "ew",
    "accuracy": "accuracy accuracym acc horizontalaccuracy locationhorizontalaccuracy hacc haccuracy",
}
_UNIT = re.compile(r"\(.*?\)|\[.*?\]|[ _](utc|iso|local|m|s|ms|deg|degrees|met(er|re)s|seconds|millis)$")
_WHOLE = re.compile(r"[-+]?\d{1,10}")
_CLOCK = re.compile(r"\d\d?:\d\d")


def rows(text: str) -> list[RawPoint]:
    lines = io.StringIO(text)
    for number, line in enumerate(islice(lines, _MAX_TITLE_LINES), 1):
        for delimiter in ",;\t| ":
            header = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            columns = _find_columns(header)
            if columns.keys() >= {"time", "lat", "lon"}:
                return _read_body(lines, number, delimiter, header, columns)
    raise Refusal("found no header naming the time, latitude and longitude columns, such as ts,lat,lon.")


def _find_columns(header: list[str]) -> dict[str, int]:
    keys = list(map(_column_name, header))
    found = {kind: [keys.index(name) for name in names.split() if name in keys] for kind, names in _HEADERS.items()}
    return {kind: indexes[0] for kind, indexes in found.items() if indexes}


def _column_name(cell: str) -> str:
    return re.sub(r"[\W_]", "", _UNIT.sub("", cell[:100].strip().lower()))


def _read_body(
    lines: io.StringIO, offset: int, delimiter: str, header: list[str], columns: dict[str, int]
) -> list[RawPoint]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    found, line = [], offset + 1
    scaled = [kind for kind in ("lat", "lon") if _column_name(header[columns[kind]]).endswith("e7")]
    try:
        for cells in reader:
            # Joined files repeat their header.
            if any(map(str.strip, cells)) and cells != header and not cells[0].startswith("#"):
                if any(map(str.strip, cells[len(header) :])):
                    raise Refusal(f"line {line} has more fields than the header. Put decimal commas in quotes.")
                found.append(_raw_point(line, cells, columns, scaled))
            line = offset + reader.line_num + 1
    except csv.Error as error:
        raise Refusal(f"line {line} is not valid CSV: {error}.") from None
    return found


def _raw_point(line: int, cells: list[str], columns: dict[str, int], scaled: list[str]) -> RawPoint:
    cell = {kind: cells[index].strip().strip("'") for kind, index in columns.items() if index < len(cells)}
    for kind in scaled:  # Google writes degrees as whole numbers of ten-millionths.
        if _WHOLE.fullmatch(cell.get(kind, "")):
            cell[kind] = f"{int(cell[kind]) / 1e7:.7f}"
    for kind, side in (("lat", "north"), ("lon", "east")):
        if cell.get(kind, "")[:1].isdigit() and cell[kind][-1].isdigit():
            cell[kind] += cell.get(side, "")
    time = cell.get("time", "")
    if "date" in cell and _CLOCK.match(time):
        time = f"{cell['date']} {time}"
    return RawPoint(line, time, cell.get("lat", ""), cell.get("lon", ""), cell.get("accuracy", ""))
