"""A request that is not complete yet, and the question that goes with it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core import formatting
from core.i18n import _
from core.message import Message, button, clip, say
from core.schedule import Schedule
from core.user import Caller
from language import when
from storage import questions
from storage.codec import Codec
from storage.database import Database
from storage.reminders import Attached, ReminderKind

KIND = "reminder"


@dataclass(frozen=True)
class Draft:
    said: tuple[str, ...] = ()  # The messages that have spoken of its time, oldest first.
    task: str = ""
    reminder_id: int | None = None  # Set where an existing reminder is being changed.
    keep_time: bool = False  # What is not said again stays as that reminder has it.
    schedule: Schedule | None = None  # Once it is known, and only the text is still wanted.
    options: tuple[when.TimeOption, ...] = ()
    rewording: bool = False
    kind: ReminderKind = "reminder"
    attached: Attached | None = None
    item_id: int | None = None  # The to-do that keeps it until it has a time.
    item_is_new: bool = False


_DRAFT = Codec[Draft](Draft)


def draft_of(question: questions.Question) -> Draft:
    return _DRAFT.load(question.detail)


async def ask(
    db: Database, caller: Caller, draft: Draft, question: str, *, editable: bool = False, note: str = ""
) -> Message:
    """Store a question, so that a tap or the next message can answer it, and return the message that asks it."""
    question_id = await questions.ask(db, caller.user_id, KIND, _DRAFT.dump(draft), caller.now)
    buttons = [[button(_label(option, caller), "pick", question_id, n)] for n, option in enumerate(draft.options)]
    edit = [button(_("Edit text"), "reword", draft.reminder_id)] if editable else []
    about = formatting.quoted(clip(draft.task, 200)) + "\n" if draft.task else ""
    kept = "\n" + _("It is on your to-do list, and stays there if it needs no time: /todo") if draft.item_id else ""
    if draft.options:
        one = len(draft.options) == 1
        question += " " + (_("Tap to confirm, or tell me another time.") if one else _("Pick one, or tell me."))
    buttons.append([*edit, button(_("Never mind"), "drop", question_id)])
    return say(about, question, kept, f"\n{note}" if note else "", buttons=buttons)


def read_for_alarm(
    text: str, caller: Caller, *, given: when.Slots | None, moving: datetime | None = None
) -> when.Reading:
    """Read a message as /alarm would, where an hour without am or pm is in the morning."""
    plain, alarm = (when.read(each, caller, given=given, moving=moving) for each in (text, f"set an alarm {text}"))
    same_time = plain.has_time and alarm.slots.times == plain.slots.times and plain.intent != "again"
    return replace(alarm, task=plain.task, intent=plain.intent) if same_time else plain


def _label(option: when.TimeOption, caller: Caller) -> str:
    schedule = option.schedule
    if timedelta(minutes=59) < schedule.first - caller.now <= timedelta(hours=1) and not schedule.repeat:
        return _("In 1 hour")
    label = formatting.brief_moment(schedule.first, caller)
    if schedule.repeat:
        repeat, first = when.describe(schedule.repeat, caller), formatting.day(schedule.first, caller)
        label = _("{repeat}, from {date}", repeat=repeat, date=first)
    return clip(formatting.capitalized(label), 60)
