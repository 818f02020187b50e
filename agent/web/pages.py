"""Extracts the readable text of a fetched page."""

import asyncio
import logging
import warnings
from contextlib import suppress
from dataclasses import dataclass

from core.errors import Refusal
from core.fetch import Fetched
from core.i18n import _
from core.process_pool import ProcessPool, WorkerFailed

_HTML = ("text/html", "application/xhtml+xml")
_INVISIBLE_TAGS = ["script", "style", "noscript", "template", "svg", "iframe"]
_BLOCK_TAGS = "p, div, br, li, tr, td, th, dt, dd, h1, h2, h3, h4, h5, h6, pre, section"
# Extraction takes seconds on a page with more elements than this.
_MAX_TAGS = 30_000
_SECONDS = 20
_POOL = ProcessPool(2, idle_seconds=20)  # The libraries take some 30 MB, which the service need not keep.


@dataclass(frozen=True)
class Page:
    title: str  # Empty if it has none.
    text: str


async def read_page(fetched: Fetched) -> Page:
    text = await asyncio.to_thread(_decoded, fetched)
    page = Page("", text.strip())
    if _kind(fetched) in _HTML:
        try:
            page = await _POOL.run(f"{__name__}:from_html", text, seconds=_SECONDS)
        except (TimeoutError, WorkerFailed):
            raise Refusal(_("That page is too tangled for me to read.")) from None
    if not page.text:
        raise Refusal(_("That page has no text I can read. It may need JavaScript or a login."))
    return page


def _kind(fetched: Fetched) -> str:
    return fetched.media_type or ("text/html" if fetched.body.lstrip().startswith(b"<") else "text/plain")


def _decoded(fetched: Fetched) -> str:
    from w3lib.encoding import html_to_unicode

    kind = _kind(fetched)
    textual = kind in _HTML or kind.startswith("text/") or kind.endswith(("/json", "+json"))
    text = html_to_unicode(f"charset={fetched.charset}", fetched.body, url=fetched.url)[1] if textual else ""
    if not textual or "\0" in text[:1024]:
        raise Refusal(_("I can read only web pages, plain text and JSON, and that is a file of another kind."))
    return text


def from_html(html: str) -> Page:
    from selectolax.lexbor import LexborHTMLParser

    html = "<".join(html.split("<", _MAX_TAGS)[:_MAX_TAGS])
    tree = LexborHTMLParser(html)
    tree.strip_tags(_INVISIBLE_TAGS)
    titles = tree.css("title")
    text = _article_text(html)
    if not text and tree.body:
        for block in tree.css(_BLOCK_TAGS):
            block.insert_after("\n")
        text = tree.body.text()
    lines = (" ".join(line.split()) for line in text.splitlines())
    return Page(" ".join(titles[0].text().split()) if titles else "", "\n".join(filter(None, lines)))


def _article_text(html: str) -> str:
    """Return the main text without menus and footers, or "" if there is none."""
    # The warning is about trafilatura's downloader, which goes unused.
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")
    import trafilatura

    # It warns of every page without an article, and quotes pages when debugging.
    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
    with suppress(RecursionError, ValueError):
        return trafilatura.extract(html, include_comments=False, fast=True) or ""
    return ""
