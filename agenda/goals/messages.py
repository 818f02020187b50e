"""The chat messages about goals, all built from stored rows."""

from collections.abc import Sequence
from datetime import datetime

from agenda.goals.service import GoalChange
from agenda.reminders.messages import when_it_comes
from core import formatting
from core.i18n import _, lazy_pgettext, ngettext, pgettext
from core.message import Button, Message, Text, bold, button, clip, compose, joined, say
from core.user import Caller
from language.when.once import LAST_MINUTE
from storage.goals import Goal, Step, TimelineEntry
from storage.reminders import Reminder
from storage.research import Finding

_BAR_CELLS = 10
_MAX_BUTTONS = 8
_EVENTS_SHOWN = 5
_MARKS = {"todo": "○", "in progress": "◐", "done": "✓", "skipped": "–"}
_PRIORITIES = {
    1: lazy_pgettext("of a goal", "critical"),
    2: lazy_pgettext("of a goal", "high priority"),
    4: lazy_pgettext("of a goal", "low priority"),
    5: lazy_pgettext("of a goal", "lowest priority"),
}
_STATUSES = {
    "paused": lazy_pgettext("of a goal", "paused"),
    "done": lazy_pgettext("of a goal", "done"),
    "failed": lazy_pgettext("of a goal", "failed"),
    "archived": lazy_pgettext("of a goal", "archived"),
}


def created(goal: Goal, caller: Caller) -> Message:
    buttons = [[*_done_button(goal), button(_("Undo"), "goal_drop", goal.id)]]
    return say(_sections(_plan(goal, caller, full=True), general_note(goal)), buttons=buttons)


def plan(goal: Goal, caller: Caller) -> Message:
    return say(_plan(goal, caller, full=False), buttons=goal_buttons(goal))


def detail(
    goal: Goal,
    findings: Sequence[Finding],
    reminders: Sequence[Reminder],
    timeline: Sequence[TimelineEntry],
    caller: Caller,
) -> Message:
    found = next((finding for finding in reversed(findings) if finding.sources), None)
    waiting = [
        f"• {clip(r.text, 80)} ({when_it_comes(r, caller, brief=True)})" for r in reminders if r.status == "pending"
    ]
    events = [f"• {formatting.day(event.at, caller)}: {clip(event.text, 100)}" for event in timeline[-_EVENTS_SHOWN:]]
    text = _sections(
        _plan(goal, caller, full=True),
        compose(bold(_("Research, {date}", date=formatting.day(found.at, caller))), "\n", finding_text(found))
        if found
        else "",
        joined("\n", [bold(_("Reminders")), *waiting]) if waiting else "",
        joined("\n", [bold(_("Timeline")), *events]) if events else "",
    )
    return say(text, buttons=goal_buttons(goal))


def changed(change: GoalChange, caller: Caller) -> Message:
    goal = change.goal
    buttons = [*goal_buttons(goal), [button(_("Undo"), "undo", change.undo_id)]]
    body = _plan(goal, caller, full=False) if goal.status == "active" else heading(goal, caller)
    return say(change.sentence, "\n", body, buttons=buttons)


def example_goal(caller: Caller) -> str:
    """Return a command that adds a goal, with a deadline that is still to come."""
    return _("/goal add Write the report by {year}-03-01", year=caller.local.year + 1)


def overview(goals: Sequence[Goal], caller: Caller) -> Message:
    if not goals:
        example = example_goal(caller)
        return say(_("No goals under way. Add one like this: {example}", example=example))
    blocks = [compose(heading(goal, caller), "\n", progress_and_next(goal, caller)) for goal in goals]
    buttons = []
    for goal in goals[:_MAX_BUTTONS]:
        title = button(clip(f"{goal.number}. {goal.title}", 30), "goal", goal.number)
        # Translators: a button. {number} is the goal's.
        buttons.append([title, *_done_button(goal, _("Step done ({number})", number=goal.number))])
    return say(joined("\n\n", blocks), buttons=buttons)


def goal_buttons(goal: Goal) -> list[list[Button]]:
    if goal.status != "active":
        return [[button(pgettext("button", "Resume"), "goal_resume", goal.id)]] if goal.status == "paused" else []
    if goal.next_step is None:
        return [[button(pgettext("button", "Archive"), "goal_archive", goal.id)]]
    changes = [
        button(_("Make it smaller"), "goal_smaller", goal.id),
        button(pgettext("button", "Re-plan"), "goal_replan", goal.id),
    ]
    return [_done_button(goal), changes]


