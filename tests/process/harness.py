"""Runs Betimes as a real process against the stand-in Bot API. Needs only the standard library."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Self, TypeVar

from tests.standins.bot_api import BotApi
from tests.standins.bot_api_user import DEADLINE

T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[2]
OWNER = 1001
LISTED = range(OWNER, OWNER + 40)
ZONE = "Asia/Kolkata"  # half an hour off any likely host, with no clock changes

_SERVICES = (
    *("PHOTON", "OSRM", "OSRM_FOOT", "OSRM_BIKE", "OVERPASS", "OPEN_METEO"),
    *("TOMTOM", "TAVILY", "DUCKDUCKGO", "GEMINI"),
)


def eventually(find: Callable[[], T | None], what: str) -> T:
    """Poll for something that gives no signal, such as a row or a line of output."""
    deadline = time.monotonic() + DEADLINE
    while not (found := find()):
        assert time.monotonic() < deadline, f"Waited {DEADLINE:g} s for {what}"
        time.sleep(0.02)
    return found


class Process:
    def __init__(self, command: Sequence[str], env: dict[str, str], cwd: Path, stem: Path) -> None:
        self._out, self._err = stem.with_suffix(".out"), stem.with_suffix(".err")
        self._read = 0
        with self._out.open("w") as out, self._err.open("w") as err:
            # A session of its own has no terminal, so that a password prompt can't reach the developer's.
            self._popen = subprocess.Popen(
                command,
                env=env,
                cwd=cwd,
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )

    @property
    def pid(self) -> int:
        return self._popen.pid

    @property
    def stdout(self) -> str:
        return self._out.read_text("utf-8", "replace")

    @property
    def stderr(self) -> str:
        return self._err.read_text("utf-8", "replace")

    @property
    def output(self) -> str:
        return self.stdout + self.stderr

    @property
    def running(self) -> bool:
        return self._popen.poll() is None

    def type(self, *lines: str) -> None:
        self._popen.stdin.write("".join(f"{line}\n" for line in lines).encode())
        self._popen.stdin.flush()

    def expect(self, pattern: str) -> re.Match[str]:
        """Read on in standard output to the next match."""
        regex = re.compile(pattern, re.IGNORECASE)
        found = eventually(lambda: regex.search(self.stdout, self._read), f"{pattern!r} on stdout")
        self._read = found.end()
        return found

    def expect_log(self, pattern: str) -> None:
        eventually(lambda: re.search(pattern, self.stderr, re.IGNORECASE), f"{pattern!r} on stderr")

    def finish(self) -> int:
        """End the input and wait for the exit status."""
        with suppress(BrokenPipeError):
            self._popen.stdin.close()
        return self._popen.wait(DEADLINE)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self._popen.send_signal(how)
        return self.finish()

    def kill(self) -> None:
        self.stop(signal.SIGKILL)


class Betimes:
    """One data folder and the processes started on it. Settings are keywords: `tick_seconds=1`."""

    def __init__(self, api: BotApi, folder: Path, executable: str | None = None) -> None:
        self.api = api
        self.folder = folder
        self.processes: list[Process] = []
        self.settings = {
            "telegram_token": api.token,
            "telegram_api_url": api.url,
            "allowed_users": ",".join(map(str, LISTED)),
            "data_dir": folder / "data",
            "timezone": ZONE,
            "quiet_hours": "off",
            **{f"{service.lower()}_url": f"{api.url}/absent" for service in _SERVICES},
        }
        self.command = [executable] if executable else [sys.executable, "-m", "bot"]
        self.env = {"NO_PROXY": "*", "NO_COLOR": "1", "PYTHONUTF8": "1"}
        self.env |= {} if executable else {"PYTHONPATH": str(ROOT)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        for number, process in enumerate(self.processes, 1):
            process.kill()
            print(f"--- process {number} ---\n{process.output[-6000:]}")  # pytest shows it on failure

    def spawn(self, *args: str, **settings: object) -> Process:
        # Output stays buffered, as it is under a service manager, so that a missing flush shows.
        env = {
            k: v
            for k, v in os.environ.items()
            if not k.startswith(("BETIMES_", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE"))
        }
        env |= self.env
        env |= {f"XDG_{kind.upper()}_HOME": str(self.folder / f"xdg-{kind}") for kind in ("config", "data")}
        for name, value in (self.settings | settings).items():
            if value is not None:
                env[f"BETIMES_{name.upper()}"] = str(value)
        stem = self.folder / f"process-{len(self.processes) + 1}"
        self.processes.append(Process([*self.command, *args], env, self.folder, stem))
        return self.processes[-1]

    def run(self, **settings: object) -> Process:
        """Start the service and wait for its first poll."""
        polls = len(self.api.calls_to("getUpdates"))
        process = self.spawn("run", **settings)
        eventually(lambda: len(self.api.calls_to("getUpdates")) > polls or not process.running, "a poll")
        assert process.running, process.output
        return process

    def column(self, query: str) -> list:
        with closing(sqlite3.connect(self.folder / "data" / "betimes.db", timeout=DEADLINE)) as db:
            return [row[0] for row in db.execute(query)]

    def execute(self, script: str) -> None:
        with closing(sqlite3.connect(self.folder / "data" / "betimes.db", timeout=DEADLINE)) as db:
            db.executescript(script)

    def age_goals(self) -> None:
        """Make every goal four hours old, since a new one is left alone."""
        self.execute(
            "UPDATE goals SET touched_at = touched_at - 14400;"
            "INSERT OR REPLACE INTO looks SELECT DISTINCT user_id, 0 FROM goals"
        )

    def wait_until_idle(self, *, outbox: bool = True) -> None:
        """Wait until all that was said is handled and answered, so that silence can be asserted."""
        self.api.wait_for(lambda: not self.api.unconfirmed, "every update to be confirmed")
        for table in ("inbox", "outbox") if outbox else ("inbox",):
            query = f"SELECT id FROM {table} WHERE state IN ('pending', 'slow')"
            eventually(lambda query=query: not self.column(query), f"the {table} to drain")
