"""Gathers the facts that only the Planner's model reads. Each source is bounded, and one that fails gives none."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

from actions.routines import describe_routine
from agenda.calendar.messages import line as event_line
from agenda.goals import messages
from agent.history import stamp
from core import formatting
from core.i18n import ENGLISH, speaking
from core.message import clip
from geo import position
from geo.place_resolver import name_at
from language.keywords import keywords, word_overlap
from proactive.candidate import Evidence
from proactive.context import Fact, PlannerContext, or_empty, run_signals
from proactive.gate.reception import WEEK
from storage import (
    calendars,
    conversations,
    diary,
    goals,
    history,
    memories,
    places,
    planner_state,
    reminders,
    routines,
)
from storage.database import Database

_LINE_CHARS = 200
_PER_SOURCE = 6
_REMINDERS_READ = 50


async def with_facts(db: Database, context: PlannerContext) -> PlannerContext:
    sources = _notes, _state, _memory, _goals, _reminders, _routines, _calendar, _place, _diary, _conversation
    with speaking(ENGLISH):
        facts = [fact for source in sources for fact in (await or_empty(source(db, context)))[: _PER_SOURCE + 2]]
    tidy = (replace(fact, text=clip(" ".join(fact.text.split()), _LINE_CHARS)) for fact in facts)
    english = await run_signals(db, context.caller, ENGLISH) if context.caller.language != ENGLISH else []
    return replace(context, facts=tuple(tidy), english={each.occasion: each for each in english})


async def _notes(db: Database, context: PlannerContext) -> list[Fact]:
    lines = [f"{'watch' if note.kind == 'watch' else 'leave alone'}: {note.text}" for note in context.policy.notes]
    return [Fact("The user's attention notes", line) for line in reversed(lines)]


async def _state(db: Database, context: PlannerContext) -> list[Fact]:
    policy, caller = context.policy, context.caller
    state = await planner_state.get(db, caller.user_id)
    nudges = [each for each in policy.recent if each.kind == "nudge"]
    outcomes = Counter(each.outcome for each in nudges if each.outcome and caller.now - each.at < WEEK)
    said = await history.said_between(db, caller.user_id, caller.now - WEEK, caller.now + timedelta(seconds=1), 500)
    hours = Counter(line.at.astimezone(caller.zone).hour for line in said).most_common(3)
    today = len({each.message for each in nudges if caller.now - each.at < timedelta(days=1)})
    lines = [
        "A conversation is under way." if context.talking else "No conversation is under way.",
        f"Gate: {today} of {policy.daily_quota} nudges used today; multiplier {policy.reception.multiplier:.1f}.",
        f"Background tasks are {'allowed' if policy.preferences.tasks else 'not allowed'}.",
        f"This week: {len(said)} messages, mostly at hours {[hour for hour, _ in hours]}; nudges {dict(outcomes)}.",
        f"Last decision: {state.decision.action}" if state.decision else "",
        *(f"Nudged {stamp(each.at, caller)}, {each.outcome or 'no answer yet'}: {each.text}" for each in nudges[-3:]),
    ]
    return [Fact("State", line) for line in lines if line]


async def _conversation(db: Database, context: PlannerContext) -> list[Fact]:
    caller = context.caller
    summary = (await conversations.get(db, caller.user_id)).summary
    facts = [Fact("Conversation", f"Earlier: {summary}")] if summary else []
    for line in await history.latest(db, caller.user_id, _PER_SOURCE + 1):
        evidence = Evidence("line", line.id) if line.role == "user" and not line.forwarded else None
        quote = clip(" ".join(line.text.split()), _LINE_CHARS)
        facts.append(Fact("Conversation", f"{stamp(line.at, caller)} {line.role}: {line.attributed}", evidence, quote))
    return facts


async def _memory(db: Database, context: PlannerContext) -> list[Fact]:
    caller = context.caller
    words = keywords(" ".join(each.gist for each in context.candidates))
    found = await memories.matching(db, caller.user_id, words, 3) if words else []
    facts = []
    for memory in dict.fromkeys(found + await memories.newest(db, caller.user_id, 5)):
        due = f" (left open, due {formatting.day(memory.due_at, caller)})" if memory.due_at else ""
        # A follow-up can't be cited, since its own signal decides when to raise it.
        evidence = None if memory.kind == "follow-up" else Evidence("memory", memory.id)
        facts.append(Fact("Memory", memory.text + due, evidence))
    return facts


async def _goals(db: Database, context: PlannerContext) -> list[Fact]:
    facts = []
    for goal in await goals.active(db, context.caller.user_id):
        text = f"{goal.title}, {messages.due(goal, context.caller)}, {goal.progress:.0%} done"
        facts.append(Fact("Goals", text, Evidence("goal", goal.id)))
    return facts


async def _reminders(db: Database, context: PlannerContext) -> list[Fact]:
    """Return the next reminders, those about a candidate first, so that the model does not say the same again."""
    caller, gists = context.caller, " ".join(each.gist for each in context.candidates)
    soon = [each for each in await reminders.pending(db, caller.user_id, _REMINDERS_READ) if each.timed]
    soon.sort(key=lambda each: word_overlap(each.text, gists) < 0.5)
    return [
        Fact("Reminders that are set", f"{formatting.brief_moment(each.due_at, caller)}: {each.text}") for each in soon
    ]


async def _routines(db: Database, context: PlannerContext) -> list[Fact]:
    known = await routines.list_routines(db, context.caller.user_id)
    return [Fact("Routines", f"{describe_routine(each, context.caller)} ({each.state})") for each in known]


async def _calendar(db: Database, context: PlannerContext) -> list[Fact]:
    caller = context.caller
    events = await calendars.between(db, caller.user_id, caller.now, caller.now + timedelta(days=3), _PER_SOURCE)
    return [Fact("Calendar", event_line(each, caller), Evidence("event", each.key)) for each in events]


async def _place(db: Database, context: PlannerContext) -> list[Fact]:
    last = await position.last(db, context.caller)
    name = name_at(await places.saved_places(db, context.caller.user_id), last.point) if last else None
    return [Fact("Place", f"{name or 'Not at a saved place'}, as of {last.ago}")] if last else []


async def _diary(db: Database, context: PlannerContext) -> list[Fact]:
    return [Fact("Diary", entry.thought) for entry in await diary.newest(db, context.caller.user_id, 1)]
