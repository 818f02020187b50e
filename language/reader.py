"""The reader: says what a message means, with no side effects. The chat and `betimes understand` both call it."""

from dataclasses import replace

from core.errors import Refusal
from core.i18n import ENGLISH, ngettext
from language import when
from language.answers import read_answer, read_zone
from language.basics import english_for, read_basic
from language.classifier import classify
from language.english import may_be_english
from language.intents import NAMES_THING, ChatState, Intent, IntentKind
from language.notice_of_things import task_and_notice
from language.requests import WORTH_OFFERING, asks_outright, is_bare_time, notice_alone, read_as, read_request
from language.splitting import MAX_REQUESTS, clauses, split_requests
from language.when.reading import MAX_TEXT_LENGTH

_LEAN_ON_THINGS = NAMES_THING | {IntentKind.SNOOZE, IntentKind.UNWANTED, IntentKind.LIST_ADD, IntentKind.PLACE_FIND}
_LEAN_ON_THINGS |= {IntentKind.LIST_SHARE, IntentKind.LIST_UNSHARE}


def read(text: str, state: ChatState) -> list[Intent]:
    """Return a message's intents in its own order. There is always at least one, if only a remark.

    The order of precedence is: the zone that was asked for, the answer to an open question, and then requests.
    """
    if len(text) > MAX_TEXT_LENGTH:
        raise Refusal(too_long())
    said = text.strip()
    text = english_for(said, state.caller)
    if answer := read_zone(text, state) or read_answer(text, state):
        return [answer]
    if state.caller.own_language != ENGLISH and text == said and not may_be_english(text, state.caller):
        return [read_basic(text, state)]
    parts = split_requests(text, state)
    if len(parts) > MAX_REQUESTS:
        raise Refusal(
            ngettext(
                "That is a lot for one message. I take up to {count} request at a time.",
                "That is a lot for one message. I take up to {count} requests at a time.",
                MAX_REQUESTS,
            )
        )
    intents: list[Intent] = []
    for part in parts:
        if part.continues:
            intents.append(_continuing(intents[-1], part.text, state))
        else:
            intents.append(read_request(part.text, state))
    return intents


def too_long() -> str:
    """Return what to say of a message that is over the limit."""
    return ngettext(
        "That is too long for me: I read up to {count} character at a time.",
        "That is too long for me: I read up to {count} characters at a time.",
        MAX_TEXT_LENGTH,
    )


def needs_things(text: str, state: ChatState) -> bool:
    """Whether the user's stored things could change how a message is read. If not, they need not be fetched."""
    text = english_for(text, state.caller)
    pieces = {text, *clauses(text)} if "," in text or not asks_outright(text) else set(clauses(text)[1:])
    odds = (each.get(kind, 0) for each in map(classify, pieces) for kind in _LEAN_ON_THINGS)
    return (
        max(odds, default=0) >= WORTH_OFFERING
        or when.read(text, state.caller).intent == "again"
        or is_bare_time(text, state)
        or bool(notice_alone(text) or task_and_notice(text))
    )


def _continuing(before: Intent, text: str, state: ChatState) -> Intent:
    """Read one more reminder in a row. With no day of its own, it has the day or repeat of the one before."""
    intent = read_as(IntentKind.REMINDER_SET, f"remind me {text}", state)
    earlier = before.earlier or before.text
    first, own = (when.read(each, state.caller).slots for each in (earlier, intent.text))
    shares_day = not (own.has_day or own.repeats) and (first.delay is None or first.delay.length.dated)
    doubt = "kind" if before.doubt == "kind" else intent.doubt
    return replace(intent, earlier=earlier if shares_day else "", doubt=doubt, unmistakable=before.unmistakable)
