"""What `--json` prints. Scripts rely on these keys, so they are spelled out and not taken from the rows."""

from datetime import datetime

from actions.goals import GoalDetails
from core.user import Caller
from storage.goals import Goal, Step
from storage.reminders import Reminder
from storage.research import Finding

Record = dict[str, object]


def goal(goal: Goal, caller: Caller) -> Record:
    return {
        "id": goal.number,
        "title": goal.title,
        "status": goal.status,
        "priority": goal.priority,
        "deadline": goal.deadline and _local(goal.deadline, caller),
        "progress": round(goal.progress, 4),
        "description": goal.description,
        "motivation": goal.motivation,
        "source": goal.source,
        "planned_by": goal.planned_by,
        "first_action": goal.first_action,
        "risks": goal.risks,
        "created_at": _local(goal.created_at, caller),
        "steps": [_step(number, step, caller) for number, step in enumerate(goal.steps, 1)],
    }


def history(details: GoalDetails, caller: Caller) -> Record:
    return {
        "research": [finding(each, caller) for each in details.findings],
        "reminders": [reminder(each, caller) for each in details.reminders],
        "timeline": [
            {"at": _local(event.at, caller), "text": event.text, "progress": round(event.progress, 4)}
            for event in details.timeline
        ],
    }


def finding(finding: Finding, caller: Caller) -> Record:
    return {
        "at": _local(finding.at, caller),
        "occasion": finding.occasion,
        "digest": finding.digest,
        "sources": [{"title": source.title, "url": source.url} for source in finding.sources],
        "problem": finding.problem,
    }


def reminder(reminder: Reminder, caller: Caller) -> Record:
    return {
        "text": reminder.text,
        "due_at": _local(reminder.due_at, caller) if reminder.timed else None,
        "place": str(reminder.awaits) if reminder.awaits else None,
        "repeats": reminder.repeat is not None,
        "channel": reminder.channel,
        "status": reminder.status,
    }


def _step(number: int, step: Step, caller: Caller) -> Record:
    return {
        "number": number,
        "title": step.title,
        "status": step.status,
        "due_at": _local(step.due_at, caller),
        "effort_days": step.effort_days,
        "reason": step.reason,
        "notes": step.notes,
    }


def _local(moment: datetime, caller: Caller) -> str:
    return moment.astimezone(caller.zone).isoformat(timespec="seconds")
