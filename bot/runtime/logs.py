"""Logging that can't leak: no tokens, keys, coordinates or message text, at any level."""

import logging
import sys
import traceback
from collections.abc import Sequence
from types import TracebackType

from core.errors import StorageBusy

_OURS = ("bot", "handlers", "proactive", "actions", "agent", "agenda", "geo", "language", "storage", "core")


class DiscreetFormatter(logging.Formatter):
    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return line

    def formatException(
        self, ei: tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]
    ) -> str:
        """Format only the traceback and the type, since an exception's own text may quote anything."""
        _, error, frames = ei
        detail = f": {error}" if isinstance(error, StorageBusy) else ""
        return "".join(traceback.format_tb(frames)) + type(error).__name__ + detail


def start_logging(level: str, secrets: Sequence[str]) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(DiscreetFormatter(secrets))
    # Libraries log addresses, payloads and SQL values, so the level applies to our own packages alone.
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    logging.getLogger("telegram").setLevel(logging.CRITICAL)
    for package in _OURS:
        logging.getLogger(package).setLevel(level)
