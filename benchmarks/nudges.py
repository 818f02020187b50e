"""Plays personas through `betimes replay`, and scores the nudges against labels that the bot never sees.

    python -m benchmarks.nudges [PERSONA.json ...] [--model] [--days N] [--show]

A need is met by a nudge in its window that names it. A quiet case is kept if no such nudge falls in its window.
With --model the configured model is used. The weather is a stand-in's, and no search or page is really fetched.
"""

import argparse
import asyncio
import io
import json
import re
import tempfile
from collections import Counter
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from unittest.mock import AsyncMock, patch
from zoneinfo import ZoneInfo

from bot.channels.replay.play import replay
from bot.settings import Settings, load_settings
from core.clock import VirtualClock
from core.errors import Refusal
from core.fetch import Fetcher
from core.user import Hours
from proactive.gate.policy import NudgePolicy
from proactive.planner import decide
from tests.standins.geo_api import GeoApi
from tests.standins.search_api import SearchApi

PERSONAS = Path(__file__).with_name("personas")
START = datetime.fromisoformat("2027-03-01T00:00")
_MODEL_SETTINGS = ("llm_url", "llm_model", "llm_key", "llm_timeout_seconds", "llm_context_tokens", "planner_model")


def play(persona, days, variant, model):
    """Returns all that was sent, and the number of Planner calls."""
    zone, end = ZoneInfo(persona["zone"]), START + timedelta(days=days)
    events = [{"at": START.isoformat(), "location": persona["position"]}, *persona["events"], {"at": end.isoformat()}]
    lines = [
        json.dumps(event | {"at": at.replace(tzinfo=zone).isoformat()})
        for event in events
        if (at := datetime.fromisoformat(event["at"])) <= end
    ]
    with ExitStack() as stack:
        maps, search = stack.enter_context(GeoApi()), stack.enter_context(SearchApi())
        script = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "events.jsonl"
        script.write_text("\n".join(lines))
        stack.enter_context(patch.object(Fetcher, "get", AsyncMock(side_effect=Refusal("It did not answer."))))
        calls = stack.enter_context(patch.object(decide, "plan", wraps=decide.plan))
        if variant != "Betimes":
            verdict = None if variant == "no gate" else "never"
            stack.enter_context(patch.object(NudgePolicy, "check", lambda *_: verdict))
        stack.enter_context(patch("bot.channels.replay.play.VirtualClock", _clock_for(maps)))
        settings = Settings(timezone=persona["zone"], duckduckgo_url=search.url, **maps.settings, **model)
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()):
            asyncio.run(replay(settings, script))
    return [json.loads(line) for line in out.getvalue().splitlines()], calls.call_count


def _clock_for(maps):
    """The stand-in's forecasts have to start from the replay's today."""

    def make(start):
        clock = VirtualClock(start)
        maps.now = clock.now
        return clock

    return make


def score(persona, sent, days, show):
    nudges = [
        (datetime.fromisoformat(each["at"]).replace(tzinfo=None), each["text"])
        for each in sent
        if each["kind"] == "nudge"
    ]
    tally, end = Counter(nudges=len(nudges), days=days), START + timedelta(days=days)
    for group, pattern in (("needs", "what"), ("quiet", "about")):
        for label in persona[group]:
            opens, closes = (datetime.fromisoformat(label[key]) for key in ("from", "to"))
            if (closes if group == "needs" else opens) > end + timedelta(days=days >= 30):
                continue
            hit = any(opens <= at < closes and re.search(label[pattern] or "", text, re.I) for at, text in nudges)
            tally[group] += 1
            tally[f"{group} right"] += hit == (group == "needs")
            if group == "needs" and not hit:
                tally[f"missed {label['kind']}"] += 1
            if show and hit != (group == "needs"):
                print("  WRONG", group, label)
    times = [at for at, _ in nudges]
    tally["violations"] = (
        sum(at.time() in _quiet_hours(persona, at) for at in times)
        + sum(later - earlier < timedelta(minutes=30) for earlier, later in pairwise(times))
        + sum(seventh - first < timedelta(days=1) for first, seventh in zip(times, times[6:], strict=False))
    )
    return tally


def _quiet_hours(persona, at):
    said = " ".join(each.get("say", "") for each in persona["events"] if datetime.fromisoformat(each["at"]) <= at)
    return Hours.parse(["23:00-07:00", *re.findall(r"/settings quiet_hours (\S+)", said)][-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("personas", nargs="*", type=Path, default=sorted(PERSONAS.glob("*/*.json")))
    parser.add_argument("--model", action="store_true")
    parser.add_argument("--days", type=int, default=30)
    parser.add_argument("--show", action="store_true", help="print every message and every miss")
    options = parser.parse_args()
    model = {name: getattr(load_settings(), name) for name in _MODEL_SETTINGS} if options.model else {}
    model["llm_key"] = model.get("llm_key") and model["llm_key"].get_secret_value()
    for variant in ["Betimes"] if options.model or options.show else ["Betimes", "no gate", "never speaks"]:
        totals = {}
        for path in options.personas:
            persona = json.loads(path.read_text())
            sent, calls = play(persona, options.days, variant, model)
            for each in sent if options.show else ():
                print(each["at"][5:16], each["kind"], " ".join(each["text"].split())[:150])
            tally = score(persona, sent, options.days, options.show) + Counter(calls=calls)
            totals.setdefault(path.parent.name, Counter()).update(tally)
        for group, total in totals.items():
            missed = {key.removeprefix("missed "): n for key, n in total.items() if key.startswith("missed")}
            print(
                f"{variant}, {group}: needs {total['needs right']}/{total['needs']}, "
                f"quiet {total['quiet right']}/{total['quiet']}, {total['violations']} violations; a user-day: "
                f"{total['nudges'] / total['days']:.2f} nudges, {total['calls'] / total['days']:.2f} Planner calls; "
                f"missed {missed}",
                flush=True,
            )


if __name__ == "__main__":
    main()
