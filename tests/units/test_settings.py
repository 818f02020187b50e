import re
from pathlib import Path

import pytest

from bot.cli.setup import save
from bot.settings import Settings, load_settings
from core.errors import OperatorError
from core.zones import find_zone


def test_the_environment_beats_dotenv_which_beats_the_setup_file(monkeypatch):
    save({"TIMEZONE": "Asia/Tokyo", "TICK_SECONDS": "1", "QUIET_HOURS": "off"})
    Path(".env").write_bytes(
        b"\xef\xbb\xbfBETIMES_TIMEZONE=Europe/Paris\r\nBETIMES_TICK_SECONDS=2\r\nBETIMES_QUIET_HOURS="
    )
    monkeypatch.setenv("BETIMES_TICK_SECONDS", "3")
    monkeypatch.setenv("BETIMES_TIMEZONE", "")
    settings = load_settings()
    assert (settings.tick_seconds, settings.timezone, str(settings.quiet_hours)) == (3, "Europe/Paris", "off")


@pytest.mark.parametrize(
    "name",
    [
        "TELEGRAM_TOKEN",
        "TELEGRAM_API_URL",
        "ALLOWED_USERS",
        "TIMEZONE",
        "TICK_SECONDS",
        "QUIET_HOURS",
        "NO_GEO",
    ],
)
def test_a_bad_setting_is_named_in_one_line_without_its_value(monkeypatch, name):
    monkeypatch.setenv(f"BETIMES_{name}", "hush-hush")
    with pytest.raises(OperatorError, match=rf"^BETIMES_{name} should [^\n]+$") as error:
        load_settings()
    assert "hush" not in str(error.value)


def test_the_example_file_lists_every_setting():
    example = (Path(__file__).parents[2] / ".env.example").read_text()
    assert set(re.findall(r"BETIMES_(\w+)=", example)) == {name.upper() for name in Settings.model_fields}


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("europe/berlin", "Europe/Berlin"),
        (" new york ", "America/New_York"),
        ("Zürich", "Europe/Zurich"),
        ("Mumbai", "Asia/Kolkata"),
        ("Japan", "Asia/Tokyo"),
        ("Paris, France", "Europe/Paris"),
        ("Port-au-Prince", "America/Port-au-Prince"),
        ("UTC+2", "Etc/GMT-2"),
        ("GMT -5", "Etc/GMT+5"),
        ("+05:30", "Asia/Kolkata"),
        ("Sydney, Australia", "Australia/Sydney"),
        ("Paris, Texas", None),
        ("London, Ontario", None),
        ("Australia", None),
        ("../../etc/passwd", None),
        ("", None),
    ],
)
def test_zones_are_found_as_people_type_them(typed, zone):
    assert find_zone(typed) == zone
