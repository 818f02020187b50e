"""The messages that confirm, list and change reminders, all built from stored rows."""

from collections.abc import Callable, Sequence
from datetime import datetime, time

from agenda.reminders.alerts import LATE_AFTER, MAX_ALERTS, answer_buttons, attached_lines, goal_line, outcome, state
from agenda.reminders.service import Change
from core import formatting
from core.message import Button, Message, Text, bold, button, clip, compose, joined, say
from core.user import Caller
from language.when.describe import describe, every
from storage.goals import Goal
from storage.reminders import Reminder, ReminderKind

PAGE = 8
MAX_TIMERS_SHOWN = 20


def confirmation(
    reminder: Reminder, goal: Goal | None, caller: Caller, other: datetime | None, *notes: str | Text
) -> Message:
    """Confirm a new reminder. `other` is a second reading of its time, offered as a button."""
    when = when_it_comes(reminder, caller)
    openings = {"timer": f"⏲ Your timer rings {when}: ", "alarm": f"⏰ Your alarm rings {when}: "}
    opening = openings.get(reminder.kind, f"I'll remind you {when}: ")
    if reminder.due_at + LATE_AFTER < caller.now:
        opening = f"I read this late. It was for {when}, so here it comes: "
    lines = filter(None, [*_delivery_notes(reminder, caller), goal_line(reminder, goal), *attached_lines(reminder)])
    # What a model set may not have been asked for, so there it is "Undo".
    cancel = button("Undo" if caller.scene else "Cancel", "cancel", reminder.id)
    buttons = [[button("Change", "change", reminder.id), cancel]]
    if other:
        label = f"Make it {formatting.day(other, caller)} at {formatting.clock(other, caller)}"
        buttons.append([button(label, "instead", reminder.id, reminder.version, int(other.timestamp()))])
    return say(opening, _short(reminder), *(f"\n{line}" for line in lines), *notes, buttons=buttons)


def confirmation_of_several(some: Sequence[Reminder], undo_id: int, goal: Goal | None, caller: Caller) -> Message:
    """Confirm new reminders of one event, with one Undo for all."""
    first, times = some[0], [f"\n• {_timing(each, caller)}" for each in some]
    lines = [f"\n{line}" for line in (goal_line(first, goal), *attached_lines(first)) if line]
    opening = f"I'll remind you {'twice' if len(some) == 2 else f'{len(some)} times'}: "
    return say(opening, _short(first), *times, *lines, buttons=[[button("Undo", "undo", undo_id)]])


def changed(verb: str, change: Change, caller: Caller, *notes: str | Text) -> Message:
    """Return the receipt for a change, with Undo. `verb` says what was done, such as "Moved"."""
    undo = [[button("Undo", "undo", change.undo_id)]]
    return say(f"{verb}: ", _short(change.reminder), _schedule_lines(change.reminder, caller), *notes, buttons=undo)


def restored(some: Sequence[Reminder], caller: Caller) -> Message:
    """Return the receipt for an undo, from the reminders as they now stand."""
    if len(some) > 1:
        lines = [f"\n• {clip(each.text, 120)}: {_standing(each, caller)}" for each in some[:PAGE]]
        more = "\nThe others are in /reminders." if len(some) > PAGE else ""
        opening = Text(f"Undone for {len(some):,} reminders:", untrusted=any(each.sender_id for each in some))
        return say(opening, *lines, more)
    [reminder] = some
    if reminder.status in ("fired", "missed", "done"):
        buttons = answer_buttons(reminder, {}) if reminder.is_open else []
        return say("Undone. ", outcome(reminder, caller).text, buttons=buttons)
    if reminder.status == "pending" and reminder.due_at <= caller.now:
        return say("Undone: ", _short(reminder), "\nIts time has passed, so here it comes.")
    return say("Undone: ", _short(reminder), _schedule_lines(reminder, caller) or "\nIt is no longer set.")


def _standing(reminder: Reminder, caller: Caller) -> str:
    if reminder.status != "pending":
        return "no longer set" if reminder.status == "cancelled" else "its last time has passed"
    return "due now" if reminder.due_at <= caller.now else _timing(reminder, caller)


