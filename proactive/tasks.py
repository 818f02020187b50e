"""Runs background tasks. They can only read, and what they find goes back through the gate."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from actions import brief, weather
from actions.context import ActionContext, Services
from agent import history
from agent.assistant import reply_text
from agent.gateway import Gateway
from agent.loop import ToolLoop, TurnResult
from agent.prompt import Prompt, prompt_text
from agent.toolbox import Toolbox
from agent.web.urls import urls_in, with_scheme
from core.errors import Refusal
from core.i18n import _, pgettext
from core.message import Message, Text, clip, compose, styled
from core.notification import Notification
from core.subject import SubjectKind
from core.user import Caller, Origin, Scene
from geo.trips.messages import credit_line
from proactive.candidate import Candidate, Evidence, Priority, thanks
from proactive.routines.lifecycle import USEFUL_FOR
from proactive.signals import stored
from storage import history as stored_history
from storage import tasks, tick_schedule
from storage.tasks import Task

_STALE_AFTER = timedelta(hours=6)
_WAITED_FOR = timedelta(minutes=10)  # Until then, the result of a task that the user picked is a plain reply.
_MAX_RESULT_LENGTH = 1500


@dataclass(frozen=True)
class TaskRunner:
    services: Services
    toolbox: Toolbox  # Of tools that only read.
    gateway: Gateway | None
    seconds: float

    async def run(self, caller: Caller) -> datetime | None:
        """Run the user's next task, and return now if there was one, so that the job runs again.

        A task that a crash interrupted is not retried, since it may be the cause.
        """
        db, caller = self.services.db, replace(caller, origin=Origin.TASK)
        if not (waiting := await tasks.in_states(db, caller.user_id, "queued", "started")):
            return None
        task, result = waiting[0], None
        age = caller.now - (task.at or caller.now)
        if task.state == "started":
            result = styled("I was interrupted while working on {title}, and have no result.", title=task.title)
        elif age < _STALE_AFTER:
            await tasks.save(db, caller.user_id, replace(task, state="started"), caller.now)
            result = await self.result_of(task, caller)
        async with db.transaction():
            if task.id in [each.id for each in await tasks.in_states(db, caller.user_id, "queued", "started")]:
                await tasks.save(db, caller.user_id, replace(task, state="done"), caller.now)
                if result:
                    await self._report(task, result, caller, awaited=age < _WAITED_FOR)
        return caller.now

    async def result_of(self, task: Task, caller: Caller) -> Text | None:
        """Carry out a task, and return what it found. Call this outside any transaction."""
        ctx = ActionContext(self.services, caller)
        try:
            match task.kind:
                case "weather" if self.services.geo:
                    query = weather.read_weather_query(task.words, caller)
                    return (await weather.report_weather(ctx, query)).receipt.text
                case "brief":
                    today = await brief.show_brief(ctx)
                    return today.receipt.text if today.value else None
                case "say":
                    return Text(task.words)
                case "address":
                    return await self._check_url(task.words, caller)
                case "tool":
                    return await self._search(task, caller)
                case _:
                    return await self._ask_model(task, caller)
        except Refusal as refusal:
            return compose(_("I couldn't finish this task: {title}.", title=task.title), f" {refusal}")

    async def _search(self, task: Task, caller: Caller) -> Text:
        """Run a task's search with no model. The tool's own advice is for a model, so it is not shown."""
        outcome = await self.toolbox.call(task.tool, task.words, caller)
        if outcome.error:
            raise Refusal(_("The search didn't work just now, so I found nothing."))
        found = clip(outcome.content, _MAX_RESULT_LENGTH) or _("I found nothing new.")
        return Text(f"🔎 {task.title}\n{found}", untrusted=True)

    async def _check_url(self, address: str, caller: Caller) -> Text:
        """Fetch an address, and say how it stands. A page that loads may well say that all is down."""
        page = await self.toolbox.call("web_fetch", json.dumps({"url": with_scheme(address)}), caller)
        if page.error:
            return compose(_("🌐 I checked {url}, and couldn't load it.", url=address), f" {page.error}")
        if self.gateway:
            question = f"The user has just deployed {with_scheme(address)}. Read it, and say whether it looks healthy."
            with suppress(Refusal):
                found = await self.research(question, urls_in(address), caller)
                return compose(_("🌐 I checked {url}.", url=address), " ", report_of(found))
        opening = Text(clip(" ".join(page.content.split()), 160), untrusted=True)
        return styled("🌐 I checked {url}, and it loads. It begins: “{text}”", url=address, text=opening)

    async def _ask_model(self, task: Task, caller: Caller) -> Text:
        # The Planner wrote the instruction, so only addresses that the user typed may be opened.
        lines = await stored_history.latest(self.services.db, caller.user_id, history.SHOWN)
        given = urls_in("\n".join(line.text for line in lines if line.role == "user"))
        question = task.words
        if task.kind == "weather":
            question = (
                f"Give me the weather forecast for {task.words}" if task.words else "Give me the weather forecast"
            )
        return compose("🔎 ", report_of(await self.research(question, given, caller)))

    async def research(self, question: str, addresses: set[str], caller: Caller) -> TurnResult:
        """Have the model answer a question with the tools that only read. Refuse if it gives no answer."""
        if self.gateway is None:
            raise Refusal(_("That needs a language model, and none is set up."))
        caller = replace(caller, scene=Scene(question, addresses=frozenset(addresses)))
        loop = ToolLoop(self.services.db, self.gateway, self.toolbox, caller, None, "", untrusted=True)
        result = await loop.run(Prompt(prompt_text("task"), question), lambda _draft: None, self.seconds)
        if not result.text.strip():
            raise Refusal(_("My language model gave no answer."))
        return result

    async def _report(self, task: Task, result: Text, caller: Caller, *, awaited: bool) -> None:
        if task.channel and awaited:
            await self.services.notify(caller, Notification("requested", Message(result), reply_on=task.channel))
            return
        routine = task.subject.kind == SubjectKind.ROUTINE
        candidate = Candidate(
            subject=task.subject,
            topic=task.topic,
            is_result=True,
            occasion=f"result:{task.id}",
            priority=Priority.MEDIUM,
            starts_at=caller.now,
            ends_at=caller.now + (USEFUL_FOR if routine else timedelta(days=1)),
            text=compose("🔁 ", result) if routine else result,
            offers=(thanks(),),
            gist=task.title,
            why=pgettext("after “because”", "it is a routine that you confirmed")
            if routine
            else pgettext("after “because”", "it is the result of a background task"),
            chasing=task.kind == "say",
            wanted=True,
            rests_on=(Evidence("active", task.subject.id),) if routine else (),
        )
        await stored.store(self.services.db, caller.user_id, candidate)
        await tick_schedule.at_once(self.services.db, caller.user_id)


def report_of(result: TurnResult) -> Text:
    """Return what a task's model wrote, with its sources and credits."""
    credits = credit_line(credit for _call, outcome in result.outcomes for credit in outcome.credits)
    answer = reply_text(replace(result, text=clip(result.text, _MAX_RESULT_LENGTH)))
    return compose(Text(untrusted=True), answer, credits)
