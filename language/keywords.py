"""The words of a text that are worth searching for."""

import re
from functools import lru_cache

from core.scripts import CYRILLIC, HIRAGANA, INDIC, KATAKANA, PAIRED, UNSPACED

_STOP_WORDS = frozenset(
    """a about again all also am an and any anything are as at be been but by can could did do does don for from get
    got had has have he her here him his how i if in into is it its just know like ll m me my no not now of on one or
    our please re remember s said say she should so some t tell than that the their them then there they this to told
    too up us user ve was we were what when where which who why will with would yes you your""".split()  # noqa: SIM905
)
_ALSO_IN_OTHER_LANGUAGES = {"a", "am", "an", "as", "do", "i", "in", "me", "no", "on", "s", "so", "t", "was"}
_WORD = re.compile(
    rf"(?=([{PAIRED}]{{2}}))|((?<![{PAIRED}])[{PAIRED}](?![{PAIRED}])|[{KATAKANA}]+|[{HIRAGANA}]{{2,}}"
    rf"|(?:[^\W_{UNSPACED}]|[{INDIC}])+)"
)
_CYRILLIC = re.compile(f"[{CYRILLIC}]")
MAX_KEYWORDS = 24


def keywords(text: str, most: int | None = MAX_KEYWORDS) -> list[str]:
    words = dict.fromkeys(pair or word for pair, word in _WORD.findall(text.casefold()))
    return [word for word in words if word not in _STOP_WORDS][:most]


def word_overlap(text: str, other: str) -> float:
    """Return the share of `text`'s keywords that `other` has too, ignoring word endings."""
    mine = stems(text)
    return len(mine & stems(other)) / len(mine) if mine else 0


@lru_cache(4096)
def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, keywords(text, None)))


@lru_cache(8192)
def stem(word: str) -> str:
    """Return a word's English or Russian stem, cut to six letters so that long words in other languages match too."""
    import snowballstemmer  # Loads all of its languages.

    language = "russian" if _CYRILLIC.match(word) else "english"
    return str(snowballstemmer.stemmer(language).stemWord(word))[:6]  # A stemmer can't be shared between threads.


def looks_english(text: str) -> bool:
    """Whether the text seems to be English, the time grammar's language. Up to four ASCII words always do."""
    words = re.findall(r"[^\W\d_]+", text.casefold())
    common = sum(word in _STOP_WORDS - _ALSO_IN_OTHER_LANGUAGES for word in words)
    return all(word.isascii() for word in words) and (len(words) <= 4 or common * 8 >= len(words))


def entity_name(text: str) -> str:
    """Return the normalised name under which memories of a person or thing are stored."""
    return " ".join(keywords(text))[:60] or "user"
