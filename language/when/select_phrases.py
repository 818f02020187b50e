"""Decides which of the phrases that were found say when, and notices what makes that doubtful."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import get_args

from core.i18n import LazyText, lazy
from language.en import words
from language.when import parts
from language.when.leftovers import left_over
from language.when.parts import Confidence, DayParts, Times
from language.when.scan import PhraseMatch, Run, Scan
from language.when.slots import Conflict, Slots, gather
from language.when.stray_words import StrayWords

_BOUNDS = (parts.Until, parts.For, parts.Count, parts.Except, parts.Start)


@dataclass(frozen=True)
class Selection:
    found: tuple[PhraseMatch, ...]
    slots: Slots


@dataclass(frozen=True)
class Selections:
    """The likeliest readings, best first. There is exactly one unless `doubt` gives a reason to ask."""

    choices: tuple[Selection, ...]
    doubt: LazyText | None = None  # Not yet translated, since selections are cached for all users.
    doubted: str = ""  # Fills {words} in `doubt`.


def select_phrases(scan: Scan) -> Selections:
    runs, withdrawn = _without_corrected(scan, _without_idle_parts(scan, _without_idle_notice(scan, scan.times)))
    free = [run for run in runs if not _tied_to_task(scan, run)]
    if _has(_flat(free), parts.Ahead):  # "Mum's birthday is 2 Feb, remind me a week before" counts from the task's.
        if len(free) == 1 and all(found.has(parts.Ahead) for found in free[0]):
            free = runs
        elif not _has(_flat(free), Times):
            free = [run for run in runs if run in free or all(found.has(Times) for found in run)]
    if runs and not any(choice.slots.has_time for run in free for choice in _choices(scan, [run])):
        tied = [run for run in runs if run not in free]
        if tied:
            doubt = lazy("I can't tell if “{words}” is when you want it.")
            doubted = scan.quote(tied[0][0].start, tied[0][-1].end)
            return Selections(tuple(_choices(scan, ([*run, *_flat(free)] for run in tied))), doubt, doubted)
    for run in runs:  # "the Monday after 3 March" hangs on a date in a way that no rule knows.
        hangs = scan.key(run[0].start - 1) in ("to", "before", "after", "of") and run not in free
        if hangs and any(
            0 < run[0].start - each[-1].end <= 2 and not (scan.opens(each) and scan.closes(each)) for each in free
        ):
            return Selections((), lazy("I can't work out which day that is."))
    choice = next(_choices(scan, _readings(scan, free)), None)
    if choice is None:
        return Selections(_alternatives(scan, _flat(free)), lazy("I see more than one time there."))
    choice = Selection(tuple(sorted((*choice.found, *withdrawn), key=lambda each: each.start)), choice.slots)
    stray = StrayWords(scan, choice.found, choice.slots)
    if leftover := left_over(scan, choice.found, choice.slots) or stray.first():
        return Selections((choice,), lazy("I'm not sure what to make of “{words}”."), leftover)
    undecided = [run for run in runs if _describes_next_word(scan, run)]
    if undecided and not (choice.slots.has_day or choice.slots.repeats or any(map(scan.opens, free))):
        return Selections(
            (choice, *_choices(scan, [[*choice.found, *undecided[0]]])), lazy("I can read that in two ways.")
        )
    if apart := _maybe_part_of_task(scan, free, choice):
        return Selections((choice, *apart), lazy("I can read that in two ways."))
    if choice.slots.has_time and (other := stray.other_day() or stray.trailing_count()):
        doubt = lazy("I can't tell if “{words}” is part of the time.")
        return Selections((choice, *_with_part_of_task(scan, choice, other)), doubt, scan.quote(other.start, other.end))
    if stray.may_hide_a_day():
        tomorrow = Selection(choice.found, replace(choice.slots, day=parts.DaysAhead(1)))
        return Selections(
            (choice, tomorrow),
            lazy("I can't tell if that names a day, as I only read English. /language has other languages."),
        )
    if choice.slots.ahead and _counts_from_the_task(scan, choice):
        return Selections((choice,), parts.NO_ANCHOR)
    return Selections((choice,))


def _with_part_of_task(scan: Scan, choice: Selection, other: PhraseMatch) -> Iterator[Selection]:
    """Yield the reading with one more phrase. One that describes a noun stays in the task as well."""
    for each in _choices(scan, [[*choice.found, other]]):
        yield each if scan.is_edge(other.end) else Selection(choice.found, each.slots)


def _is_asked_for(scan: Scan, run: Run) -> bool:
    return scan.opens(run) or scan.key(run[0].start - 1) == ","


def _without_idle_notice(scan: Scan, runs: Sequence[Run]) -> list[Run]:
    """Drop words of notice that belong to the task: "remind me at 9 to tell Jo to come an hour early"."""
    if not _has(everything := _flat(runs), parts.Ahead):
        return list(runs)
    timed = [run for run in runs if not all(found.has(parts.Ahead) for found in run)]
    complete = scan.opener and any(scan.opens(run) and scan.closes(run) for run in timed)

    def idle(found: PhraseMatch) -> bool:
        ahead = next((part for part in found.parts if isinstance(part, parts.Ahead)), None)
        run = next(run for run in runs if found in run)
        if ahead is None or (scan.opener and scan.opens(run) and (found == run[0] or scan.is_edge(found.end))):
            return False
        if len(found.parts) > 1:  # It names its own day: "the night before Christmas".
            return False
        worded = all(lead.names_a_day for lead in ahead.leads)  # "the night before", in a story.
        describes = not scan.is_edge(found.end) or scan.key(found.start - 1) in words.TIES_TO_TASK
        return bool(complete and not _is_asked_for(scan, run)) or (worded and (describes or not timed))

    return scan.runs([found for found in everything if not idle(found)])


def _counts_from_the_task(scan: Scan, choice: Selection) -> bool:
    """Whether notice counts from a noun in mid-task, as in "take it 30 minutes before food at 8"."""
    return any(
        found.has(parts.Ahead) and not scan.is_edge(found.end) and not scan.opens(run)
        for run in scan.runs(choice.found)
        for found in run
    )


def _flat(runs: Iterable[Run]) -> list[PhraseMatch]:
    return [found for run in runs for found in run]


def _has(found: Iterable[PhraseMatch], *kinds: type) -> bool:
    return any(each.has(*kinds) for each in found)


def _choices(scan: Scan, readings: Iterable[Sequence[PhraseMatch]]) -> Iterator[Selection]:
    implied = scan.opener.parts if scan.opener else ()
    for found in readings:
        with suppress(Conflict):
            slots = gather([*implied, *(part for each in found for part in each.parts)])
            yield Selection(tuple(sorted(found, key=lambda each: each.start)), slots)


def _without_idle_parts(scan: Scan, runs: Sequence[Run]) -> list[Run]:
    """Drop phrases with nothing to qualify: "for 20 minutes" without a repeat, "PST" without a clock time."""
    everything = _flat(runs)
    cadences = [part for found in everything for part in found.parts if isinstance(part, parts.Cadence)]
    repeats = _has(everything, parts.Cadence, parts.OnDays)
    period = min((each.every if each.unit == "second" else 86400 for each in cadences), default=86400)

    def idle(found: PhraseMatch, run: Run) -> bool:
        part = next(iter(found.parts), None)
        if (
            isinstance(part, parts.For)
            and part.length.about <= period
            and not (repeats and part.length.about == period)
        ):
            return True
        if isinstance(part, parts.Delay) and part.stretch:  # "at 5 to see what is due in the next 2 weeks"
            return len(everything) > 1 and not (repeats or scan.opens(run))
        if isinstance(part, parts.Start) and not repeats and len(found.parts) == 1:
            return scan.key(found.start) == "from" and not scan.opens(run)
        if isinstance(part, _BOUNDS):  # "at 8am for five days" can only mean daily.
            return not (repeats or (_has(everything, Times) and scan.opens(run) and not isinstance(part, parts.Count)))
        if isinstance(part, parts.Zone):
            return not _has(everything, Times, DayParts)
        # Away from the clock time, "after dinner" or "at night" describes the task.
        return isinstance(part, DayParts) and len(run) == 1 and _has(everything, Times) and _is_aside(part.parts[0])

    return scan.runs([found for run in runs for found in run if not idle(found, run)])


def _without_corrected(scan: Scan, runs: list[Run]) -> tuple[list[Run], list[PhraseMatch]]:
    """Drop a time that the user took back, as in "at 2, no wait, 3pm". Returns the rest, and the dropped words."""
    for index, (first, second) in enumerate(pairwise(runs)):
        between = {scan.key(at) for at in range(first[-1].end, second[0].start) if scan.is_word(at)}
        if between <= words.CORRECTIONS and between - {"i", "it", "that"}:
            kept = tuple(found for found in first if not _same_kind(found, second[0]))
            gone = PhraseMatch(first[0].start, second[0].start, (), Confidence.FULLY)
            return [*runs[:index], *filter(None, [kept]), *runs[index + 1 :]], [gone]
    return runs, []


def _same_kind(one: PhraseMatch, other: PhraseMatch) -> bool:
    return any(_has([one], *kinds) and _has([other], *kinds) for kinds in ((Times, parts.Delay), get_args(parts.Day)))


def _is_aside(part: parts.DayPart) -> bool:
    return part.personal or part.usual.minute != 0


def _tied_to_task(scan: Scan, run: Run) -> bool:
    start = run[0].start
    if _describes_next_word(scan, run):
        return True
    if scan.opens(run) or scan.key(start) in words.PREPOSITIONS or scan.key(start - 1) not in words.TIES_TO_TASK:
        return False
    whole_message = scan.next_word(0) == start - 1 and scan.key(start - 1) == "for"
    after_a_time = any(found.end == start - 1 for found in _flat(scan.times)) and scan.key(start - 1) == "for"
    return not (whole_message or after_a_time or start - 1 == scan.opener_end)


def _describes_next_word(scan: Scan, run: Run) -> bool:
    """Whether a run is a lone weekday that may belong to the next word: "order Sunday lunch", "if Friday works"."""
    lone_weekday = run[-1].end - run[0].start == 1 and _has(run, parts.Weekday)
    lone_weekday |= [scan.key(at) for at in range(run[0].start, run[-1].end)] == ["the", "weekend"]
    called = scan.key(run[0].start - 1) in words.CONTACT_VERBS and scan.key(run[0].end) in ("about", "re", "to", "that")
    a_person = called and scan.key(run[0].start) in words.SHORT_DAY_NAMES  # "call Mon about the van"
    return lone_weekday and not scan.opens(run) and (a_person or not scan.is_edge(run[0].end))


def _readings(scan: Scan, runs: Sequence[Run]) -> Iterator[Sequence[PhraseMatch]]:
    """Yield the sets of phrases to try, best first: all of them, and then with the less certain left out."""
    expected = [run for run in runs if scan.opener and scan.opens(run) and scan.closes(run)]
    if expected and scan.key(scan.next_word(expected[-1][-1].end)) == "that":
        yield _flat(expected)  # "remind me at 5 that rent is due on Friday"
    yield _flat(runs)
    for least in (Confidence.EDGE, Confidence.LIKELY, Confidence.FULLY):
        kept = [run if scan.opens(run) else _at_least(run, least) for run in runs]
        if any(kept):
            yield _flat(kept)
    if expected:
        yield _flat(expected)


def _at_least(run: Run, least: Confidence) -> Run:
    """Drop phrases below a confidence from the front of a run, which is where the task's own words meet it."""
    while run and run[0].sure < least:
        run = run[1:]
    return run


def _alternatives(scan: Scan, found: Sequence[PhraseMatch]) -> tuple[Selection, ...]:
    """Return a selection for each of the first phrases, with as many of the others as agree with it."""
    choices: dict[Slots, Selection] = {}
    for first in found[:4]:
        kept = [first]
        for other in found[:8]:
            if other is not first and any(_choices(scan, [[*kept, other]])):
                kept.append(other)
        choices |= {choice.slots: choice for choice in _choices(scan, [kept])}
    return tuple(choices.values())


def _maybe_part_of_task(scan: Scan, runs: Sequence[Run], choice: Selection) -> tuple[Selection, ...]:
    """Return the reading without a later day that may belong to the task: "at 5pm to buy tickets for Friday"."""
    if len(runs) != 2 or len(choice.found) != len(_flat(runs)) or not (scan.opener and scan.opens(runs[0])):
        return ()
    between = {scan.key(index) for index in range(runs[0][-1].end + 1, runs[1][0].start)}
    starts_with_day = isinstance(next(iter(runs[1][0].parts), None), parts.Day)
    if _has(runs[0], Times) and starts_with_day and between & {"for", "about", "that", "if"}:
        return tuple(_choices(scan, [runs[0]]))
    return ()
