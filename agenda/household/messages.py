"""The household's messages. Those that hold another person's name or words are untrusted."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from agenda.household.names import display_name
from core import formatting
from core.i18n import _, lazy, ngettext
from core.message import Button, Message, Text, button, clip, say
from core.user import Caller
from language import when
from language.when.describe import every
from storage.consents import Consent
from storage.sent_reminders import SentReminder

PAGE = 12
EXAMPLE = lazy("/household remind Sam tomorrow at 9 to put the recycling out")
_MAX_NAMED = 10


def about_someone(text: str, *rows: Iterable[Button]) -> Message:
    return say(Text(text, untrusted=True), buttons=rows)


def request(name: str, sender_id: int) -> Message:
    question = _(
        "{name} would like to share lists with you and set reminders for you. Is that all right? "
        "You can change your mind in /household.",
        name=name,
    )
    answers = [button(_("Yes, allow"), "consent", sender_id, 1), button(_("No"), "consent", sender_id, 0)]
    return about_someone(question, answers)


def receipt(sent: SentReminder, name: str, caller: Caller, undo_id: int) -> Message:
    due, repeats = formatting.moment(sent.due_at, caller), _repeat_lines(sent, caller)
    if sent.state == "waiting":
        text = _(
            "{name} has to agree first, and I have asked. Once they do, I'll remind them {when}: {title}",
            name=name,
            when=due,
            title=sent.text,
        )
        lines = [text, *repeats]
    else:
        text = _("I'll remind {name} {when}: {title}", name=name, when=due, title=sent.text)
        lines = [text, *repeats, _("I'll tell you when it is done.")]
    return about_someone("\n".join(lines), [button(_("Undo"), "undo", undo_id)])


def announcement(sent: SentReminder, name: str, recipient: Caller) -> Message:
    due = formatting.moment(sent.due_at, recipient)
    lines = [
        _("{name} has set a reminder for you, for {when}: {title}", name=name, when=due, title=sent.text),
        *_repeat_lines(sent, recipient),
        # Translators: “they” is the one person who set the reminder.
        _("They will hear when you mark it done or cancel it."),
    ]
    return about_someone("\n".join(lines), [button(_("Cancel it"), "cancel", sent.reminder_id)])


def departure(reminders: int, lists: int) -> Message:
    """Tell of the reminders and the lists that have gone with someone who left."""
    if not reminders:
        return say(
            ngettext(
                "Someone has left your household, so you no longer have {count} list that they shared with you.",
                "Someone has left your household, so you no longer have {count} lists that they shared with you.",
                lists,
            )
        )
    text = ngettext(
        "Someone has left your household, so I've cancelled {count} reminder between you.",
        "Someone has left your household, so I've cancelled {count} reminders between you.",
        reminders,
    )
    if lists:
        text += " " + ngettext(
            "You no longer have {count} list that they shared with you.",
            "You no longer have {count} lists that they shared with you.",
            lists,
        )
    return say(text)


def bullets(heading: str, some: Sequence[SentReminder]) -> str:
    """List reminders under a heading, as lines to add to a message. With none, there is no heading either."""
    lines = [f"• {_short(each)}" for each in some[:_MAX_NAMED]]
    left_out = len(some) - len(lines)
    more = [ngettext("…and {count} more.", "…and {count} more.", left_out)] if left_out else []
    return "\n".join(["", heading, *lines, *more]) if some else ""


def overview(consents: Sequence[Consent], sent: Sequence[SentReminder], page: int, caller: Caller) -> Message:
    """Show one page of who may send what to whom, and of the reminders that the user has sent."""
    entries = [(f"• {line}", row) for line, row in map(_consent_entry, consents)]
    entries += _sent_entries(consents, sent, caller)
    if not entries:
        return say(
            _("You can set a reminder for someone else who uses this bot. I ask them first. Try:"), "\n", _(EXAMPLE)
        )
    pages = (len(entries) - 1) // PAGE + 1
    page = max(0, min(page, pages - 1))
    shown = entries[page * PAGE : (page + 1) * PAGE]
    heading = (
        _("Your household, page {page} of {pages}:", page=page + 1, pages=pages) if pages > 1 else _("Your household:")
    )
    turns = [button(_("‹ Earlier"), "household", page - 1)] if page else []
    turns += [button(_("Next page ›"), "household", page + 1)] if page + 1 < pages else []
    lines, rows = zip(*shown, strict=True)
    return about_someone("\n".join([heading, *lines]), *rows, turns)


def next_time(sent: SentReminder, now: datetime) -> datetime | None:
    """Return when a reminder is next due by the sender's own schedule, or None if that has run out."""
    if sent.due_at >= now:
        return sent.due_at
    return when.following(sent.repeat, now) if sent.repeat else None


def sent_line(sent: SentReminder, name: str, caller: Caller) -> str:
    due = formatting.brief_moment(next_time(sent, caller.now) or sent.due_at, caller)
    if sent.repeat:
        repeat = when.describe(sent.repeat, caller)
        # Translators: {repeat} is a phrase such as “every Monday at 09:00”.
        line = _("For {name}, {when}, then {repeat}: {title}", name=name, when=due, repeat=repeat, title=_short(sent))
    else:
        line = _("For {name}, {when}: {title}", name=name, when=due, title=_short(sent))
    # Translators: “them” is the one person whom a reminder is for.
    return f"{line} " + _("(waiting for them to agree)") if sent.state == "waiting" else line


def _sent_entries(
    consents: Sequence[Consent], sent: Sequence[SentReminder], caller: Caller
) -> list[tuple[str, list[Button]]]:
    names = {each.person_id: display_name(each.name, each.telegram_id) for each in consents}
    return [
        (
            "⏰ " + sent_line(each, names.get(each.recipient_id, _("someone who has left")), caller),
            [button(clip(_("Take back: {title}", title=_short(each)), 40), "unsend", each.id)],
        )
        for each in sent
    ]


def _consent_entry(consent: Consent) -> tuple[str, list[Button]]:
    name = display_name(consent.name, consent.telegram_id)
    if not consent.incoming:
        said = {
            "asked": _("{name} hasn't answered your request yet.", name=name),
            "agreed": _("{name} takes lists and reminders from you.", name=name),
            "refused": _("{name} isn't taking lists or reminders from you.", name=name),
        }
        return said[consent.state], []
    # Translators: a button that decides whether this person may send the user things.
    allow = button(_("Allow {name}", name=name), "consent", consent.person_id, 1)
    if consent.state == "asked":
        # Translators: a button that decides whether this person may send the user things.
        refuse = button(_("Refuse {name}", name=name), "consent", consent.person_id, 0)
        return _("{name} would like to send you lists and reminders.", name=name), [allow, refuse]
    if consent.state == "agreed":
        return _("{name} can send you lists and reminders.", name=name), [
            # Translators: a button that decides whether this person may send the user things.
            button(_("Stop {name}", name=name), "consent", consent.person_id, 0)
        ]
    return _("{name} can't send you anything.", name=name), [allow]


def _repeat_lines(sent: SentReminder, caller: Caller) -> list[str]:
    lines = []
    if sent.repeat:
        # Translators: {repeat} is a phrase such as “every Monday at 09:00”.
        lines.append("🔁 " + _("Repeats {repeat}.", repeat=when.describe(sent.repeat, caller)))
    if sent.nag_seconds:
        # Translators: {repeat} is a phrase such as “every 10 minutes”.
        lines.append("🔔 " + _("Again {repeat} until it is done.", repeat=every(sent.nag_seconds)))
    return lines


def _short(sent: SentReminder) -> str:
    return clip(" ".join(sent.text.split()), 80)
