"""Reads what follows /list and /todo."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from agenda.lists.names import BUILT_IN, built_in, key_among, list_key
from core.errors import Refusal
from core.i18n import _
from storage.lists import TODO

Verb = Literal[
    "show", "add", "tick", "untick", "remove", "clear", "rename", "delete", "share", "unshare", "leave", "remind"
]

VERBS: dict[str, Verb] = {
    "add": "add",
    "done": "tick",
    "tick": "tick",
    "untick": "untick",
    "undone": "untick",
    "remove": "remove",
    "clear": "clear",
    "rename": "rename",
    "delete": "delete",
    "share": "share",
    "unshare": "unshare",
    "leave": "leave",
    "remind": "remind",
}
# After a list's name these would be taken for the start of an item, as in "new shoes".
OPENING_VERBS: dict[str, Verb] = VERBS | {
    "show": "show",
    "new": "add",
    "create": "add",
    "check": "tick",
    "uncheck": "untick",
    "time": "remind",
}
EVERYTHING = ("all", "everything")
_TICKED = ("", "done", "ticked")
_MAX_NAME_WORDS = 22


@dataclass(frozen=True)
class ListRequest:
    verb: Verb
    name: str = ""  # The list, if one was named.
    items: str = ""
    value: str = ""  # A new name, a person or a time. For clearing, "all" takes the open items too.


def read_list(text: str, known: Collection[str]) -> ListRequest:
    """Read the argument of /list, given the keys of the user's lists. The verb comes before or after the name."""
    word, rest = _first_word(text)
    verb, (name, after_name) = OPENING_VERBS.get(word), _leading_list(text, known)
    if name and (verb is None or list_key(name) != word):
        return read_for_list(name, after_name)
    if word == "all" and not rest:
        return ListRequest("show")
    if verb is None:
        return read_for_list(*_new_list(text))
    if word in ("new", "create"):
        name, items = _new_list(rest) if re.search("[:,\n]", rest) else (rest, "")
        if not name:
            raise Refusal(_("What should the list be called? Try: /list new packing"))
        return ListRequest("add", name, items)
    if verb == "show":
        return ListRequest(verb, rest)
    if verb == "rename" and (request := _request(verb, "", rest)).value:
        if key_among(request.items, known):
            return replace(request, name=request.items, items="")
        items, name = _trailing_list(request.items, known, "from|on|in")
        name, items = (name, items) if name else _leading_list(items, known)
        return replace(request, name=name, items=items)
    items, name = _trailing_list(rest, known, "to|on" if verb == "add" else "from|on|in|off")
    if not name:
        name, items = _leading_list(rest, known)
    if name and not items and verb == "remove":
        verb = "delete"
    elif not name and verb == "add":
        found = re.fullmatch(r"(.*\S)\s+to\s+(\S+|[^,\n]+ list)", rest, re.IGNORECASE | re.DOTALL)
        name, items = (found[2], found[1]) if found else _new_list(rest)
        if not items:
            # Translators: Keep “/list add” and “to” in English.
            raise Refusal(_("What should I add, and to which list? Try: /list add milk to shopping"))
    elif not name and verb in ("clear", "share", "unshare", "leave"):
        name, items = _split_last(rest, "with")
    return _request(verb, name, items)


def read_for_list(name: str, text: str) -> ListRequest:
    """Read what follows a list's name: nothing, a verb and its object, or items to add."""
    word, rest = _first_word(text)
    verb = VERBS.get(word)
    # "Clear tape" and "leave the keys" are items.
    is_item = (
        (verb == "clear" and rest.casefold() not in _TICKED + EVERYTHING)
        or (verb == "leave" and rest)
        or (verb == "share" and built_in(name) == TODO and _first_word(rest)[0] not in ("", "with"))
    )
    if verb is None or is_item:
        return ListRequest("add" if text else "show", name, text)
    return _request(verb, name, rest)


def _request(verb: Verb, name: str, rest: str) -> ListRequest:
    if verb in ("share", "unshare", "clear"):
        return ListRequest(verb, name, value=re.sub(r"^(?:with|from|to)\b\s*", "", rest, flags=re.IGNORECASE))
    if verb == "rename":
        quoted = re.fullmatch(r'(["“].*?["”])\s+to\s+(.*)', rest, re.IGNORECASE | re.DOTALL)
        old, new = quoted.groups() if quoted else _split_last(rest, "to")
        return ListRequest(verb, name, old, new)
    if verb == "tick":
        rest = re.sub(r"^off\s+", "", rest, flags=re.IGNORECASE)
    return ListRequest(verb, name, rest)


def _first_word(text: str) -> tuple[str, str]:
    first, rest, *_padding = *text.split(maxsplit=1), "", ""
    return first.casefold().rstrip(":"), rest.strip()


def _split_last(text: str, word: str) -> tuple[str, str]:
    found = re.fullmatch(rf"(.*\s|){word}\s(.*)", text, re.IGNORECASE | re.DOTALL)
    return (found[1].strip(), found[2].strip()) if found else (text, "")


def _leading_list(text: str, known: Collection[str]) -> tuple[str, str]:
    """Split off the longest opening that names a list. The name is empty where there is none."""
    line = text.partition("\n")[0]
    ends = [word.end() for word in re.finditer(r"[^\s:,]+", line)][:_MAX_NAME_WORDS]
    for end in reversed(ends):
        inside_quotes = len(re.findall('["“”]', line[:end])) % 2
        if not inside_quotes and not re.search("[:,]", line[:end]) and key_among(line[:end], known):
            return line[:end], text[end:].lstrip(":, \n")
    return "", text


def _trailing_list(text: str, known: Collection[str], prepositions: str) -> tuple[str, str]:
    """Split "milk from shopping" into the items and a list's name, which is empty where there is none."""
    for found in re.finditer(rf"\s(?:{prepositions})\s", text, re.IGNORECASE):
        if key_among(text[found.end() :], known):
            return text[: found.start()].strip(), text[found.end() :].strip()
    return text, ""


def _new_list(text: str) -> tuple[str, str]:
    """Split text into a name and what follows. A colon, a new line or "list" ends the name, or else it is one word."""
    found = re.fullmatch(r"([^,:\n]+?)(?::(?!\d|//)|\n|\slist\b:?)(.*)", text, re.IGNORECASE | re.DOTALL)
    if not found and (leading := _leading_list(text, BUILT_IN))[0]:
        return leading
    found = found or re.fullmatch(r"((?:(?:my|the|our) )?[^\s,]+)(\s.*|)", text, re.IGNORECASE | re.DOTALL)
    if found is None:
        raise Refusal(_("Which list is that for? Name it first, like this: /list shopping milk, eggs"))
    return found[1].strip(), found[2].strip()
