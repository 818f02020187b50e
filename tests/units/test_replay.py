import json
from pathlib import Path

import pytest

from bot.channels.replay.play import replay
from bot.settings import Settings
from core.errors import Refusal

AT = '"at": "2027-01-12T10:15:00+01:00"'


@pytest.fixture
def play(tmp_path):
    async def play(*lines, encoding="utf-8"):
        (tmp_path / "events.jsonl").write_text("\r\n".join(lines), encoding)
        await replay(Settings(timezone="Europe/Berlin", data_dir=tmp_path / "real"), Path("events.jsonl"))
        assert not (tmp_path / "real").exists()

    return play


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
async def test_a_file_is_played_in_virtual_time(play, capsys, encoding):
    await play(
        f'{{{AT}, "user": 7, "say": "remind me in 1 hour to book the café"}}',
        "",
        f'{{{AT}, "location": [52.5, 13.4], "live": true}}',
        f'{{{AT}, "location": [52.6, 13.4], "live": true}}',
        '{"at": "2027-01-12T11:00:00Z", "tap": "DONE"}',
        '{"at": "2027-01-12T11:00:00Z", "user": 7, "tap": "DONE"}',
        encoding=encoding,
    )
    out, err = capsys.readouterr()
    lines = [json.loads(line) for line in out.splitlines()]
    assert [(line["user"], line["kind"]) for line in lines] == [
        (7, "reply"),
        (1, "reply"),
        (7, "reminder"),
        (7, "edit"),
    ]
    assert (lines[2]["at"], lines[2]["text"]) == ("2027-01-12T11:15:00+01:00", "⏰ book the café")
    assert "line 5" in err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("nonsense", "JSON"),
        ('{"at": "2027-01-12T10:15:00"}', "timezone"),
        ('{"at": "2026-01-12T10:15:00Z"}', "earlier"),
        (f'{{{AT}, "say": "a", "tap": "b"}}', "at most one"),
        (f'{{{AT}, "location": [95, 0]}}', "location"),
        (f'{{{AT}, "sya": "hello"}}', "sya"),
    ],
)
async def test_a_bad_line_is_named_before_anything_is_played(play, capsys, line, cause):
    with pytest.raises(Refusal, match=f"line 2: .*{cause}"):
        await play(f'{{{AT}, "say": "/help"}}', line)
    assert capsys.readouterr().out == ""


async def test_a_message_can_be_edited_or_forwarded(play, capsys):
    await play(
        f'{{{AT}, "say": "too early", "edit": true}}',
        f'{{{AT}, "say": "remind me in 1 hour to call Mum"}}',
        f'{{{AT}, "user": 7, "say": "/help us move", "forwarded": true}}',
        f'{{{AT}, "say": "remind me in 1 hour to call Dad", "edit": true}}',
        '{"at": "2027-01-12T11:00:00Z"}',
    )
    out, err = capsys.readouterr()
    lines = [json.loads(line) for line in out.splitlines()]
    [reminder] = [line["text"] for line in lines if line["kind"] == "reminder"]
    assert "call Dad" in reminder
    assert "Shall I remind you" in lines[1]["text"]
    assert "line 1: there is no message to edit" in err
