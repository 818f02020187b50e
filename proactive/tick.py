"""One tick for a user: signals, context, Planner, gate, outbox."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from agenda.commitments import service as commitments
from agent.gateway import Gateway
from core.clock import Clock
from core.i18n import _, speaking
from core.user import Defaults, Origin, User
from proactive import diary, discovery, feedback, nudges
from proactive.context import PlannerContext, assemble
from proactive.planner import budget, decide, facts
from proactive.planner.budget import BETWEEN_CALLS, CALLS_A_DAY
from proactive.planner.decide import Decision
from proactive.routines import lifecycle
from proactive.signals import goal_progress, stored
from storage import goals, held_candidates, history, ledger, planner_state, research, tasks, tick_schedule, users
from storage.database import Database
from storage.held_candidates import HeldCandidate, HoldReason
from storage.planner_state import LastDecision, PlannerState

_LOOKED_AHEAD = 8  # Held candidates for which the gate's opening is worked out. The rest are tried hourly.


@dataclass(frozen=True)
class Ticker:
    db: Database
    defaults: Defaults
    clock: Clock
    diary_model: Gateway | None
    planner_model: Gateway | None

    async def tick(self, user_id: int) -> None:
        """Run one tick. The model is called between two transactions, and the second checks its decision afresh."""
        with speaking(self.defaults.language_of(await users.get(self.db, user_id))):
            await self._tick(user_id)

    async def _tick(self, user_id: int) -> None:
        async with self.db.transaction():
            context = await self._survey(user_id, may_ask=True)
            diary_due = await self._claim_diary_entry(user_id) if context is None else None
        if context and self.planner_model:
            decision = await decide.plan(context, self.planner_model)
            async with self.db.transaction():
                await self._carry_out(await users.get(self.db, user_id), decision, self.clock.now())
                await self._survey(user_id, may_ask=False)
        elif diary_due and self.diary_model:
            caller = self.defaults.caller(await users.get(self.db, user_id), self.clock.now(), Origin.MEMORY)
            await diary.write_entry(self.db, self.diary_model, caller, *diary_due)

    async def _survey(self, user_id: int, *, may_ask: bool) -> PlannerContext | None:
        """Do all that needs no model, and schedule the next tick. Return a context if the model is to be asked."""
        db, now, user = self.db, self.clock.now(), await users.get(self.db, user_id)
        caller = self.defaults.caller(user, now, Origin.PLANNER)
        await commitments.describe_new_rows(db, caller)
        again = [
            await lifecycle.learn_from_history(db, caller, can_answer=self.diary_model is not None),
            await feedback.judge_unanswered(db, user_id, now),
            await nudges.send_deferred(db, self.defaults, user, now),
        ]
        if not user.preferences.proactive:
            await tick_schedule.put(db, user_id, min(filter(None, again), default=None))
            return None
        again += [await _queue_research(db, user, now), await lifecycle.run_due(db, caller)]
        if user.preferences.discovery:
            again.append(await discovery.offer(db, caller, has_model=self.diary_model is not None))
        context, state = await assemble(db, self.defaults, user, now), await planner_state.get(db, user_id)
        ask_at = await budget.may_ask_at(db, user, state, context) if self.planner_model else None
        passing = context.passing
        if plain := [each for each in passing if each.wanted or (each.by_rule and ask_at is None)]:
            await self._carry_out(user, decide.rank(context, plain), now, context)
            await tick_schedule.soon(db, user_id)
            return None
        review_id, review_at = await budget.conversation_to_review(db, state, context) if ask_at else (None, None)
        if ask_at and ask_at <= now and may_ask and (passing or review_id):
            # Recorded first, so that a crash can't repeat the call.
            asked_at = (*state.asked_at[-CALLS_A_DAY:], now)
            state = replace(state, asked_at=asked_at, reviewed_id=review_id or state.reviewed_id)
            await planner_state.save(db, user_id, state)
            await tick_schedule.put(db, user_id, now + BETWEEN_CALLS)
            return await facts.with_facts(db, context)
        again += [review_at, ask_at if passing or review_id else None, *await _record_held(db, context)]
        again += [each.starts_at for each in context.coming]
        if diary_due := await self._next_diary_entry(user, state, context.heard_at, now):
            again.append(diary_due[0])
        await tick_schedule.put(db, user_id, min(filter(None, again), default=None))
        return None

    async def _carry_out(
        self, user: User, decision: Decision, now: datetime, fresh: PlannerContext | None = None
    ) -> None:
        """Act on a decision if the gate still passes it. `fresh` is a context from this same transaction."""
        db = self.db
        await nudges.pass_over(db, user.id, decision.passed_over, now)
        last = LastDecision(decision.action, decision.reason or _("the most pressing signals"), now)
        await planner_state.save(db, user.id, replace(await planner_state.get(db, user.id), decision=last))
        ideas = [each for each in decision.candidates if each.is_idea]
        for idea in ideas:
            if not await ledger.for_occasion(db, user.id, idea.occasion):
                await stored.store(db, user.id, idea)
        passing = {each.occasion for each in (fresh or await assemble(db, self.defaults, user, now)).passing}
        if not decision.candidates or any(each.occasion not in passing for each in decision.candidates):
            return await nudges.pass_over(db, user.id, ideas, now)
        if decision.task is None:
            return await nudges.queue(db, self.defaults, user, decision, now)
        await tasks.save(db, user.id, decision.task, now)
        held = HeldCandidate(decision.candidates[0].occasion, HoldReason.HANDED_ON, decision.task.title, now)
        await held_candidates.put(db, user.id, held)

    async def _next_diary_entry(
        self, user: User, state: PlannerState, heard_at: datetime | None, now: datetime
    ) -> tuple[datetime, str] | None:
        wanted = self.diary_model and user.preferences.diary and user.preferences.proactive
        if not (wanted and heard_at) or await budget.silence_budget_spent(self.db, user, state, heard_at):
            return None
        return diary.next_entry(state, heard_at, now)

    async def _claim_diary_entry(self, user_id: int) -> tuple[datetime, str] | None:
        """Record an attempt at a diary entry if one is due. Return when the silence began, and its length in words."""
        if self.diary_model is None:
            return None
        now, state = self.clock.now(), await planner_state.get(self.db, user_id)
        heard_at = await history.last_heard(self.db, user_id)
        diary_due = await self._next_diary_entry(await users.get(self.db, user_id), state, heard_at, now)
        if not (diary_due and heard_at) or diary_due[0] > now:
            return None
        await planner_state.save(self.db, user_id, replace(state, diary_at=(*state.diary_at[-2:], now)))
        return heard_at, diary_due[1]


async def _record_held(db: Database, context: PlannerContext) -> list[datetime]:
    """Store the candidates that the gate refuses, for /why, and return when to check each again."""
    caller, again = context.caller, []
    known = await held_candidates.by_occasion(db, caller.user_id) if context.candidates else {}
    for rank, candidate in enumerate(sorted(context.candidates, key=lambda each: -each.priority)):
        if reason := context.policy.check(candidate):
            again.append(
                context.policy.opens_at(candidate) if rank < _LOOKED_AHEAD else caller.now + timedelta(hours=1)
            )
            if candidate.occasion not in known or known[candidate.occasion].reason != reason:
                held = HeldCandidate(candidate.occasion, reason, candidate.gist, caller.now)
                await held_candidates.put(db, caller.user_id, held)
    return again


async def _queue_research(db: Database, user: User, now: datetime) -> datetime | None:
    """Queue the research that is due ahead of goals' deadlines, and return when more will be."""
    coming = []
    watched = await goals.outlines(db, user.id, now, goal_progress.MAX_WATCHED) if user.preferences.research else []
    findings = await research.latest(db, watched)
    for goal in watched:
        due = goal_progress.research_due(goal, findings[goal.id], now)
        if due and due <= now:
            await research.enqueue(db, goal, "deadline")
        elif due:
            coming.append(due)
    return min(coming, default=None)
