"""Takes up what reflection's model says that the user has coming up or has dealt with. It adds to the reader."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from actions.action import Result
from actions.commitments import finish_commitment
from actions.context import ActionContext
from actions.mentions import note_mention
from agenda.commitments import service, wording
from core.errors import Refusal
from core.formatting import capitalized
from core.message import clip
from core.notification import Notification
from language.en import cues
from language.english import is_plainly_english
from language.intents import Thing
from language.keywords import looks_english
from language.mentions import coming_up, updates
from language.mentions.classifier import RemarkKind
from language.mentions.matching import matches
from language.requests import is_question
from storage import commitments
from storage.commitments import Commitment
from storage.history import HistoryLine

# Small models say yes. These are the reader's chances below which an English message can't mean what they say.
_MAY_BE_COMING_UP, _MAY_BE_DONE = 0.02, 0.1


async def note(ctx: ActionContext, words: str, due_at: datetime | None, line: HistoryLine, source: range) -> None:
    """Keep a follow-up and send its receipt, unless the reader has dealt with it or plainly finds none there."""
    english = is_plainly_english(line.text, ctx.caller)
    if due_at and english and coming_up.chance(line.text) < _MAY_BE_COMING_UP:
        return
    if due_at is None and looks_english(line.text) and cues.TROUBLE.search(line.text):
        return  # The signal for a dropped problem asks about it.
    found = wording.mention(words, due_at, replace(ctx.caller, now=line.at), source)
    if not english:  # What the reader takes for its title and kind is then no more than a guess.
        plain = replace(found, kind="promise", expires=False, matters=False, lead_days=0)
        found = wording.titled(plain, clip(capitalized(words), wording.MAX_TITLE_LENGTH))
    read = await commitments.mentioned_at(ctx.db, ctx.user_id, line.at)
    if not any(each.source != source and (due_at is None or each.due_at == due_at) for each in read):
        with suppress(Refusal):
            await _show(ctx, await note_mention(ctx, found))


async def finish(ctx: ActionContext, ids: Sequence[int], lines: Sequence[HistoryLine]) -> None:
    """Close the mentions that the model calls dealt with, each with Undo, if the user's own words bear that out."""
    own = [each for each in lines if each.role == "user" and not each.forwarded and not is_question(each.text)]
    for mention in await service.watched(ctx.db, ctx.caller) if ids else ():
        later = [each.text for each in own if each.at > mention.at]
        if mention.id in ids and any(_may_close(ctx, text, mention) for text in later):
            await _show(ctx, await finish_commitment(ctx, mention.id))


def _may_close(ctx: ActionContext, text: str, mention: Commitment) -> bool:
    if not is_plainly_english(text, ctx.caller):
        return True
    thing = Thing("commitment", mention.id, mention.title, said=mention.said)
    subject = coming_up.title_of(text, RemarkKind.DONE)
    named = any(each.score > 0 and not each.doubtful for each in matches(text, subject, (), [thing], ctx.caller))
    return named and updates.chance(text) >= _MAY_BE_DONE


async def _show(ctx: ActionContext, result: Result[Commitment]) -> None:
    await ctx.services.notify(ctx.caller, Notification("notice", result.receipt, result.about))
