import asyncio
import subprocess
import sys

from mcp import Client, StdioServerParameters

from tests.process.harness import ROOT
from tests.standins.feed import calendar, event


def test_files_travel_both_ways_through_telegram(betimes, ada, model_api):
    model_api.transcript = "Remind me tomorrow at nine to stretch"
    service = betimes.run(stt_url=model_api.url)
    ada.attach("voice", b"OggS speech", duration=3, mime_type="audio/ogg")
    ada.expect("09:00: stretch")
    assert model_api.recordings == [b"OggS speech"]
    ada.attach("document", calendar(event("yoga", "20200106T180000", "RRULE:FREQ=WEEKLY")), file_name="a.ics")
    ada.expect("Imported.*yoga")
    assert b"SUMMARY:stretch" in ada.ask("/calendar export", "in all").document
    assert betimes.api.token not in service.output


async def test_a_reminder_set_over_mcp_arrives_from_the_running_bot(betimes, ada):
    await asyncio.to_thread(betimes.run)
    await asyncio.to_thread(ada.ask, "/start", "Hello")
    env = {f"BETIMES_{name.upper()}": str(value) for name, value in betimes.settings.items()} | {
        "PYTHONPATH": str(ROOT)
    }
    async with Client(StdioServerParameters(command=sys.executable, args=["-m", "bot", "mcp"], env=env)) as client:
        names = {tool.name for tool in (await client.list_tools()).tools}
        refused = await client.call_tool("reminder_set", {"task": "stretch", "when": "yesterday"})
        stored = await client.call_tool("reminder_set", {"task": "stretch", "when": "in 2 seconds"})
    assert {"reminder_set", "goal_add", "geo_route", "calendar_list"} <= names
    assert (refused.is_error, stored.is_error) == (True, False)
    await asyncio.to_thread(ada.expect, "⏰ stretch")


def test_nothing_heavy_is_imported_until_it_is_used():
    code = "import sys, bot.cli.app, bot.cli.run; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    heavy = {"icalendar", "recurring_ical_events", "mcp", "faster_whisper", "tzfpy", "PIL", "trafilatura"}
    heavy |= {"charset_normalizer", "gpxpy", "snowballstemmer", "w3lib"}
    assert "bot.runtime.service" in loaded.split()
    assert not heavy.intersection(loaded.split())
