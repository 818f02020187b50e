"""The words of a text that are worth searching for."""

import re

_COMMON = frozenset(
    """a about again all also am an and any anything are as at be been but by can could did do does don for from get
    got had has have he her here him his how i if in into is it its just know like ll m me my no not now of on one or
    our please re remember s said say she should so some t tell than that the their them then there they this to told
    too up us user ve was we were what when where which who why will with would yes you your""".split()  # noqa: SIM905
)
_ALSO_FOREIGN = {"a", "am", "an", "as", "do", "i", "in", "me", "no", "on", "s", "so", "t", "was"}
MAX_KEYWORDS = 24


def keywords(text: str, most: int | None = MAX_KEYWORDS) -> list[str]:
    words = dict.fromkeys(re.findall(r"[^\W_]+", text.casefold()))
    return [word for word in words if word not in _COMMON][:most]


def word_overlap(text: str, other: str) -> float:
    """The share of `text`'s terms that `other` has too, endings aside."""
    mine, theirs = ({_stem(term) for term in keywords(each, None)} for each in (text, other))
    return len(mine & theirs) / len(mine) if mine else 0


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(ing|ed|es|s|e)$", "", word)[:6]


def looks_english(text: str) -> bool:
    """Only the time grammar's own language can be checked against it. A few plain words count as English."""
    words = re.findall(r"[^\W\d_]+", text.casefold())
    common = sum(word in _COMMON - _ALSO_FOREIGN for word in words)
    return all(word.isascii() for word in words) and (len(words) <= 4 or common * 8 >= len(words))


def entity_name(text: str) -> str:
    """The form in which a person or thing is known to memory."""
    return " ".join(keywords(text))[:60] or "user"
