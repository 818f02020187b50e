"""`betimes understand`: shows how the reader takes a message from a new user. Nothing is done."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from actions.tools.intents import tool_call
from bot.channels.terminal.channel import printable, printable_json
from bot.cli.when import answer_each_line
from bot.settings import Settings
from core.clock import SystemClock
from core.errors import Refusal
from core.user import Caller
from language.intents import ChatState
from language.reader import read
from storage import users
from storage.database import open_database

_DOUBTS = {
    "kind": "It would ask what you mean.",
    "which": "It would ask which one you mean, since nothing is stored here.",
    "many": "It would ask for a tap first.",
    "missing": "It would ask for what is missing.",
    "time": "It would ask about the time or the task.",
}


def answer(text: str, now: datetime, zone: ZoneInfo) -> dict[str, object]:
    caller = Caller(0, zone, (now if now.tzinfo else now.replace(tzinfo=zone)).astimezone(UTC))
    try:
        intents = read(text, ChatState(caller))
    except Refusal as refusal:
        return failure(str(refusal))
    calls = [(each, call) for each in intents if (call := tool_call(each))]
    actions = [{"name": call.name, "arguments": call.arguments} for _, call in calls]
    return {"actions": actions, "sure": all(each.sure or each.only_looks for each, _ in calls)}


def failure(problem: str) -> dict[str, object]:
    return {"actions": [], "sure": False, "error": problem}


def batch() -> None:
    answer_each_line(answer, failure)


async def explain(settings: Settings, text: str) -> None:
    async with open_database(settings.database) as db:
        caller = settings.defaults.caller(await users.owner(db), SystemClock().now())
    lines = []
    for intent in read(text, ChatState(caller)):
        call = tool_call(intent)
        lines.append(f"Intent: {intent.kind}")
        lines.append(f"  Action: {call.name} {printable_json(call.arguments)}" if call else "  Action: none")
        lines += [f"  {_DOUBTS[intent.doubt]}"] if intent.doubt and not intent.only_looks else []
        lines += [f"  It could also be: {', '.join(intent.others)}"] if intent.others else []
    print(printable("\n".join(lines)))
