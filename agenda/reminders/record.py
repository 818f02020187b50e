"""The message that shows when a reminder came and when it was ticked off."""

from collections.abc import Sequence

from agenda.reminders.messages import when_it_comes
from core import formatting
from core.message import Message, bold, button, clip, say
from core.user import Caller
from storage.reminders import Reminder

MAX_SHOWN = 20


def message(reminder: Reminder, turns: Sequence[Reminder], caller: Caller) -> Message:
    """Return a reminder's record from its turns, latest first. It opens with whether it was done today."""
    last = next((each.done_at for each in turns if each.done_at), None)
    if last is None:
        summary = "It hasn't been ticked off today."
    elif formatting.is_today(last, caller):
        summary = f"You ticked it off today at {formatting.clock(last, caller)}."
    else:
        summary = f"It hasn't been ticked off today. The last time was {formatting.brief_moment(last, caller)}."
    if reminder.status == "pending":
        summary += f" It next comes {when_it_comes(reminder, caller, brief=True)}."
    lines = "".join(f"\n{_line(each, caller)}" for each in turns)
    back = [[button("‹ Back", "reminder", reminder.id, 0)]] if reminder.is_open else []
    return say(bold(clip(reminder.text, 200)), f"\n{summary}", lines and f"\n{lines}", buttons=back)


def _line(turn: Reminder, caller: Caller) -> str:
    due = formatting.brief_moment(turn.due_at, caller) if turn.timed else ""
    if turn.done_at:
        return f"✅ Done {formatting.brief_moment(turn.done_at, caller)}" + (due and f" (due {due})")
    if turn.status == "done":  # From before the times of ticks were kept.
        return "✅ Done" + (due and f" (due {due})")
    came = formatting.brief_moment(turn.delivered_at or turn.due_at, caller)
    return f"✖️ Missed {due or came}" if turn.status == "missed" else f"⏰ Came {came}, not ticked off yet"
