"""Handles a written answer to a nudge as if its button had been tapped."""

import re

from agenda.reminders.drafts import Draft
from core.events import TextMessage
from core.subject import SubjectKind
from handlers.nudges import buttons
from handlers.reminders.clarify import is_filler, proceed
from handlers.turn import Turn
from language import when
from language.en import cues
from language.keywords import word_overlap
from proactive import feedback
from storage import ledger, outbox
from storage.ledger import LedgerEntry


def _only(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\W*(?:(?:{pattern})\b\W*)+".replace("'", "['’]?"), re.IGNORECASE)


_POLITE = "please|thanks|thank you|thx|cheers"
_YES = _only(r"yes|yeah|yep|sure|ok(?:ay)?|do (?:it|that)|go ahead|go for it|why not|confirm|sounds good|please")
_NO = _only(rf"no|nope|not (?:useful|helpful|interested)|stop(?: it| that| this)?|go away|don't care|{_POLITE}")
_LATER = _only(rf"later|not now|not right now|busy|maybe later|{_POLITE}")
_DONE = _only(
    r"(?:it's |all |already )?(?:done|sorted|handled|dealt with|solved|fixed)"
    rf"|(?:i |i've )?(?:just |already )?(?:did|renewed|paid|sent) it|already|yes|{_POLITE}"
)
_THANKS = _only(rf"{_POLITE}|ta|great|nice|cool|perfect|good|ok(?:ay)?|got it|will do|noted|👍")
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


async def try_answer(turn: Turn, said: TextMessage, entries: list[LedgerEntry], *, direct: bool) -> bool:
    """Act on a plain answer to a nudge, such as "yes" or "later", and return whether the message was one."""
    text, entry = said.text[:80], entries[0]
    reading = when.read(text, turn.speaker) if direct and entry.gist else None
    if reading and reading.intent == "remind" and is_filler(reading.task):
        await proceed(turn, Draft((text,), entry.gist), reading)
        await feedback.record(turn.db, turn.user.id, entry, "accepted", turn.now)
        return True
    menu, number = entry.menu or (), _NUMBER.fullmatch(text)
    if number and int(number[1]) <= len(menu):
        await buttons.answer("pick_task", turn, entry.id, menu[int(number[1]) - 1])
        return True
    if not direct or entry.answer or len(said.text) > len(text):
        return False
    kind = entry.subject.kind
    proposal = _ACCEPTS.get(kind)
    if proposal and not entry.is_result and _YES.fullmatch(text):
        name = proposal
    elif kind == SubjectKind.ROUTINE and not entry.is_result and _NO.fullmatch(text) and "no" in text.lower():
        name = "routine_off"
    elif _THANKS.fullmatch(text):
        name = "" if turn.context.assistant else "thanks"
    elif _LATER.fullmatch(text):
        name = "later"
    elif _NO.fullmatch(text) and (proposal or not re.fullmatch(r"(?i)\W*(?:no|nope)\W*", text)):
        name = "useless"  # A bare "no" may only mean "not done yet".
    else:
        done = len(entries) == 1 and _DONE.fullmatch(text) and cues.is_done(text) | cues.is_closing(text)
        name = _CLOSES.get(kind, "") if done else ""
    for each in (entries if name == "later" else entries[:1]) if name else ():
        if not each.answer:
            await buttons.answer(name, turn, each.id, entry.subject.id)
    return bool(name)


async def count(turn: Turn, said: TextMessage, entries: list[LedgerEntry], *, direct: bool) -> None:
    """Record a nudge as accepted if the message takes up its subject, or briefly agrees with it."""
    for entry in entries:
        short = direct and (said.quote or _YES.match(said.text) or _THANKS.match(said.text))
        if entry.outcome in (None, "ignored") and (short or word_overlap(entry.gist, said.text) >= 0.3):
            fresh = await ledger.get(turn.db, turn.user.id, entry.id)
            if fresh and fresh.outcome == entry.outcome:
                await feedback.record(turn.db, turn.user.id, entry, "accepted", turn.now)
