"""Cuts a message into words, numbers and marks, each of which remembers where it stood."""

import re
import unicodedata
from typing import NamedTuple

from language.en.words import CONTACT_VERBS
from language.when.spelling import corrected

NUMBER = "<digits>"
OPAQUE = "<opaque>"

_TOKEN = re.compile(
    r"""
      (?P<opaque> (?:https?://|www\.)\S+          # an address,
                | (?<!\S)[\w.+-]{1,64}@\w[\w-]*\.\S+  # an e-mail address
                | "[^"\n]{1,200}" | “[^”\n]{1,200}”   # or a quotation is never a time
                | \d{13,} )
    | (?P<number> \d+ )
    | (?P<word>   [^\W\d_]+ (?:['’‘ʼ`´][^\W\d_]+)* )
    | [^\s\u200b-\u200f\u2060\ufeff]
    """,
    re.VERBOSE,
)
_PLAIN = str.maketrans("’‘ʼ`´–—−‑", "'''''----")


class Token(NamedTuple):
    key: str  # What rules match: the word in lower case, the mark, NUMBER or OPAQUE.
    text: str
    start: int
    end: int
    glued: bool  # No space parts it from the token before.


def tokenize(text: str, *, correct: bool = True) -> list[Token]:
    """Cut a text into tokens. With `correct`, a misspelt English time word gets the right key."""
    tokens: list[Token] = []
    last_end = -1
    for found in _TOKEN.finditer(text):
        word = found[0]
        if found.lastgroup == "number":
            key = NUMBER
        elif found.lastgroup == "opaque":
            key = OPAQUE
        elif word.isascii():
            key = word.lower().replace("`", "'")
        else:
            key = unicodedata.normalize("NFKC", word.translate(_PLAIN)).casefold()
        start, end = found.span()
        a_name = len(key) < 5 and word.istitle() and tokens and tokens[-1].key in CONTACT_VERBS  # "call Evey"
        key = corrected(key) if correct and 1 < len(key) < 12 and not a_name else key
        tokens.append(Token(key, word, start, end, start == last_end))
        last_end = end
    return tokens
