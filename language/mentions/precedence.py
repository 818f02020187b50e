"""Decides what of a message is news, and what is a request that is to be carried out as it stands."""

from collections.abc import Sequence

from language.classifier import classify
from language.en.grammar_words import SENTENCE_OPENERS
from language.features import words_of
from language.intents import CHANGES_THING, NO_REQUEST, ONLY_READS, SOCIAL, ChatState, Intent, IntentKind
from language.mentions import classifier as remarks
from language.mentions import coming_up, dates, updates
from language.mentions.classifier import RemarkKind
from language.mentions.coming_up import SENTENCE_END
from language.mentions.reader import AS_A_PART, continuation, read_news
from language.mentions.types import Mention, News, Update
from language.requests import is_question
from language.when.reading import declines

_NEVER_A_NOTE = (RemarkKind.EXPIRY, RemarkKind.DOCUMENT, RemarkKind.OWED, RemarkKind.DEADLINE)
_EVENTS = (RemarkKind.EVENT, RemarkKind.BIG_EVENT)
_ASKS_OR_CANCELS = ONLY_READS | {
    IntentKind.OTHER_REQUEST,
    IntentKind.CANCEL,
    IntentKind.SKIP,
    IntentKind.LIST_REMOVE,
    IntentKind.LIST_DELETE,
    IntentKind.PAUSE,
}
_DOUBT = 0.3
_SHORT = 7  # Words. A longer message may say something besides thanks, or besides what it seems to ask.


def news_in(remark: str, state: ChatState) -> list[News]:
    """Return what a remark tells. A date in a question or a cancellation is nothing that is coming up."""
    news = read_news(remark, state)
    one_sentence = not SENTENCE_END.search(remark) and len(remark.split()) < 4 * _SHORT
    unwanted = any(classify(each)[IntentKind.DROP_SUBJECT] >= 0.5 for each in SENTENCE_END.split(remark)[1:][-2:])
    if declines(remark) or unwanted or (one_sentence and _may_ask_or_cancel(remark)):
        return [each for each in news if isinstance(each, Update)]
    return news


def _may_ask_or_cancel(text: str) -> bool:
    odds, as_remark = classify(text), remarks.classify(text)
    if len(text.split()) <= 2 * _SHORT and as_remark[RemarkKind.CANCELLED] >= _DOUBT:
        return True
    return sum(odds[kind] for kind in _ASKS_OR_CANCELS) >= _DOUBT


def remark_in(text: str, intents: Sequence[Intent], state: ChatState) -> str:
    """Return the part of a message that may be a remark, and not a request that is to be carried out as it stands."""
    if len(intents) > 1:
        unsure = all(each.kind in NO_REQUEST or each.doubt == "kind" for each in intents)
        return text if unsure else "\n".join(each.text for each in intents if each.kind in NO_REQUEST)
    intent = intents[0]
    if intent.kind == IntentKind.CRISIS or (intent.kind in SOCIAL and len(text.split()) <= _SHORT):
        return ""
    unplaced = intent.doubt == "kind" or (intent.kind in CHANGES_THING and intent.doubt == "which")
    if intent.kind in NO_REQUEST or unplaced or (not intent.unmistakable and continuation(intent.text, state)):
        return intent.text
    return intent.text if _is_told_in_passing(intent, state) else ""


def _is_told_in_passing(intent: Intent, state: ChatState) -> bool:
    """Whether what looks like a note to self is a piece of news: "my MOT is on Friday", "insurance due 25th"."""
    if intent.kind == IntentKind.MOVE:  # "The valuer can't make tomorrow. Now Monday at 1."
        return (
            not intent.unmistakable
            and len(dates.day_phrases(intent.text)) > 1
            and updates.chance(intent.text) >= AS_A_PART
        )
    if intent.kind in ONLY_READS:  # "Saturday's walk is off, rain is forecast" asks nothing.
        return (
            not is_question(intent.text)
            and len(intent.text.split()) > _SHORT
            and updates.chance(intent.text) >= AS_A_PART
        )
    if intent.kind != IntentKind.NOTE_TO_SELF or coming_up.chance(intent.text) < AS_A_PART:
        return False
    keys, found = [word.key for word in words_of(intent.text)], coming_up.as_mention(intent.text, state.caller)
    if found.when is None or found.when.day == state.caller.local.date():
        return False
    narrated = (
        keys[0] in SENTENCE_OPENERS or bool({"i", "im", "we"} & set(keys)) or bool(SENTENCE_END.search(intent.text))
    )
    wordy = found.kind in _EVENTS and len(keys) > _SHORT + 3 and classify(intent.text)[intent.kind] < 0.95
    return (
        narrated
        or wordy
        or (found.kind in _NEVER_A_NOTE and not found.when.clock and not _starts_with_its_title(found))
    )


def _starts_with_its_title(found: Mention) -> bool:
    """Whether a text is only a task and a day, as "pay rent Friday" is."""
    timeless = [word for word in words_of(found.said) if word.key.isalnum() and not word.time]
    return len(timeless) <= len(words_of(found.title))
