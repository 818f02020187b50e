"""Looks things up for a goal. Only addresses that a search really returned are kept."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from agenda.goals import messages
from agent.gateway import Gateway
from agent.markdown import render
from agent.prompt import Prompt, prompt_text
from agent.web.backend import Hit
from agent.web.search import WebSearch
from core.errors import Refusal
from core.message import clip
from core.model import ModelError
from core.notification import Notification, Notify
from core.tool import Source
from core.user import Caller
from storage import goals, research, seen_urls, users
from storage.database import Database
from storage.goals import Goal
from storage.research import Finding, Occasion

log = logging.getLogger(__name__)

_MAX_SOURCES = 5
_MAX_DIGEST_LENGTH = 900
_ADDRESS = re.compile(r"\(?(?:https?://|www\.)\S+")


@dataclass(frozen=True)
class Researcher:
    db: Database
    search: WebSearch
    gateway: Gateway | None
    notify: Notify

    async def run_next(self, caller: Caller) -> bool:
        """Research the first queued goal, and return whether there was one. It stays queued until that is stored."""
        db = self.db
        if not (waiting := await research.queued(db, caller.user_id)):
            return False
        first = waiting[0]
        user, goal = await users.get(db, caller.user_id), await goals.get(db, caller.user_id, first.goal_id)
        wanted = user.admitted and user.preferences.research and goal and (goal.status == "active" or first.channel)
        finding = await self.look_up(caller, goal, first.occasion) if goal and wanted else None
        async with db.transaction():
            # The goal may be gone by now, or the user may have asked for the result meanwhile.
            if (order := await research.take(db, first.goal_id)) and goal and finding:
                await self.store(caller, goal, replace(finding, occasion=order.occasion))
                if order.channel:
                    message = messages.research_report(goal, finding)
                    await self.notify(caller, Notification("requested", message, reply_on=order.channel))
        return True

    async def store(self, caller: Caller, goal: Goal, finding: Finding) -> None:
        async with self.db.transaction():
            await research.add(self.db, goal, finding)
            await seen_urls.add(self.db, caller.user_id, (source.url for source in finding.sources), caller.now)

    async def look_up(self, caller: Caller, goal: Goal, occasion: Occasion) -> Finding:
        """Search the web for a goal, and return what is new since the earlier findings."""
        earlier = await research.findings(self.db, goal)
        known = {source.url for finding in earlier for source in finding.sources}
        pages, problem = [], None
        for query in queries(goal):
            try:
                pages.append(await self.search.search(query))
            except Refusal as refusal:
                problem = str(refusal)
                break
        # The best of each query first. What merely ranks lower than last time's links is not news.
        ranked = {hit.url: hit for row in zip_longest(*pages) for hit in row if hit}
        hits = [hit for hit in list(ranked.values())[:_MAX_SOURCES] if hit.url not in known]
        digest = await self._digest(caller, goal, hits, earlier) if hits else ""
        if digest is None or not hits:
            return Finding(caller.now, occasion, problem=None if pages else problem)
        return Finding(caller.now, occasion, digest, tuple(Source(hit.title, hit.url) for hit in hits))

    async def _digest(self, caller: Caller, goal: Goal, hits: Sequence[Hit], earlier: Sequence[Finding]) -> str | None:
        """Return a model's summary of the hits: "" if there is none to be had, None if it sees nothing new."""
        if self.gateway is None:
            return ""
        known = [finding.digest for finding in earlier if finding.digest][-3:]
        results = "\n".join(f"- {hit.title}: {hit.snippet}" for hit in hits)
        recalled = "\n".join(["Earlier findings:", *known]) if known else ""
        prompt = Prompt(prompt_text("digest"), f"Goal: {goal.title}\nResults:\n{results}", recalled=recalled)
        try:
            answer = await self.gateway.complete(caller, prompt)
        except ModelError as error:
            log.info("Research went without a digest: %s", error)
            return ""
        if answer.content.strip(" .\n").upper() == "NOTHING":
            return None if known else ""
        return clip(_ADDRESS.sub("", render(answer.content).plain).strip(), _MAX_DIGEST_LENGTH)


def queries(goal: Goal) -> list[str]:
    """Return the search queries for a goal. General steps are left out, since they give a search nothing to use."""
    ahead = [step.title for step in goal.steps if step.open and not step.general][:2]
    return [clip(query, 300) for query in (goal.title, *(f"{goal.title} {each}" for each in ahead or ["tips"]))]
