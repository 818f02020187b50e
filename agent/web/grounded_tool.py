"""Sends a user's own question to Gemini's Google search, within its terms.

The answer goes to the person who asked, unchanged and with Google's search suggestions. It is not stored,
and no other model rewrites it. Work in the background keeps to the ordinary search.
"""

from dataclasses import replace
from typing import Any

from agent.anchor import anchor
from agent.gateway import BudgetSpent, Meter
from agent.markdown import render
from agent.web.grounding import Grounding
from core.errors import Refusal
from core.message import Text, joined, link, say, styled
from core.tool import AnyTool, Outcome, Source
from core.user import Caller, Origin
from storage.database import Database


def grounded(search: AnyTool, grounding: Grounding, db: Database, meter: Meter) -> AnyTool:
    async def run(arguments: Any, caller: Caller) -> Outcome:
        if caller.origin != Origin.USER:
            return await search.run(arguments, caller)
        own_words = caller.scene.message if caller.scene else arguments.query
        question = own_words if own_words == arguments.query else f"{own_words}\n(Search for: {arguments.query})"
        try:
            async with meter.call(caller) as spent:
                answer = await grounding.answer(question, await anchor(db, caller))
                spent[:] = answer.input_tokens or 0, answer.output_tokens or 0
        except BudgetSpent as error:
            raise Refusal(str(error)) from None
        parts = [render(answer.text)]
        if (sources := _links(answer.sources)).plain:
            parts.append(styled("Sources: {items}", items=sources))
        if (suggestions := _links(answer.suggestions)).plain:
            parts.append(styled("Search Google: {items}", items=suggestions))
        receipt = say(joined("\n\n", parts))
        return Outcome(receipt.text.plain, receipt, final=True)

    return replace(search, run=run, delivers=True)


def _links(sources: tuple[Source, ...]) -> Text:
    return joined(" · ", [link(each.title, each.url) for each in sources if each.title])
