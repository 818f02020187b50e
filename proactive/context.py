"""Assembles all that the Planner and the gate may know about one user at one moment."""

import logging
from collections.abc import Awaitable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import TypeVar

from agenda.reminders.firing import names_goal
from core.errors import StorageBusy
from core.i18n import speaking
from core.subject import SubjectKind
from core.user import Caller, Defaults, Origin, User
from language.keywords import stems, word_overlap
from proactive import signals
from proactive.candidate import Candidate, Evidence, Priority
from proactive.gate.policy import DAY, PER_TOPIC, NudgePolicy
from proactive.gate.reception import LOOK_BACK, WEEK
from storage import attention, calendars, held_candidates, history, ledger, reminders
from storage.database import Database

log = logging.getLogger(__name__)
T = TypeVar("T")

IDLE_AFTER = timedelta(minutes=5)


@dataclass(frozen=True)
class Fact:
    """A line of background for the Planner's model."""

    section: str
    text: str
    evidence: Evidence | None = None  # Without it, the fact is background and can't be cited.
    quote: str = ""  # The user's own words, where `text` has more than those.


@dataclass(frozen=True)
class PlannerContext:
    caller: Caller
    candidates: tuple[Candidate, ...]  # Those that apply now, and have not been raised.
    coming: tuple[Candidate, ...]  # Those that will apply later, if nothing changes.
    policy: NudgePolicy
    heard_at: datetime | None
    facts: tuple[Fact, ...] = ()  # Gathered only where a model will read them.
    english: Mapping[str, Candidate] = field(default_factory=dict)  # By occasion. Likewise, for another language.

    @property
    def passing(self) -> list[Candidate]:
        """The candidates that the gate would pass, by highest priority and then earliest end."""
        found = [candidate for candidate in self.candidates if self.policy.check(candidate) is None]
        return sorted(found, key=lambda candidate: (-candidate.priority, candidate.ends_at))

    def in_english(self, candidate: Candidate) -> Candidate:
        return self.english.get(candidate.occasion, candidate)

    @property
    def talking(self) -> bool:
        return self.heard_at is not None and self.caller.now - self.heard_at < IDLE_AFTER


async def or_empty(source: Awaitable[list[T]]) -> list[T]:
    """Await a source of context. If it fails, log that and return an empty list, unless storage is busy."""
    try:
        return await source
    except StorageBusy:
        raise
    except Exception:
        log.exception("A source of the Planner's context failed")
        return []


async def run_signals(db: Database, caller: Caller, language: str) -> list[Candidate]:
    with speaking(language):
        return [each for signal in signals.SIGNALS for each in await or_empty(signal(db, caller))]


async def assemble(
    db: Database, defaults: Defaults, user: User, now: datetime, *, judging: int | None = None
) -> PlannerContext:
    """Run the signals, and return their candidates together with the gate's policy.

    `judging` is a queued nudge that is being checked again. It does not compete with itself or with later ones.
    """
    caller = defaults.caller(user, now, Origin.PLANNER)

    def counts(entry: ledger.LedgerEntry) -> bool:
        return not (judging and entry.kind == "nudge" and entry.state == "queued" and entry.message >= judging)

    found = await run_signals(db, caller, caller.language)
    found = await _one_for_each_subject(db, caller, [each for each in found if each.ends_at > now])
    held = await held_candidates.by_occasion(db, user.id) if found else {}
    notes = await attention.list_notes(db, user.id)
    unraised, postponed = [], set()
    entries = await ledger.for_occasions(db, user.id, [each.occasion for each in found])
    for candidate in found:
        if raised := list(filter(counts, entries.get(candidate.occasion, ()))):
            if raised[-1].again_at is None:
                continue
            candidate = replace(candidate, starts_at=max(candidate.starts_at, raised[-1].again_at), wanted=True)
            postponed.add(candidate.occasion)
        elif (earlier := held.get(candidate.occasion)) and earlier.reason in held_candidates.FINAL:
            continue
        if any(note.kind == "watch" and word_overlap(note.text, candidate.gist) >= 0.5 for note in notes):
            candidate = replace(candidate, priority=max(candidate.priority, Priority.MEDIUM))
        if candidate.starts_at < candidate.ends_at:
            unraised.append(candidate)
    current = [each for each in unraised if each.starts_at <= now]
    coming = [each for each in unraised if each.starts_at > now]
    policy = NudgePolicy(
        caller,
        user.preferences,
        defaults.quiet_hours_of(user),
        tuple(filter(counts, await ledger.nudges_since(db, user.id, now - LOOK_BACK))),
        tuple(notes),
        await _covered_by_reminders(db, caller, [each for each in current if each.chasing]),
        frozenset(postponed),
        tuple(await or_empty(_busy(db, caller))),
    )
    current = [each for each in current if not _would_crowd_out(each, coming, policy)]
    return PlannerContext(caller, tuple(current), tuple(coming), policy, await history.last_heard(db, user.id))


