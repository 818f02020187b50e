"""Reads what a remark tells, with no side effects. It follows `language.reader`, for what is no request."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from language import classifier as requests
from language.intents import ONLY_READS, SOCIAL, ChatState, IntentKind
from language.mentions import coming_up, dates, updates
from language.mentions.classifier import RemarkKind, classify
from language.mentions.coming_up import SENTENCE_END
from language.mentions.matching import is_another, is_telling
from language.mentions.types import Mention, News, Update
from language.requests import is_question
from language.titles import terms

# The least chance at which a remark is taken for something coming up.
_WITH_A_DATE, _WITH_NO_DATE, AS_A_PART = 0.35, 0.9, 0.6
_MAX_WORDS_AT_ONCE = 55
_FEW_WORDS = 12
_A_MONTH = 26
_MAX_PARTS = 16
_JOINT = re.compile(r"(?:[,;]\s+|\s(?=(?:and|but|also|oh|plus|anyway|then)\s))", re.IGNORECASE)
_MAY_NAME_A_THING = (
    IntentKind.UPCOMING,
    IntentKind.REMARK,
    IntentKind.NOTE_TO_SELF,
    IntentKind.FINISH,
    IntentKind.FEELING_LOW,
    IntentKind.OTHER_REQUEST,
    IntentKind.CONFUSED,
    IntentKind.SHOPPING_ADD,
)
_NOT_THE_USERS = (RemarkKind.OTHERS, RemarkKind.DECLINED, RemarkKind.WISH, RemarkKind.PAST)
_PASTED = (RemarkKind.NOTICE, RemarkKind.BILL_NOTICE)


def read_news(text: str, state: ChatState) -> list[News]:
    """Return what a remark tells of things coming up, and of those that are stored. Most remarks tell nothing."""
    if continued := continuation(text, state):
        return [continued]
    is_long = len(text.split()) > _MAX_WORDS_AT_ONCE
    whole, kind = _read_one(text, state, _WITH_A_DATE), next(iter(classify(text)))
    if whole and kind == RemarkKind.MOVED:
        return whole
    if not is_long and sum(classify(text)[each] for each in _NOT_THE_USERS) >= 0.5 and not whole:
        return []  # One sentence of it, taken alone, may well look like a plan.
    parts = _read_parts(text, state)
    return parts if len(parts) > 1 or (parts and ((is_long and kind not in _PASTED) or not whole)) else whole


def _read_one(text: str, state: ChatState, least: float) -> list[News]:
    if update := updates.read_update(text, state):
        is_new = isinstance(update[0], Mention)
        return [] if is_new and (_asks(text) or text.casefold().startswith("did ")) else update
    if len(text.split()) < _FEW_WORDS:  # It gives less to go by.
        least = max(least, 0.5)
    if (likely := coming_up.chance(text)) < least or _asks(text):
        return []
    found = coming_up.as_mention(text, state.caller)
    if found.when is None:
        is_open = found.kind in (RemarkKind.PROMISE, RemarkKind.OWED) and likely >= _WITH_NO_DATE
        return [found] if is_open and found.title else []
    if not (title := found.title or coming_up.title_of(text, found.kind, insist=True)):
        return []
    if not is_telling(title):
        return []
    found = replace(found, title=title)
    return [_as_correction(found, state) or found]


def _asks(text: str) -> bool:
    """Whether a text is one question. With no mark, "was at the shop and …" is a story, and "was it Friday" is not."""
    if SENTENCE_END.search(text):
        return False
    return text.endswith("?") or (is_question(text) and len(text.split()) < _FEW_WORDS)


def _as_correction(found: Mention, state: ChatState) -> Update | None:
    """Read a known thing with another date as a move. Another visit to the dentist is a thing of its own."""
    assert found.when
    for thing in (each for each in state.things if each.mentioned and not each.repeat):
        ours, theirs = terms(found.title), terms(thing.title)
        same = bool(ours) and (ours <= theirs or theirs <= ours) and not is_another(found.title, found.said, thing)
        if not same:
            continue
        if thing.at is None:
            return Update("move", (thing,), True, found.when)
        old = thing.at.astimezone(state.caller.zone)
        apart = abs((old.date() - found.when.day).days)
        if apart == 0 and found.when.clock in (None, old.time()):
            return None
        # A month on, it is next month's bill.
        certain = ours == theirs and (apart == 0 or (not thing.happens and apart < _A_MONTH))
        if certain or classify(found.said)[RemarkKind.MOVED] >= 0.1:
            return Update("move", (thing,), certain, found.when)
    return None


def continuation(text: str, state: ChatState) -> News | None:
    """Read a date together with the message before it, if that named something and gave none."""
    if not state.previous or is_question(state.previous) or len(text.split()) > _MAX_WORDS_AT_ONCE / 2:
        return None
    before_kind, own_kind = (next(iter(requests.classify(each))) for each in (state.previous, text))
    if before_kind not in _MAY_NAME_A_THING or own_kind in SOCIAL or own_kind in ONLY_READS or text.endswith("?"):
        return None
    only_a_date = classify(text)[RemarkKind.DATE_ONLY]
    if (due := coming_up.date_of(text, RemarkKind.DATE_ONLY, state.caller)) is None:
        return None
    before = coming_up.as_mention(state.previous, state.caller)
    if before.when or (coming_up.chance(state.previous) < 0.2 and only_a_date < 0.5):
        return None
    is_own_matter = only_a_date < 0.1 and coming_up.chance(text) + updates.chance(text) >= _WITH_A_DATE
    if is_own_matter and coming_up.as_mention(text, state.caller).title:
        return None
    together = f"{state.previous.rstrip('. ')}. {text}"
    if coming_up.chance(together) + classify(together)[RemarkKind.DATE_ONLY] < 0.3:
        return None
    kind = coming_up.likeliest_kind(together)
    title = before.title or coming_up.title_of(together, kind) or coming_up.plain_title(state.previous, state.caller)
    found = Mention(kind, title, together, due, before.lead_days)
    return _as_correction(found, state) or found


def _read_parts(text: str, state: ChatState) -> list[News]:
    """Read a message that tells of several things, or rambles around one."""
    parts = [piece for sentence in SENTENCE_END.split(text) for piece in _pieces(sentence) if piece.strip()]
    found: list[News] = []
    unused, is_pasted = "", next(iter(classify(text))) in _PASTED
    for part in parts[:_MAX_PARTS] if len(parts) > 1 else ():
        news = _read_one(part, state, AS_A_PART)
        leans_back = classify(part)[RemarkKind.DATE_ONLY] >= 0.1 or not _stands_alone(news, state)
        if unused and leans_back and dates.day_phrases(part):  # "The form came. They want it back by Friday."
            news = _read_one(f"{unused} {part}", state, AS_A_PART)
        if is_pasted and news and isinstance(news[0], Mention) and news[0].kind == RemarkKind.OWED:
            news = [replace(news[0], kind=RemarkKind.DEADLINE)]  # It is the sender who waits for it.
        stands = _stands_alone(news, state)
        days = [each.when and each.when.day for each in found + news[:1] if isinstance(each, Mention)]
        if stands and not (is_pasted and len(set(days)) < len(days)):
            found.append(news[0])
        unused = "" if stands else part
    return found


def _stands_alone(news: list[News], state: ChatState) -> bool:
    if news and isinstance(news[0], Mention):
        later = news[0].when is not None and news[0].when.day > state.caller.local.date()
        return later and bool(coming_up.as_mention(news[0].said, state.caller).title)
    return any(isinstance(each, Update) and each.sure for each in news)


def _pieces(sentence: str) -> Iterator[str]:
    """Cut a sentence between its days, and a run-on one into stretches that the classifier can take in."""
    days, cuts, end = dates.day_phrases(sentence), [0], 0
    joints = [each.end() for each in _JOINT.finditer(sentence)]
    for one, other in pairwise(days):
        end = sentence.find(one, end) + len(one)
        cuts += [at for at in joints if end <= at <= sentence.find(other, end)][:1]
    for start, stop in pairwise([*cuts, len(sentence)]):
        for at in joints:
            if start < at < stop and len(sentence[start:at].split()) > 15 < len(sentence[start:stop].split()) - 25:
                yield sentence[start:at]
                start = at
        yield sentence[start:stop]
