"""The file in which a running service tells other processes what is wrong with it, a line for each problem."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from bot.runtime.locks import HEARTBEAT_SECONDS, is_taken

ADVICE = "Look at its log and at the free disk space, then restart it."

_SILENT_SECONDS = 3 * HEARTBEAT_SECONDS


def write(folder: Path, problems: Sequence[str]) -> None:
    with suppress(OSError):  # On a full disk the file grows old, which fails the health check.
        (new := folder / "status.new").write_text("\n".join(problems), "utf-8", "replace")
        new.replace(folder / "status")


def remove(folder: Path) -> None:
    with suppress(OSError):
        (folder / "status").unlink()


def read(folder: Path) -> list[str] | None:
    """Return the problems of the service on a data folder, or None if no service is running there."""
    if is_taken(folder, "tick") or not is_taken(folder, "schedule"):
        return None
    try:
        silent_for = time.time() - (folder / "heartbeat").stat().st_mtime
    except OSError:
        return None  # It has not got that far yet.
    problems = []
    with suppress(OSError):
        silent_for = max(silent_for, time.time() - (folder / "status").stat().st_mtime)
        problems = (folder / "status").read_text("utf-8").splitlines()
    if silent_for > _SILENT_SECONDS:
        problems.insert(
            0, f"Betimes is running, but has not been round its timers for {silent_for:.0f} seconds. {ADVICE}"
        )
    return problems
