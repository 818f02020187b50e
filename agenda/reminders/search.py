"""Finds the reminder that some words mean, for commands and tools alike."""

import re
from collections.abc import Mapping
from datetime import timedelta

from agenda.reminders.messages import when_it_comes
from core import formatting
from core.errors import Gone
from core.i18n import _
from core.user import Caller
from language.keywords import keywords, word_overlap
from storage import reminders
from storage.database import Database
from storage.reminders import Reminder

_RANG_WITHIN = timedelta(hours=1)
_MAX_MATCHES = 50


async def find(db: Database, caller: Caller, words: str, *, or_done: bool = False) -> list[Reminder]:
    """Return the open reminders that best match some words or a #number. A series stands for its turns.

    With `or_done`, those that were ticked off are searched too.
    """
    texts = await reminders.open_texts(db, caller.user_id, caller.now - _RANG_WITHIN)
    if or_done:
        seen = {text.casefold() for text in texts.values()}
        done = await reminders.done_texts(db, caller.user_id)
        texts |= {number: text for number, text in done.items() if text.casefold() not in seen}
    found = await reminders.by_ids(db, caller.user_id, _best(words, texts)[:_MAX_MATCHES])
    ids = {each.id for each in found}
    return [each for each in found if each.series_id not in ids]


def among(some: list[Reminder], words: str) -> list[Reminder]:
    """Return those of some reminders that best match some words."""
    best = set(_best(words, {each.id: each.text for each in some}))
    return [each for each in some if each.id in best]


def means_all(words: str) -> bool:
    return set(words.casefold().split()) <= {"all", "everything", "my", "reminders"}


def waiting_first(matches: list[Reminder]) -> list[Reminder]:
    return [each for each in matches if each.status == "pending"] or matches


def distinct(matches: list[Reminder]) -> list[Reminder]:
    """Keep the last of the matches with the same text, since those share a record."""
    return list({each.text.casefold(): each for each in matches}.values())


def _best(words: str, texts: Mapping[int, str]) -> list[int]:
    if (number := re.fullmatch(r"#?([0-9]{1,15})", words.strip())) and int(number[1]) in texts:
        return [int(number[1])]
    words = words.casefold().strip(' .!"“”')
    folded = {number: text.casefold() for number, text in texts.items()}
    if exact := [number for number, text in folded.items() if text == words]:
        return exact
    words = words.replace("reminder", "")
    # Only the words that start like one of these are worth stemming, and many reminders share those.
    alike = re.compile(rf"(?<![^\W_])(?:{'|'.join(word[:3] for word in keywords(words))})[^\W_]*")
    shared = {number: " ".join(alike.findall(text)) for number, text in folded.items()} if keywords(words) else {}
    overlaps = {each: word_overlap(words, each) for each in set(shared.values())}
    scores = {number: overlaps[each] for number, each in shared.items()}
    top = max(scores.values(), default=0)
    return [number for number, score in scores.items() if score == top > 0.5]


async def open_turn(db: Database, caller: Caller, reminder: Reminder) -> Reminder:
    """Return what a tick is meant for: of a series, a turn that has come, unless the next is today and nearer."""
    turns = await reminders.open_turns(db, reminder.id) if reminder.is_series else []
    for turn in reversed(turns):
        nearer = reminder.due_at - caller.now < caller.now - turn.due_at
        if turn.status == "pending" or not (nearer and formatting.is_today(reminder.due_at, caller)):
            return turn
    return reminder


async def turn_to_tick(db: Database, caller: Caller, reminder: Reminder) -> Reminder:
    """Return the `open_turn` for a tick by words. Refuses where the words more likely repeat the last tick."""
    turn = await open_turn(db, caller, reminder)
    if not turn.repeat or turn.repeat.after_done or not (last := await reminders.last_done_turn(db, turn.id)):
        return turn
    todays = formatting.is_today(last.due_at, caller) and not formatting.is_today(turn.due_at, caller)
    if last.timed and (todays or caller.now - last.due_at < turn.due_at - caller.now):
        ticked = _("That is ticked off already.")
        if last.done_at:
            ticked = _("That is ticked off already, since {when}.", when=formatting.brief_moment(last.done_at, caller))
        raise Gone(f"{ticked} " + _("Its next turn is {when}.", when=when_it_comes(turn, caller)))
    return turn
