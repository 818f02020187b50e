"""Corrects misspelt and shortened time words, where they can't be mistaken for other words."""

import re
from functools import cache
from string import ascii_lowercase

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# Long enough for any one typo to be corrected.
_LONG = (
    *("tomorrow", "tonight", "minutes", "afternoon", "morning", "midnight", "fortnight", "weekend", "weekday"),
    "everyday",
    *_WEEKDAYS,
    *("january", "february", "september", "october", "november", "december"),
)
# A letter lost from or changed in these makes other words, so only swapped and doubled letters are corrected.
_SHORT = (
    *("today", "every", "next", "daily", "weekly", "monthly", "evening", "march", "april", "august"),
    *("hour", "hours", "days", "week", "weeks", "month", "months", "year", "years", "weekends", "weekdays"),
)
# Known by their consonants alone, whatever the vowels.
_BY_CONSONANTS = {"tmrw": "tomorrow", "wdnsdy": "wednesday", "wnsdy": "wednesday", "thrsdy": "thursday"}
_BY_CONSONANTS |= {"tsdy": "tuesday", "wndsdy": "wednesday", "fbrry": "february"}
# Near a time word, and words or names in their own right.
_REAL_WORDS = (
    *("sundae", "sundry", "sunda", "sunray", "funday", "frida", "monda", "moray", "noonday", "midweight"),
    *("minute", "minuets", "mourning", "moaning", "mooring", "horning", "corning", "moring", "morphing"),
    *("mond", "sund"),
)
_OTHER_SPELLINGS = {
    "tomorrow": "tomoro tomorro tommoro tomm tomor tomorr tomrw tmoz tmmrw",
    "tonight": "tonite tnite tonght",
    "thursday": "thrs thurday",
    "saturday": "saterday satday",
    "weekend": "wknd wkend weeknd",
    "weekends": "wknds wkends",
    "weekday": "wkday",
    "weekdays": "wkdays",
    "week": "wk wek",
    "weeks": "wks weks",
    "weekly": "wkly",
    "month": "mth mnth",
    "months": "mths mnths",
    "monthly": "mthly montly",
    "year": "yr",
    "next": "nxt nex",
    "every": "evry evey",
    "august": "agust augst",
    "evening": "evning evenin",
    "until": "untill",
}


def corrected(word: str) -> str:
    if known := _typos().get(word):
        return known
    if len(word) > 4 and word[0] in "twf" and word[-1] in "wy":
        return _BY_CONSONANTS.get(re.sub(r"[aeiou]|(.)(?=\1)", "", word), word)
    return word


@cache
def _typos() -> dict[str, str]:
    typos: dict[str, str] = {}
    for word in (*_SHORT, *_LONG):
        for index in range(1, len(word)):  # People rarely miss a first letter.
            head, tail = word[:index], word[index:]
            near = [head + tail[1:2] + tail[0] + tail[2:], head + tail[0] + tail]
            if word in _LONG:
                near += [head + tail[1:], *(head + letter + tail[1:] for letter in ascii_lowercase)]
            if word in _WEEKDAYS and 4 <= index <= len(word) - 2:
                near += [head] if head not in ("tues", "thur", "thurs") else []  # The rules know these three.
            typos |= dict.fromkeys(near, word)
    typos |= {typo: word for word, spellings in _OTHER_SPELLINGS.items() for typo in spellings.split()}
    return {typo: word for typo, word in typos.items() if typo not in (*_REAL_WORDS, *_LONG, *_SHORT)}
