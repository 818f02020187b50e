"""Formats commitments for the chat: receipts, notices and the list."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, timedelta
from urllib.parse import urlencode

from agenda.calendar.rules import rule_of
from agenda.commitments import dates, notices, sentences
from agenda.commitments.dates import Occurrence
from agenda.commitments.parse import EXAMPLES
from agenda.commitments.wording import with_capital
from core import formatting
from core.i18n import _, ngettext, pgettext
from core.message import Button, Message, Text, bold, button, clip, compose, joined, link, say, styled
from core.user import Caller
from language.when.describe import describe_days
from storage.commitments import Commitment, Kind

PAGE = 10
EVENT_LENGTH = timedelta(hours=1)
ICONS: dict[Kind, str] = {"event": "📅", "deadline": "⏳", "promise": "🤝", "occasion": "🎂", "owed": "📦"}


def summary(commitment: Commitment, caller: Caller) -> Text:
    """Return a commitment's title, date, place and repeat as one phrase."""
    opening = replace(bold(commitment.title), untrusted=commitment.asked and commitment.forwarded)
    if (occurrence := dates.in_hand(commitment, caller)) is None:
        return _with_details(opening, _place(commitment))
    if commitment.kind not in dates.TO_DO:
        opening = compose(opening, ": ", when(occurrence, caller))
    elif occurrence.ends_at < caller.now:
        opening = styled("{title}: was due {when}", title=opening, when=when(occurrence, caller))
    else:
        opening = styled("{title}: due {when}", title=opening, when=when(occurrence, caller))
    return _with_details(opening, _place(commitment), _repeat(commitment, caller))


def sentence(commitment: Commitment, caller: Caller) -> Text:
    """Return a commitment's summary with a full stop."""
    return sentences.with_full_stop(summary(commitment, caller))


def bullets(found: Sequence[Commitment], caller: Caller) -> str:
    """Return the summaries of the first few commitments, one on a line."""
    return "\n".join(f"• {summary(each, caller).plain}" for each in found[:5])


def detail(commitment: Commitment, caller: Caller, heading: str = "", *, leaving: bool) -> Text:
    """Return all that is stored of a commitment, with the notices still to come and an event's calendar link."""
    occurrence = dates.in_hand(commitment, caller)
    text = compose(
        heading or ICONS[commitment.kind], " ", sentence(with_capital(commitment) if heading else commitment, caller)
    )
    if not commitment.asked:
        source = _("You mentioned it on {date}.", date=formatting.day(commitment.at, caller))
        return compose(text, Text("" if heading else f"\n{source}", untrusted=commitment.forwarded))
    if occurrence and not notices.is_stale(occurrence, caller.now):
        names = [notices.name(each) for _moment, each in notices.to_come(occurrence, caller, leaving=leaving)]
        # Translators: One of the {times} in "I'll tell you {times}."
        names += [_("when it is time to leave")] if leaving else []
        # Translators: {times} is a list such as "the evening before and 1 hour before".
        told = _("I'll tell you {times}.", times=formatting.listed(names))
        text = compose(text, "\n", told if names else _("No notice is to come before it."))
    if occurrence and commitment.kind == "event":
        return compose(text, "\n", link(_("Add to Google Calendar"), google_link(occurrence)))
    return text


def buttons(commitment: Commitment, caller: Caller, occurrence: Occurrence | None = None) -> list[Button]:
    """Return Done, Move and Cancel. Done names its occurrence, so that a second tap can't finish the next one."""
    occurrence = occurrence or dates.in_hand(commitment, caller)
    cancel = pgettext("button", "Cancel all") if commitment.repeat else pgettext("button", "Cancel")
    return [
        button(
            pgettext("button", "Done"),
            "commitment_done",
            commitment.id,
            int(occurrence.ends_at.timestamp()) if occurrence else 0,
        ),
        button(pgettext("button", "Move"), "commitment_move", commitment.id),
        button(cancel, "commitment_cancel", commitment.id),
    ]


