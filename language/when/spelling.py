"""Forgives one slip in the long time words, where a slip can't be mistaken for anything else."""

from functools import cache
from string import ascii_lowercase

_FORGIVEN = (
    *("tomorrow", "tonight", "minutes", "afternoon", "morning", "midnight", "fortnight"),
    *("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"),
    *("january", "february", "september", "october", "november", "december"),
)
# One letter away, and words or names in their own right.
_WORDS = (
    *("sundae", "sundry", "sunda", "sunray", "funday", "frida", "monda", "moray", "noonday", "midweight"),
    *("minute", "minuets", "mourning", "moaning", "mooring", "horning", "corning", "moring", "morphing"),
)
_WORSE_SLIPS = {"tommorow": "tomorrow", "tomoro": "tomorrow", "wensday": "wednesday", "wendsday": "wednesday"}


def corrected(word: str) -> str:
    return _slips().get(word, word)


@cache
def _slips() -> dict[str, str]:
    slips = dict(_WORSE_SLIPS)
    for word in _FORGIVEN:
        for index in range(1, len(word)):  # People rarely miss a first letter.
            head, tail = word[:index], word[index:]
            near = [head + tail[1:], head + tail[1:2] + tail[0] + tail[2:], head + tail[0] + tail]
            near += [head + letter + tail[1:] for letter in ascii_lowercase]
            slips |= dict.fromkeys(near, word)
    return {slip: word for slip, word in slips.items() if slip not in _WORDS and slip not in _FORGIVEN}
