"""Reads a time that is put right: "8pm not 8am", "not on Monday but on Tuesday"."""

import re

from language.features import words_of

_WRONG_LAST = re.compile(r"(?P<head>.*[^\s,]),? (?:and )?not (?P<wrong>[^,]+?)[.!]*", re.IGNORECASE)
_WRONG_FIRST = re.compile(r"(?P<head>.+) not (?P<wrong>[^,]+?),? but (?P<right>.+)", re.IGNORECASE)
_LONGEST = 200  # Characters.


def put_right(text: str) -> str:
    """Return a correction without the time that it denies, or nothing if the text is no correction."""
    if len(text) > _LONGEST:
        return ""
    if (found := _WRONG_FIRST.fullmatch(text)) and _is_a_time(found["wrong"]) and _is_a_time(found["right"]):
        return f"{found['head']} {found['right']}"
    if (found := _WRONG_LAST.fullmatch(text)) and _is_a_time(found["wrong"]):
        last = words_of(found["head"], loosely=True)[-1:]
        if any(word.time not in ("", "<repeat>") or word.key == "<digits>" for word in last):
            return found["head"]
    return ""


def _is_a_time(words: str) -> bool:
    return any(all(word.time for word in words_of(each, loosely=True)) for each in (words, f"at {words}"))
