"""Corrects one typo in the long time words, where the typo can't be mistaken for another word."""

from functools import cache
from string import ascii_lowercase

_CORRECTED = (
    *("tomorrow", "tonight", "minutes", "afternoon", "morning", "midnight", "fortnight"),
    *("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"),
    *("january", "february", "september", "october", "november", "december"),
)
# One letter away, and words or names in their own right.
_REAL_WORDS = (
    *("sundae", "sundry", "sunda", "sunray", "funday", "frida", "monda", "moray", "noonday", "midweight"),
    *("minute", "minuets", "mourning", "moaning", "mooring", "horning", "corning", "moring", "morphing"),
)
_WORSE_TYPOS = {"tommorow": "tomorrow", "tomoro": "tomorrow", "wensday": "wednesday", "wendsday": "wednesday"}


def corrected(word: str) -> str:
    return _typos().get(word, word)


@cache
def _typos() -> dict[str, str]:
    typos = dict(_WORSE_TYPOS)
    for word in _CORRECTED:
        for index in range(1, len(word)):  # People rarely miss a first letter.
            head, tail = word[:index], word[index:]
            near = [head + tail[1:], head + tail[1:2] + tail[0] + tail[2:], head + tail[0] + tail]
            near += [head + letter + tail[1:] for letter in ascii_lowercase]
            typos |= dict.fromkeys(near, word)
    return {typo: word for typo, word in typos.items() if typo not in _REAL_WORDS and typo not in _CORRECTED}
