"""The diary. Up to three times while a user is silent, the model is told how long it has been and writes an entry."""

import logging
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from pydantic import Field

from agent.gateway import Gateway
from agent.history import stamp
from agent.prompt import Prompt, prompt_text
from core import formatting
from core.base_model import Schema
from core.i18n import ENGLISH, number, pgettext, speaking
from core.message import Text, clip
from core.model import ModelError
from core.subject import Subject, SubjectKind
from core.user import Caller
from language.en import cues
from language.keywords import keywords, word_overlap
from proactive.candidate import Candidate, Evidence, Priority, thanks
from proactive.signals import conversation, stored
from storage import conversations, diary, history
from storage.database import Database
from storage.history import HistoryLine
from storage.planner_state import PlannerState

log = logging.getLogger(__name__)

ENTRIES_AFTER = {timedelta(hours=18): "eighteen hours", timedelta(days=3): "three days", timedelta(days=7): "a week"}
MOOD_HALF_LIFE = timedelta(days=1)

_TOO_LATE = timedelta(days=1)  # An entry that was missed by this much would tell the wrong time.


class Emotion(Schema):
    name: str
    intensity: float = Field(allow_inf_nan=False)


class DiaryAnswer(Schema):
    summary: str
    thought: str
    emotions: list[Emotion] = []
    check_in: str | None = None


def next_entry(state: PlannerState, heard_at: datetime, now: datetime) -> tuple[datetime, str] | None:
    """Return when the next entry of this silence is due, and the silence's length by then in words."""
    last = max([heard_at, now - _TOO_LATE, *state.diary_at])
    entries = ((heard_at + length, words) for length, words in ENTRIES_AFTER.items())
    return next(((due, words) for due, words in entries if due > last), None)


def mood(entries: Sequence[diary.DiaryEntry], now: datetime) -> str:
    """Describe the entries' strongest emotions, which fade with age. It is empty if none is left."""
    felt = Counter[str]()
    for entry in entries:
        fading = 0.5 ** ((now - entry.at) / MOOD_HALF_LIFE)
        felt.update({name: round(100 * intensity * fading) for name, intensity in entry.emotions.items()})
    strongest = [f"{name} {number(min(level, 100) / 100, 1)}" for name, level in felt.most_common(3) if level >= 10]
    return ", ".join(strongest)


async def write_entry(db: Database, gateway: Gateway, caller: Caller, heard_at: datetime, length: str) -> None:
    """Have the model write an entry, in one call that is never retried. Record the attempt before calling this."""
    user_id = caller.user_id
    before, lines = await conversations.get(db, user_id), await history.latest(db, user_id, 10)
    earlier = await diary.newest(db, user_id, 5)
    with speaking(ENGLISH):
        recalled = [
            f"Summary: {before.summary or 'none'}",
            *(f"{stamp(line.at, caller)} {line.role}: {clip(line.attributed, 300)}" for line in lines),
            *(f"Your last entry: {entry.thought}" for entry in earlier[:1]),
            f"Your mood: {mood(earlier, caller.now) or 'even'}",
        ]
    question = f"It has been {length} since the user last wrote."
    prompt = Prompt(prompt_text("diary"), question, recalled="\n".join(recalled))
    try:
        written = await gateway.structured(caller, prompt, DiaryAnswer)
    except ModelError as error:
        return log.info("No diary entry for user %d: %s", user_id, error)
    emotions = {clip(each.name.casefold().strip(), 20): min(max(each.intensity, 0), 1) for each in written.emotions[:3]}
    async with db.transaction():
        if await conversations.erasures(db, user_id) == before.erasures:
            entry = diary.DiaryEntry(caller.now, clip(written.summary, 400), clip(written.thought, 400), emotions)
            await diary.add(db, user_id, entry)
            if candidate := _check_in(written.check_in or "", lines, caller, heard_at):
                await stored.store(db, user_id, candidate)


def _check_in(words: str, lines: Sequence[HistoryLine], caller: Caller, heard_at: datetime) -> Candidate | None:
    """Make a candidate of the model's check-in, if it is about something that the user said and is no reproach.

    All check-ins of one silence share an occasion, so at most one is sent.
    """
    remarks = [line for line in lines if conversation.is_own_remark(line) and word_overlap(words, line.text)]
    about = max(remarks, key=lambda line: word_overlap(words, line.text), default=None)
    if about is None or len(keywords(about.text)) < 2 or cues.REPROACH.search(words):
        return None
    return Candidate(
        subject=Subject(SubjectKind.CHECK_IN),
        topic="check-in",
        occasion=f"check-in:{heard_at.timestamp():.0f}",
        priority=Priority.LOW,
        starts_at=caller.now,
        ends_at=caller.now + timedelta(days=1),
        text=Text(clip(words.strip(), 300)),
        offers=(thanks(),),
        gist=clip(about.text, 120),
        why=pgettext(
            "after “because”",
            "you mentioned it on {date}, and I wondered how it went",
            date=formatting.day(about.at, caller),
        ),
        by_rule=False,
        rests_on=(Evidence("silence"), Evidence("line", about.id)),
    )
