"""Decides what of a message is news, and what is a request that is to be carried out as it stands."""

from collections.abc import Sequence
from dataclasses import replace

from language.arguments import explains_every_word
from language.classifier import AFTER, BEFORE, classify, model, tag
from language.en.grammar_words import NEGATIONS, SENTENCE_OPENERS, SMALL_WORDS
from language.english import may_be_english
from language.features import words_of
from language.intents import CHANGES_THING, NO_REQUEST, ONLY_READS, SETS_REMINDER, SOCIAL, ChatState, Intent, IntentKind
from language.mentions import classifier as remarks
from language.mentions import coming_up, dates, updates
from language.mentions.classifier import RemarkKind
from language.mentions.coming_up import SENTENCE_END
from language.mentions.reader import AS_A_PART, continuation, read_news
from language.mentions.types import Mention, News, Update
from language.requests import is_question, read_request
from language.splitting import clauses
from language.titles import terms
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
    news = read_news(remark, state) if may_be_english(remark, state.caller) else []
    one_sentence = not SENTENCE_END.search(remark) and len(remark.split()) < 4 * _SHORT
    unwanted = len(news) == 1 and any(_turns_it_down(each, remark) for each in clauses(remark)[1:][-3:])
    if declines(remark) or unwanted or (one_sentence and _may_ask_or_cancel(remark)):
        return [each for each in news if isinstance(each, Update)]
    return _with_opening_report(remark, news, state)


def _with_opening_report(remark: str, news: list[News], state: ChatState) -> list[News]:
    """Add what is reported done before something new is told: "dentist done, need to go back in 6 months"."""
    first, *rest = clauses(remark)
    if not (rest and len(news) == 1 and news[0].when) or dates.day_phrases(first):
        return news
    report = read_request(first, state)
    if report.kind != IntentKind.FINISH or not (report.things and report.what) or report.doubt not in (None, "which"):
        return news
    others = replace(state, things=tuple(each for each in state.things if each not in report.things))
    coming = [each for each in read_news(remark, others) if isinstance(each, Mention)]
    done = [Update("finish", (each,), True) for each in report.things]
    return [*(done if report.sure else [Update("finish", report.things, False)]), *coming] if coming else news


def _turns_it_down(clause: str, remark: str) -> bool:
    """Whether a later clause takes back what the message began with: "I said no", "please don't bring it up"."""
    if dates.day_phrases(clause):
        return False
    if not any(word.key in NEGATIONS for word in words_of(clause)):
        return False
    alone, in_all = (remarks.classify(each)[RemarkKind.DECLINED] for each in (clause, remark))
    return classify(clause)[IntentKind.DROP_SUBJECT] >= 0.9 or (alone >= 0.8 and in_all >= 0.02)


def _may_ask_or_cancel(text: str) -> bool:
    odds, as_remark = classify(text), remarks.classify(text)
    if as_remark[RemarkKind.NOTICE] + as_remark[RemarkKind.BILL_NOTICE] >= 0.8 and not is_question(text):
        return False
    if len(text.split()) <= 2 * _SHORT and as_remark[RemarkKind.CANCELLED] >= _DOUBT:
        return True
    return sum(odds[kind] for kind in _ASKS_OR_CANCELS) >= _DOUBT


def remark_in(text: str, intents: Sequence[Intent], state: ChatState) -> str:
    """Return the part of a message that may be a remark, and not a request that is to be carried out as it stands."""
    if len(intents) > 1:
        if not any(map(_is_plainly_asked, intents)):
            return text
        # What a reminder in the same message is about needs no watching.
        seen_to = {word for each in intents if each.kind in SETS_REMINDER for word in terms(each.what)}
        return "\n".join(each.text for each in intents if each.kind in NO_REQUEST and not seen_to & terms(each.text))
    intent = intents[0]
    if intent.kind == IntentKind.CRISIS or (intent.kind in SOCIAL and len(text.split()) <= _SHORT):
        return ""
    ordered = intent.kind in CHANGES_THING and bool(intent.things) and _is_an_order(intent)
    unplaced = intent.doubt == "kind" or (intent.kind in CHANGES_THING and intent.doubt == "which" and not ordered)
    if intent.kind in NO_REQUEST or unplaced or (not intent.unmistakable and continuation(intent.text, state)):
        return intent.text
    return intent.text if _is_told_in_passing(intent, state) else ""


def _is_plainly_asked(intent: Intent) -> bool:
    """Whether a part of a message is a request beyond doubt, and not a sentence of a story that looks like one."""
    if intent.kind in NO_REQUEST or intent.doubt in ("kind", "which"):
        return False
    if intent.kind in ONLY_READS:
        return is_question(intent.text) or explains_every_word(intent.kind, intent.text)
    return intent.kind != IntentKind.MOVE or intent.unmistakable


def _is_told_in_passing(intent: Intent, state: ChatState) -> bool:
    """Whether what looks like a note to self is a piece of news: "my MOT is on Friday", "insurance due 25th"."""
    if intent.kind == IntentKind.MOVE and intent.things:  # "The valuer can't make tomorrow. Now Monday at 1."
        return (
            not _is_an_order(intent)
            and updates.chance(intent.text) >= AS_A_PART
            and intent.things[0].kind == "commitment"
        )
    if intent.kind in ONLY_READS:  # "Saturday's walk is off, rain is forecast" asks nothing.
        return (
            not is_question(intent.text)
            and len(intent.text.split()) > _SHORT
            and updates.chance(intent.text) >= AS_A_PART
        )
    if intent.kind == IntentKind.EVENT_ADD:  # "The pitch is on the 22nd" does not ask for anything to be added.
        around = {
            word.key for word, role in tag(intent.text, intent.kind) if role in (BEFORE, AFTER) and word.key.isalpha()
        }
        return around <= SMALL_WORDS and bool(around & {"is", "got", "have"}) and "you" not in around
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


def _is_an_order(intent: Intent) -> bool:
    """Whether a request opens with its verb, as "cancel the dentist" does."""
    first, role = tag(intent.text, intent.kind)[0]
    return role == BEFORE and first.key in model().frames[intent.kind] - SENTENCE_OPENERS


def _starts_with_its_title(found: Mention) -> bool:
    """Whether a text is only a task and a day, as "pay rent Friday" is."""
    timeless = [word for word in words_of(found.said) if word.key.isalnum() and not word.time]
    return len(timeless) <= len(words_of(found.title))
