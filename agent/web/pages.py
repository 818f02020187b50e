"""The readable text of a fetched page."""

import asyncio
import codecs
import logging
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass

from core.errors import Refusal
from core.fetch import Fetched

_HTML = ("text/html", "application/xhtml+xml")
_MARKS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
_META_CHARSET = re.compile(rb"""<meta[^>]{0,200}?charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_UNSEEN = ["script", "style", "noscript", "template", "svg", "iframe"]
_BLOCKS = "p, div, br, li, tr, td, th, dt, dd, h1, h2, h3, h4, h5, h6, pre, section"
# Extraction takes seconds on a page with more elements than this, and a thread can't be stopped.
_MAX_TAGS = 30_000
_KINDS = {"application/pdf": "a PDF", "image": "an image", "audio": "a recording", "video": "a video"}


@dataclass(frozen=True)
class Page:
    title: str  # Empty if it has none.
    text: str


async def read_page(fetched: Fetched) -> Page:
    return await asyncio.to_thread(_read, fetched)


def _read(fetched: Fetched) -> Page:
    kind = fetched.media_type or ("text/html" if fetched.body.lstrip().startswith(b"<") else "text/plain")
    textual = kind in _HTML or kind.startswith("text/") or kind.endswith(("/json", "+json"))
    text = _decode(fetched, kind in _HTML) if textual else ""
    if not textual or "\0" in text[:1024]:
        name = _KINDS.get(kind) or _KINDS.get(kind.partition("/")[0]) or "a file of another kind"
        raise Refusal(f"That is {name}. I can read only web pages, plain text and JSON.")
    page = _from_html(text) if kind in _HTML else Page("", text.strip())
    if not page.text:
        raise Refusal("That page has no text I can read. It may need JavaScript or a login; try another source.")
    return page


def _decode(fetched: Fetched, html: bool) -> str:
    """In a browser's order: a byte order mark, the header, the page's own word, then a guess."""
    body = fetched.body
    marked = next((name for mark, name in _MARKS if body.startswith(mark)), None)
    meta = _META_CHARSET.search(body[:4096]) if html else None
    for name in filter(None, (marked, fetched.charset, meta[1].decode() if meta else None)):
        with suppress(LookupError, ValueError):
            codec = codecs.lookup(name).name
            if codec not in ("punycode", "idna", "unicode-escape", "raw-unicode-escape", "utf-7"):  # Not charsets.
                return body.decode("cp1252" if codec in ("iso8859-1", "ascii") else codec, "replace")
    try:
        # Incremental, since the size limit may have cut a character in two.
        return codecs.getincrementaldecoder("utf-8")().decode(body, final=not fetched.truncated)
    except UnicodeDecodeError:
        return body.decode("cp1252", "replace")


def _from_html(html: str) -> Page:
    from selectolax.lexbor import LexborHTMLParser

    html = "<".join(html.split("<", _MAX_TAGS)[:_MAX_TAGS])
    tree = LexborHTMLParser(html)
    tree.strip_tags(_UNSEEN)
    titles = tree.css("title")
    text = _article(html)
    if not text and tree.body:
        for block in tree.css(_BLOCKS):
            block.insert_after("\n")
        text = tree.body.text()
    lines = (" ".join(line.split()) for line in text.splitlines())
    return Page(" ".join(titles[0].text().split()) if titles else "", "\n".join(filter(None, lines)))


def _article(html: str) -> str:
    # About its downloader, which goes unused. `catch_warnings` is not safe in a thread.
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")
    import trafilatura

    # It warns of every page without an article, and quotes pages when debugging.
    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
    with suppress(RecursionError, ValueError):
        return trafilatura.extract(html, include_comments=False, fast=True) or ""
    return ""
