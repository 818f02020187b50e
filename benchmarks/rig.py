"""The real process against the stand-in Bot API, and ways to time it."""

import compileall
import io
import re
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from tests.process.harness import ROOT, Betimes
from tests.standins.bot_api import BotApi

# As installing does. The floor's libraries are compiled too.
for package in ("bot", "handlers", "proactive", "actions", "agent", "agenda", "language", "geo", "storage", "core"):
    compileall.compile_dir(ROOT / package, quiet=1)

FIRST_USER = 1001
_PAUSE = 0.06  # Between timed messages, so that no flood limit is being measured.


@contextmanager
def rig(users=100, *, floor=False, flood_limits=False):
    """Yields the installation and its users."""
    with BotApi(flood_limits=flood_limits) as api, tempfile.TemporaryDirectory() as folder:
        betimes = Betimes(api, Path(folder))
        ids = range(FIRST_USER, FIRST_USER + users)
        betimes.settings["allowed_users"] = ",".join(map(str, ids))
        if floor:
            betimes.command = [sys.executable, str(Path(__file__).with_name("floor.py"))]
        try:
            yield betimes, [api.user(each) for each in ids]
        finally:
            with redirect_stdout(io.StringIO()):
                betimes.__exit__()


def start(betimes, **settings):
    """Returns the process, and the seconds to its first poll."""
    api, began = betimes.api, time.monotonic()
    polls = len(api.calls_to("getUpdates"))
    process = betimes.spawn("run", **settings)
    [first, *_] = api.wait_for(lambda: api.calls_to("getUpdates")[polls:], "a poll", timeout=120)
    return process, first.at - began


def median_reply(users, words):
    """In milliseconds, from an update's being offered to the reply's arrival."""
    took = []
    for number, user in enumerate(users):
        began = time.time()
        took.append(user.ask(words.format(number)).at - began)
        time.sleep(_PAUSE)
    return statistics.median(took) * 1000


def megabytes(pid="self"):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
