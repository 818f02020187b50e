"""The messages that confirm, list and change reminders, all built from stored rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, time

from agenda.reminders.alerts import LATE_AFTER, MAX_ALERTS, answer_buttons, attached_lines, goal_line, outcome, state
from agenda.reminders.service import Change
from core import formatting
from core.i18n import LazyText, _, ngettext, npgettext, pgettext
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
    when, title = when_it_comes(reminder, caller), _short(reminder)
    if reminder.due_at + LATE_AFTER < caller.now:
        opening = _("I read this late. It was for {when}, so here it comes: {title}", when=when, title=title)
    elif reminder.kind == "timer":
        opening = _("⏲ Your timer rings {when}: {title}", when=when, title=title)
    elif reminder.kind == "alarm":
        opening = _("⏰ Your alarm rings {when}: {title}", when=when, title=title)
    else:
        # Translators: {when} is "tomorrow, Wed 13 Jan, at 09:00", or a clause such as "when you get home".
        opening = _("I'll remind you {when}: {title}", when=when, title=title)
    lines = filter(None, [*_delivery_notes(reminder, caller), goal_line(reminder, goal), *attached_lines(reminder)])
    # What a model set may not have been asked for, so there it is "Undo".
    cancel = button(_("Undo") if caller.scene else _("Cancel"), "cancel", reminder.id)
    buttons = [[button(pgettext("button", "Change"), "change", reminder.id), cancel]]
    if other:
        # Translators: A button that moves a reminder to another time.
        label = _("Make it {date} at {time}", date=formatting.day(other, caller), time=formatting.clock(other, caller))
        buttons.append([button(label, "instead", reminder.id, reminder.version, int(other.timestamp()))])
    return say(opening, *(f"\n{line}" for line in lines), *notes, buttons=buttons)


def confirmation_of_several(some: Sequence[Reminder], undo_id: int, goal: Goal | None, caller: Caller) -> Message:
    """Confirm new reminders of one event, with one Undo for all."""
    first, times = some[0], [f"\n• {_timing(each, caller)}" for each in some]
    lines = [f"\n{line}" for line in (goal_line(first, goal), *attached_lines(first)) if line]
    if len(some) == 2:
        opening = _("I'll remind you twice: {title}", title=_short(first))
    else:
        opening = ngettext(
            "I'll remind you {count} time: {title}",
            "I'll remind you {count} times: {title}",
            len(some),
            title=_short(first),
        )
    return say(opening, *times, *lines, buttons=[[button(_("Undo"), "undo", undo_id)]])


def changed(heading: LazyText, change: Change, caller: Caller, *notes: str | Text) -> Message:
    """Return the receipt for a change, with Undo. `heading` says what was done to a {title}."""
    opening, undo = _(heading, title=_short(change.reminder)), [[button(_("Undo"), "undo", change.undo_id)]]
    lines = _schedule_lines(change.reminder, caller, with_pause=not _comes_as_pause_ends(change.reminder, caller))
    return say(opening, lines, *notes, buttons=undo)


def _comes_as_pause_ends(reminder: Reminder, caller: Caller) -> bool:
    end = None if reminder.ends_in_pause else reminder.resumes_at
    return end is not None and formatting.day(end, caller) == formatting.day(reminder.due_at, caller)


def restored(some: Sequence[Reminder], caller: Caller) -> Message:
    """Return the receipt for an undo, from the reminders as they now stand."""
    if len(some) > 1:
        lines = [f"\n• {clip(each.text, 120)}: {_standing(each, caller)}" for each in some[:PAGE]]
        more = "\n" + _("The others are in /reminders.") if len(some) > PAGE else ""
        heading = ngettext("Undone for {count} reminder:", "Undone for {count} reminders:", len(some))
        opening = Text(heading, untrusted=any(each.sender_id for each in some))
        return say(opening, *lines, more)
    [reminder] = some
    if reminder.status in ("fired", "missed", "done"):
        buttons = answer_buttons(reminder, {}) if reminder.is_open else []
        return say(_("Undone."), " ", outcome(reminder, caller).text, buttons=buttons)
    undone = _("Undone: {title}", title=_short(reminder))
    if reminder.status == "pending" and reminder.due_at <= caller.now:
        return say(undone, "\n", _("Its time has passed, so here it comes."))
    return say(undone, _schedule_lines(reminder, caller) or "\n" + _("It is no longer set."))


def _standing(reminder: Reminder, caller: Caller) -> str:
    if reminder.status != "pending":
        # Translators: Said of a reminder, after its text.
        return _("no longer set") if reminder.status == "cancelled" else _("its last time has passed")
    return _("due now") if reminder.due_at <= caller.now else _timing(reminder, caller)


def listing(page: Sequence[Reminder], number: int, total: int, paused: int, overdue: int, caller: Caller) -> Message:
    late = ngettext(
        "{count} reminder is overdue: /agenda overdue", "{count} reminders are overdue: /agenda overdue", overdue
    )
    if not total:
        hint = late if overdue else _("Try “remind me tomorrow at 9 to call the dentist”.")
        return say(_("No reminders are waiting."), " ", hint)
    numbered = list(enumerate(page, number * PAGE + 1))
    pages = (total - 1) // PAGE + 1
    heading = ngettext("{count} reminder", "{count} reminders", total)
    if pages > 1:
        heading += ", " + _("page {page} of {pages}", page=number + 1, pages=pages)
    lines = [compose(f"{n}. ", bold(clip(each.text, 120)), f"\n    {_timing(each, caller)}") for n, each in numbered]
    picks = [
        [button(clip(f"{n}. {' '.join(each.text.split())}", 36), "reminder", each.id, number)] for n, each in numbered
    ]
    turns = [button(_("‹ Earlier"), "reminders", number - 1)] if number > 0 else []
    turns += [button(_("Next page ›"), "reminders", number + 1)] if number + 1 < pages else []
    if paused:
        heading += " " + npgettext("reminders", "({count} paused)", "({count} paused)", paused)
    heading += ". " + _("Pick one to change it.")
    resume = [button(_("Resume all"), "reminder_resume", 0)] if paused else []
    opening = Text(f"{heading}\n\n", untrusted=any(each.sender_id for each in page))
    return say(opening, joined("\n", lines), f"\n\n{late}" if overdue else "", buttons=[*picks, turns, resume])


def detail(reminder: Reminder, to_tick: Reminder, page: int, caller: Caller) -> Message:
    """Return a reminder's page. Its Done button ticks off `to_tick`, which for a series may be a turn that came."""
    done = button(pgettext("button", "Done"), "reminder_tick", to_tick.id, to_tick.version)
    move, history = button(_("Reschedule"), "change", reminder.id), button(_("History"), "reminder_log", reminder.id)
    back, attached = button(_("‹ Back"), "reminders", page), [f"\n{line}" for line in attached_lines(reminder)]
    if reminder.status != "pending":
        buttons = [[done, move, button(pgettext("button", "Drop"), "cancel", reminder.id)], [history, back]]
        note = f"\n{state(reminder, caller)} " + _("It isn't ticked off yet.")
        return say(bold(_short(reminder)), note, *attached, buttons=buttons)
    skip: list[Button] = [button(_("Skip next"), "skip", reminder.id, reminder.version)] if reminder.repeat else []
    pause = button(pgettext("button", "Pause"), "reminder_pause", reminder.id)
    if reminder.is_paused(caller.now):
        pause = button(pgettext("button", "Resume"), "reminder_resume", reminder.id)
    buttons = [
        [done, move, button(_("Edit text"), "reword", reminder.id)],
        [*skip, *([] if reminder.kind == "timer" else [pause]), button(_("Cancel"), "cancel", reminder.id)],
        [history, back],
    ]
    lines = _schedule_lines(reminder, caller)
    if to_tick != reminder and to_tick.timed:
        # Translators: "Done" is the button. A turn is one occurrence of a repeating reminder.
        lines += "\n" + _("Done ticks off the turn of {when}.", when=when_it_comes(to_tick, caller, brief=True))
    return say(bold(_short(reminder)), lines, *attached, buttons=buttons)


