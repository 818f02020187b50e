"""Scores the configured model on everyday requests, with Betimes's real prompt and tools.

    python -m benchmarks.conversation [SET] [--only WORD]

Each request starts from the same small diary and an empty chat. What is scored is the model's first move: the
right tool with the right arguments, or no tool and a fitting answer. A reminder is right only if the row that
was stored, or else the first time put to the user to confirm, is the right one. Web tools are not really run.
"""

import argparse
import asyncio
import json
import re
import tempfile
import time
from contextlib import aclosing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from actions.context import ActionContext
from actions.goals import add_goal
from actions.memory import save_note
from actions.reminders import NewReminder, set_reminder
from agenda.goals.parse import NewGoal
from agenda.reminders import drafts
from agent.claims import claims_in
from agent.gateway import Budget, Gateway, Meter
from agent.toolbox import Toolbox
from bot.settings import load_settings
from bot.wiring.components import build_components
from bot.wiring.models import build_model
from core.clock import VirtualClock
from core.events import IncomingEvent, TextMessage
from core.http import Http
from core.model import Completion, PromptMessage
from core.tool import Outcome
from core.user import Caller
from language import when
from storage import inbox, questions, reminders
from storage.database import open_database

ZONE = ZoneInfo("Europe/London")
CALLER = Caller(1, ZONE, datetime(2027, 1, 12, 10, 15, tzinfo=UTC))  # A Tuesday.
REQUESTS = Path(__file__).with_name("requests.jsonl")


class FirstMove:
    """Asks the real model once, and then ends the turn."""

    def __init__(self, model):
        self.model = model
        self.answer = None

    async def complete(self, request, on_text=None):
        if self.answer:
            return Completion(PromptMessage("assistant", ""))
        completion = await self.model.complete(request, on_text)
        self.answer = completion.entry
        return completion


async def not_run(*_):
    return Outcome("")


async def attempt(settings, http, model, text):
    """Returns the tool calls, the turn's result, and the times that were stored and that were put to the user."""
    with tempfile.TemporaryDirectory() as folder:
        async with open_database(Path(folder) / "betimes.db", durable=False) as db:
            clock = VirtualClock(CALLER.now)
            # Planning a goal would be a second call to the model.
            plain = build_components(settings.model_copy(update={"llm_model": None}), db, http, clock)
            ctx = ActionContext(plain.services, CALLER)
            for task, words in (("call the dentist", "friday 10am"), ("water the plants", "every sunday 6pm")):
                await set_reminder(ctx, NewReminder(task, when.read(words, CALLER).schedule))
            await add_goal(ctx, NewGoal("Write the report", when.read("1 March", CALLER).schedule.first))
            await save_note(ctx, "my sister Ana is allergic to peanuts")
            await inbox.add(db, "terminal", [(1, IncomingEvent("1", None, CALLER.now, TextMessage(text)))])
            before = await reminders.pending(db, 1)

            real = build_components(settings, db, http, clock).assistant
            tools = [replace(tool, run=not_run) if tool.outside else tool for tool in plain.toolbox]
            gateway = Gateway(db, FirstMove(model), Meter(db, Budget(9, 10**6)), settings.context_tokens)
            assistant = replace(real, gateway=gateway, toolbox=Toolbox(db, tools))
            result = await assistant.respond(CALLER, TextMessage(text), None, 1, "terminal", lambda _: None)

            stored = [each.due_at for each in await reminders.pending(db, 1) if each not in before]
            question = await questions.latest(db, 1, drafts.KIND)
            offered = [option.schedule.first for option in drafts.draft_of(question).options] if question else []
    return result, *([f"{each.astimezone(ZONE):%m-%d %H:%M}" for each in times] for times in (stored, offered))


def is_right(case, result, stored, offered):
    allowed = case["tool"].split("|")
    if not result.calls:
        fitting = re.search(case.get("says", "."), result.text, re.IGNORECASE) and not claims_in(
            result.text, asked=False
        )
        return "none" in allowed and bool(fitting)
    call = result.calls[0]
    if call.name not in allowed or any(outcome.text.startswith("ERROR") for _, outcome in result.outcomes):
        return False
    if any(other.name not in allowed for other in result.calls):
        return False
    right_time = "at" not in case or case["at"] in (stored or offered)[:1]
    return right_time and bool(re.search(case.get("with", ""), call.arguments, re.IGNORECASE))


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", nargs="?", choices=["tuning", "held-out"], help="default: both")
    parser.add_argument("--only", default="", help="just the requests whose expected tool matches this")
    arguments, settings = parser.parse_args(), load_settings()
    cases = [json.loads(line) for line in REQUESTS.read_text("utf-8").splitlines()]
    cases = [each for each in cases if arguments.set in (None, each["set"]) and re.search(arguments.only, each["tool"])]
    scores, wrong_times, unseen, started = {}, 0, 0, time.monotonic()
    async with aclosing(Http()) as http:
        if (model := build_model(settings, http)) is None:
            raise SystemExit("Set BETIMES_LLM_URL and BETIMES_LLM_MODEL, or use `make test-real`.")
        for case in cases:
            result, stored, offered = await attempt(settings, http, model, case["text"])
            scores.setdefault(case["set"], []).append(right := is_right(case, result, stored, offered))
            wrong = [moment for moment in stored if moment != case.get("at")]
            receipts = " ".join(outcome.receipt.text.plain for _, outcome in result.outcomes if outcome.receipt)
            wrong_times += len(wrong)
            unseen += sum(moment[-5:] not in receipts for moment in wrong)
            did = " ".join(f"{call.name}{call.arguments}" for call in result.calls) or repr(result.error or result.text)
            print(f"{'ok  ' if right else 'MISS'} {case['text']} -> {did[:160]}", flush=True)
    for name, results in scores.items():
        print(f"{settings.llm_model}, {name}: {sum(results)} of {len(results)} ({sum(results) / len(results):.0%})")
    print(f"wrong times stored: {wrong_times}, of which not shown: {unseen}; {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    asyncio.run(main())
