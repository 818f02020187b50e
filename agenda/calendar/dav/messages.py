"""What is said about connecting to a CalDAV server, and about changes made there."""

from collections.abc import Sequence
from datetime import date, datetime

from agenda.calendar.dav.fields import shown_title
from agenda.commitments import messages as commitment_messages
from agenda.commitments.wording import with_capital
from core import formatting
from core.calendar_event import SharedFields
from core.i18n import _, lazy, ngettext, pgettext
from core.message import Button, Message, Text, button, clip, compose, say
from core.user import Caller
from storage.calendar_links import Link
from storage.calendars import Calendar
from storage.commitments import Commitment

HOW_TO_CONNECT = lazy(
    "For both directions, send “/calendar connect” with a CalDAV server, your user name and an app password:\n"
    "/calendar connect icloud ada@example.org APP-PASSWORD\n"
    "In place of icloud, write fastmail or your Nextcloud's address."
)
WHICH_RECEIVES = lazy("Which calendar should get the events, deadlines and birthdays that you add here? None does yet.")
_MAX_NAMED = 8


def destination(calendar: Calendar | None) -> str:
    if calendar is None:
        return _("What you add here now goes to no calendar. Events that are there already still follow their changes.")
    return _(
        "The events, deadlines and birthdays that you add here go to “{name}”, and follow their changes.",
        name=calendar.name,
    )


def destination_buttons(calendars: Sequence[Calendar]) -> list[list[Button]]:
    return [[button(clip(each.name, 40), "calendar_send", each.id)] for each in calendars if each.writable]


def changed_there(after: Commitment, calendar: Calendar, caller: Caller) -> Text:
    if after.status == "cancelled":
        gone = _(
            "📅 “{title}” is gone from “{name}”, so I've cancelled it here too.", title=after.title, name=calendar.name
        )
        return Text(gone, untrusted=True)
    opening = Text(_("📅 I've followed a change in “{name}”.", name=calendar.name), untrusted=True)
    return compose(opening, " ", commitment_messages.sentence(with_capital(after), caller))


def question(links: Sequence[Link], name: str, caller: Caller) -> Message:
    """Ask which side is right about one commitment, or about several that are answered together."""
    asked = [each.question for each in links if each.question]
    if len(asked) == 1:
        [only] = asked
        lines = [
            # Translators: {name} is a calendar's.
            _("📅 “{name}” and I disagree, and I've changed neither. Which is right?", name=name),
            # Translators: {version} is an event's title, time and place, as the bot has them.
            _("Here: {version}", version=_version(only.here, caller)),
            # Translators: {version} is an event's title, time and place, as the calendar has them.
            _("There: {version}", version=_version(only.there, caller)),
        ]
        if only.there and only.there.start.repeats and not only.can_follow:
            lines.append(
                _(
                    "Its repeat was changed there in a way that I can't keep. If you choose the calendar's, "
                    "I'll show it as one of that calendar's events, without my own notices."
                )
            )
    else:
        lines = [
            ngettext(
                "📅 {count} of your things is gone from your calendar. I've kept it here for now.",
                "📅 {count} of your things are gone from your calendar at once. I've kept them here for now.",
                len(asked),
            )
        ]
        lines += [f"• {_version(each.here, caller)}" for each in asked[:_MAX_NAMED]]
        if (more := len(asked) - _MAX_NAMED) > 0:
            lines.append(ngettext("There is {count} more.", "There are {count} more.", more))
    gone = all(each.there is None for each in asked)
    labels = (
        (_("Put back in the calendar"), _("Cancel here too"))
        if gone
        else (_("Keep this one"), _("Keep the calendar's"))
    )
    which = links[0].commitment_id if len(links) == 1 else 0
    row = [button(label, "calendar_keep", which, asked[0].number, side) for side, label in enumerate(labels)]
    return say(Text("\n".join(lines), untrusted=True), buttons=[row])


def not_written(titles: Sequence[str], name: str, problem: str) -> Message:
    named = ", ".join(formatting.quoted(each) for each in titles[:_MAX_NAMED]) + (
        ", …" if len(titles) > _MAX_NAMED else ""
    )
    # Translators: {name} is a calendar's, {items} are titles, and {problem} is one or more whole sentences.
    text = _(
        "📅 I can't bring “{name}” up to date with {items}. {problem} Nothing is lost here, and I'll keep trying.",
        name=name,
        items=named,
        problem=problem,
    )
    return say(Text(text, untrusted=True))


def _version(fields: SharedFields | None, caller: Caller) -> str:
    if fields is None:
        return _("It is cancelled or deleted.")
    first = min((fields.start.first, *fields.start.also))
    if "T" in first:
        when = formatting.brief_moment(datetime.fromisoformat(first), caller)
    else:
        when = formatting.brief_day(caller.midnight(date.fromisoformat(first)), caller)
    repeats = pgettext("of an event", "repeating") if fields.start.repeats else ""
    return ", ".join(filter(None, [shown_title(fields), when, fields.place, repeats]))
