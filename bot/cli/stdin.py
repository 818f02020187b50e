"""Reads standard input without keeping the process alive."""

import asyncio
import sys
import threading
from collections.abc import AsyncGenerator
from contextlib import suppress


async def piped_lines() -> AsyncGenerator[str]:
    """Yield each line as it comes. The wait for one can be cancelled."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[bytes] = asyncio.Queue()

    def read() -> None:
        # Unbuffered, since a thread that still holds stdin's buffer at exit aborts the interpreter.
        with suppress(RuntimeError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stream:
            for line in stream:
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    while line := await lines.get():
        yield line.decode("utf-8-sig", errors="replace")
