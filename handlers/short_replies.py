"""Reads "yes", "later" or "at five" in any language, where it answers a question, a nudge or an alert."""

from dataclasses import replace
from datetime import timedelta

from agent.translation import to_english
from core.errors import Gone
from core.events import TextMessage
from core.user import Origin
from handlers.intents.state import chat_state, open_question
from handlers.turn import Turn
from language.classifier import classify
from language.english import is_plainly_english
from language.intents import ChatState, Intent
from language.intents import IntentKind as Kind
from language.reader import read
from language.requests import names_no_task
from language.titles import terms
from storage import history
from storage.questions import Question

_MAX_LENGTH = 80
_SURE = 0.7
_ANSWERED_WITHIN = timedelta(hours=12)
_REACTIONS = {Kind.YES, Kind.NO, Kind.THANKS, Kind.UNWANTED, Kind.FINISH, Kind.SNOOZE, Kind.MOVE, Kind.SKIP}
_REACTIONS |= {Kind.MUTE, Kind.UNMUTE}


async def in_english(
    turn: Turn, said: TextMessage, question: Question | None, intents: list[Intent], state: ChatState
) -> tuple[TextMessage, list[Intent], ChatState] | None:
    """Return the model's English for a bare reply, and how that reads. What names anything keeps the user's words."""
    if (assistant := turn.context.assistant) is None or len(said.text) > _MAX_LENGTH:
        return None
    # Any words at all pass for a title, even those for "never mind".
    wants_title = state.question is not None and state.question.wants in ("task", "words")
    understood = all(each.unmistakable for each in intents) and not (wants_title and intents[0].kind == Kind.ANSWER)
    if understood or _needs_no_translation(turn, said.text) or not (question or said.quote or await _spoke_first(turn)):
        return None
    async with turn.waiting():
        english = await to_english(assistant.gateway, turn.speaker, said.text)
    if question and await open_question(turn, said) != question:  # A tap has answered it meanwhile.
        raise Gone
    if english is None or len(english) > _MAX_LENGTH:
        return None
    reply = replace(said, text=english)
    state = await chat_state(turn, reply, question)
    intents = read(english, state)
    return (reply, intents, state) if len(intents) == 1 and _is_bare(intents[0], wants_title=wants_title) else None


def _needs_no_translation(turn: Turn, text: str) -> bool:
    """Whether a reply is English. A word or two may only look it, as "non" does, unless they read as a reaction."""
    odds = classify(text)
    reacts = sum(odds.get(kind, 0) for kind in _REACTIONS) >= _SURE
    has_words = any(map(str.isalpha, text))
    return is_plainly_english(text, turn.caller) and (reacts or not has_words or len(text.split()) > 2)


async def _spoke_first(turn: Turn) -> bool:
    """Whether the last thing in the chat is a recent alert, notice or nudge."""
    lines = await history.latest(turn.db, turn.user.id, 1)
    return any(each.origin != Origin.USER and turn.sent_at - each.at < _ANSWERED_WITHIN for each in lines)


def _is_bare(intent: Intent, *, wants_title: bool) -> bool:
    if intent.kind == Kind.ANSWER:
        return not wants_title
    if intent.kind == Kind.REMINDER_SET:
        return names_no_task(intent.what)
    return intent.kind in _REACTIONS and not terms(intent.what)
