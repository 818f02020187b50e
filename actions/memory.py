"""Keeps, edits, finds and forgets what is remembered of a user."""

from actions.action import Result, action
from actions.context import ActionContext
from actions.undo import ONLY_FOR_UNDO, undone_by
from agent.memory import messages, service
from core.errors import Gone, Refusal
from core.i18n import _, lazy, ngettext
from core.message import button, clip, say
from language.keywords import keywords, word_overlap
from language.when.past import period_in
from storage import erasure, history, memories
from storage.memories import Memory

MAX_NOTE_LENGTH = 1000
NEEDS_A_TAP = "Forgetting can't be undone, so it takes the user's own tap."
FOR_GOOD = "What is erased has to be gone, so no copy is kept."
RECALLED_TOKENS = 2900  # Just under the most that a tool may return.
_FORGOTTEN = lazy("Forgotten, along with the messages that mentioned it.")


@action(writes=True, tool="memory_save")
async def save_note(ctx: ActionContext, text: str) -> Result[Memory]:
    """Keep a note, unless there is one with the same words."""
    db, text = ctx.db, _checked(text)
    for known in await memories.matching(db, ctx.user_id, keywords(text), 5):
        if known.text.casefold() == text.casefold():  # With no Undo, which would delete the earlier one.
            return Result(known, say(_("📝 Noted already: {text}", text=known.text)))
    if await memories.count(db, ctx.user_id) >= service.MAX_MEMORIES:
        raise Refusal(
            ngettext(
                "I hold {count} memory of yours, which is the limit. /memory can delete some.",
                "I hold {count} memories of yours, which is the limit. /memory can delete some.",
                service.MAX_MEMORIES,
            )
        )
    note = await memories.add(db, ctx.user_id, "note", text, ctx.caller.now)
    last_line = max((line.id for line in await history.latest(db, ctx.user_id, 1)), default=0)
    undo_id = await undone_by(ctx, "notes", f"memory {note.id}", remove_note, note.id, last_line)
    return Result(note, say(_("📝 Noted: {text}", text=note.text)), undo_id)


@action(writes=True, no_tool=ONLY_FOR_UNDO, no_undo=ONLY_FOR_UNDO)
async def remove_note(ctx: ActionContext, memory_id: int, after_line: int) -> Result[None]:
    """Delete a note and the messages that gave it. Unlike `forget_memory`, it spares all from before the note."""
    note = await _stored(ctx, memory_id)
    lines = await service.lines_behind(ctx.db, ctx.user_id, note)
    await history.erase(ctx.db, ctx.user_id, [each for each in lines if each > after_line])
    await memories.delete(ctx.db, ctx.user_id, [note.id])
    await erasure.erase_memory_traces(ctx.db, ctx.user_id, f"memory {note.id}")
    return Result(None, say(_(_FORGOTTEN)), summary=_("The note “{text}” is gone.", text=clip(note.text, 80)))


@action(writes=True, tool="memory_edit")
async def edit_note(ctx: ActionContext, memory_id: int, text: str) -> Result[Memory]:
    before = await _stored(ctx, memory_id)
    after = await memories.set_text(ctx.db, before, _checked(text))
    undo_id = await undone_by(ctx, "notes", f"memory {memory_id}", edit_note, memory_id, before.text)
    return Result(after, say(_("📝 It now says: {text}", text=after.text)), undo_id)


