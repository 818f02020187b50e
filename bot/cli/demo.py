"""`betimes demo`: a week of one person's messages. Every reply is the real service's."""

import asyncio
import logging
from datetime import date, datetime
from pathlib import Path

import httpx
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from bot.channels.replay.play import play
from bot.channels.replay.script import ScriptEvent, read_script
from bot.channels.replay.simulation import SentMessage
from bot.settings import Settings

_WEEK = Path(__file__).with_name("week.jsonl")
# A made-up answer in OSRM's form.
_WALK_TO_WORK = {
    "code": "Ok",
    "routes": [{"duration": 1140, "distance": 1500}],
    "waypoints": [{"location": [-0.104, 51.546]}, {"location": [-0.105, 51.534]}],
}
_WHO = {"nudge": "Betimes, unasked", "reminder": "Betimes, as asked"}


def demo() -> None:
    console, script = Console(highlight=False), read_script(_WEEK)
    zone, shown = script[0][1].at.tzinfo, set[date]()

    def show(at: datetime, who: str, text: str, style: str) -> None:
        local = at.astimezone(zone)
        if local.date() not in shown:
            shown.add(local.date())
            console.rule(f"{local:%A} {local.day} {local:%B}")
        console.print(Text(f"{local:%H:%M} {who}", "dim"), Padding.indent(Text(text, style), 6), sep="\n")

    def write(line: SentMessage, _: object) -> None:
        buttons = " ".join(f"[{button.label}]" for button in line.message.choices)
        show(line.at, _WHO.get(line.kind, "Betimes"), f"{line.message.text.plain}\n{buttons}".strip(), "")

    def announce(event: ScriptEvent) -> None:
        first_fix = event.location and event is next(each for _, each in script if each.location)
        if words := event.say or (event.tap and f"(taps {event.tap})") or (first_fix and "(shares a live location)"):
            show(event.at, "You", str(words), "bold cyan")

    logging.disable(logging.WARNING)  # A goal's research finds no network, as intended.
    # Built from the defaults alone, so that none of this machine's settings applies.
    asyncio.run(play(Settings.model_construct(), script, write, announce, httpx.MockTransport(_offline)))


def _offline(request: httpx.Request) -> httpx.Response:
    """Answer for the walk to work, which is the one route of the week, and fail for everything else."""
    if "/route/" in request.url.path:
        return httpx.Response(200, json=_WALK_TO_WORK)
    raise httpx.ConnectError("The demo has no network.", request=request)
