"""Gives a goal its dated steps."""

from datetime import datetime, timedelta

from core.user import Caller

GENERAL_STEPS = ("Work out what it takes and make a start", "Do the main part", "Check it over and finish")
_GAP_WITH_NO_DEADLINE = timedelta(weeks=1)


def general_plan(deadline: datetime | None, caller: Caller) -> list[tuple[str, datetime]]:
    """Three steps, evenly spaced, the last one on the deadline."""
    end = deadline or caller.now + _GAP_WITH_NO_DEADLINE * len(GENERAL_STEPS)
    gap = (end - caller.now) / len(GENERAL_STEPS)
    return [(title, end - gap * (len(GENERAL_STEPS) - n)) for n, title in enumerate(GENERAL_STEPS, 1)]
