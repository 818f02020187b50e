"""Handles a written answer to a nudge as if its button had been tapped."""

import re

from agenda.reminders.drafts import Draft
from core.events import TextMessage
from core.subject import SubjectKind
from handlers.nudges import buttons
from handlers.reminders.clarify import proceed
from handlers.turn import Turn
from language import when
from language.classifier import classify
from language.intents import Intent
from language.intents import IntentKind as Kind
from language.keywords import word_overlap
from language.requests import names_no_task
from language.titles import terms
from proactive import feedback
from storage import commitments, ledger, outbox
from storage.ledger import LedgerEntry

# The button that "yes" stands for, and the one that "done" does, by what the nudge is about.
_ACCEPTS: dict[str, str] = {
    SubjectKind.ROUTINE: "routine_on",
    SubjectKind.SUGGESTED_GOAL: "wish_yes",
    SubjectKind.URL_TO_CHECK: "run_task",
}
_CLOSES: dict[str, str] = {
    SubjectKind.FOLLOW_UP: "dealt_with",
    SubjectKind.UNSOLVED_PROBLEM: "thanks",
    SubjectKind.HABIT: "habit_done",
}
_NUMBER = re.compile(r"\W*(?:(?:do|option|number|no\.?)\s*)?([1-4])\W*(?:please\W*)?", re.IGNORECASE)


async def nudge_answered(turn: Turn, said: TextMessage) -> tuple[list[LedgerEntry], bool]:
    """Return the entries of the nudge that a message may answer, and whether it quotes or directly follows it."""
    db, user_id = turn.db, turn.user.id
    if said.quote:
        first = await outbox.entry_of(db, user_id, turn.channel, said.quote.message_id)
        return [
            each for each in await ledger.entries_of_message(db, first) if each.kind == "nudge"
        ] if first else [], True
    entries = await ledger.last_nudge(db, user_id, turn.sent_at - feedback.SILENCE)
    latest = await outbox.latest_subject(db, user_id, turn.sent_at - feedback.SILENCE) if entries else None
    return entries, any(each.subject == latest for each in entries)


async def answer(turn: Turn, said: TextMessage, intent: Intent, entries: list[LedgerEntry], *, direct: bool) -> bool:
    """Act on a plain answer to a nudge, such as "yes" or "later", and return whether the message was one."""
    text, entry = said.text[:80], entries[0]
    if direct and entry.gist and intent.kind in (Kind.REMINDER_SET, Kind.SNOOZE) and names_no_task(intent.what):
        reading = when.read(text, turn.speaker)
        if reading.intent == "remind" or reading.has_time:
            await proceed(turn, Draft((text,), entry.gist), reading)
            await feedback.record(turn.db, turn.user.id, entry, "accepted", turn.now)
            return True
    menu, number = entry.menu or (), _NUMBER.fullmatch(text)
    if number and int(number[1]) <= len(menu):
        await buttons.answer("pick_task", turn, entry.id, menu[int(number[1]) - 1])
        return True
    if not direct or entry.answer or len(said.text) > len(text) or intent.doubt == "kind" or terms(intent.what):
        return False
    came = intent.kind == Kind.YES and len(entries) == 1 and await _asks_if_it_came(turn, entry)
    name = _button_for(turn, Kind.FINISH if came else intent.kind, entries)
    for each in (entries if name == "later" else entries[:1]) if name else ():
        if not each.answer:
            await buttons.answer(name, turn, each.id, entry.subject.id)
    return bool(name)


async def _asks_if_it_came(turn: Turn, entry: LedgerEntry) -> bool:
    is_a_mention = entry.subject.kind == SubjectKind.FOLLOW_UP
    found = await commitments.get(turn.db, turn.user.id, entry.subject.id) if is_a_mention else None
    return found is not None and found.kind == "owed" and found.due_at is not None


def _button_for(turn: Turn, said: Kind, entries: list[LedgerEntry]) -> str:
    """Return the name of the nudge's button that an intent stands for, if any."""
    entry = entries[0]
    proposal = _ACCEPTS.get(entry.subject.kind)
    match said:
        case Kind.YES if proposal and not entry.is_result:
            return proposal
        case Kind.NO | Kind.UNWANTED if entry.subject.kind == SubjectKind.ROUTINE and not entry.is_result:
            return "routine_off"
        case Kind.YES | Kind.THANKS:
            return "" if turn.context.assistant else "thanks"
        case Kind.SNOOZE:
            return "later"
        case Kind.UNWANTED:
            return "useless"
        case Kind.NO if proposal:  # To anything else, a bare "no" may only mean "not done yet".
            return "useless"
        case Kind.FINISH if len(entries) == 1:
            return _CLOSES.get(entry.subject.kind, "")
    return ""


async def count(turn: Turn, said: TextMessage, entries: list[LedgerEntry], *, direct: bool) -> None:
    """Record a nudge as accepted if the message takes up its subject, or briefly agrees with it."""
    for entry in entries:
        short = direct and (said.quote or next(iter(classify(said.text))) in (Kind.YES, Kind.THANKS))
        if entry.outcome in (None, "ignored") and (short or word_overlap(entry.gist, said.text) >= 0.3):
            fresh = await ledger.get(turn.db, turn.user.id, entry.id)
            if fresh and fresh.outcome == entry.outcome:
                await feedback.record(turn.db, turn.user.id, entry, "accepted", turn.now)
