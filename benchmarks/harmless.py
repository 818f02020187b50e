"""Counts the questions and cancellations that end in an alarm or a nudge, through the whole service.

    python -m benchmarks.harmless [FILE]

Each line of the file is JSON with `text`. A new user sends it, taps nothing, and waits for six weeks.
"""

import asyncio
import json
import sys
from datetime import datetime, timedelta
from pathlib import Path

from bot.channels.replay.play import play
from bot.channels.replay.script import ScriptEvent
from bot.settings import Settings
from tests.standins.geo_api import GeoApi
from tests.standins.search_api import SearchApi

START = datetime.fromisoformat("2027-01-11T10:00:00+00:00")


def main():
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".jsonl")
    texts = [json.loads(line)["text"] for line in path.read_text("utf-8").splitlines()]
    script = [ScriptEvent(at=START, user=number, say=text) for number, text in enumerate(texts, 1)]
    script.append(ScriptEvent(at=START + timedelta(weeks=6)))
    disturbed = {}

    def note(line, user):
        if line.kind in ("reminder", "nudge"):
            disturbed.setdefault(texts[user - 1], line.message.text.plain)

    with GeoApi() as maps, SearchApi() as search:
        settings = Settings(timezone="Europe/London", duckduckgo_url=search.url, **maps.settings)
        asyncio.run(play(settings, list(enumerate(script)), note))
    for text, sent in disturbed.items():
        print(f"  {text} -> {sent}")
    print(f"{len(disturbed)} of {len(texts)} ({len(disturbed) / len(texts):.1%}) ended in an alarm or a nudge.")


if __name__ == "__main__":
    main()
