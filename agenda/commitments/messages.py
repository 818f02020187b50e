"""Formats commitments for the chat: receipts, notices and the list."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, timedelta
from urllib.parse import urlencode

from agenda.calendar.rules import rule_of
from agenda.commitments import dates, notices, sentences
from agenda.commitments.dates import Occurrence
from agenda.commitments.parse import EXAMPLES
from core import formatting
from core.message import Button, Message, Text, bold, button, clip, compose, link, say
from core.user import Caller
from language.when.describe import _days as describe_days
from storage.commitments import Commitment, Kind

PAGE = 10
EVENT_LENGTH = timedelta(hours=1)
ICONS: dict[Kind, str] = {"event": "📅", "deadline": "⏳", "promise": "🤝", "occasion": "🎂", "owed": "📦"}
_HOW_TO_ADD = "Add something like this:\n" + "\n".join(EXAMPLES.values())


def summary(commitment: Commitment, caller: Caller) -> Text:
    """Return a commitment's title, date, repeat and place as one phrase."""
    title = replace(bold(commitment.title), untrusted=commitment.asked and commitment.forwarded)
    place = f", at {commitment.place}" if commitment.place else ""
    if (occurrence := dates.in_hand(commitment, caller)) is None:
        return compose(title, place)
    late = commitment.kind in dates.TO_DO and occurrence.ends_at < caller.now
    due = "was due " if late else "due " if commitment.kind in dates.TO_DO else ""
    return compose(title, f": {due}{when(occurrence, caller)}{place}{_repeat(commitment, caller)}")


def detail(commitment: Commitment, caller: Caller, heading: str = "", *, leaving: bool) -> Text:
    """Return all that is stored of a commitment, with the notices still to come and an event's calendar link."""
    occurrence = dates.in_hand(commitment, caller)
    text = compose(heading or f"{ICONS[commitment.kind]} ", summary(commitment, caller), ".")
    if not commitment.asked:
        source = f"\nYou mentioned it on {formatting.day(commitment.at, caller)}."
        return compose(text, Text("" if heading else source, untrusted=commitment.forwarded))
    if occurrence and not notices.is_stale(occurrence, caller.now):
        names = [notices.name(each) for _, each in notices.to_come(occurrence, caller, leaving=leaving)]
        names += ["when it is time to leave"] if leaving else []
        told = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
        text = compose(text, f"\nI'll tell you {told}." if told else "\nNo notice is to come before it.")
    if occurrence and commitment.kind == "event":
        return compose(text, "\n", link("Add to Google Calendar", google_link(occurrence)))
    return text


def buttons(commitment: Commitment, caller: Caller, occurrence: Occurrence | None = None) -> list[Button]:
    """Return Done, Move and Cancel. Done names its occurrence, so that a second tap can't finish the next one."""
    occurrence = occurrence or dates.in_hand(commitment, caller)
    return [
        button("Done", "commitment_done", commitment.id, int(occurrence.ends_at.timestamp()) if occurrence else 0),
        button("Move", "commitment_move", commitment.id),
        button("Cancel all" if commitment.repeat else "Cancel", "commitment_cancel", commitment.id),
    ]


def notice(occurrence: Occurrence, caller: Caller) -> Message:
    commitment = occurrence.commitment
    days, left = (occurrence.day - caller.local.date()).days, occurrence.at - caller.now
    date = when(occurrence, caller)
    if days > 1:
        date = f"in {days} days, on {date}"
    elif not occurrence.all_day and timedelta(minutes=1) <= left <= timedelta(hours=3):
        date = f"in {formatting.duration(timedelta(minutes=round(left / timedelta(minutes=1))))}, {date}"
    place = f", at {commitment.place}" if commitment.place else ""
    if commitment.kind == "owed" and occurrence.ends_at < caller.now:
        rest = f" was due {date}. Has it come?"
    else:
        rest = f": {'due ' if commitment.kind in dates.TO_DO else ''}{date}{place}."
    row = buttons(commitment, caller, occurrence)
    if commitment.kind not in dates.TO_DO and left > timedelta(0):  # Done would silence the day itself.
        row[0] = button("Got it", "commitment_seen", commitment.id)
    shown = row[:1] if commitment.kind == "occasion" else row
    return say(f"{ICONS[commitment.kind]} ", bold(commitment.title), rest, buttons=[shown])


def listing(found: Sequence[Commitment], caller: Caller, page: int, kind_number: int) -> Message:
    """Return one page of commitments. `kind_number` tells the paging buttons which kind is listed."""
    if not found:
        return say(f"You have nothing like that coming up. {_HOW_TO_ADD}")
    page = max(0, min(page, (len(found) - 1) // PAGE))
    numbered = list(enumerate(found[page * PAGE : (page + 1) * PAGE], page * PAGE + 1))
    lines = [
        compose(
            f"\n{n}. {ICONS[each.kind]} ", summary(replace(each, place=clip(each.place, 40)), caller), _own_notice(each)
        )
        for n, each in numbered
    ]
    opens = [button(f"{n}. {clip(each.title, 24)}", "commitment", each.id) for n, each in numbered]
    paging = [button("‹ Earlier", "commitments", kind_number, page - 1)] if page else []
    paging += [button("Later ›", "commitments", kind_number, page + 1)] if (page + 1) * PAGE < len(found) else []
    rows = [opens[start : start + 2] for start in range(0, len(opens), 2)]
    return say(f"You have {formatting.count(len(found), 'thing')} coming up.\n", *lines, buttons=[*rows, paging])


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
        return f"in {sentences.month(occurrence, caller)}"
    return (formatting.brief_day if occurrence.all_day else formatting.brief_moment)(occurrence.at, caller)


def _repeat(commitment: Commitment, caller: Caller) -> str:
    if (rule := commitment.repeat) is None:
        return ""
    if commitment.kind == "occasion" and (rule.unit, rule.every) == ("year", 1):
        return ", and every year"
    until = f" until {formatting.day(rule.until, caller)}" if rule.until else ""
    return f", and then {describe_days(rule)}{until}"


def _own_notice(commitment: Commitment) -> str:
    if commitment.notices is None:
        return ""
    return f" (notice: {', '.join(map(notices.name, commitment.notices)) or 'none'})"
