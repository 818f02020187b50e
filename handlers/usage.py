"""/usage."""

from datetime import timedelta

from core import formatting
from handlers.turn import Command, Turn
from storage import usage

_ORIGINS = {"user": "Chatting", "beat": "Keeping my memory", "planner": "Planning nudges", "task": "Background tasks"}


async def _usage(turn: Turn, _: str) -> None:
    turn.keep_out_of_history = True
    day, budget = turn.caller.local.date(), turn.context.budget
    today, month = [await usage.since(turn.db, turn.user.id, day - timedelta(days=back)) for back in (0, 29)]
    if not (month or turn.context.assistant):
        turn.reply("No language model is set up, so nothing is spent.")
        return
    lines = [
        f"Today: {_total(today)}. Daily budget: {formatting.count(budget.calls, 'call')}, {budget.tokens:,} tokens."
    ]
    lines += [f"• {_ORIGINS.get(each.origin, each.origin)}: {_total([each])}" for each in today]
    turn.reply("\n".join([*lines, f"Last 30 days: {_total(month)}.", "Reminders need no model, and never stop."]))


def _total(used: list[usage.Usage]) -> str:
    calls, tokens = sum(each.calls for each in used), sum(each.tokens for each in used)
    return f"{formatting.count(calls, 'call')}, {formatting.count(tokens, 'token')}"


COMMANDS = (Command("usage", "what the language model has cost", _usage),)
