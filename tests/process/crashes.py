"""Kills the real process at random moments under mixed load, and then counts what became of everything."""

import json
import random
import re
import time
from collections import Counter
from dataclasses import dataclass

from actions.standing_tasks import MAX_TASKS
from tests.process.harness import eventually
from tests.standins.model_api import Call, ModelApi


@dataclass
class Tally:
    accepted: int
    lost: list[str]
    doubled: list[str]
    repeated: int  # Messages that arrived once more.
    most_repeated: int  # In one chat, after one kill.


def _model(request):
    last = request["messages"][-1]
    asked = re.search(r"keep (secret\d+) in mind$", last["content"]) if last["role"] == "user" else None
    if last["role"] == "user" and (page := re.search(r"see to (page\d+) for me$", last["content"])):
        return Call("task_add", {"instruction": page[1], "when": "every month"})
    return Call("memory_save", {"text": asked[1]}) if asked else "" if last["role"] == "tool" else "{}"


def crash_often(betimes, users, kills, seed):
    chance, api, sent, fixes, boundaries = random.Random(seed), betimes.api, [], 0, []
    used = Counter()
    kinds = {
        "task": "remind me in 2 seconds to {}",
        "note": "remember that {}",
        "aim": "/goal add {}",
        "secret": "please keep {} in mind",
        "item": "/list shopping {}",
        "meeting": "/event {} next friday at 10am",
        "habit": "/habit add {} every day",
        "page": "please see to {} for me",
    }
    with ModelApi() as model:
        model.default = _model
        betimes.settings |= {"llm_url": model.url, "llm_model": "stand-in", "llm_daily_calls": 10**6}
        for user in users:
            user.live_start(51.5, -0.1, period=86_400)
        for _ in range(kills):
            polls, process = len(api.calls_to("getUpdates")), betimes.spawn("run")
            if chance.random() < 0.9:  # Otherwise it dies while starting.
                api.wait_for(lambda polls=polls: len(api.calls_to("getUpdates")) > polls, "a poll")
            end = time.monotonic() + chance.uniform(0, 0.8)
            while time.monotonic() < end:
                user, kind = chance.choice(users), chance.choice(list(kinds))
                if (used := used + Counter([(user, kind)]))[user, kind] > MAX_TASKS:  # The lowest of the limits.
                    kind = "task"
                sent.append(name := f"{kind}{len(sent)}")
                user.say(kinds[kind].format(name))
                fixes += 1
                user.live_fix(51.5 + fixes / 1e5, -0.1)
                time.sleep(chance.uniform(0.01, 0.12))
            process.kill()
            time.sleep(0.05)  # For a request that was already on its way.
            boundaries.append(len(api.messages))
        betimes.run()
        waiting = "SELECT id FROM reminders WHERE status = 'pending'"
        betimes.wait_until_idle()
        eventually(lambda: not betimes.column(waiting), "every reminder to fire")
        betimes.wait_until_idle()

    stored = Counter(
        text.lower()
        for text in betimes.column(
            "SELECT text FROM reminders UNION ALL SELECT text FROM memories UNION ALL SELECT title FROM goals "
            "UNION ALL SELECT text FROM list_items UNION ALL SELECT title FROM commitments "
            "UNION ALL SELECT name FROM habits UNION ALL SELECT instruction FROM standing_tasks"
        )
    )
    texts = [message.text.lower() for message in api.messages]
    named = Counter((name, "⏰" in text) for text in texts for name in set(re.findall(r"[a-z]+\d+", text)))
    lost = [name for name in sent if not (stored[name] and named[name, False] and named[name, name.startswith("task")])]
    lost += ["a fix"] * (fixes + len(users) - betimes.column("SELECT count(*) FROM fixes")[0])
    seen, repeats = set(), Counter()
    for index, message in enumerate(api.messages):
        # A reminder that is sent again says that it is late, so only its first line is compared.
        if (key := json.dumps([message.chat_id, message.text.split("\n")[0]])) in seen and re.search(r"[a-z]\d", key):
            repeats[message.chat_id, sum(index >= each for each in boundaries)] += 1
        seen.add(key)
    doubled = [name for name in sent if stored[name] > 1]
    return Tally(len(sent) + fixes, lost, doubled, repeats.total(), max(repeats.values(), default=0))