async def _one_for_each_subject(db: Database, caller: Caller, found: list[Candidate]) -> list[Candidate]:
    """Leave out what a model thought of where a rule, or the model before, has found the same subject."""
    ideas = [each for each in found if not each.by_rule and not each.wanted and not each.is_result]
    undated = [each for each in found if each.subject.kind == SubjectKind.FOLLOW_UP and each.priority == Priority.LOW]
    if not (ideas or undated):
        return found
    # The gate compares a candidate only with the nudges of its own subject, and these have no subject in common.
    sent = await ledger.nudges_since(db, caller.user_id, caller.now - WEEK)
    taken = [(each.subject, each.gist) for each in found if each not in ideas and each not in undated]
    taken += [(each.subject, each.gist) for each in sent]
    doubles = []
    for each in (*undated, *ideas):
        if any(subject != each.subject and _is_about(each.gist, gist) for subject, gist in taken):
            doubles.append(each)
        else:
            taken.append((each.subject, each.gist))
    return [each for each in found if each not in doubles]


def _is_about(gist: str, other: str) -> bool:
    """Whether two texts have one subject. Half of the words is too little: "wash the car", "car insurance"."""
    return max(word_overlap(gist, other), word_overlap(other, gist)) > 0.5


async def _busy(db: Database, caller: Caller) -> list[tuple[datetime, datetime]]:
    """Return the next day's busy periods. An event of over twelve hours is a stay, and no reason to keep quiet."""
    events = await calendars.between(db, caller.user_id, caller.now, caller.now + DAY)
    return [(each.starts_at, each.ends_at) for each in events if each.busy and each.ends_at - each.starts_at <= DAY / 2]


async def _covered_by_reminders(db: Database, caller: Caller, chasing: Sequence[Candidate]) -> dict[str, datetime]:
    """Return the occasions that a reminder of the past day or a coming one makes needless, and till when.

    A goal's reminder counts a day ahead. Any other does so six hours ahead, which lets a nudge come on the day before
    an event that has a reminder at its own time.
    """
    if not chasing:
        return {}
    now = caller.now
    around = await ledger.reminded_since(db, caller.user_id, now - DAY)
    around += await reminders.texts_before(db, caller.user_id, now + DAY)
    index: dict[str | int, list[int]] = {}
    for number, (text, goal_id, _) in enumerate(around):
        keys: list[str | int] = [*stems(text), *filter(None, [goal_id])]
        for key in keys:
            index.setdefault(key, []).append(number)
    covered = {}
    for each in chasing:
        goal = each.subject.id if each.subject.kind == SubjectKind.GOAL else None
        keys = [*stems(each.gist), goal or 0]
        for text, goal_id, at in (around[n] for n in sorted({n for key in keys for n in index.get(key, ())})):
            if goal:
                covers = goal_id == goal or (goal_id is None and names_goal(text, each.gist))
            else:
                covers = at < now + DAY / 4 and _is_about(text, each.gist)
            if covers:
                covered[each.occasion] = at + DAY
    return covered


def _would_crowd_out(candidate: Candidate, coming: Sequence[Candidate], policy: NudgePolicy) -> bool:
    """Whether a candidate would use a subject's last nudge of the week, which an urgent one is going to need.

    Even urgent nudges are bound by the limits on a subject.
    """
    subject, now = candidate.subject, policy.caller.now
    urgent = [each.starts_at for each in coming if each.priority == Priority.HIGH and each.subject == subject]
    last_place = policy.sent_on(subject, WEEK, now) >= PER_TOPIC[WEEK] - 1
    return candidate.priority < Priority.HIGH and last_place and any(start - now < WEEK for start in urgent)
