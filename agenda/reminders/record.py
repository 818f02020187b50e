"""The message that shows when a reminder came and when it was ticked off."""

from collections.abc import Sequence

from agenda.reminders.messages import when_it_comes
from core import formatting
from core.i18n import _
from core.message import Message, bold, button, clip, say
from core.user import Caller
from storage.reminders import Reminder

MAX_SHOWN = 20


def message(reminder: Reminder, turns: Sequence[Reminder], caller: Caller) -> Message:
    """Return a reminder's record from its turns, latest first. It opens with whether it was done today."""
    last = next((each.done_at for each in turns if each.done_at), None)
    if last and formatting.is_today(last, caller):
        summary = _("You ticked it off today at {time}.", time=formatting.clock(last, caller))
    else:
        summary = _("It hasn't been ticked off today.")
        summary += " " + _("The last time was {when}.", when=formatting.brief_moment(last, caller)) if last else ""
    if reminder.status == "pending":
        summary += " " + _("It next comes {when}.", when=when_it_comes(reminder, caller, brief=True))
    lines = "".join(f"\n{_line(each, caller)}" for each in turns)
    back = [[button(_("‹ Back"), "reminder", reminder.id, 0)]] if reminder.is_open else []
    return say(bold(clip(reminder.text, 200)), f"\n{summary}", lines and f"\n{lines}", buttons=back)


def _line(turn: Reminder, caller: Caller) -> str:
    due = formatting.brief_moment(turn.due_at, caller) if turn.timed else ""
    if turn.done_at or turn.status == "done":  # An old row may lack the time of its tick.
        done = _("✅ Done {when}", when=formatting.brief_moment(turn.done_at, caller)) if turn.done_at else _("✅ Done")
        return f"{done} " + _("(due {when})", when=due) if due else done
    came = formatting.brief_moment(turn.delivered_at or turn.due_at, caller)
    if turn.status == "missed":
        return _("✖️ Missed {when}", when=due or came)
    return _("⏰ Came {when}, not ticked off yet", when=came)
