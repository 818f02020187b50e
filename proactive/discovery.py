"""Offers a daily menu of tasks that the bot could do, to users who turned that on. It needs no model."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta

from agenda.goals import messages
from core import formatting
from core.i18n import _, pgettext
from core.message import Text, clip
from core.schedule import wall_time
from core.subject import Subject, SubjectKind
from core.user import Caller
from geo import position
from proactive.candidate import Candidate, Offer, Priority
from proactive.signals import stored
from storage import commitments, goals, planner_state, reminders, tasks
from storage.database import Database
from storage.goals import Goal
from storage.tasks import Task

_TOPIC = "suggestions"
MAX_TASKS = 4

_EARLIEST = time(10)
_DAY = timedelta(days=1)
_NOT_AGAIN_FOR = timedelta(days=7)


async def offer(db: Database, caller: Caller, *, has_model: bool) -> datetime:
    """Store today's menu as a candidate if it is time, and return when to run again."""
    today, state = caller.local.date(), await planner_state.get(db, caller.user_id)
    opens_at, midnight = wall_time(today, _EARLIEST, caller.zone), caller.midnight(today + _DAY)
    if caller.now < opens_at:
        return opens_at
    if state.offered_on != today:
        await planner_state.save(db, caller.user_id, replace(state, offered_on=today))
        if menu := await _menu(db, caller, has_model):
            await stored.store(db, caller.user_id, _candidate(menu, caller, midnight))
    return wall_time(today + _DAY, _EARLIEST, caller.zone)


def _candidate(menu: Sequence[Task], caller: Caller, ends_at: datetime) -> Candidate:
    lines, weekday = [f"{number}. {task.title}" for number, task in enumerate(menu, 1)], caller.local.weekday()
    return Candidate(
        subject=Subject(SubjectKind.TASK_MENU, weekday),
        menu=tuple(task.id for task in menu),
        topic=f"{_TOPIC}:{weekday}",
        occasion=f"{_TOPIC}:{','.join(str(task.id) for task in menu)}",
        priority=Priority.LOW,
        starts_at=caller.now,
        ends_at=ends_at,
        text=Text("\n".join(["💡 " + _("I could do one of these. Tap it, or send its number."), *lines])),
        offers=tuple(Offer(clip(line, 30), "pick_task", task.id) for line, task in zip(lines, menu, strict=True)),
        gist=_("suggested tasks"),
        why=pgettext("after “because”", "you turned task discovery on"),
        chasing=False,
        wanted=True,
    )


async def _menu(db: Database, caller: Caller, has_model: bool) -> list[Task]:
    user_id = caller.user_id
    earlier = await tasks.in_states(db, user_id, "offered", "queued", "started", "done")
    known = {task.title for task in earlier if task.at and caller.now - task.at < _NOT_AGAIN_FOR}
    reminded = {each.text for each in await reminders.pending(db, user_id)}
    ideas = [*_for_goals(await goals.active(db, user_id), reminded, caller, has_model)]
    mentioned = await commitments.mentioned(db, user_id, caller.now, 10)
    ideas += [_look_up(each.said, has_model) for each in mentioned if each.due_at and each.due_at > caller.now]
    if ideas and await position.last(db, caller):
        title = _("Get the weather for {date}", date=formatting.day(caller.now + _DAY, caller))
        ideas.append(Task("weather", title, "tomorrow"))
    fresh = list({task.title: task for task in ideas if task.title not in known}.values())[:MAX_TASKS]
    # The weather alone is not worth an interruption.
    fresh = fresh if any(task.kind != "weather" for task in fresh) else []
    return [await tasks.save(db, user_id, replace(task, state="offered"), caller.now) for task in fresh]


def _for_goals(active: Sequence[Goal], reminded: set[str], caller: Caller, has_model: bool) -> Iterator[Task]:
    for goal in sorted(active, key=lambda goal: goal.priority):
        if (step := goal.next_step) is None:
            continue
        yield _look_up(goal.title if step.general else f"{step.title} ({goal.title})", has_model)
        text, local = f"{goal.title}: {step.title}", step.due_at.astimezone(caller.zone)
        if local.date() > caller.local.date() and text not in reminded:
            arguments = json.dumps({"task": text, "when": f"{local:%Y-%m-%d} at 9am"})
            # Translators: A task that the bot offers to do.
            title = _("Remind you on {date} of “{title}”", date=formatting.day(local, caller), title=clip(text, 80))
            yield Task("writes", title, arguments, "reminder_set")
        title = _("Show the plan for “{title}”", title=clip(goal.title, 60))
        yield Task("say", title, messages.plan(goal, caller).text.plain)


def _look_up(words: str, has_model: bool) -> Task:
    title = _("Look up advice on “{title}”", title=clip(words, 80))
    if has_model:
        return Task("agent", title, f"Search the web for practical advice on this, and sum it up: {words}")
    return Task("tool", title, json.dumps({"query": words}), "web_search")
