"""Finds dates mentioned in passing, and habits, in what the user has said since the last tick. It needs no model."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from agenda.commitments import service, wording
from core.user import Caller
from language import when
from language.en import cues
from language.requests import asks_or_cancels
from proactive.routines import lifecycle
from proactive.signals import conversation, stored
from storage import history, planner_state, stored_candidates
from storage.commitments import Commitment
from storage.database import Database

_MAX_LINES = 200
_MAX_SENTENCES = 12
_SOONEST = timedelta(hours=8)  # Anything closer the user needs no telling of.
_BARE_ORDINAL = re.compile(r"\b(?!the\b|on\b|by\b)([a-z]+) (\d\d?(?:st|nd|rd|th))(?=\W*$)", re.IGNORECASE)
_UNTIL = re.compile(r"\b(?:ends|ending|until|till?|through|up to)\b", re.IGNORECASE)
_CLAUSES = re.compile(r"\s*(?:;|\s[-–—]\s|,?\s(?:and|but|so)\s|,\s)\s*")


async def scan_history(db: Database, caller: Caller, *, can_answer: bool) -> None:
    """Store the commitments and routines found in new history lines.

    `can_answer` is whether there is a model, without which a habitual question can't become a routine.
    """
    await service.describe_new_rows(db, caller)
    state = await planner_state.get(db, caller.user_id)
    if not (lines := await history.after(db, caller.user_id, state.scanned_id, _MAX_LINES)):
        return
    for line in lines:
        if line.role == "user" and not line.forwarded:
            speaker = replace(caller, now=line.at)
            if conversation.is_own_remark(line):
                await store_mentions(db, speaker, line.text, range(line.id, line.id + 1))
            await lifecycle.learn(db, speaker, line, can_answer=can_answer)
    await planner_state.save(db, caller.user_id, replace(state, scanned_id=lines[-1].id))


async def store_mentions(
    db: Database, speaker: Caller, text: str, source: range = range(0)
) -> tuple[list[Commitment], list[Commitment]]:
    """Open a commitment for each new dated thing in a message. Return those, and any they replace as they were."""
    opened, replaced = list[Commitment](), list[Commitment]()
    if not speaker.zone_known or cues.needs_no_nudge(text):
        return opened, replaced
    for sentence in cues.sentences(text)[:_MAX_SENTENCES]:
        for words, due_at in _mentions(sentence, speaker):
            known = await service.watched(db, speaker) if cues.MOVED.search(sentence) else []
            if new := await service.open_mention(db, speaker, wording.mention(words, due_at, speaker, source)):
                # The same thing with another date has been moved.
                for old in known:
                    if old not in opened and cues.overlap(wording.things(old), words) >= 0.6:
                        await service.close(db, speaker, old, "replaced")
                        replaced.append(old)
                opened.append(new)
    return opened, replaced


def _mentions(sentence: str, speaker: Caller) -> list[tuple[str, datetime]]:
    """Return a sentence with its date if it has one clear date, or else each of its clauses that has one."""
    if cues.mention_kind(sentence) is None or asks_or_cancels(sentence):
        return []
    if due_at := _due(sentence, speaker):
        return [(sentence, due_at)]
    return [(each, due) for each in _CLAUSES.split(sentence)[:_MAX_SENTENCES] if (due := _due(each, speaker))]


def _due(words: str, speaker: Caller) -> datetime | None:
    if not (cues.mention_kind(words) and cues.is_own_future(words)):
        return None
    words = _UNTIL.sub("due by", words).replace("due by on", "due on")  # To the grammar, these words end a repeat.
    reading = when.read(words, speaker, deadline=True)
    if not reading.has_time:  # "Insurance due 25th".
        reading = when.read(_BARE_ORDINAL.sub(r"\1 on the \2", words), speaker, deadline=True)
    options = reading.ask.options if reading.ask else ()
    schedule = reading.schedule or (options[0].schedule if len(options) == 1 else None)
    if not reading.may_request or schedule is None or schedule.repeat or not reading.slots.has_day:
        return None
    return schedule.first if schedule.first - speaker.now >= _SOONEST and cues.subject_words(reading.task) else None


async def find_done(
    db: Database, speaker: Caller, text: str, *, reminding: bool, can_answer: bool
) -> Commitment | None:
    """Return the mention that a message says is done, if there is one, and drop the model's ideas about it.

    With `reminding`, the message sets or declines a reminder, which also ends the mention that it is about.
    """
    if not (reminding or cues.is_done(text)):
        return None
    for candidate in await stored.candidates(db, speaker):
        from_model = not candidate.by_rule and candidate.starts_at < speaker.now
        if from_model and cues.count_done_words(text, cues.subject_words(candidate.gist)):
            await stored_candidates.delete(db, speaker.user_id, candidate.occasion)
    await service.describe_new_rows(db, speaker)
    scores = {}
    for each in await service.watched(db, speaker):
        if each.at < speaker.now and (each.due_at or speaker.now) > speaker.now - timedelta(days=3):
            things = wording.things(each)
            scores[each.id] = cues.overlap(things, text) if reminding else cues.count_done_words(text, things)
    if max(scores.values(), default=0) < 0.5:
        return None
    await scan_history(db, speaker, can_answer=can_answer)  # Or else the next tick might find the mention anew.
    found = await service.get(db, speaker, max(scores, key=lambda key: scores[key]))
    return found if found and found.status == "open" else None
