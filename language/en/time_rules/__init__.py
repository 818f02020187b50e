"""The rules, by subject. `language.when.grammar` explains their patterns.

A message is searched for two categories: "phrase", whose value is a `Phrase`, and "opener". To teach Betimes a
new wording, add a pattern to the rule that already means the same, or declare a new "phrase".
"""

from language.en.time_rules import (
    clocks,
    dates,
    day_parts,
    days,
    frame,
    lengths,
    notice,
    numbers,
    repeats,
    starts_and_ends,
    windows,
    zones,
)

__all__ = [
    "clocks",
    "dates",
    "day_parts",
    "days",
    "frame",
    "lengths",
    "notice",
    "numbers",
    "repeats",
    "starts_and_ends",
    "windows",
    "zones",
]
