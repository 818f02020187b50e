"""Reads a reminder that counts back from a stored event: "remind me to check in for the flight the day before"."""

from dataclasses import replace
from datetime import time

from language import when
from language.arguments import as_reminder_request
from language.intents import ChatState, Thing
from language.titles import by_name
from language.when.parts import Ahead
from language.when.reading import scanned
from language.when.task_text import task_of


def task_and_notice(text: str) -> tuple[str, str] | None:
    """Return the task and the notice of a request that gives no time but notice, of nothing that it names after it."""
    scan = scanned(as_reminder_request(text)) if any(each.has(Ahead) for each in scanned(text).found) else None
    leads = [each for each in scan.found if each.has(Ahead)] if scan else []
    if not (scan and scan.opener and len(leads) == 1) or any(each not in leads for run in scan.times for each in run):
        return None
    notice, following = scan.quote(leads[0].start, leads[0].end), scan.key(scan.next_word(leads[0].end))
    counts_back = "before" in notice or "advance" in notice  # "Come 10 minutes early" is part of a task.
    task = task_of(scan, leads)
    return (task, notice) if task and counts_back and following in ("", "to", "please") else None


def read_notice_of_thing(text: str, state: ChatState) -> when.Reading | None:
    """Return the reminder's task and time, if the task names one event or follows a message about one."""
    if (asked := task_and_notice(text)) is None or (event := _event_meant(asked[0], state)) is None:
        return None
    assert event.at
    local = event.at.astimezone(state.caller.zone)
    moment = f"{local:%Y-%m-%d}" if local.time() == time.min else f"{local:%Y-%m-%d at %I:%M %p}"
    reading = when.read(f"{moment}, remind me {asked[1]}", state.caller)
    return replace(reading, task=asked[0], notices=()) if reading.slots.ahead else None


def _event_meant(task: str, state: ChatState) -> Thing | None:
    events = [each for each in state.things if each.kind == "commitment" and each.at and each.at > state.caller.now]
    named = [each for each in events if by_name(each.title, [replace(each, title=task)])[0]]
    if state.last in (named or events):
        return state.last
    return named[0] if len(named) == 1 else None
