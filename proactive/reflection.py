"""Once a conversation has gone quiet, one model call draws a summary, facts, follow-ups and wishes from it."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from pydantic import field_validator

from actions.context import ActionContext
from agent.gateway import Gateway
from agent.history import stamp
from agent.memory.service import MAX_MEMORIES
from agent.prompt import Prompt, estimate_tokens, head_and_tail, prompt_text
from core.base_model import Schema
from core.i18n import ENGLISH, speaking
from core.message import clip
from core.model import ModelError
from core.user import Caller
from language import when
from language.en import cues
from language.english import is_plainly_english
from language.keywords import entity_name, keywords, word_overlap
from proactive import model_mentions
from storage import conversations, goals, history, memories, suggested_goals, tick_schedule
from storage.history import HistoryLine
from storage.memories import Memory

log = logging.getLogger(__name__)

_MAX_LINES = 200
_MAX_OF_A_KIND = 8
_MAX_SUMMARY_LENGTH = 1000
_MAX_MEMORY_LENGTH = 300
_GROUNDED = 0.4  # The share of a memory's words that one of the user's own messages must have.


class LearnedFact(Schema):
    text: str
    subject: str | None = None
    relation: str | None = None
    object: str | None = None
    replaces: int | None = None


class FollowUp(Schema):
    text: str
    when: str | None = None


class Reflection(Schema):
    summary: str
    facts: list[LearnedFact] = []
    follow_ups: list[FollowUp] = []
    resolved: list[int] = []
    wishes: list[FollowUp] = []

    @field_validator("facts", "follow_ups", "resolved", "wishes", mode="before")
    @classmethod
    def _null_is_none_of_them(cls, value: object) -> object:
        return value or []


async def reflect(ctx: ActionContext, gateway: Gateway) -> None:
    """Store what the model draws from the unread history, if that is due.

    A failure is not retried: the same lines are read again after the next conversation.
    """
    db, caller, user_id = ctx.db, ctx.caller, ctx.user_id
    async with db.transaction():
        before = await conversations.get(db, user_id)
        if before.reflect_at is None or before.reflect_at > caller.now:
            return
        await conversations.save(db, user_id, replace(before, reflect_at=None))
    unread = await history.after(db, user_id, before.reflected_id, _MAX_LINES)
    lines = _lines_that_fit(unread, gateway.context_tokens // 2)
    if not lines:
        return
    said = " ".join(line.text for line in lines if line.role == "user")
    related = await memories.matching(db, user_id, keywords(said, 100), 12) + await memories.newest(db, user_id, 6)
    known = list(dict.fromkeys(related + await memories.follow_ups(db, user_id, 8)))
    with speaking(ENGLISH):
        prompt = _prompt(before.summary, known, lines, caller)
    try:
        found = await gateway.structured(caller, prompt, Reflection)
    except ModelError as error:
        log.info("No reflection for user %d: %s", user_id, error)
        return
    async with db.transaction():
        state = await conversations.get(db, user_id)
        if state.erasures != before.erasures:  # It may have written down what the user has just deleted.
            return await conversations.save(db, user_id, replace(state, reflect_at=state.reflect_at or caller.now))
        await _store(ctx, found, known, lines)
        await tick_schedule.soon(db, user_id)
        summary = clip(found.summary.strip(), _MAX_SUMMARY_LENGTH) or state.summary
        reflect_at = state.reflect_at or (caller.now if len(lines) < len(unread) else None)
        state = replace(state, summary=summary, reflected_id=lines[-1].id, reflect_at=reflect_at)
        await conversations.save(db, user_id, state)


def _lines_that_fit(lines: Sequence[HistoryLine], room: int) -> list[HistoryLine]:
    kept: list[HistoryLine] = []
    for line in lines:
        line = replace(line, text=head_and_tail(line.text, room // 3 if line.role == "user" else 80))
        if (room := room - estimate_tokens(line.text) - 16) < 0:
            break
        kept.append(line)
    return kept


def _prompt(summary: str, known: Sequence[Memory], lines: Sequence[HistoryLine], caller: Caller) -> Prompt:
    listed = [f"{memory.id}. ({memory.kind}) {clip(memory.text, 200)}" for memory in known]
    shown = [line for line in lines if line.role == "user" or not line.located]
    talk = [f"{stamp(line.at, caller)} {line.role}: {line.attributed}" for line in shown]
    recalled = "\n".join([f"Earlier summary: {summary or 'none'}", "Known:", *(listed or ["nothing"])])
    return Prompt(prompt_text("reflection"), "\n".join(["Conversation:", *talk]), recalled=recalled)


async def _store(ctx: ActionContext, found: Reflection, known: Sequence[Memory], lines: Sequence[HistoryLine]) -> None:
    db, caller = ctx.db, ctx.caller
    user_id, source = caller.user_id, range(lines[0].id, lines[-1].id + 1)
    by_id = {memory.id: memory for memory in known}
    gone: list[int] = []
    resolved = [each for each in found.resolved if each in by_id]
    kept = [memory.text for memory in known]
    full = await memories.count(db, user_id) >= MAX_MEMORIES

    def evidence(text: str) -> HistoryLine | None:
        return None if full or any(_is_same(text, other) for other in kept) else _evidence(text, lines)

    for fact in found.facts[:_MAX_OF_A_KIND]:
        if line := evidence(fact.text):
            kept.append(fact.text)
            text = clip(fact.text, _MAX_MEMORY_LENGTH)
            memory = await memories.add(db, user_id, "fact", text, line.at, source=source)
            if fact.subject and fact.relation and fact.object:
                subject, target = entity_name(fact.subject), entity_name(fact.object)
                await memories.relate(db, user_id, memory, subject, clip(fact.relation, 60), target)
            # The user may have had the new fact saved as a note already. It replaces the old one all the same.
        old, line = by_id.get(fact.replaces or 0), _evidence(fact.text, lines)
        if old is None or line is None or _is_same(old.text, fact.text):
            continue
        if old.kind == "follow-up":
            resolved.append(old.id)
        # The user's own note gives way only to something that is plainly about the same thing.
        elif old.kind != "note" or word_overlap(old.text, fact.text + " " + line.text) >= 0.5:
            said_since = _evidence(fact.text, [each for each in lines if each.at >= old.at])
            gone += [old.id] if said_since or old.kind != "note" else []
    await model_mentions.finish(ctx, resolved, lines)
    for follow_up in found.follow_ups[:_MAX_OF_A_KIND]:
        stray_word = follow_up.text.isascii() and len(follow_up.text.split()) < 2 and not follow_up.when
        if not stray_word and (line := evidence(follow_up.text)):
            kept.append(follow_up.text)
            await model_mentions.note(ctx, follow_up.text, _due(follow_up, line, caller), line, source)
    known_aims = [each.title for each in await goals.listed(db, user_id, ended_too=True)]
    known_aims += [each.title for each in await suggested_goals.list_suggestions(db, user_id)]
    for wish in found.wishes[:2]:
        line, new = _evidence(wish.text, lines), not any(_is_alike(wish.text, aim) for aim in known_aims)
        if line and new and (not is_plainly_english(line.text, caller) or cues.may_be_a_wish(wish.text, line.text)):
            known_aims.append(title := clip(wish.text.strip(), _MAX_MEMORY_LENGTH))
            await suggested_goals.add(db, user_id, title, _due(wish, line, caller), "new", caller.now)
    if gone:
        await memories.delete(db, user_id, gone)


def _evidence(text: str, lines: Sequence[HistoryLine]) -> HistoryLine | None:
    """Return the user's own message that supports a text, if any. Models invent, and pages must not write memory."""
    own = [line for line in lines if line.role == "user" and not line.forwarded]
    best = max(own, key=lambda line: word_overlap(text, line.text), default=None)
    return best if best and word_overlap(text, best.text) >= _GROUNDED else None


def _is_alike(one: str, other: str) -> bool:
    return max(word_overlap(one, other), word_overlap(other, one)) > 0.6


def _is_same(one: str, other: str) -> bool:
    negated = [bool(re.search(r"\b(not|no|never)\b|n['’]t", each, re.IGNORECASE)) for each in (one, other)]
    return negated[0] == negated[1] and word_overlap(one, other) == word_overlap(other, one) == 1


def _due(follow_up: FollowUp, line: HistoryLine, caller: Caller) -> datetime | None:
    """Return a follow-up's date, counted from when it was said. The user's English goes before the model's."""
    if not follow_up.when:
        return None
    quoted = follow_up.when.casefold() in line.text.casefold() or not is_plainly_english(line.text, caller)
    for words in (follow_up.when, f"by {follow_up.when}") if quoted else (line.text, follow_up.when):
        if schedule := when.read(words, replace(caller, now=line.at), deadline=True).schedule:
            return schedule.first
    return None