def ticked(change: Change, series: Reminder | None, caller: Caller) -> Message:
    """Return the receipt for a tick. `series` is given where the tick has changed when it next comes."""
    lines = ""
    if series and series.status == "pending":
        lines = "\n" + _("It next comes {when}.", when=when_it_comes(series, caller))
    return say(outcome(change.reminder, caller).text, lines, buttons=[[button(_("Undo"), "undo", change.undo_id)]])


def timers(running: Sequence[Reminder], kind: ReminderKind, caller: Caller) -> Message:
    """List timers or alarms, each with a button that cancels it."""
    if not running and kind == "alarm":
        return say(_("No alarm is set. Try /alarm 6:30am, or /alarm weekdays at 7."))
    if not running:
        return say(_("No timer is running. Try /timer 5 min, or /timer 10 min pasta."))
    lines, buttons = [], []
    for each in running[:MAX_TIMERS_SHOWN]:
        sign, name, timing = "⏲ ", " ".join(each.text.split()), _timing(each, caller)
        if each.timed and kind == "alarm":
            sign, name = "⏰ ", f"{formatting.clock(each.due_at, caller)} {name}"
        elif each.timed:
            timing = _("{duration} left", duration=formatting.duration(each.due_at - caller.now))
        lines.append(compose(sign, bold(clip(each.text, 120)), f": {timing}"))
        buttons.append([button(clip(_("Cancel {title}", title=name), 36), "cancel", each.id)])
    more = "\n" + _("The others are in /reminders.") if len(running) > MAX_TIMERS_SHOWN else ""
    return say(joined("\n", lines), more, buttons=buttons)


