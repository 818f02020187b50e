"""Shows what the language model has cost."""

from datetime import timedelta

from actions.action import Result, action
from actions.context import ActionContext
from core.i18n import _, lazy, ngettext
from core.message import say
from storage import usage

_ORIGINS = {
    "user": lazy("Chatting"),
    "beat": lazy("Keeping my memory"),
    "planner": lazy("Planning nudges"),
    "task": lazy("Background tasks"),
}


@action(tool="usage_show")
async def show_usage(ctx: ActionContext) -> Result[list[usage.Usage]]:
    day, budget = ctx.caller.local.date(), ctx.services.budget
    today, month = [await usage.since(ctx.db, ctx.user_id, day - timedelta(days=back)) for back in (0, 29)]
    if not (month or ctx.services.has_model):
        return Result(today, say(_("No language model is set up, so nothing is spent.")))
    limits = _amount(budget.calls, budget.tokens)
    # Translators: Both {amount} and {budget} are like "3 calls, 1,200 tokens".
    lines = [_("Today: {amount}. Daily budget: {budget}.", amount=_total(today), budget=limits)]
    lines += [f"• {_ORIGINS.get(each.origin, each.origin)}: {_total([each])}" for each in today]
    lines += [_("Last 30 days: {amount}.", amount=_total(month)), _("Reminders need no model, and never stop.")]
    return Result(today, say("\n".join(lines)))


def _total(used: list[usage.Usage]) -> str:
    return _amount(sum(each.calls for each in used), sum(each.tokens for each in used))


def _amount(calls: int, tokens: int) -> str:
    # Translators: A call is one request to a language model.
    asked = ngettext("{count} call", "{count} calls", calls)
    return ", ".join([asked, ngettext("{count} token", "{count} tokens", tokens)])
