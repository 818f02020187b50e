"""Prints goals in the terminal."""

from collections.abc import Sequence

from actions.goals import GoalDetails
from agenda.goals import messages
from agenda.goals.plan import TEN_MINUTES
from agenda.reminders.messages import when_it_comes
from bot.cli.output import line, print_table, print_text
from core import formatting
from core.user import Caller
from storage.goals import Goal, Step


def overview(goals: Sequence[Goal], caller: Caller) -> None:
    if not goals:
        return line('No goals to show. Add one: betimes goal add "Write the report" --deadline "next friday"')
    rows = []
    for goal in goals:
        status, progress = f"{goal.status}, P{goal.priority}", messages.progress(goal)
        rows.append((str(goal.number), goal.title, status, progress, _deadline(goal, caller), _next(goal, caller)))
    print_table(("ID", "Goal", "Status", "Progress", "Deadline", "Next step"), rows, whole=("ID", "Progress"))


def plan(goal: Goal, caller: Caller) -> None:
    _heading(goal, caller)
    for label, text in (("About", goal.description), ("Why", goal.motivation), ("First action", goal.first_action)):
        if text:
            line(f"{label}: {text}")
    _steps(goal, caller)
    for risk in goal.risks:
        line(f"Risk: {risk}")
    if goal.planned_by == "general":
        line("These are general steps, as I had no plan from a model. `goal add --step` takes your own.")


def changed(what: str, goal: Goal, caller: Caller, *, with_steps: bool) -> None:
    line(f"{what}.")
    _heading(goal, caller)
    if with_steps:
        _steps(goal, caller)
    elif goal.status == "active" and goal.next_step:
        line(f"Next: {_next(goal, caller)}")
    elif goal.status == "active":
        line(f"No step is left. To close it: betimes goal complete {goal.number}")


def history(details: GoalDetails, caller: Caller) -> None:
    findings, reminders, timeline = details.findings, details.reminders, details.timeline
    _section("Research", findings)
    for each in findings:
        line(formatting.brief_moment(each.at, caller), "dim")
        print_text(messages.finding_text(each))
    _section("Reminders", reminders)
    rows = []
    for reminder in reminders:
        when = when_it_comes(reminder, caller, brief=True) + (", repeats" if reminder.repeat else "")
        rows.append((when, reminder.text, reminder.channel, reminder.status))
    print_table(("When", "Reminder", "Channel", "Status"), rows)
    _section("Timeline", timeline)
    events = [(formatting.brief_moment(event.at, caller), event.text, f"{event.progress:.0%}") for event in timeline]
    print_table(("When", "What", "Progress"), events)


def _section(title: str, entries: Sequence[object]) -> None:
    line(f"\n{title}" if entries else f"\n{title}: none", "bold")


def _heading(goal: Goal, caller: Caller) -> None:
    line(f"Goal {goal.number}: {goal.title}", "bold")
    line(f"{messages.progress(goal)} · {goal.status} · priority {goal.priority} · {messages.due(goal, caller)}")


def _steps(goal: Goal, caller: Caller) -> None:
    rows = []
    for number, step in enumerate(goal.steps, 1):
        text = "\n".join(filter(None, [step.title, step.reason, step.notes and f"Notes: {step.notes}"]))
        rows.append((str(number), text, step.status, _due(step, goal, caller), _effort(step)))
    print_table(("#", "Step", "Status", "Due", "Effort"), rows, whole=("#", "Status", "Effort"))


def _next(goal: Goal, caller: Caller) -> str:
    step = goal.next_step if goal.status in ("active", "paused") else None
    return f"{step.title} ({_due(step, goal, caller)})" if step else ""


def _due(step: Step, goal: Goal, caller: Caller) -> str:
    overdue = goal.status == "active" and step.open and step.due_at < caller.now
    return formatting.brief_day(step.due_at, caller) + (", overdue" if overdue else "")


def _effort(step: Step) -> str:
    days = round(step.effort_days, 1)
    if days < 0.5:
        return f"{10 * max(1, round(step.effort_days / TEN_MINUTES))} minutes"
    return "1 day" if days == 1 else f"{days:g} days"


def _deadline(goal: Goal, caller: Caller) -> str:
    if goal.deadline and goal.deadline > caller.now:
        return messages.deadline_words(goal.deadline, caller)
    return messages.due(goal, caller)
