"""What is left of a message once its time is taken out, in its own spelling."""

import re
from collections.abc import Sequence

from language.en import words
from language.when.parts import Ahead
from language.when.scan import PhraseMatch, Scan

_LOOSE = frozenset(",-:;") | words.COURTESIES
_SIGN_OFFS = (("thank", "you"), ("many", "thanks"))
_OPENERS = words.TASK_OPENERS | {"of", "re"}


def task_of(scan: Scan, found: Sequence[PhraseMatch]) -> str:
    gaps = sorted([*scan.opener_spans, *((each.start, each.end) for each in found)])
    pieces: list[str] = []
    position, after_opener = 0, False
    for start, end in [*gaps, (len(scan.tokens), len(scan.tokens))]:
        if piece := _piece(scan, position, start, opening=after_opener or not pieces):
            if pieces and after_opener and scan.key(position) == "to" and any(each.has(Ahead) for each in found):
                pieces[-1] = f"{pieces[-1].rstrip('.')}:"  # The event, and then what to do ahead of it.
            pieces.append(piece)
            after_opener = False
        after_opener |= (start, end) in scan.opener_spans
        position = max(position, end)
    # A stray mark, "about it" or a closing "many thanks" is a task only where there is nothing else.
    telling = [piece for piece in pieces if not _is_filler(piece)]
    return " ".join(telling or pieces) or (scan.opener.task if scan.opener else "")


def _is_filler(piece: str) -> bool:
    said = re.findall(r"[\w']+", piece.casefold())
    thanks = set(said) <= words.CHATTER and any(word.startswith("thank") for word in said)
    pronoun = said in (["it"], ["this"], ["that"], ["is"], ["it's"])
    return not said or thanks or pronoun or set(said) <= words.CORRECTIONS


def _piece(scan: Scan, start: int, end: int, *, opening: bool) -> str:
    """Return the text of some tokens, without the words and marks that only joined it to its neighbours."""

    def stands_alone(index: int) -> bool:
        return index + 1 == end or not scan.tokens[index + 1].glued

    while start < end and stands_alone(start) and scan.key(start) in _LOOSE | {*".!?)"}:
        start += 1
    comma = scan.key(start + 1) == ","  # German has one after "daran".
    if opening and 0 < start < end and scan.key(start) in _OPENERS and (stands_alone(start) or comma):
        start += 1 + comma
    last = end == len(scan.tokens)
    while start < end and (loose := _loose_end(scan, start, end, last=last)):
        end -= loose
    is_joint = end - start == 1 and scan.key(start) in ("for", "and", "of", "at", "on", "or")
    return "" if start >= end or is_joint else scan.quote(start, end)


def _loose_end(scan: Scan, start: int, end: int, *, last: bool) -> int:
    """Count the tokens at the end of a piece that say nothing. `last` is for the piece that ends the message."""
    before, key = scan.key(end - 2), scan.key(end - 1)
    if last:
        signed_off = (before, key) in _SIGN_OFFS and not scan.is_word(end - 3)
        return 2 if signed_off else int(key in _LOOSE | {*"(.!?"})
    ellipsis = key == "." and "." in (before, scan.key(end))
    return int(key in _LOOSE | {*"(@"} or ellipsis or (key == "is" and end - start > 1))