def listing(page: Sequence[Reminder], number: int, total: int, paused: int, overdue: int, caller: Caller) -> Message:
    late = f"{formatting.count(overdue, 'reminder')} {'is' if overdue == 1 else 'are'} overdue: /agenda overdue"
    if not total:
        hint = late if overdue else "Try “remind me tomorrow at 9 to call the dentist”."
        return say(f"No reminders are waiting. {hint}")
    numbered = list(enumerate(page, number * PAGE + 1))
    pages = (total - 1) // PAGE + 1
    heading = formatting.count(total, "reminder") + (f", page {number + 1} of {pages}" if pages > 1 else "")
    lines = [compose(f"{n}. ", bold(clip(each.text, 120)), f"\n    {_timing(each, caller)}") for n, each in numbered]
    picks = [
        [button(clip(f"{n}. {' '.join(each.text.split())}", 36), "reminder", each.id, number)] for n, each in numbered
    ]
    turns = [button("‹ Earlier", "reminders", number - 1)] if number > 0 else []
    turns += [button("Next page ›", "reminders", number + 1)] if number + 1 < pages else []
    heading += f" ({paused:,} paused)" if paused else ""
    resume = [button("Resume all", "reminder_resume", 0)] if paused else []
    opening = Text(f"{heading}. Pick one to change it.\n\n", untrusted=any(each.sender_id for each in page))
    return say(opening, joined("\n", lines), f"\n\n{late}" if overdue else "", buttons=[*picks, turns, resume])


def detail(reminder: Reminder, to_tick: Reminder, page: int, caller: Caller) -> Message:
    """Return a reminder's page. Its Done button ticks off `to_tick`, which for a series may be a turn that came."""
    done = button("Done", "reminder_tick", to_tick.id, to_tick.version)
    move, history = button("Reschedule", "change", reminder.id), button("History", "reminder_log", reminder.id)
    back, attached = button("‹ Back", "reminders", page), [f"\n{line}" for line in attached_lines(reminder)]
    if reminder.status != "pending":
        buttons = [[done, move, button("Drop", "cancel", reminder.id)], [history, back]]
        note = f"\n{state(reminder, caller)} It isn't ticked off yet."
        return say(bold(_short(reminder)), note, *attached, buttons=buttons)
    skip: list[Button] = [button("Skip next", "skip", reminder.id, reminder.version)] if reminder.repeat else []
    pause = button("Pause", "reminder_pause", reminder.id)
    if reminder.is_paused(caller.now):
        pause = button("Resume", "reminder_resume", reminder.id)
    buttons = [
        [done, move, button("Edit text", "reword", reminder.id)],
        [*skip, *([] if reminder.kind == "timer" else [pause]), button("Cancel", "cancel", reminder.id)],
        [history, back],
    ]
    lines = _schedule_lines(reminder, caller)
    if to_tick != reminder:
        lines += f"\nDone ticks off the turn of {when_it_comes(to_tick, caller, brief=True)}." if to_tick.timed else ""
    return say(bold(_short(reminder)), lines, *attached, buttons=buttons)


def ticked(change: Change, series: Reminder | None, caller: Caller) -> Message:
    """Return the receipt for a tick. `series` is given where the tick has changed when it next comes."""
    lines = f"\nIt next comes {when_it_comes(series, caller)}." if series and series.status == "pending" else ""
    return say(outcome(change.reminder, caller).text, lines, buttons=[[button("Undo", "undo", change.undo_id)]])