def which_one(
    question: str, matches: Sequence[Reminder], choose: Callable[[Reminder], Button], caller: Caller
) -> Message:
    """Ask which of several reminders is meant. `choose` gives the button of each, whose label is replaced."""
    numbered = list(enumerate(matches[:PAGE], 1))
    lines = [f"\n{n}. {clip(each.text, 120)} ({when_it_comes(each, caller, brief=True)})" for n, each in numbered]
    more = "\n" + _("Others match too. More of its words would narrow it down.") if len(matches) > PAGE else ""
    buttons = [[Button(clip(f"{n}. {' '.join(each.text.split())}", 36), choose(each).data)] for n, each in numbered]
    return say(question, *lines, more, buttons=buttons)


def paused_until(reminder: Reminder, caller: Caller) -> str:
    """Return when a reminder's pause ends, or nothing if it is not paused."""
    return pause_end(reminder.resumes_at, caller) if reminder.resumes_at and reminder.is_paused(caller.now) else ""


def pause_end(until: datetime, caller: Caller) -> str:
    whole_day = until.astimezone(caller.zone).time() == time(0)
    return (formatting.brief_day if whole_day else formatting.brief_moment)(until, caller)


def when_it_comes(reminder: Reminder, caller: Caller, *, brief: bool = False) -> str:
    if reminder.ends_in_pause:
        # Translators: It stands where a time would, as in "I'll remind you {when}."
        return _("only if you resume it before its end")
    if not (reminder.timed or reminder.place):
        # Translators: It stands where a time would, as in "I'll remind you {when}."
        return _("once its last turn is ticked off")
    if (trigger := reminder.awaits) and trigger.after:
        # Translators: {condition} is a clause such as "when you get home".
        return _("{condition}, from {when} on", condition=trigger, when=formatting.brief_moment(trigger.after, caller))
    if trigger:
        return str(trigger)
    return (formatting.brief_moment if brief else formatting.moment)(reminder.due_at, caller)


def _schedule_lines(reminder: Reminder, caller: Caller, *, with_pause: bool = True) -> str:
    if reminder.status != "pending":
        return "\n" + _("That was its last time.") if reminder.status == "done" and reminder.repeat else ""
    lines = [_("I'll remind you {when}.", when=when_it_comes(reminder, caller)), *_delivery_notes(reminder, caller)]
    if with_pause and (end := paused_until(reminder, caller)):
        lines.insert(0, _("⏸ It is paused until {when}.", when=end))
    return "".join(f"\n{line}" for line in lines)


def _delivery_notes(reminder: Reminder, caller: Caller) -> list[str]:
    lines = [_("🔁 Repeats {repeat}.", repeat=_repeat(reminder, caller))] if reminder.repeat else []
    if reminder.series_id:
        lines.append(_("Just this once: the repeat stays as it is."))
    if reminder.nag_seconds:
        lines.append(
            # Translators: {period} is "every 10 minutes" or the like.
            ngettext(
                "🔔 Again {period} until you tap Done, {count} time at most.",
                "🔔 Again {period} until you tap Done, {count} times at most.",
                MAX_ALERTS,
                period=every(reminder.nag_seconds),
            )
        )
    elif reminder.channel == "brief":
        lines.append(_("📋 In that day's brief, and not as a message of its own. /settings has the brief's time."))
    elif reminder.channel == "desktop":
        lines.append(_("🖥 As a desktop notification, or here if there is no desktop."))
    return lines


def _timing(reminder: Reminder, caller: Caller) -> str:
    repeat = f" · 🔁 {_repeat(reminder, caller)}" if reminder.repeat else ""
    pause = _("⏸ paused until {when}", when=end) + " · " if (end := paused_until(reminder, caller)) else ""
    # Translators: The reminder comes again and again until its Done button is tapped.
    nag = " · " + _("until Done") if reminder.nag_seconds else ""
    return pause + when_it_comes(reminder, caller, brief=True) + repeat + nag


def _repeat(reminder: Reminder, caller: Caller) -> str:
    """Describe a reminder's repeat, without the skipped days that its pause covers anyway."""
    rule = reminder.repeat
    assert rule
    if end := reminder.resumes_at:
        rule = replace(rule, skipped=tuple(day for day in rule.skipped if caller.midnight(day) >= end))
    return describe(rule, caller)


def _short(reminder: Reminder) -> str:
    return clip(reminder.text, 500)
