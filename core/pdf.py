"""Reads the text of a PDF, in another process: a bad file can take minutes, and only a process can be stopped."""

import io

from core.errors import Refusal
from core.i18n import _
from core.process_pool import ProcessPool, WorkerFailed

_MAX_PAGES = 5
_SECONDS = 20
_POOL = ProcessPool(1, idle_seconds=5)


async def read_pdf(pdf: bytes) -> str:
    """Return the text of a PDF's first pages, or raise a Refusal that says why there is none."""
    try:
        text: str | None = await _POOL.run(f"{__name__}:extract_text", pdf, seconds=_SECONDS)
    except TimeoutError:
        raise Refusal(_("That PDF takes too long to read.")) from None
    except WorkerFailed:
        raise Refusal(_("That PDF is damaged, and I can't read it.")) from None
    if text is None:
        raise Refusal(_("That PDF is encrypted, so I can't read it."))
    if not text:
        raise Refusal(_("That PDF has no text that I can read. It may be a scan."))
    return text


def extract_text(pdf: bytes) -> str | None:
    """Return the lines of a PDF's first pages, or None if it is encrypted."""
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    try:
        text = "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages[:_MAX_PAGES])
    except (DependencyError, FileNotDecryptedError):
        return None
    lines = text.encode(errors="replace").decode().replace("\0", "").splitlines()
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())