def timers(running: Sequence[Reminder], kind: ReminderKind, caller: Caller) -> Message:
    """List timers or alarms, each with a button that cancels it."""
    if not running and kind == "alarm":
        return say("No alarm is set. Try /alarm 6:30am, or /alarm weekdays at 7.")
    if not running:
        return say("No timer is running. Try /timer 5 min, or /timer 10 min pasta.")
    lines, buttons = [], []
    for each in running[:MAX_TIMERS_SHOWN]:
        sign, name, timing = "⏲ ", " ".join(each.text.split()), _timing(each, caller)
        if each.timed and kind == "alarm":
            sign, name = "⏰ ", f"{formatting.clock(each.due_at, caller)} {name}"
        elif each.timed:
            timing = f"{formatting.duration(each.due_at - caller.now)} left"
        lines.append(compose(sign, bold(clip(each.text, 120)), f": {timing}"))
        buttons.append([button(clip(f"Cancel {name}", 36), "cancel", each.id)])
    more = "\nThe others are in /reminders." if len(running) > MAX_TIMERS_SHOWN else ""
    return say(joined("\n", lines), more, buttons=buttons)


def which_one(
    question: str, matches: Sequence[Reminder], choose: Callable[[Reminder], Button], caller: Caller
) -> Message:
    """Ask which of several reminders is meant. `choose` gives the button of each, whose label is replaced."""
    numbered = list(enumerate(matches[:PAGE], 1))
    lines = [f"\n{n}. {clip(each.text, 120)} ({when_it_comes(each, caller, brief=True)})" for n, each in numbered]
    more = "\nOthers match too. More of its words would narrow it down." if len(matches) > PAGE else ""
    buttons = [[Button(clip(f"{n}. {' '.join(each.text.split())}", 36), choose(each).data)] for n, each in numbered]
    return say(question, *lines, more, buttons=buttons)


def pause_note(reminder: Reminder, caller: Caller) -> str:
    if not (reminder.resumes_at and reminder.is_paused(caller.now)):
        return ""
    return f"paused until {pause_end(reminder.resumes_at, caller)}"


def pause_end(until: datetime, caller: Caller) -> str:
    whole_day = until.astimezone(caller.zone).time() == time(0)
    return (formatting.brief_day if whole_day else formatting.brief_moment)(until, caller)


def when_it_comes(reminder: Reminder, caller: Caller, *, brief: bool = False) -> str:
    if reminder.ends_in_pause:
        return "only if you resume it before its end"
    if not (reminder.timed or reminder.place):
        return "once its last turn is ticked off"
    if trigger := reminder.awaits:
        return f"{trigger}, from {formatting.brief_moment(trigger.after, caller)} on" if trigger.after else str(trigger)
    return (formatting.brief_moment if brief else formatting.moment)(reminder.due_at, caller)


def _schedule_lines(reminder: Reminder, caller: Caller) -> str:
    if reminder.status != "pending":
        return "\nThat was its last time." if reminder.status == "done" and reminder.repeat else ""
    lines = [f"I'll remind you {when_it_comes(reminder, caller)}.", *_delivery_notes(reminder, caller)]
    if pause := pause_note(reminder, caller):
        lines.insert(0, f"⏸ It is {pause}.")
    return "".join(f"\n{line}" for line in lines)


def _delivery_notes(reminder: Reminder, caller: Caller) -> list[str]:
    lines = [f"🔁 Repeats {describe(reminder.repeat, caller)}."] if reminder.repeat else []
    if reminder.series_id:
        lines.append("Just this once: the repeat stays as it is.")
    if reminder.nag_seconds:
        lines.append(f"🔔 Again {every(reminder.nag_seconds)} until you tap Done, {MAX_ALERTS} times at most.")
    elif reminder.channel == "brief":
        lines.append("📋 In that day's brief, and not as a message of its own. /settings has the brief's time.")
    elif reminder.channel == "desktop":
        lines.append("🖥 As a desktop notification, or here if there is no desktop.")
    return lines


def _timing(reminder: Reminder, caller: Caller) -> str:
    repeat = f" · 🔁 {describe(reminder.repeat, caller)}" if reminder.repeat else ""
    pause = f"⏸ {note} · " if (note := pause_note(reminder, caller)) else ""
    nag = " · until Done" if reminder.nag_seconds else ""
    return pause + when_it_comes(reminder, caller, brief=True) + repeat + nag


def _short(reminder: Reminder) -> str:
    return clip(reminder.text, 500)
