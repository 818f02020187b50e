"""Proposes routines, runs the confirmed ones, and retires those that go unused."""

from dataclasses import replace
from datetime import datetime, timedelta

from actions.routines import routine_title
from core.schedule import wall_time
from core.subject import Subject, SubjectKind
from core.user import Caller
from language.keywords import stems
from proactive.routines import patterns
from proactive.routines.proposal import proposal
from proactive.signals import stored
from storage import history, planner_state, routines, tasks
from storage.database import Database
from storage.history import HistoryLine
from storage.routines import Routine
from storage.tasks import Task

MAX_ROUTINES = 30
RETIRED_AFTER = timedelta(days=60)
USEFUL_FOR = timedelta(hours=4)  # After its time.

_DAY = timedelta(days=1)
_MAX_LINES = 8
_KINDS: dict[routines.RoutineKind, tasks.TaskKind] = {
    "weather": "weather",
    "brief": "brief",
    "reminder": "say",
    "question": "agent",
}


async def learn_from_history(db: Database, caller: Caller, *, can_answer: bool) -> datetime | None:
    """Look for routines in the next few lines of the history. If more are left, return now, for another tick.

    `can_answer` is whether there is a model, without which a habitual question can't become a routine.
    """
    state = await planner_state.get(db, caller.user_id)
    if lines := await history.after(db, caller.user_id, state.scanned_id, _MAX_LINES):
        for line in (each for each in lines if each.role == "user" and not each.forwarded):
            await learn(db, replace(caller, now=line.at), line, can_answer=can_answer)
        await planner_state.save(db, caller.user_id, replace(state, scanned_id=lines[-1].id))
    return caller.now if len(lines) == _MAX_LINES else None


async def learn(db: Database, speaker: Caller, line: HistoryLine, *, can_answer: bool) -> None:
    """Propose a routine if a message completes a habit, or mark the routine that it matches as used."""
    ask = patterns.request_in(line.text, speaker)
    if ask is None or (ask.kind == "question" and not can_answer):
        return
    local = speaker.local
    known = [each for each in await routines.list_routines(db, speaker.user_id) if each.state != "retired"]
    alike = [each for each in known if patterns.is_alike(each.ask, ask) and patterns.is_near(each.clock, local.time())]
    for routine in alike:
        if local.weekday() in routine.weekdays:  # Having just been answered, it need not run today.
            return await routines.save(db, speaker.user_id, replace(routine, used_at=line.at, ran_at=line.at))
    asked, wanted = {local.date(): line.at}, stems(ask.words) if ask.kind in ("reminder", "question") else None
    # Only this time of day on earlier days can matter, so the rest of the history is never read.
    for each in await history.said_around(db, speaker.user_id, line.at, patterns.WINDOW, _DAY / 9):
        then = each.at.astimezone(speaker.zone)
        if each.forwarded or then.date() in asked or not patterns.is_near(then.time(), local.time()):
            continue
        if wanted is None or len(wanted & stems(each.text)) >= 0.4 * len(wanted):
            other = patterns.request_in(each.text, replace(speaker, now=each.at))
            asked |= {then.date(): each.at} if other and patterns.is_alike(other, ask) else {}
    if (found := patterns.find(ask, [*asked.values()], speaker)) is None or len(known) >= MAX_ROUTINES:
        return
    if not any(len(each.weekdays) > 1 for each in alike):
        routine = await routines.add(db, speaker.user_id, found)
        await stored.store(db, speaker.user_id, proposal(routine, speaker, speaker.now))


async def run_due(db: Database, caller: Caller) -> datetime | None:
    """Queue a task for each routine that is due, retire the unused ones, and return when the next is due."""
    coming, queued = [], list[Routine]()
    for routine in await routines.list_routines(db, caller.user_id):
        if routine.state != "active":
            continue
        if caller.now - routine.used_at > RETIRED_AFTER:
            await routines.save(db, caller.user_id, replace(routine, state="retired"))
            continue
        days = [caller.local.date() + _DAY * ahead for ahead in range(8)]
        moments = [wall_time(day, routine.clock, caller.zone) for day in days if day.weekday() in routine.weekdays]
        due = moments[0] <= caller.now < moments[0] + USEFUL_FOR
        if due and (routine.ran_at is None or routine.ran_at < moments[0] - USEFUL_FOR):
            await routines.save(db, caller.user_id, replace(routine, ran_at=caller.now))
            if not any(each.ask == routine.ask for each in queued):
                await tasks.save(db, caller.user_id, _task(routine, caller), caller.now)
            queued.append(routine)
        coming.append(next(moment for moment in moments if moment > caller.now))
    return min(coming, default=None)


def _task(routine: Routine, caller: Caller) -> Task:
    # Each weekday is a subject of its own, or the weekly limit on a subject would cut a daily routine short.
    subject = Subject(SubjectKind.ROUTINE, routine.id, str(caller.local.weekday()) if len(routine.weekdays) > 1 else "")
    ask = routine.ask
    return Task(_KINDS[ask.kind], routine_title(ask), ask.words, topic="routine", subject=subject)