def heading(goal: Goal, caller: Caller) -> Text:
    labels = filter(None, [_PRIORITIES.get(goal.priority), _STATUSES.get(goal.status)])
    facts = ", ".join([due(goal, caller), *(_(label) for label in labels)])
    return compose(f"🎯 {goal.number}. ", bold(goal.title), f" ({facts})")


def progress_and_next(goal: Goal, caller: Caller) -> str:
    step = goal.next_step
    if goal.status not in ("active", "paused"):
        return progress(goal)
    return f"{progress(goal)}\n" + (
        _("Next: {step}", step=step_line(step, caller)) if step else _("Every step is finished.")
    )


def progress(goal: Goal) -> str:
    filled = round(goal.progress * _BAR_CELLS)
    return f"{'▰' * filled}{'▱' * (_BAR_CELLS - filled)} {goal.progress:.0%}"


def due(goal: Goal, caller: Caller) -> str:
    """Return "due Fri 15 Jan", "was due yesterday" or "no deadline"."""
    if goal.deadline is None:
        return pgettext("of a goal", "no deadline")
    when = deadline_words(goal.deadline, caller)
    if goal.deadline > caller.now:
        return pgettext("of a goal", "due {when}", when=when)
    return pgettext("of a goal", "was due {when}", when=when)


def deadline_words(deadline: datetime, caller: Caller) -> str:
    whole_day = deadline.astimezone(caller.zone).time() == LAST_MINUTE
    return (formatting.brief_day if whole_day else formatting.brief_moment)(deadline, caller)


def step_line(step: Step, caller: Caller, *, with_effort: bool = False) -> str:
    if not step.open:
        return pgettext("of a step", "{title} (skipped)", title=step.title) if step.status == "skipped" else step.title
    facts = [formatting.brief_day(step.due_at, caller)]
    if step.due_at < caller.now:
        facts.append(pgettext("of a step", "overdue"))
    if with_effort:
        hours = max(1, round(step.effort_days * 8))
        if hours >= 8:
            facts.append(ngettext("about {count} day", "about {count} days", round(step.effort_days)))
        else:
            facts.append(ngettext("about {count} hour", "about {count} hours", hours))
    return f"{step.title} ({', '.join(facts)})"


def general_note(goal: Goal) -> str:
    if goal.planned_by != "general":
        return ""
    return _(
        "These are general steps, as I had no plan from a model. To make them your own: {rename}, or {add}",
        rename=f"/goal step {goal.number} rename 1 …",
        add=f"/goal step {goal.number} add …",
    )


def research_report(goal: Goal, finding: Finding) -> Message:
    return say("🔎 ", bold(goal.title), "\n", finding_text(finding))


def finding_text(finding: Finding) -> Text:
    if not finding.sources:
        return Text(
            _("The search didn't work just now, so I found nothing.") if finding.problem else _("I found nothing new.")
        )
    links = [f"• {clip(source.title, 80)} {source.url}" for source in finding.sources]
    return Text("\n".join([*filter(None, [finding.digest]), *links]), untrusted=True)


def _plan(goal: Goal, caller: Caller, *, full: bool) -> Text:
    lines: list[str | Text] = [heading(goal, caller)]
    if full:
        lines += filter(None, [goal.description, goal.motivation and _("Why: {reason}", reason=goal.motivation)])
    lines.append(progress(goal))
    by_model = full and goal.planned_by == "model"
    for number, step in enumerate(goal.steps, 1):
        lines.append(f"{_MARKS[step.status]} {number}. {step_line(step, caller, with_effort=by_model)}")
        lines += [f"     {step.reason}"] if by_model and step.open and step.reason else []
        lines += ["     " + _("Note: {note}", note=step.notes)] if step.notes else []
    if not goal.next_step:
        lines.append(_("Every step is finished."))
    elif full and goal.first_action and not goal.progress:
        lines.append(_("First action: {action}", action=goal.first_action))
    if full and goal.risks:
        lines.append(_("Risks: {risks}.", risks="; ".join(risk.rstrip(".") for risk in goal.risks)))
    return joined("\n", lines)


def _done_button(goal: Goal, label: str = "") -> list[Button]:
    if goal.next_step is None or goal.status != "active":
        return []
    return [button(label or _("Next step done"), "step", goal.next_step.id)]


def _sections(*sections: str | Text) -> Text:
    return joined("\n\n", [section for section in sections if section])
