"""Finds words that no rule matched but that may change the time, so that the user can be asked about them."""

from collections.abc import Iterator, Sequence

from language.en import words
from language.en.grammar_words import BESIDE_A_TIME
from language.when.parts import Cadence, Confidence, Times
from language.when.scan import PhraseMatch, Run, Scan
from language.when.slots import Slots
from language.when.tokens import NUMBER

_MAX_TOKENS_BEFORE_TASK = 6
_UNMISTAKABLE = words.DAY_NAMES | {"pm", "o'clock"}


def left_over(scan: Scan, chosen: Sequence[PhraseMatch], slots: Slots) -> str | None:
    """Return the first unmatched words that may change the time, as the user wrote them."""
    if not slots.has_time:
        return None
    index = next(_suspects(scan, chosen, slots), None)
    return None if index is None else scan.quote(index, index + 1 + scan.is_word(index + 1))


def _suspects(scan: Scan, chosen: Sequence[PhraseMatch], slots: Slots) -> Iterator[int]:
    taken = {index for found in chosen for index in range(found.start, found.end)}
    taken |= {index for start, end in scan.opener_spans for index in range(start, end)}
    read = {scan.tokens[index].start for index in taken}
    # Tokens that share a place stand for one phrase of another language, which was then only half read.
    yield from (index for index, token in enumerate(scan.tokens) if index not in taken and token.start in read)
    if scan.is_translated and not (slots.has_day or slots.repeats):  # Its day may be a word that the list lacks.
        yield from (index for index, token in enumerate(scan.tokens) if token.key in words.MONTH_NAMES)
    runs = scan.runs(chosen)
    first = scan.next_word(scan.opener_end)
    if scan.opener and first not in taken and scan.key(first) in words.TIME_OPENERS and first < runs[-1][0].start:
        yield first
    for run in runs:
        before, after = run[0].start - 1, scan.next_word(run[-1].end)
        if before >= 0 and before not in taken and _dangles_before(scan, run, slots):
            yield before
        if after not in taken and _dangles_after(scan, after, slots):
            yield after
        if (number := _corrected_to(scan, after)) and number not in taken:
            yield number
        if after not in taken and scan.opener and scan.opens(run) and scan.opener_end <= after:
            yield from _before_the_task(scan, after, taken, sure=run[-1].sure > Confidence.EDGE)
    # "weekly review Friday 4pm" may or may not be meant to repeat.
    for found in scan.found:
        if found.start == 0 and 0 not in taken and not slots.repeats and found.has(Cadence):
            yield 0
    if _is_reference(scan, chosen):
        yield chosen[0].start - 1
    yield from (index for index in scan.unread if scan.key(index) in _UNMISTAKABLE)


def _dangles_before(scan: Scan, run: Run, slots: Slots) -> bool:
    before = run[0].start - 1
    key = scan.key(before)
    ending_there = [found for found in scan.found if found.end == before + 1]
    if key in words.UNITS:  # "walk for 20 minutes tomorrow" is fine.
        return not ending_there and scan.key(before - 1) == NUMBER
    if key == NUMBER and not slots.has_clock:  # "lunch 12.30 tomorrow"
        return any(found.end - found.start == 3 and found.has(Times) for found in ending_there) or _is_military(
            scan, before
        )
    ordinary_too = key in ("half", "quarter", "other") or (key in ("late", "early") and slots.has_clock)
    return key in words.DANGLING_BEFORE and not (ordinary_too and run[0].sure >= Confidence.LIKELY)


def _corrected_to(scan: Scan, after: int) -> int | None:
    """Return where a number stands that takes back the time before it: "at 5, no wait, 6"."""
    index = after
    while index < after + _MAX_TOKENS_BEFORE_TASK and scan.key(index) in BESIDE_A_TIME - {"to", "about"} | {","}:
        index += 1
    return index if index > after and scan.key(index) == NUMBER and scan.is_edge(index + 1) else None


def _is_military(scan: Scan, index: int) -> bool:
    """Whether a number looks more like a time, such as 1430 or 0900, than a room or an amount."""
    digits = scan.tokens[index].text
    shaped = len(digits) == 4 and digits[:2] < "24" and (digits[2:] in ("15", "30", "45") or digits[0] == "0")
    return shaped and not scan.tokens[index].glued and scan.key(index - 1) not in words.NUMBERED | {NUMBER}


def _dangles_after(scan: Scan, after: int, slots: Slots) -> bool:
    key = scan.key(after)
    if key in ("at", "@") and not slots.times:
        street = any(scan.key(after + step) in words.STREETS for step in (2, 3, 4))
        return scan.key(after + 1) == NUMBER and not street
    if key == NUMBER:
        return scan.is_edge(after + 1) or scan.key(after + 1) in words.DANGLING_AFTER
    if slots.times and key not in words.TASK_OPENERS and scan.is_word(after):  # A zone that is not known.
        for end in range(after + 1, after + 3):
            if scan.key(end) == "time" and scan.is_edge(end + 1) and not scan.quote(after, end).islower():
                return True
    return key in words.DANGLING_AFTER or (key in ("on", "this") and scan.key(after + 1) == NUMBER)


def _before_the_task(scan: Scan, after: int, taken: set[int], *, sure: bool) -> Iterator[int]:
    """Yield a stray word before the "to" of "remind me at 5 … to call", if it seems to be about the time."""
    stretch = range(after, min(after + _MAX_TOKENS_BEFORE_TASK, len(scan.tokens)))
    task_start = next((index for index in stretch if scan.key(index) == "to" and index not in taken), None)
    if task_start is None:
        return
    stray = [index for index in range(after, task_start) if index not in taken and scan.is_word(index)]
    more_time = any(index in taken for index in range(after, task_start))
    qualifies = scan.key(after) in ("before", "after", "on", "in", "and", "when", "but", "time")
    qualifies |= not sure and len(stray) > 1  # "on the second blue moon"
    if stray and (more_time or qualifies or any(scan.key(index) in words.TIME_LIKE for index in stray)):
        yield stray[0]


def _is_reference(scan: Scan, chosen: Sequence[PhraseMatch]) -> bool:
    """Whether the only time is really a reference, as in "read John 3:16": it follows a name and is not round."""
    if len(chosen) != 1 or chosen[0].sure != Confidence.EDGE or not chosen[0].has(Times) or scan.opens(tuple(chosen)):
        return False
    start, last = chosen[0].start, scan.tokens[chosen[0].end - 1]
    return start > 1 and scan.tokens[start - 1].text.istitle() and not last.text.endswith(("0", "5"))
