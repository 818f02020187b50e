"""Finds the candidates about a goal, each with the period in which it applies. It does no I/O."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from agenda.goals import messages
from agenda.goals.plan import WAKING
from core import formatting
from core.i18n import _, lazy_pgettext, ngettext, pgettext
from core.message import Text, bold, compose, nstyled, styled
from core.schedule import wall_time
from core.subject import Subject, SubjectKind
from core.user import Caller
from proactive.candidate import Candidate, Offer, Priority
from storage.goals import Goal, GoalOutline, Step
from storage.research import Finding

HOUR, DAY, WEEK = timedelta(hours=1), timedelta(days=1), timedelta(days=7)

MAX_WATCHED = 12  # Goals, the most pressing first. The gate lets far fewer through.
LEFT_ALONE_FOR = 3 * HOUR  # After a goal was created or touched.
DEADLINE_WITHIN = 2 * DAY
STALLED_AFTER = 3 * DAY
RESEARCH_KEEPS = 5 * DAY
_WHY = {
    "step": lazy_pgettext("after “because”", "a step of the goal was due"),
    "deadline": lazy_pgettext("after “because”", "the deadline was under two days away, with less than half done"),
    "stall": lazy_pgettext("after “because”", "the goal had stopped moving"),
    "lapsed": lazy_pgettext("after “because”", "the deadline was a week past"),
    "look-ahead": lazy_pgettext("after “because”", "a search before the deadline found something new"),
    "win": lazy_pgettext("after “because”", "the goal had no step left"),
}


def candidates(goal: GoalOutline, findings: Sequence[Finding], caller: Caller) -> list[Candidate]:
    step = goal.next_step
    if step is None:
        return [_win(goal)]
    # These all chase the same step. They are in order of importance, and each gives way to those before it.
    chasing: list[Candidate] = []
    about_deadline = [*_lapsed(goal, caller), *_deadline(goal, step, caller)]
    for candidate in [*about_deadline, *_stall(goal, step, caller), *_step(goal, step, caller)]:
        for weightier in chasing:
            if weightier.starts_at <= candidate.starts_at < weightier.ends_at:
                candidate = replace(candidate, starts_at=weightier.ends_at)
            elif candidate.starts_at < weightier.starts_at:
                candidate = replace(candidate, ends_at=min(candidate.ends_at, weightier.starts_at))
        if candidate.starts_at < candidate.ends_at:
            chasing.append(candidate)
    return [*chasing, *_look_ahead(goal, findings, caller)]


def research_due(goal: Goal, findings: Sequence[Finding], now: datetime) -> datetime | None:
    """Return when a goal should next be researched, or None if not before its deadline.

    That is within a week of the deadline, once the findings are five days old. A failed search is retried a day on.
    """
    if goal.deadline is None or goal.next_step is None:
        return None
    due = max([goal.deadline - WEEK, *(each.at + (DAY if each.problem else RESEARCH_KEEPS) for each in findings)])
    return due if max(due, now) < goal.deadline else None


def _candidate(
    goal: Goal, kind: str, occasion: object, starts_at: datetime, ends_at: datetime, text: Text, *offers: Offer
) -> Candidate:
    topic = f"goal:{goal.id}:{kind}"
    key = round(occasion.timestamp()) if isinstance(occasion, datetime) else occasion
    priority = Priority.MEDIUM if kind in ("stall", "lapsed") or goal.priority <= 2 else Priority.LOW
    subject, why = Subject(SubjectKind.GOAL, goal.id), _(_WHY[kind])
    return Candidate(
        topic, f"{topic}:{key}", priority, starts_at, ends_at, text, offers, goal.title, why, subject=subject
    )


def _under_title(sign: str, goal: Goal, line: str) -> Text:
    return compose(f"{sign} ", bold(goal.title), "\n", line)


def _done(step: Step) -> Offer:
    return Offer(_("Step done"), "step", step.id or 0)


def _replan(goal: Goal) -> Offer:
    return Offer(_("Re-plan"), "goal_replan", goal.id)


def _step(goal: GoalOutline, step: Step, caller: Caller) -> Iterator[Candidate]:
    rested = goal.touched_at + LEFT_ALONE_FOR
    day = step.due_at.astimezone(caller.zone).date()
    morning = min(wall_time(day, WAKING[0], caller.zone), step.due_at)
    text = _under_title("🎯", goal, _("Due today: {step}", step=step.title))
    ends_at = caller.midnight(day + DAY)
    yield _candidate(goal, "step", f"{step.id}:{day}", max(morning, rested), ends_at, text, _done(step))
    if not goal.begun:
        if goal.first_action:
            first = _("A first move: {action}", action=goal.first_action)
        else:
            first = _("The first step: {step}", step=step.title)
        # A first action is only a beginning of the step, so doing it starts the step and no more.
        did = Offer(pgettext("button", "Done"), "step_start", step.id or 0) if goal.first_action else _done(step)
        text = _under_title("🎯", goal, first)
        yield _candidate(goal, "step", "first", rested, goal.created_at + 2 * DAY, text, did)


def _deadline(goal: Goal, step: Step, caller: Caller) -> Iterator[Candidate]:
    if goal.deadline and goal.progress < 0.5:
        rested = goal.touched_at + min(LEFT_ALONE_FOR, (goal.deadline - goal.touched_at) / 2)
        title, when = bold(goal.title), messages.deadline_words(goal.deadline, caller)
        if goal.progress:
            percent = f"{goal.progress:.0%}"
            standing = styled("{title} is due {when}, and {percent} done.", title=title, when=when, percent=percent)
        else:
            standing = styled("{title} is due {when}, and no step is finished yet.", title=title, when=when)
        text = compose("⏳ ", standing, "\n", _("Next step: {step}", step=step.title))
        starts_at = max(goal.deadline - DEADLINE_WITHIN, rested)
        offers = _done(step), _replan(goal)
        candidate = _candidate(goal, "deadline", goal.deadline, starts_at, goal.deadline, text, *offers)
        yield replace(candidate, priority=Priority.HIGH)


def _stall(goal: GoalOutline, step: Step, caller: Caller) -> Iterator[Candidate]:
    """Yield the nudge for an overdue step, which comes back each week with one offer, and that for an idle goal."""
    smaller, pause = (
        Offer(_("Make it smaller"), "goal_smaller", goal.id),
        Offer(pgettext("button", "Pause"), "goal_pause", goal.id),
    )
    morning_after = wall_time(step.due_at.astimezone(caller.zone).date() + DAY, WAKING[0], caller.zone)
    overdue = max(morning_after, goal.touched_at + DAY)
    this_week = max(0, (caller.now - overdue) // WEEK)
    for week in (this_week, this_week + 1):
        starts_at = overdue + week * WEEK
        behind = goal.overdue_steps
        if behind > 1 and week % 2 and (goal.deadline is None or goal.deadline > starts_at):
            offer = _replan(goal)
            line = ngettext(
                "{count} step is overdue. Shall I spread them over the time that is left?",
                "{count} steps are overdue. Shall I spread them over the time that is left?",
                behind,
            )
        else:
            offer, date = smaller, formatting.brief_day(step.due_at, caller)
            line = _("“{step}” was due {date}. Shall I find you a ten-minute start?", step=step.title, date=date)
        occasion = f"{step.id}:{step.due_at.timestamp():.0f}" + (f":{week}" if week else "")
        text = _under_title("🐢", goal, line)
        yield _candidate(goal, "stall", occasion, starts_at, starts_at + WEEK, text, offer, _done(step), pause)
    if timedelta(days=step.effort_days) <= STALLED_AFTER:  # A long step that is on schedule is no stall.
        days, title = max((caller.now - goal.touched_at).days, STALLED_AFTER.days), bold(goal.title)
        idle = nstyled(
            "{title} hasn't moved for {count} day.", "{title} hasn't moved for {count} days.", days, title=title
        )
        text = compose("🐢 ", idle, "\n", _("Next step: {step}", step=messages.step_line(step, caller)))
        # It ends a day before the step is due, since that day has a nudge of its own.
        starts_at, ends_at = goal.touched_at + STALLED_AFTER, step.due_at - DAY
        yield _candidate(goal, "stall", goal.touched_at, starts_at, ends_at, text, smaller, _done(step), pause)


def _lapsed(goal: Goal, caller: Caller) -> Iterator[Candidate]:
    if goal.deadline:
        starts_at = max(goal.deadline, goal.touched_at) + WEEK
        title, when = bold(goal.title), messages.deadline_words(goal.deadline, caller)
        text = styled(
            "🍂 {title} was due {when}, and has not moved for a week. Is it still on?", title=title, when=when
        )
        offers = Offer(_("Reschedule"), "goal_replan", goal.id), Offer(_("Mark failed"), "goal_fail", goal.id)
        yield _candidate(goal, "lapsed", goal.deadline, starts_at, starts_at + WEEK, text, *offers)


def _look_ahead(goal: Goal, findings: Sequence[Finding], caller: Caller) -> Iterator[Candidate]:
    if goal.deadline and findings and (latest := findings[-1]).occasion == "deadline" and latest.sources:
        title, when = bold(goal.title), messages.deadline_words(goal.deadline, caller)
        heading = styled("🔎 {title} is due {when}. I found something new:", title=title, when=when)
        text, show = (
            compose(heading, "\n", messages.finding_text(latest)),
            Offer(_("Show the plan"), "goal", goal.number),
        )
        starts_at = max(latest.at, goal.touched_at + LEFT_ALONE_FOR)
        candidate = _candidate(goal, "look-ahead", latest.at, starts_at, goal.deadline, text, show)
        yield replace(candidate, chasing=False)


def _win(goal: Goal) -> Candidate:
    text = nstyled(
        "🎉 {title}: every step is finished, in {count} day. Well done!",
        "🎉 {title}: every step is finished, in {count} days. Well done!",
        max(1, (goal.touched_at - goal.created_at).days),
        title=bold(goal.title),
    )
    if all(step.status == "skipped" for step in goal.steps):
        text = styled("🎯 {title} has no step left. Shall I put it away?", title=bold(goal.title))
    occasion = max(step.changed_at or goal.created_at for step in goal.steps)
    archive = Offer(pgettext("button", "Archive"), "goal_archive", goal.id)
    candidate = _candidate(goal, "win", occasion, goal.touched_at, goal.touched_at + WEEK, text, archive)
    return replace(candidate, chasing=False)