@action(tool="memory_list")
async def list_memories(ctx: ActionContext, page: int = 0) -> Result[list[Memory]]:
    total = await memories.count(ctx.db, ctx.user_id)
    page = max(0, min(page, (total - 1) // messages.PAGE))
    if not (shown := await memories.newest(ctx.db, ctx.user_id, messages.PAGE, page * messages.PAGE)):
        return Result(shown, say(_("I have no notes or facts about you. Tell me one with /remember.")))
    heading = ngettext(
        "I remember {count} thing. /memory and a word searches; /memory clear deletes all.",
        "I remember {count} things. /memory and a word searches; /memory clear deletes all.",
        total,
    )
    return Result(shown, messages.listing(heading, shown, ctx.caller, page, total))


@action(tool="memory_forget")
async def find_memories(ctx: ActionContext, words: str) -> Result[list[Memory]]:
    """List the memories that match, or else quote a message that does, with buttons to delete them."""
    if found := await memories.matching(ctx.db, ctx.user_id, keywords(words), messages.PAGE, closed_too=True):
        return Result(found, messages.listing(_("Here is what matches."), found, ctx.caller))
    for line in await history.matching(ctx.db, ctx.user_id, keywords(words), 20):
        if line.role == "user":
            question = _("I have no note on that, but you did write: “{text}”", text=clip(line.attributed, 300))
            return Result([], say(question, buttons=[[button(_("Delete it from my history"), "forget_said", line.id)]]))
    return Result([], say(_("No memory matches. /memory lists all.")))


@action(tool="memory_search")
async def recall(ctx: ActionContext, words: str) -> Result[list[str]]:
    """Search memories, earlier messages, goals and visits for some words."""
    lines, located = await ctx.services.recall.lines(
        ctx.caller, words, RECALLED_TOKENS, period_in(words, ctx.caller), deep=True
    )
    ctx.located |= located
    return Result(lines, say("\n".join(lines) or _("Nothing is remembered about that.")))


@action(writes=True, no_tool=NEEDS_A_TAP, no_undo=FOR_GOOD)
async def forget_memory(ctx: ActionContext, memory_id: int) -> Result[None]:
    await service.erase(ctx.db, ctx.user_id, await _stored(ctx, memory_id))
    rest = [[button(_("Show the rest"), "memories", 0)]] if await memories.count(ctx.db, ctx.user_id) else []
    return Result(None, say(_(_FORGOTTEN), buttons=rest))


@action(writes=True, no_tool=NEEDS_A_TAP, no_undo=FOR_GOOD)
async def forget_message(ctx: ActionContext, line_id: int) -> Result[None]:
    lines = await history.after(ctx.db, ctx.user_id, line_id - 1, 1)
    if not lines or lines[0].id != line_id:
        raise Gone(_("That is already gone."))
    await service.erase_message(ctx.db, ctx.user_id, lines[0].text)
    return Result(None, say(_("Deleted, along with the messages that repeated it.")))


@action(writes=True, no_tool=NEEDS_A_TAP, no_undo=FOR_GOOD)
async def forget_all_memories(ctx: ActionContext) -> Result[None]:
    await service.erase_all(ctx.db, ctx.user_id)
    return Result(None, say(_("I've forgotten it all.")))


async def find_note(ctx: ActionContext, words: str) -> Memory:
    """Return the one memory that best matches some words. Refuse if there is none, or a tie."""
    found = await memories.matching(ctx.db, ctx.user_id, keywords(words), messages.PAGE)
    scores = {each: word_overlap(words, each.text) for each in found}
    best = [each for each, score in scores.items() if score == max(scores.values()) > 0.5]
    if len(best) > 1:
        listed = "".join(f"\n• {clip(each.text, 100)}" for each in best)
        raise Refusal(_("Several notes match. Give more words of the one you mean:") + listed)
    if not best:
        raise Refusal(_("No memory has those words. Name the note by some of its own; /memory lists all."))
    return best[0]


async def _stored(ctx: ActionContext, memory_id: int) -> Memory:
    if not (found := await memories.by_ids(ctx.db, ctx.user_id, [memory_id])):
        raise Gone(_("That is already gone."))
    return found[0]


def _checked(text: str) -> str:
    if not text.strip():
        raise Refusal(_("What shall I remember? Try: /remember the spare key is with Ana"))
    if len(text.strip()) > MAX_NOTE_LENGTH:
        raise Refusal(
            ngettext(
                "That is long for a note. I keep up to {count} character in one.",
                "That is long for a note. I keep up to {count} characters in one.",
                MAX_NOTE_LENGTH,
            )
        )
    return text.strip()
