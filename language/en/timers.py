"""Reads what follows a command for a timer, an alarm or a pause."""

import re
from dataclasses import replace
from datetime import datetime, time

from core.errors import Refusal
from core.i18n import _
from core.schedule import wall_time
from core.user import Caller
from language import when
from language.when.local_words import english_ending, in_english

_NUMBER = re.compile(r"(?<!\S)\d+(?:\.\d+)?(?![^\s,])")
_PREPOSITIONS = re.compile(r"(?i)^(?:(?:for|in|at)\s+)+|\s+for$")
_PAUSE_END = re.compile(r"(?i)(?<!\S)(until|till?|for)\s+")
_MAX_TRIES = 8


def read_timer(words: str, caller: Caller) -> when.Reading | None:
    """Read a length and perhaps a label, in either order. A bare number is minutes."""
    words = _without_for(words)
    for text in (words, _NUMBER.sub(r"\g<0> minutes", words, count=1)):
        tokens = _PREPOSITIONS.sub("", text).split()
        for index in range(min(len(tokens), _MAX_TRIES)):
            reading = when.read(" ".join(["remind me", *tokens[:index], "in", *tokens[index:]]), caller)
            fits = reading.task.split().count("in") <= tokens.count("in")  # The added word went to the length.
            if reading.slots.delay and not reading.slots.repeats and fits:
                return replace(reading, task=_PREPOSITIONS.sub("", reading.task))
        reading = when.read(f"remind me {' '.join(tokens)}", caller)
        if reading.slots.delay and not reading.slots.repeats:
            return reading
    return None


def read_alarm(words: str, caller: Caller) -> tuple[str, when.Reading] | None:
    """Read a time and perhaps a label. Returns the sentence that was read too. A bare hour is in the morning."""
    words = _without_for(words)
    texts = (_NUMBER.sub(r"at \g<0>", words, count=1), f"at {words}", words)
    readings = [(text, when.read(f"remind me {text}", caller)) for text in texts]
    timed = [(text, reading) for text, reading in readings if reading.has_time]
    if not timed:
        return None
    text, plain = min(timed, key=lambda each: (each[1].schedule is None, len(each[1].task)))
    said = f"set an alarm {text}"
    return said, replace(when.read(said, caller), task=plain.task)


def _without_for(words: str) -> str:
    first, _space, rest = words.partition(" ")
    return rest.strip() if rest and in_english(first).casefold() == "for" else words


def split_pause(words: str) -> tuple[str, str]:
    """Split "pills until Friday" into the reminder's words and those of the pause's end, which may be empty."""
    if (local := english_ending(words, ("until", "for")))[1]:
        return local
    found = list(_PAUSE_END.finditer(words))
    marks = [each for each in found if each[1].casefold() != "for"] or found
    return (words[: marks[-1].start()].strip(" ,"), words[marks[-1].start() :]) if marks else (words, "")


def read_pause_end(words: str, caller: Caller) -> datetime:
    """Return when a pause ends, from words such as "until Friday" or "for 2 weeks". A day alone means its start."""
    if found := _PAUSE_END.match(words):
        words = ("in " if found[1].casefold() == "for" else "") + words[found.end() :]
    reading = when.read_time(words, caller)
    if not reading.has_time:  # "Until March".
        reading = when.read_time(f"1 {words}", caller)
    if reading.schedule is None or reading.schedule.repeat:
        problem = reading.ask.problem if reading.ask else ""
        hint = _("Tell me when the pause ends, as in “until Friday” or “for 2 weeks”.")
        raise Refusal(f"{problem} {hint}".strip())
    end, slots = reading.schedule.first, reading.slots
    if slots.has_clock or (slots.delay and not slots.delay.length.dated):
        return end
    midnight = wall_time(end.astimezone(caller.zone).date(), time(0), caller.zone)
    return midnight if midnight > caller.now else end
