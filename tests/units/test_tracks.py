import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from typer.testing import CliRunner

from bot.cli.app import app
from core.errors import Refusal
from geo import tracks
from storage.fixes import Fix

AT = datetime(2027, 1, 13, 8, 30, tzinfo=UTC)
TS = int(AT.timestamp())
FIX = Fix(AT, 60.5, -24.25, 12, True)
POINT = '<trkpt lat="60.5" lon="-24.25"><time>2027-01-13T08:30:00Z</time></trkpt>'


@pytest.fixture
def save(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "track"
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        f"ts,lat,lon,accuracy_m\n{TS},60.5,-24.25,12",
        f"Café run\r\n\r\nTimestamp (ms);Latitude;Longitude;Accuracy (m)\r\n{TS}000;60,5;-24,25;12,0\r\n;;;\r\n",
        f'lng, lat, acc, tst\n"-24,25", "60,5", 12 m, {TS}.0\n',
        f"timestamp,latitudeE7,longitudeE7,accuracy\n{TS},605000000,-242500000,12",
        f"NO,TIMESTAMP,LATITUDE N/S,LONGITUDE E/W,ACC\n1,{TS},60.50000N,24.25000W,12",
        f"time,latitude,N/S,longitude,E/W,acc\n{TS},60.5,N,24.25,W,12",
        "Date\tTime\tLat\tLong\tHorizontal accuracy\n13.01.2027\t08:30\t60.5° N\t24.25 W\t12\n",
    ],
)
def test_csv_is_read_as_people_save_it(save, text, encoding):
    assert tracks.read(save(text, encoding)).fixes == [FIX]


@pytest.mark.parametrize(
    "time",
    [
        f"{TS}000000",
        f"{TS:,}",
        "20270113083000",
        "2027-01-13T10:30:00+02:00",
        "2027-01-13 08:30:00 UTC",
        "2027/01/13 10:30 GMT+2",
        "13/01/2027 08:30",
        "1/13/2027 8:30 AM",
        "13 Jan 2027 08:30",
    ],
)
def test_times_are_read_in_many_spellings(save, time):
    assert tracks.read(save(f"time;lat;lon\n{time};1;2")).fixes[0].at == AT


def test_one_date_settles_the_order_of_the_others(save):
    track = tracks.read(save("time,lat,lon\n12/01/2027 08:30,1,2\n13/01/2027 08:30,1,2"))
    assert [fix.at for fix in track.fixes] == [AT - timedelta(days=1), AT]


def test_a_time_with_no_zone_takes_the_one_given(save):
    track = tracks.read(save("time,lat,lon\n2027-01-13 10:30,1,2"), ZoneInfo("Europe/Helsinki"))
    assert (track.fixes[0].at, track.zoneless) == (AT, True)


def test_points_with_no_position_are_counted_and_skipped(save):
    track = tracks.read(save(f"ts,lat,lon,acc\n{TS},,\n{TS},0,0\n{TS},1,2,-1"))
    assert (track.fixes, track.skipped) == ([Fix(AT, 1, 2, None, True)], 2)


@pytest.mark.parametrize("version", ["1/0", "1/1"])
def test_gpx_tracks_are_joined_and_bookmarks_left_out(save, version):
    bookmark = '<wpt lat="1" lon="2"><time>2020-01-01T00:00:00Z</time></wpt>'
    body = f"<trk><name>Café</name><trkseg>{POINT}</trkseg></trk>" * 2
    root = f'<gpx xmlns="http://www.topografix.com/GPX/{version}">{bookmark}{body}</gpx>'
    path = save(f'\n<?xml version="1.0" encoding="UTF-16"?>{root}', "utf-16")
    assert tracks.read(path).fixes == [Fix(AT, 60.5, -24.25, None, True)] * 2


def test_exported_gpx_reads_back(save):
    fixes = [FIX, Fix(AT + timedelta(seconds=1.5), -0.00001, 179.5, None, True)]
    assert tracks.read(save(tracks.to_gpx(reversed(fixes)))).fixes == fixes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("PK\3\4\0\0", "neither GPX nor CSV"),
        ("1,2,3", "no header"),
        ("ts,lat,lon", "no points"),
        (f"ts,lat,lon\n\n{TS},91,2", "line 3: '91' is not a latitude"),
        (f"ts,lat,lon\n{TS},60,5,24,25", "line 2 has more fields"),
        (f'ts,lat,lon\n{TS},"60,2\n{TS},1,2', "line 2 is not valid CSV"),
        ("ts,lat,lon\n01/02/2027 08:30,1,2", "day or the month first"),
        ("ts,lat,lon\n1.79983E+09,1,2", "spreadsheet"),
        ("ts,lat,lon\n46400.354,1,2", "spreadsheet"),
        ("ts,lat,lon\n08:30:00,1,2", "can't read '08:30:00'"),
        ("ts,lat,lon\n2027-01-13,1,2", "can't read"),
        ("ts,lat,lon\n2027-01-13 08:30 XYZ,1,2", "can't read"),
        (f"ts,lat,lon\n{'9' * 40},1,2", "can't read"),
        ("<kml/>", "not GPX"),
        (f"<gpx>\n{POINT[:30]}", "line 2: the XML is damaged"),
        ('<gpx><trkpt lat="1" lon="2"/></gpx>', "no point has both"),
        ('<!DOCTYPE gpx [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><gpx>&b;</gpx>', "entities"),
        ("<gpx>" * 100, "nested"),
    ],
)
def test_a_bad_file_is_refused_in_one_line_with_the_cause(save, text, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        tracks.read(save(text))
    assert "\n" not in str(refusal.value)


def test_a_file_over_the_limit_is_refused(save, monkeypatch):
    monkeypatch.setattr(tracks, "MAX_MEGABYTES", 1)
    with pytest.raises(Refusal, match="over the limit"):
        tracks.read(save("x" * 2**21))


def test_the_command_prints_json_or_a_table(save):
    path = save("ts,lat,lon\n" + "".join(f"{TS + n * 60},{60 if n <= 70 else 61},25\n" for n in range(90)))
    assert json.loads(CliRunner().invoke(app, ["visits", str(path), "--json"]).stdout) == [
        {"arrived_ts": TS, "departed_ts": TS + 4200, "lat": 60, "lon": 25},
        {"arrived_ts": TS + 4260, "departed_ts": None, "lat": 61, "lon": 25},
    ]
    assert CliRunner().invoke(app, ["visits", str(path), "--zone", "Helsinki"]).stdout.splitlines() == [
        "Arrived           Left                   Stayed  Position",
        "2027-01-13 10:30  2027-01-13 11:40   1 h 10 min  60.00000,25.00000",
        "2027-01-13 11:41  still there                    61.00000,25.00000",
        "Times are in Europe/Helsinki.",
    ]
