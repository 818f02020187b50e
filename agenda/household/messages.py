"""The household's messages. Those that hold another person's name or words are untrusted."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from agenda.household.names import display_name
from core import formatting
from core.message import Button, Message, Text, button, clip, say
from core.user import Caller
from language import when
from language.when.describe import every
from storage.consents import Consent
from storage.sent_reminders import SentReminder

PAGE = 12
EXAMPLE = "/household remind Sam tomorrow at 9 to put the recycling out"
_MAX_NAMED = 10


def about_someone(text: str, *rows: Iterable[Button]) -> Message:
    return say(Text(text, untrusted=True), buttons=rows)


def request(name: str, sender_id: int) -> Message:
    question = f"{name} would like to share lists with you and set reminders for you. Is that all right?"
    answers = [button("Yes, allow", "consent", sender_id, 1), button("No", "consent", sender_id, 0)]
    return about_someone(f"{question} You can change your mind in /household.", answers)


def receipt(sent: SentReminder, name: str, caller: Caller, undo_id: int) -> Message:
    what = f"{formatting.moment(sent.due_at, caller)}: {sent.text}{_repeat_lines(sent, caller)}"
    text = f"I'll remind {name} {what}\nI'll tell you when it is done."
    if sent.state == "waiting":
        text = f"{name} has to agree first, and I have asked. Once they do, I'll remind them {what}"
    return about_someone(text, [button("Undo", "undo", undo_id)])


def announcement(sent: SentReminder, name: str, recipient: Caller) -> Message:
    what = f"{formatting.moment(sent.due_at, recipient)}: {sent.text}{_repeat_lines(sent, recipient)}"
    text = f"{name} has set a reminder for you, for {what}\nThey will hear when you mark it done or cancel it."
    return about_someone(text, [button("Cancel it", "cancel", sent.reminder_id)])


def bullets(heading: str, some: Sequence[SentReminder]) -> str:
    """List reminders under a heading, as lines to add to a message. With none, there is no heading either."""
    lines = [f"• {_short(each)}" for each in some[:_MAX_NAMED]]
    more = [f"…and {len(some) - _MAX_NAMED} more."] if len(some) > _MAX_NAMED else []
    return "\n".join(["", heading, *lines, *more]) if some else ""


def overview(consents: Sequence[Consent], sent: Sequence[SentReminder], page: int, caller: Caller) -> Message:
    """Show one page of who may send what to whom, and of the reminders that the user has sent."""
    if not (entries := [*map(_consent_entry, consents), *_sent_entries(consents, sent, caller)]):
        return say(f"You can set a reminder for someone else who uses this bot. I ask them first. Try:\n{EXAMPLE}")
    pages = (len(entries) - 1) // PAGE + 1
    page = max(0, min(page, pages - 1))
    shown = entries[page * PAGE : (page + 1) * PAGE]
    heading = "Your household" + (f", page {page + 1} of {pages}" if pages > 1 else "")
    turns = [button("‹ Earlier", "household", page - 1)] if page else []
    turns += [button("Next page ›", "household", page + 1)] if page + 1 < pages else []
    return about_someone("\n".join([f"{heading}:", *(line for line, _ in shown)]), *(row for _, row in shown), turns)


def next_time(sent: SentReminder, now: datetime) -> datetime | None:
    """Return when a reminder is next due by the sender's own schedule, or None if that has run out."""
    if sent.due_at >= now:
        return sent.due_at
    return when.following(sent.repeat, now) if sent.repeat else None


def sent_line(sent: SentReminder, name: str, caller: Caller) -> str:
    due = formatting.brief_moment(next_time(sent, caller.now) or sent.due_at, caller)
    repeat = f", then {when.describe(sent.repeat, caller)}" if sent.repeat else ""
    waiting = " (waiting for them to agree)" if sent.state == "waiting" else ""
    return f"For {name}, {due}{repeat}: {_short(sent)}{waiting}"


def _sent_entries(
    consents: Sequence[Consent], sent: Sequence[SentReminder], caller: Caller
) -> list[tuple[str, list[Button]]]:
    names = {each.person_id: display_name(each.name, each.telegram_id) for each in consents}
    return [
        (
            "⏰ " + sent_line(each, names.get(each.recipient_id, "someone who has left"), caller),
            [button(clip(f"Take back: {_short(each)}", 40), "unsend", each.id)],
        )
        for each in sent
    ]


def _consent_entry(consent: Consent) -> tuple[str, list[Button]]:
    name = display_name(consent.name, consent.telegram_id)
    if not consent.incoming:
        said = {
            "asked": f"{name} hasn't answered your request yet.",
            "agreed": f"{name} takes lists and reminders from you.",
            "refused": f"{name} isn't taking lists or reminders from you.",
        }
        return f"• {said[consent.state]}", []
    allow = button(f"Allow {name}", "consent", consent.person_id, 1)
    if consent.state == "asked":
        refuse = button(f"Refuse {name}", "consent", consent.person_id, 0)
        return f"• {name} would like to send you lists and reminders.", [allow, refuse]
    if consent.state == "agreed":
        return f"• {name} can send you lists and reminders.", [button(f"Stop {name}", "consent", consent.person_id, 0)]
    return f"• {name} can't send you anything.", [allow]


def _repeat_lines(sent: SentReminder, caller: Caller) -> str:
    repeat = f"\n🔁 Repeats {when.describe(sent.repeat, caller)}." if sent.repeat else ""
    return repeat + (f"\n🔔 Again {every(sent.nag_seconds)} until it is done." if sent.nag_seconds else "")


def _short(sent: SentReminder) -> str:
    return clip(" ".join(sent.text.split()), 80)
