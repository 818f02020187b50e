"""The time grammar: splits a message into a task and a time, or asks.

tokens -> rules (run by grammar) -> scan -> select_phrases -> slots -> resolve (once, series), notice -> reading
"""

from language.when.describe import describe
from language.when.reading import Clarification, Reading, is_whole_time, read, read_time, slots_at, usual_options
from language.when.recurrence import following, occurrences, retimed
from language.when.resolve import NAG_SECONDS
from language.when.slots import Slots
from language.when.types import TimeOption

__all__ = [
    "NAG_SECONDS",
    "Clarification",
    "Reading",
    "Slots",
    "TimeOption",
    "describe",
    "following",
    "is_whole_time",
    "occurrences",
    "read",
    "read_time",
    "retimed",
    "slots_at",
    "usual_options",
]
