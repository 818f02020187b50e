"""What is left of a message once its time is taken out, in its own spelling."""

from collections.abc import Sequence

from agenda.when import words
from agenda.when.scan import Found, Scan

_LOOSE = frozenset(",-:;") | words.COURTESIES
_OPENERS = words.TASK_OPENERS | {"of", "re"}


def task_of(scan: Scan, found: Sequence[Found]) -> str:
    gaps = sorted([(scan.lead_start, scan.lead_end), *((each.start, each.end) for each in found)])
    pieces: list[str] = []
    position, after_lead = 0, False
    for start, end in [*gaps, (len(scan.tokens), len(scan.tokens))]:
        if piece := _piece(scan, position, start, opening=after_lead or not pieces, first=position == 0):
            pieces.append(piece)
            after_lead = False
        after_lead |= end > start == scan.lead_start and scan.lead is not None
        position = max(position, end)
    return " ".join(pieces) or (scan.lead.task if scan.lead else "")


def _piece(scan: Scan, start: int, end: int, *, opening: bool, first: bool) -> str:
    def glued_on(index: int) -> bool:
        return index + 1 < end and scan.tokens[index + 1].glued

    while start < end and not glued_on(start) and scan.key(start) in _LOOSE | {".", "!", "?", ")"}:
        start += 1
    if opening and not first and start < end and scan.key(start) in _OPENERS and not glued_on(start):
        start += 1
    last = end == len(scan.tokens)
    while start < end:
        if (scan.key(end - 2), scan.key(end - 1)) == ("thank", "you") and last and end - start > 2:
            end -= 2
        elif scan.key(end - 1) in _LOOSE | {"("} or scan.key(end - 1) in (".!?" if last else ("@",)):
            end -= 1
        else:
            break
    is_joint = end - start == 1 and scan.key(start) in ("for", "and", "of", "at", "on", "or")
    return "" if start >= end or is_joint else scan.quote(start, end)