def notice(occurrence: Occurrence, caller: Caller) -> Message:
    commitment = occurrence.commitment
    days, left = (occurrence.day - caller.local.date()).days, occurrence.at - caller.now
    date = when(occurrence, caller)
    if days > 1 and not commitment.whole_month:
        # Translators: As in "in 7 days, on Fri 15 Jan at 09:00".
        date = _("{from_now}, on {when}", from_now=formatting.ahead(timedelta(days=days)), when=date)
    elif not occurrence.all_day and timedelta(minutes=1) <= left <= timedelta(hours=3):
        date = f"{formatting.ahead(timedelta(minutes=round(left / timedelta(minutes=1))))}, {date}"
    title = bold(commitment.title)
    if commitment.kind == "owed" and occurrence.ends_at < caller.now:
        # Translators: {title} is something that is owed to the user, such as a refund or a parcel.
        text = styled("{title} was due {when}. Has it come?", title=title, when=date)
    else:
        is_due = commitment.kind in dates.TO_DO
        opening = styled("{title}: due {when}", title=title, when=date) if is_due else compose(title, ": ", date)
        text = sentences.with_full_stop(_with_details(opening, _place(commitment)))
    row = buttons(commitment, caller, occurrence)
    if commitment.kind not in dates.TO_DO and left > timedelta(0):  # Done would silence the day itself.
        row[0] = button(_("Got it"), "commitment_seen", commitment.id)
    shown = row[:1] if commitment.kind == "occasion" else row
    return say(f"{ICONS[commitment.kind]} ", text, buttons=[shown])


def listing(found: Sequence[Commitment], caller: Caller, page: int, kind_number: int) -> Message:
    """Return one page of commitments. `kind_number` tells the paging buttons which kind is listed."""
    if not found:
        return say(
            joined(
                "\n", [_("You have nothing like that coming up. Add something like this:"), *map(_, EXAMPLES.values())]
            )
        )
    page = max(0, min(page, (len(found) - 1) // PAGE))
    numbered = list(enumerate(found[page * PAGE : (page + 1) * PAGE], page * PAGE + 1))
    lines = [
        compose(
            f"\n{n}. {ICONS[each.kind]} ", summary(replace(each, place=clip(each.place, 40)), caller), _own_notice(each)
        )
        for n, each in numbered
    ]
    opens = [button(f"{n}. {clip(each.title, 24)}", "commitment", each.id) for n, each in numbered]
    paging = [button(_("‹ Earlier"), "commitments", kind_number, page - 1)] if page else []
    paging += [button(_("Later ›"), "commitments", kind_number, page + 1)] if (page + 1) * PAGE < len(found) else []
    rows = [opens[start : start + 2] for start in range(0, len(opens), 2)]
    heading = ngettext("You have {count} thing coming up.", "You have {count} things coming up.", len(found))
    return say(heading, "\n", *lines, buttons=[*rows, paging])


def google_link(occurrence: Occurrence) -> str:
    commitment = occurrence.commitment
    if occurrence.all_day:
        span = f"{occurrence.day:%Y%m%d}/{occurrence.day + dates.DAY:%Y%m%d}"
    else:
        start = occurrence.at.astimezone(UTC)
        span = f"{start:%Y%m%dT%H%M%SZ}/{start + EVENT_LENGTH:%Y%m%dT%H%M%SZ}"
    fields = {"action": "TEMPLATE", "text": commitment.title, "dates": span, "location": commitment.place}
    if commitment.repeat:
        fields |= {"recur": f"RRULE:{rule_of(commitment.repeat)}", "ctz": commitment.repeat.zone}
    query = urlencode({name: value for name, value in fields.items() if value}, safe="/")
    return f"https://calendar.google.com/calendar/render?{query}"


def when(occurrence: Occurrence, caller: Caller) -> str:
    if occurrence.commitment.whole_month:
        return sentences.in_month(occurrence, caller)
    return (formatting.brief_day if occurrence.all_day else formatting.brief_moment)(occurrence.at, caller)


def _with_details(opening: Text, *details: str) -> Text:
    return joined(", ", [opening, *filter(None, details)])


def _place(commitment: Commitment) -> str:
    # Translators: Follows a comma, as in "Dentist: tomorrow at 10:15, at the clinic".
    return _("at {place}", place=commitment.place) if commitment.place else ""


def _repeat(commitment: Commitment, caller: Caller) -> str:
    if (rule := commitment.repeat) is None:
        return ""
    if commitment.kind == "occasion" and (rule.unit, rule.every) == ("year", 1):
        # Translators: Follows a comma, as in "Mum's birthday: Wed 3 Mar, and every year".
        return _("and every year")
    if rule.until:
        # Translators: Follows the first date and a comma. {repeat} is a phrase such as "every Monday".
        return _("and then {repeat} until {date}", repeat=describe_days(rule), date=formatting.day(rule.until, caller))
    # Translators: Follows the first date and a comma. {repeat} is a phrase such as "every Monday".
    return _("and then {repeat}", repeat=describe_days(rule))


def _own_notice(commitment: Commitment) -> str:
    if commitment.notices is None:
        return ""
    if not commitment.notices:
        # Translators: A notice is a message in advance of an event or a deadline.
        return " " + _("(notice: none)")
    # Translators: {times} is a list such as "2 days before, on the day".
    return " " + _("(notice: {times})", times=", ".join(map(notices.name, commitment.notices)))
