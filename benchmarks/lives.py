"""Plays lives of 28 days through the whole service, and scores what it says first against labels that it never sees.

    python -m benchmarks.lives LIFE.json ... [--model] [--misses] [--show]

A need is met, and a quiet case broken, by a nudge or reminder that matches its `words` inside its window. Nobody taps.
With --model the configured model is used. The maps and the search are stand-ins.
"""

import argparse
import asyncio
import json
import re
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.channels.replay.play import play
from bot.channels.replay.script import ScriptEvent
from bot.settings import Settings, load_settings
from tests.standins.geo_api import GeoApi
from tests.standins.search_api import SearchApi

_MODEL_SETTINGS = ("llm_url", "llm_model", "llm_key", "llm_timeout_seconds", "llm_context_tokens", "planner_model")


def model_settings():
    """Return the operator's settings for the model, and none of their others."""
    return {name: getattr(load_settings(), name) for name in _MODEL_SETTINGS}


def live(life, model):
    """Return all that was said, in order, as (wall time, kind, text)."""
    zone, said = ZoneInfo(life["zone"]), []
    script = [
        ScriptEvent(**each | {"at": datetime.fromisoformat(each["at"]).replace(tzinfo=zone)}) for each in life["events"]
    ]
    script.append(ScriptEvent(at=script[0].at + timedelta(days=29)))

    def note(at, kind, text):
        said.append((at.astimezone(zone).replace(tzinfo=None), kind, text))

    with GeoApi() as maps, SearchApi() as search:
        settings = Settings(timezone=life["zone"], duckduckgo_url=search.url, **maps.settings, **model)
        asyncio.run(
            play(
                settings,
                list(enumerate(sorted(script, key=lambda each: each.at))),
                lambda line, _: note(line.at, line.kind, line.message.text.plain),
                lambda event: note(event.at, "user", event.say or ""),
            )
        )
    return said


def score(life, said, show_misses):
    first = [(at, text) for at, kind, text in said if kind in ("nudge", "reminder")]
    asked = sum("remind me" in each.get("say", "").casefold() for each in life["events"])
    tally = Counter(unasked=len(first) - asked)
    for group in ("needs", "quiet"):
        for label in life[group]:
            opens, closes = (datetime.fromisoformat(label[key]) for key in ("from", "until"))
            hit = any(opens <= at <= closes and re.search(label["words"], text, re.I) for at, text in first)
            right = hit == (group == "needs")
            tally.update({group: 1, f"{group} right": right, f"missed {label['kind']}": not right})
            if show_misses and not right:
                print(f"  {group} {label['kind']}: {label['what']} /{label['words']}/ {opens} to {closes}")
                for at, kind, text in said:
                    if re.search(label["words"], text, re.I):
                        print(f"      {at:%a %d %H:%M} {kind}: {' '.join(text.split())}")
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lives", nargs="+", type=Path)
    parser.add_argument("--model", action="store_true")
    parser.add_argument("--misses", action="store_true", help="print each miss, with the messages about it")
    parser.add_argument("--show", action="store_true", help="print every message")
    options = parser.parse_args()
    model = model_settings() if options.model else {}
    total = Counter()
    for path in options.lives:
        life = json.loads(path.read_text("utf-8"))
        said = live(life, model)
        for at, kind, text in said if options.show else ():
            print(f"{at:%a %d %H:%M} {kind}: {' '.join(text.split())}")
        total.update(score(life, said, options.misses))
    missed = {key.removeprefix("missed "): n for key, n in total.items() if key.startswith("missed") and n}
    print(
        f"Needs met: {total['needs right']} of {total['needs']} ({total['needs right'] / total['needs']:.0%}). "
        f"Quiet kept: {total['quiet right']} of {total['quiet']} ({total['quiet right'] / total['quiet']:.0%}). "
        f"Unasked messages for each need: {total['unasked'] / total['needs']:.2f}. Missed: {missed}"
    )


if __name__ == "__main__":
    main()
