"""Attention notes: what a user wants watched for, and what left alone."""

from dataclasses import replace

from actions.action import Result, action
from actions.context import ActionContext
from actions.undo import undone_by
from core.errors import Refusal
from core.i18n import _, lazy, ngettext
from core.message import button, clip, say
from language.keywords import keywords
from storage import attention
from storage.attention import AttentionNote

MAX_NOTES = 50
MAX_NOTE_LENGTH = 200
# Translators: Keep "/attention watch" and "/attention ignore" as they are.
_USAGE = lazy("Add one with “/attention watch my visa” or “/attention ignore the gym”.")
_LINES = {
    "watch": lazy("Watch for: {subject}"),
    "leave": lazy("Leave alone: {subject}"),
    "never": lazy("Never about: {subject}"),
}


@action(tool="attention_list")
async def list_attention_notes(ctx: ActionContext) -> Result[list[AttentionNote]]:
    notes = await attention.list_notes(ctx.db, ctx.user_id)
    lines = [f"{n}. {_(_LINES[note.kind], subject=note.text)}" for n, note in enumerate(notes, 1)]
    buttons = [
        # Translators: A button that removes the attention note with this number.
        [button(_("Lift {number}: {subject}", number=n, subject=clip(note.text, 24)), "attention_lift", note.id)]
        for n, note in enumerate(notes, 1)
    ]
    text = "\n".join(lines) or _("You have no attention notes.")
    return Result(notes, say(text, "\n\n", _(_USAGE), buttons=buttons[-MAX_NOTES:]))


@action(writes=True, tool="attention_change")
async def add_attention_notes(ctx: ActionContext, notes: list[AttentionNote]) -> Result[list[AttentionNote]]:
    """Add notes, and show them all. One from a nudge's "Never about this" button is exempt from the limits."""
    for note in notes:
        if note.kind != "never" and (not keywords(note.text) or len(note.text) > MAX_NOTE_LENGTH):
            problem = ngettext(
                "Name the subject, in up to {count} character.",
                "Name the subject, in up to {count} characters.",
                MAX_NOTE_LENGTH,
            )
            raise Refusal(f"{problem} {_(_USAGE)}")
        if note.kind != "never" and len(await attention.list_notes(ctx.db, ctx.user_id)) >= MAX_NOTES:
            raise Refusal(
                ngettext(
                    "You have {count} attention note, which is the limit. /attention can remove some.",
                    "You have {count} attention notes, which is the limit. /attention can remove some.",
                    MAX_NOTES,
                )
            )
    added = [await attention.add(ctx.db, ctx.user_id, note) for note in notes]
    undo_id = await undone_by(ctx, "settings", "attention", remove_attention_notes, added)
    return replace(await list_attention_notes(ctx), undo_id=undo_id)


@action(writes=True, tool="attention_change")
async def remove_attention_notes(ctx: ActionContext, notes: list[AttentionNote]) -> Result[list[AttentionNote]]:
    for note in notes:
        await attention.delete(ctx.db, ctx.user_id, note)
    undo_id = await undone_by(ctx, "settings", "attention", add_attention_notes, notes)
    return replace(await list_attention_notes(ctx), undo_id=undo_id)
