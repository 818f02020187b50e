"""Finds what a conversation left open: an unsolved problem, or a web address that the user meant to check."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import pairwise

from agent.web.urls import urls_in
from core.i18n import _, pgettext
from core.message import clip, styled
from core.subject import Subject, SubjectKind
from core.user import Caller, Origin
from language.en import cues
from language.keywords import keywords, looks_english, word_overlap
from proactive.candidate import Candidate, Offer, Priority
from storage import history
from storage.database import Database
from storage.history import HistoryLine
from storage.tasks import Task

DROPPED_AFTER = timedelta(hours=2)
CHECKED_AFTER = timedelta(minutes=20)

_LINES = 30
_PAUSE = timedelta(minutes=30)  # A longer one starts a new conversation.
_STALE_AFTER = timedelta(hours=20)


async def candidates(db: Database, caller: Caller) -> list[Candidate]:
    recent = await history.latest(db, caller.user_id, _LINES)
    lines = [line for line in recent if line.origin == Origin.USER and caller.now - line.at < 2 * _STALE_AFTER]
    return [*filter(None, [_unsolved_problem(lines), _url_to_check(lines)])]


def is_own_remark(line: HistoryLine) -> bool:
    """Whether a line is the user's own words, and neither a command nor a request for a reminder."""
    return line.role == "user" and not (line.forwarded or line.text.startswith("/") or "remind" in line.text.casefold())


def _unsolved_problem(lines: Sequence[HistoryLine]) -> Candidate | None:
    troubles = [line for line in lines if is_own_remark(line) and _is_trouble(line.text)]
    if not troubles or not looks_english(troubles[-1].text):  # In another language, its end would be missed.
        return None
    since = [line for line in lines if line.id >= troubles[-1].id]
    if any(line.role == "user" and cues.is_closing(line.text) for line in since):
        return None
    talk = _unbroken(since)
    opening = next(
        line for line in troubles if _unbroken([each for each in lines if each.id >= line.id])[-1] == talk[-1]
    )
    answers = _answers([each for each in lines if opening.id <= each.id <= talk[-1].id])
    advice = [each for line in answers for each in _advice(line.text)[:1]]
    if not advice:
        return None
    problem, suggestion, ended = clip(" ".join(opening.text.split()), 120), clip(advice[-1], 240), talk[-1].at
    return Candidate(
        subject=Subject(SubjectKind.UNSOLVED_PROBLEM, opening.id),
        topic=f"unfinished:{opening.id}",
        occasion=f"unfinished:{opening.id}",
        priority=Priority.LOW,
        starts_at=ended + DROPPED_AFTER,
        ends_at=ended + _STALE_AFTER,
        text=styled(
            "🔧 Earlier you had this: “{problem}”\nMy last suggestion was: “{suggestion}” Did it help?",
            problem=problem,
            suggestion=suggestion,
        ),
        offers=(Offer(_("It's solved"), "thanks"),),
        gist=problem,
        why=pgettext(
            "after “because”", "we were working on a problem, and the conversation stopped without an outcome"
        ),
    )


def _is_trouble(text: str) -> bool:
    return bool(cues.TROUBLE.search(text)) and not cues.NO_TROUBLE.search(text)


def _answers(talk: Sequence[HistoryLine]) -> Iterator[HistoryLine]:
    """Yield the assistant's answers, until the user asks about something unrelated."""
    so_far = talk[0].text
    for asked, line in pairwise(talk):
        if asked.role == "user" and line.by_model and is_own_remark(asked):
            new = len(keywords(asked.text)) > 1 and "?" in asked.text and not word_overlap(asked.text, so_far)
            if new and not _is_trouble(asked.text):
                return
            so_far += f" {asked.text} {line.text}"
            yield line


def _advice(answer: str) -> list[str]:
    """Return an answer's sentences that suggest something, or else those long enough to have some substance."""
    found = cues.sentences(answer)
    return [each for each in found if cues.SUGGESTION.search(each)] or [each for each in found if len(each) > 40]


def _unbroken(lines: Sequence[HistoryLine]) -> list[HistoryLine]:
    """Return the lines up to the first long pause."""
    kept = [lines[0]]
    for line in lines[1:]:
        if line.at - kept[-1].at > _PAUSE:
            break
        kept.append(line)
    return kept


def _url_to_check(lines: Sequence[HistoryLine]) -> Candidate | None:
    own = [line for line in lines if is_own_remark(line)]
    for line in reversed(own):
        around = " ".join(each.text for each in own if abs(each.at - line.at) <= _PAUSE / 3)
        found = urls_in(line.text)
        if not (found and cues.SHIPPED.search(around)):
            continue
        if any(each.id > line.id and (cues.is_closing(each.text) or "checked" in each.text) for each in own):
            return None
        address = max(found, key=lambda each: ("://" in each, len(each)))
        subject = Subject(SubjectKind.URL_TO_CHECK, line.id)
        return Candidate(
            subject=subject,
            topic=f"address:{line.id}",
            occasion=f"address:{line.id}",
            priority=Priority.MEDIUM,
            starts_at=line.at + CHECKED_AFTER,
            ends_at=line.at + _STALE_AFTER,
            # Translators: The user has just published a web site.
            text=styled("🌐 {url} has been out for a little while. Shall I check it?", url=address),
            offers=(Offer(_("Yes, check it"), "run_task"),),
            gist=address,
            # Translators: "it" is a web site that the user published.
            why=pgettext("after “because”", "you had just put it out"),
            task=Task("address", address, address, topic=f"address:{line.id}", subject=subject),
        )
    return None
