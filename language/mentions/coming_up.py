"""Reads a remark as something that the user has coming up: its kind, title, date and lead time."""

import re
from datetime import timedelta

from core.message import clip
from core.user import Caller
from language import when
from language.en.grammar_words import SMALL_WORDS
from language.features import words_of
from language.keywords import keywords
from language.mentions import dates
from language.mentions.classifier import COMING_UP, RemarkKind, classify, marked, model
from language.mentions.types import Mention
from language.titles import terms

_MAX_TITLE_LENGTH = 70
_FURTHEST = timedelta(days=400)
_RUN_OUT = (RemarkKind.EXPIRY, RemarkKind.DOCUMENT)
_BEFORE_A_MONTH = "in|by|until|till|during|next|this|before|for"
SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b(?:[DM]r|Ms|St)\.)(?<!\bMrs\.)\s+|\n+")
_ARTICLE = re.compile(r"^(?:(?:my|me|our|own|the|an?|your|that|this)\s+)+", re.IGNORECASE)


def chance(text: str) -> float:
    """Return the probability that a remark is about something that the user has coming up."""
    odds = classify(text)
    return sum(odds[kind] for kind in COMING_UP) / (1 - 0.9 * odds[RemarkKind.DATE_ONLY])  # A date is half of it.


def likeliest_kind(text: str) -> RemarkKind:
    return next(kind for kind in classify(text) if kind in COMING_UP)


def as_mention(text: str, speaker: Caller) -> Mention:
    """Read a text as a mention, whatever its chance of being one. The title is empty if it names no subject."""
    kind = likeliest_kind(text)
    roles = marked(text, kind)
    due = dates.with_repeat(date_of(text, kind, speaker), text, speaker)
    if due and due.day - speaker.local.date() > _FURTHEST and kind != RemarkKind.DOCUMENT:
        due = None
    if (
        due
        and due.whole_month
        and kind not in _RUN_OUT
        and not re.search(rf"(?i)\b(?:{_BEFORE_A_MONTH})\W+{due.day:%b}", text)
    ):
        due = None  # June may be a person.
    title, common, subjects = title_of(text, kind), model().common, model().subjects
    if title and all(
        word.key in common and word.key not in subjects for word in words_of(title)
    ):  # "Pay", "turns ten".
        title = title_of(text, kind, insist=True)
    return Mention(kind, title, text, due, dates.days_in(roles["lead"]))


def date_of(text: str, kind: RemarkKind, speaker: Caller) -> dates.When | None:
    """Return the marked date. Where the tagger has marked no day, the text's only one serves."""
    roles = marked(text, kind)
    if found := dates.date_in(roles["when"], text, speaker):
        return found
    others = " ".join([*roles["lead"], *roles["old"]])
    days = [each for each in dates.day_phrases(text) if each.split()[-1] not in others]
    ahead = [found for each in days if (found := dates.date_in([each, *roles["when"]], text, speaker))]
    later = {each for each in ahead if each.day > speaker.local.date()}
    return later.pop() if len(later) == 1 else None


def title_of(text: str, kind: RemarkKind, *, insist: bool = False) -> str:
    """Return a remark's subject in its own words, with whom it is with."""
    roles = marked(text, kind, insist=insist)
    dated = next((each for each in SENTENCE_END.split(text) if any(day in each for day in roles["when"][:1])), "")
    # In "Busy day. The MOT is on Friday" the subject is beside the date. A single word there may need the other.
    beside = [each for each in roles["what"] if each in dated]
    subjects = beside if " ".join(beside).count(" ") else roles["what"]
    what, who = (_ARTICLE.sub("", " ".join(each[:2])) for each in (subjects, roles["who"]))
    what = re.sub(r"(?<=[a-z])['’]s$", "", what) if what.islower() else what  # "The car's" booked in.
    short_forms = [each for each in re.findall(r"\b[A-Z]{3,5}\b", text) if each.casefold() not in SMALL_WORDS]
    if not who and " " not in what and len(short_forms) == 1:  # "The car's booked in for its MOT".
        who = short_forms[0]
    who = who if terms(who) - terms(what) else ""
    title = f"{what} ({who})" if keywords(what) and who else what if keywords(what) else who
    return _capitalised(title)


def plain_title(text: str, speaker: Caller) -> str:
    """Return a title for a remark with no plain subject: the likeliest words, or else its start without the time."""
    return title_of(text, likeliest_kind(text), insist=True) or _capitalised(
        _ARTICLE.sub("", when.read(text, speaker, deadline=True).task or text)
    )


def _capitalised(title: str) -> str:
    title = clip(" ".join(title.split()), _MAX_TITLE_LENGTH)
    return title[:1].upper() + title[1:] if title[1:2].islower() or title[1:2] == " " else title
