"""Finds URLs in text as people type them, and tells when two are the same page."""

import re
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

from core.url_guard import parse_ip

MAX_CHARS = 2000

_CHAR = r"""[^\s<>"`“”«»。，、！？（）]"""
_ADDRESS = re.compile(
    rf"""
      https?://{_CHAR}+
    | (?<![\w@./\\-])  # Not the tail of an e-mail address, a path or another scheme's address.
      (?: (?:[^\W_][\w-]{{0,62}}\.){{1,10}}(?:xn--[a-z0-9-]+|[^\W\d_]{{2,24}})
        | \d{{1,3}}(?:\.\d{{1,3}}){{3}}
        | localhost(?=[:/])
      )
      (?![\w@-]|\.\w) (?::\d{{1,5}})? (?:[/?\#]{_CHAR}*)?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FILE = re.compile(r"[^/]+\.(txt|pdf|docx?|xlsx?|csv|json|html?|jpe?g|png|gif|mp[34]|exe|js)", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_BRACKETS = {")": "(", "]": "[", "}": "{"}


def urls_in(text: str) -> set[str]:
    """Return the URLs in the text as they were typed, so some have no scheme."""
    # In a Markdown link the label may be an address too.
    found = (_trimmed(each) for each in _ADDRESS.findall(text.replace("](", "] (")) if len(each) <= MAX_CHARS)
    return {each for each in found if not _FILE.fullmatch(each) and is_link(with_scheme(each))}


def is_link(url: str) -> bool:
    try:
        parts = urlsplit(url)
        whole = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return whole and len(url) <= MAX_CHARS and url.isprintable() and " " not in url


def with_scheme(address: str) -> str:
    """Add a missing scheme: https, except for an IP address or an unusual port, which seldom have a certificate."""
    if _SCHEME.match(address):
        return address
    try:
        parts = urlsplit(f"//{address}")
        plain = parts.port not in (None, 443) or (parts.port is None and parse_ip(parts.hostname or "") is not None)
    except ValueError:
        plain = False
    return f"{'http' if plain else 'https'}://{address}"


def known_url(wanted: str, known: Iterable[str]) -> str | None:
    """Return the known URL that `wanted` means, if any. Opening that one keeps a model from leaking data in a URL."""
    page = _page_key(wanted)
    same = sorted(each for each in known if page and _page_key(each) == page)
    return with_scheme(wanted if wanted in same else same[0]) if same else None


def _page_key(address: str) -> tuple[str, int | None, str, str] | None:
    """Return a key for comparing URLs, without what models alter: scheme, www, final slash, escapes and fragment."""
    if not is_link(url := with_scheme(address.strip().replace(" ", "%20"))):
        return None
    parts = urlsplit(url)
    host = (parts.hostname or "").rstrip(".").removeprefix("www.")
    port = None if parts.port in (80, 443) else parts.port
    return host, port, unquote(parts.path).rstrip("/"), unquote(parts.query)


def _trimmed(address: str) -> str:
    """Strip trailing punctuation. A closing bracket stays if the URL opened it, as Wikipedia's do."""
    while address:
        last = address[-1]
        unopened = last in _BRACKETS and address.count(last) > address.count(_BRACKETS[last])
        if not unopened and last not in ".,;:!?'’…*":
            break
        address = address[:-1]
    return address
