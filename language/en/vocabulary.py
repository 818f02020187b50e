"""Tells English from other languages, in a note that is too short for its small words to show which it is."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from language.en import words

# Common in reminders, and missing from the list of common words.
_EVERYDAY = """
yoga pilates gym physio appt standup sync retro demo webinar meetup barber hairdresser laundry dishwasher groceries
grocery pickup dropoff daycare nursery playdate babysitter dad nan gran grandma grandpa granny bday meds vitamin
antibiotic insulin inhaler optician checkup jab vaccine massage therapist workout jog padel badminton soccer rugby
netball karate judo rehearsal brunch supper oven pasta takeaway bbq plumber electrician uber ferry nap bedtime
homework email invoice timesheet payroll kickoff podcast meditate meditation hoover mow defrost marinate
"""
_ONLY_ENGLISH = frozenset(("the", "to", "with", "my", "our", "and", "about", "from", "up", "out", "off", "at", "on"))
# English words that other languages use as their own.
_BORROWED = ("meeting", "call", "training", "party", "lunch", "yoga", "tennis", "fitness", "test", "demo", "sport")
_NAME_FOLLOWS = words.TITLES | words.CONTACT_VERBS | {"take", "buy", "get", "pay", "watch", "feed", "walk", "collect"}


def is_foreign(said: Sequence[str]) -> bool:
    """Whether at least half of some words are unknown, and nothing shows the sentence to be English."""
    keys = [word.casefold() for word in said]
    if not said or keys[0] in _NAME_FOLLOWS or _ONLY_ENGLISH.intersection(keys):
        return False
    after_a_name = said[1:] if said[0].istitle() and said[0].isascii() else ()  # "Leo swimming"
    if after_a_name and all(_is_common(word) and word not in _BORROWED for word in after_a_name):
        return False
    telling = [
        word for word in said if not word.isascii() or (len(word) > 2 and not (word.isupper() and len(word) < 5))
    ]
    known = [_is_common(re.sub(r"['’]s$", "", word.casefold())) for word in telling]
    return bool(known) and 2 * sum(known) <= len(known)


def _is_common(word: str) -> bool:
    return word in _common() or word.removesuffix("s") in _common()


@cache
def _common() -> frozenset[str]:
    lines = files("language.en").joinpath("common_words.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in [*lines, _EVERYDAY] if not line.startswith("#") for word in line.split())
