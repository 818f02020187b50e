"""The buttons on a nudge. Each tap is recorded as its answer."""

from collections.abc import Awaitable, Callable
from functools import partial

from actions.attention import add_attention_notes
from actions.commitments import finish_commitment
from agenda.commitments import service
from core.errors import Gone
from core.events import ButtonTap
from core.i18n import _
from core.message import button, clip, say
from core.subject import SubjectKind
from handlers import goals, habits
from handlers.nudges import routines, tasks
from handlers.turn import ButtonHandler, Turn
from proactive import feedback
from storage import attention, ledger
from storage.attention import AttentionNote
from storage.ledger import LedgerEntry, Response

NudgeHandler = Callable[[Turn, LedgerEntry, int], Awaitable[None]]

_GOAL_BUTTONS = ("goal", "step", "step_start", "goal_smaller", "goal_replan", "goal_pause", "goal_fail", "goal_archive")
_OUTCOMES: dict[str, Response] = {
    "later": "later",
    "useless": "dismissed",
    "never": "dismissed",
    "routine_off": "dismissed",
    "wish_no": "dismissed",
}
_REPEATABLE = ("goal", "step", "pick_task", "never", "dealt_with")


async def answer(name: str, turn: Turn, entry_id: int, target: int) -> None:
    """Run a nudge's button, and record it as the user's answer."""
    entry = await ledger.get(turn.db, turn.user.id, entry_id)
    if entry is None or entry.kind != "nudge" or (entry.answer and name not in _REPEATABLE):
        raise Gone
    turn.keep_message = entry.sent_with is not None or entry.way == "inject"
    try:
        await _ANSWERS[name](turn, entry, target)
    except Gone as gone:  # It is an answer to the nudge all the same.
        turn.toast = str(gone)
    await ledger.answer(turn.db, entry_id, name, again_at=turn.now + feedback.LATER if name == "later" else None)
    await feedback.record(turn.db, turn.user.id, entry, _OUTCOMES.get(name, "accepted"), turn.now)


async def _later(turn: Turn, entry: LedgerEntry, _target: int) -> None:
    turn.toast = _("All right, later.")
    turn.rewrite(_quoted(turn, entry) + _("💤 I'll bring it up later if it still matters."))


async def _useless(turn: Turn, entry: LedgerEntry, _target: int) -> None:
    text = _("Noted. I'll hold back for a while.")
    if entry.subject.kind == SubjectKind.ROUTINE:
        text += " " + _("That routine is paused; /routines resumes it.")
    never = button(_("Never about this"), "nudge_never", entry.id, 0)
    turn.rewrite(say(_quoted(turn, entry), text, buttons=[[never]]))


async def _never(turn: Turn, entry: LedgerEntry, _target: int) -> None:
    subject = entry.subject
    if all(note.subject != subject for note in await attention.list_notes(turn.db, turn.user.id)):
        await add_attention_notes(turn, [AttentionNote("never", clip(entry.gist or subject.kind, 120), subject)])
    turn.keep_message = False
    turn.rewrite(_("I won't bring that up again. /attention can lift this."))


async def _thanks(turn: Turn, entry: LedgerEntry, _target: int) -> None:
    turn.toast = "👍"
    if not isinstance(turn.event, ButtonTap):
        turn.reply("👍")


async def _dealt_with(turn: Turn, entry: LedgerEntry, commitment_id: int) -> None:
    await service.describe_new_rows(turn.db, turn.caller)
    if (mention := await service.get(turn.db, turn.caller, commitment_id)) and mention.status == "open":
        turn.rewrite(await finish_commitment(turn, commitment_id))
    else:
        turn.toast = _("That is dealt with already.")


def _quoted(turn: Turn, entry: LedgerEntry) -> str:
    """Return the nudge's text if its message is being rewritten, so that the new message can keep it."""
    rewritten = isinstance(turn.event, ButtonTap) and not turn.keep_message
    return f"{entry.wording or entry.text}\n\n" if rewritten and entry.text else ""


def _without_entry(action: ButtonHandler) -> NudgeHandler:
    return lambda turn, _entry, target: action(turn, target)


_ANSWERS: dict[str, NudgeHandler] = {
    **{name: _without_entry(goals.BUTTONS[name]) for name in (*_GOAL_BUTTONS, "wish_yes", "wish_no")},
    **{name: _without_entry(action) for name, action in routines.BUTTONS.items()},
    "pick_task": _without_entry(tasks.pick),
    "run_task": tasks.run_offered,
    "later": _later,
    "useless": _useless,
    "never": _never,
    "thanks": _thanks,
    "dealt_with": _dealt_with,
    "habit_done": habits.answer_nudge,
}
BUTTONS: dict[str, ButtonHandler] = {f"nudge_{name}": partial(answer, name) for name in _ANSWERS}
