"""Reads where something is to be moved: to a time, or by a length such as "back an hour"."""

import re

from core.user import Caller
from language import when

_EARLIER = re.compile(r"\b(?:earlier|sooner|forwards?|up)\b", re.IGNORECASE)
_DIRECTION = re.compile(r"\b(?:back|later|earlier|sooner|forwards?|up|out|by|for|another|more)\b", re.IGNORECASE)
_TO = re.compile(r"^(?:.*?\bfrom\s.+?\s)?(?:(?:back|up|forward|out)\s+)?(?:to|for|until|till?)\s+", re.IGNORECASE)
_ALSO_TO = re.compile(r",?\s+to\s+(?=.)", re.IGNORECASE)


def move_words(words: str, request: str, caller: Caller) -> str:
    """Reword a move's time words as a plain time, or as a length and then "later" or "earlier".

    The direction may stand anywhere in the `request`: "bring it forward by a day".
    """
    if words.isdecimal() and int(words) <= 12 and not _DIRECTION.search(request):  # "Make it 5" is no five minutes.
        return f"at {words}"
    length, *target = _ALSO_TO.split(words, maxsplit=1)
    length = " ".join(_DIRECTION.sub("", re.sub(r"(?i)\banother\b", "an", length)).split())
    reading = when.read(f"in {length}", caller)
    if (
        reading.slots.delay
        and not reading.task
        and not reading.slots.has_clock
        and not _TO.match(words.replace("for ", ""))
    ):
        if target:  # "A week, to the 29th".
            return move_words(target[0], "", caller)
        if not length.casefold().startswith(("in ", "to ")):
            earlier = _EARLIER.search(words) or _EARLIER.search(request)
            return f"{length} {'earlier' if earlier else 'later'}"
    words = _TO.sub("", words)
    readings = ((each, when.read(each, caller)) for each in (words, f"at {words}", f"in {words}", f"on {words}"))
    return next((each for each, reading in readings if reading.has_time and not reading.task), words)
