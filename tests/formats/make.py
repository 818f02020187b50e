"""Writes a small database of the current format, with a row in every table that keeps any.

    python -m tests.formats.make

Run it once when a format is released, and commit the file. Never write an earlier one again.
"""

import asyncio
import json
import tempfile
from pathlib import Path

from storage import backup, schema
from tests.standins.feed import calendar, event
from tests.standins.geo_api import GeoApi
from tests.standins.model_api import ModelApi
from tests.standins.search_api import SearchApi
from tests.stories import planning, town
from tests.stories.world import World

SAID = (
    "/place home",
    "/settings dnd weekends 07:00-10:00",
    "/settings discovery on",
    "/settings language en",
    "/attention watch my visa",
    "remind me every monday at 9am to put the bins out",
    "remind me to buy milk when I get to Lidl",
    "remember that the spare key is with Ana",
    "/goal add Write the report by 2027-03-01\nDraft\nSend",
    "/goal step 1 done",
    "I live in Leeds. By the way, my passport expires on 20 February",
)


async def _live(folder):
    with GeoApi() as maps, ModelApi() as model, SearchApi() as search:
        world = World(folder, search.url, maps.settings)
        maps.now = world.clock.now
        town.build(maps)
        fact = {"text": "The user lives in Leeds", "subject": "user", "relation": "lives in", "object": "Leeds"}
        entry = {"summary": "A report.", "thought": "On track.", "emotions": [{"name": "calm", "intensity": 0.5}]}
        planning.play(model, memory=json.dumps({"summary": "Leeds.", "facts": [fact]}), diary=json.dumps(entry))
        await world.start(llm_url=model.url, llm_model="stand-in")
        ada = world.person(1)
        await ada.at(town.HOME, "start")
        for words in SAID:
            await ada.say(words)
        await ada.send("file", calendar(event("Choir", "20270106T180000Z", "RRULE:FREQ=MONTHLY")), name="a.ics")
        await ada.travel(town.HOME, town.HOME, 10, 120)
        await world.person(2).say("remind me on 1 February at 9am to pay the rent")
        for _ in range(3):
            await ada.at(town.HOME)
            await ada.say("/today")
            await world.wait(days=7 if _ < 2 else 0, minutes=10)
        await ada.tap("confirm")
        await ada.say("/go museum by 6pm")
        await world.call_tool("task_add", {"instruction": "the weather", "when": "every day at 7am"})
        await world.db.run("VACUUM")
        await world.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(_live(Path(scratch)))
        backup.copy(Path(scratch) / "betimes.db", Path(__file__).with_name(f"format-{len(schema.scripts())}.sqlite"))
