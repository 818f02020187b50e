"""Reads the text of a PDF, in a process of its own: a bad file can take minutes, and only a process can be stopped."""

import asyncio
import io
import subprocess
import sys

from core.errors import Refusal

MAX_PAGES = 5
_SECONDS = 20
_LOCKED = 3  # An exit status.


async def read_pdf(pdf: bytes) -> str:
    """Return the text of a PDF's first pages, or raise a Refusal that says why there is none."""
    command = [sys.executable, "-P", "-m", __name__]
    try:
        done = await asyncio.to_thread(subprocess.run, command, input=pdf, capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        raise Refusal("That PDF takes too long to read.") from None
    if done.returncode == _LOCKED:
        raise Refusal("That PDF is encrypted, so I can't read it.")
    if done.returncode:
        raise Refusal("That PDF is damaged, and I can't read it.")
    lines = (" ".join(line.split()) for line in done.stdout.decode().replace("\0", "").splitlines())
    if text := "\n".join(filter(None, lines)):
        return text
    raise Refusal("That PDF has no text that I can read. It may be a scan.")


def _main() -> None:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    try:
        pages = PdfReader(io.BytesIO(sys.stdin.buffer.read())).pages[:MAX_PAGES]
        sys.stdout.buffer.write("\n".join(page.extract_text() for page in pages).encode(errors="replace"))
    except (DependencyError, FileNotDecryptedError):
        sys.exit(_LOCKED)


if __name__ == "__main__":
    _main()
