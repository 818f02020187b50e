"""Attention notes: what a user wants watched for, and what left alone."""

from dataclasses import replace

from actions.action import Result, action
from actions.context import ActionContext
from actions.undo import undone_by
from core.errors import Refusal
from core.message import button, clip, say
from language.keywords import keywords
from storage import attention
from storage.attention import AttentionNote

MAX_NOTES = 50
MAX_NOTE_LENGTH = 200
_USAGE = "Add one with “/attention watch my visa” or “/attention ignore the gym”."
_LABELS = {"watch": "Watch for", "leave": "Leave alone", "never": "Never about"}


@action(tool="attention_list")
async def list_attention_notes(ctx: ActionContext) -> Result[list[AttentionNote]]:
    notes = await attention.list_notes(ctx.db, ctx.user_id)
    lines = [f"{n}. {_LABELS[note.kind]}: {note.text}" for n, note in enumerate(notes, 1)]
    buttons = [
        [button(f"Lift {n}: {clip(note.text, 24)}", "attention_lift", note.id)] for n, note in enumerate(notes, 1)
    ]
    text = "\n".join(lines) or "You have no attention notes."
    return Result(notes, say(text, f"\n\n{_USAGE}", buttons=buttons[-MAX_NOTES:]))


@action(writes=True, tool="attention_change")
async def add_attention_notes(ctx: ActionContext, notes: list[AttentionNote]) -> Result[list[AttentionNote]]:
    """Add notes, and show them all. One from a nudge's "Never about this" button is exempt from the limits."""
    for note in notes:
        if note.kind != "never" and (not keywords(note.text) or len(note.text) > MAX_NOTE_LENGTH):
            raise Refusal(f"Name the subject, in up to {MAX_NOTE_LENGTH} characters. {_USAGE}")
        if note.kind != "never" and len(await attention.list_notes(ctx.db, ctx.user_id)) >= MAX_NOTES:
            raise Refusal(f"You have {MAX_NOTES} attention notes, which is the limit. /attention can remove some.")
    added = [await attention.add(ctx.db, ctx.user_id, note) for note in notes]
    undo_id = await undone_by(ctx, "settings", "attention", remove_attention_notes, added)
    return replace(await list_attention_notes(ctx), undo_id=undo_id)


@action(writes=True, tool="attention_change")
async def remove_attention_notes(ctx: ActionContext, notes: list[AttentionNote]) -> Result[list[AttentionNote]]:
    for note in notes:
        await attention.delete(ctx.db, ctx.user_id, note)
    undo_id = await undone_by(ctx, "settings", "attention", add_attention_notes, notes)
    return replace(await list_attention_notes(ctx), undo_id=undo_id)
