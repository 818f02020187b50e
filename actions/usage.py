"""Shows what the language model has cost."""

from datetime import timedelta

from actions.action import Result, action
from actions.context import ActionContext
from core import formatting
from core.message import say
from storage import usage

_ORIGINS = {"user": "Chatting", "beat": "Keeping my memory", "planner": "Planning nudges", "task": "Background tasks"}


@action(tool="usage_show")
async def show_usage(ctx: ActionContext) -> Result[list[usage.Usage]]:
    day, budget = ctx.caller.local.date(), ctx.services.budget
    today, month = [await usage.since(ctx.db, ctx.user_id, day - timedelta(days=back)) for back in (0, 29)]
    if not (month or ctx.services.has_model):
        return Result(today, say("No language model is set up, so nothing is spent."))
    limits = f"{formatting.count(budget.calls, 'call')}, {budget.tokens:,} tokens"
    lines = [f"Today: {_total(today)}. Daily budget: {limits}."]
    lines += [f"• {_ORIGINS.get(each.origin, each.origin)}: {_total([each])}" for each in today]
    lines += [f"Last 30 days: {_total(month)}.", "Reminders need no model, and never stop."]
    return Result(today, say("\n".join(lines)))


def _total(used: list[usage.Usage]) -> str:
    calls, tokens = sum(each.calls for each in used), sum(each.tokens for each in used)
    return f"{formatting.count(calls, 'call')}, {formatting.count(tokens, 'token')}"
