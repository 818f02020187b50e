"""Recognises a message that holds a calendar's password, however it was mistyped, and reads the login from it."""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from urllib.parse import unquote

from language.mentions.dates import day_phrases

_PROVIDER = r"icloud|apple|fastmail|nextcloud"
_SERVER = re.compile(rf"(?:{_PROVIDER})\W?$|\w+://|(?:[\w-]+\.)+(?:[a-z]{{2,}}|\d+:\d+)(?:[:/]|$)", re.IGNORECASE)
_MAIL = re.compile(r"[^\s@/]+@[^\s@/]+\.\w+\W?$")
_FEED = re.compile(r"(?i)^\W?webcal|\.ics\b")
_USER_INFO = re.compile(r"(\w+://)([^/\s:]*):([^/\s]+)@(\S+)")
_APP_PASSWORD = re.compile(
    r"\b(?:[a-z]{4}(?:-[a-z]{4}){3}|[A-Za-z0-9]{5}(?:-[A-Za-z0-9]{5}){4})\b"
)  # Apple, Nextcloud.
_CALENDAR = re.compile(r"(?i)\bcalend[ae]rs?\b")
_TOPIC = re.compile(rf"(?i)\b(?:calend[ae]rs?|caldav|{_PROVIDER})\b")
_CONNECTING = re.compile(r"(?i)\b(?:caldav|connect|sync|link|log ?in)\b")
_NAMED_PASSWORD = re.compile(r"(?i)\bpass(?:word)?(?:\s+is\s|\s*[:=]|\s+(?=\S*\d))\s*\S")
_VERBS = ("connect", "login", "caldav", "sync", "link")
_COMMANDS = ("caldav", "connect", "login", "icloud", "fastmail", "nextcloud")
_FILLERS = ("my", "to", "with", "the", "a", "calendar", "account", "now", "please", "google", "outlook")
_FIRST_TWO = re.compile(r"""\s*(\S+)\s+("[^"]+"|“[^”]+”|\S+)\s+(\S.*)""", re.DOTALL)
_MAX_LENGTH = 5000


@dataclass(frozen=True)
class GivenLogin:
    server: str
    user_name: str = field(repr=False)
    password: str = field(repr=False)


def holds_password(text: str) -> bool:
    """Whether a message seems to hold the password of a calendar account."""
    words = _respaced(text[:_MAX_LENGTH]).split()
    if not words:
        return False
    text = " ".join(word[:500] for word in words)
    if (argument := connect_argument(text)) is not None and _is_login(argument, is_command=text.startswith("/")):
        return True
    if text.startswith("/") and _is_calendar(words[0]):
        return bool(_USER_INFO.search(text) or _APP_PASSWORD.fullmatch(words[-1])) or _has_login(words[1:])
    if len(words) <= 3 and any(map(_MAIL.match, words[:-1])):
        return bool(_APP_PASSWORD.fullmatch(words[-1]) or re.fullmatch(_PROVIDER, words[0], re.IGNORECASE))
    if not (secret := _APP_PASSWORD.search(text) or _NAMED_PASSWORD.search(text) or _USER_INFO.search(text)):
        return False
    names_its_use = _CALENDAR.search(text) or _CONNECTING.search(text) or any(map(_MAIL.match, words))
    is_about_an_account = _TOPIC.search(text) and names_its_use and any(map(_names_account, words))
    # An invitation has a link and a password too, but it also has a day.
    return bool(is_about_an_account) and not day_phrases(text[: secret.start()])


def connect_argument(text: str) -> str | None:
    """Return what follows “/calendar connect” or something close to it, or None if the text is something else."""
    first, second, rest, *_ = *_respaced(text).split(maxsplit=2), "", "", ""
    if _is_calendar(first) and any(_is_like(second, verb) for verb in _VERBS):
        return rest
    name = _command_name(first)
    if name == "caldav" or (first.startswith("/") and name in _COMMANDS):
        return " ".join(filter(None, [name if _SERVER.match(name) else "", second, rest]))
    return None


def read_login(argument: str) -> GivenLogin | None:
    """Read “server, user name, password”, or an address with the last two in it. A password may have spaces."""
    if found := _USER_INFO.fullmatch(argument.strip()):
        return GivenLogin(found[1] + found[4], unquote(found[2]), unquote(found[3]))
    if not (found := _FIRST_TWO.fullmatch(argument)) or "@" in found[1].partition("//")[2].partition("/")[0]:
        return None
    server, password = found[1].strip("<>"), found[3].strip()
    if not (_SERVER.match(server) or server.casefold() in ("google", "gmail", "outlook", "microsoft")):
        return None  # In another order, the first word might be the password, which must not be looked up as a host.
    return GivenLogin(server, found[2].strip('"“”'), password)


def _is_login(argument: str, *, is_command: bool) -> bool:
    """Whether the words after “connect” may have a password among them, in any order."""
    words = argument.split()
    if _USER_INFO.search(argument):
        return True
    if not is_command:
        return len(words) > 2 and bool(_SERVER.match(words[0])) and (_has_login(words) or len(words) == 3)
    return len(words) > 1 and any(not (_names_account(word) or word.casefold() in _FILLERS) for word in words)


def _has_login(words: list[str]) -> bool:
    """Whether a server that is no feed has two more words after it, or a mail address has just one or a server."""
    for at, word in enumerate(words):
        after = len(words) - at - 1
        if _FEED.search(word):
            return False
        if _MAIL.match(word) and (after == 1 or (after and any(map(_SERVER.match, words[:at])))):
            return True
        if "." in word and _SERVER.match(word) and after > 1:
            return True
    return False


def _respaced(text: str) -> str:
    """Return a command with the space where it belongs, for “/ calendar connect” and “/calendar_connect”."""
    return re.sub(r"(?i)^\s*/\s*(cal[a-z]{4,6}?)[-_]?(?=con|login|sync)", r"/\1 ", re.sub(r"^\s*/\s+", "/", text))


def _names_account(word: str) -> bool:
    return bool(_SERVER.match(word) or _MAIL.match(word))


def _is_calendar(word: str) -> bool:
    name = _command_name(word)
    return name in ("cal", "caldav") or _is_like(name, "calendar")


def _command_name(word: str) -> str:
    return word.lstrip("/\\").partition("@")[0].casefold()


def _is_like(word: str, meant: str) -> bool:
    return SequenceMatcher(None, word.casefold()[:20], meant).ratio() >= 0.75
