"""The model's side of a conversation: assembles a turn, and turns its result into a reply."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from agent import history
from agent.gateway import Gateway
from agent.loop import ToolLoop, TurnResult
from agent.markdown import render
from agent.memory.recall import Period, Recall
from agent.prompt import SMALL_CONTEXT, Prompt, examples, head_and_tail, prompt_text
from agent.toolbox import Toolbox
from agent.web.urls import urls_in
from core.events import Quote, TextMessage
from core.i18n import _
from core.message import Text, clip, compose
from core.model import Picture, ToolCall
from core.tool import AnyTool, Source
from core.user import Caller, Scene
from language.english import is_plainly_english
from language.keywords import stems
from storage import conversations, seen_urls
from storage import history as stored_history
from storage.database import Database
from storage.history import HistoryLine

_MAX_SOURCES = 5
_MAX_UNCITED_SOURCES = 3
_MAX_LINKS = 5


@dataclass(frozen=True)
class Assistant:
    db: Database
    gateway: Gateway
    toolbox: Toolbox
    recall: Recall
    turn_seconds: float
    mcp_tools: Callable[[Caller], Awaitable[Sequence[AnyTool]]] | None = None  # Tools from MCP servers.

    async def respond(
        self,
        caller: Caller,
        said: TextMessage,
        period: Period | None,
        inbox_id: int,
        channel: str,
        show: Callable[[str], None],
        pictures: tuple[Picture, ...] = (),
        guesses: Sequence[ToolCall] = (),
    ) -> TurnResult:
        """Run one turn of the model, passing the reply so far to `show`. Call it outside any transaction.

        `guesses` are the calls that the reader would make. A small model is shown them, and does far better for it.
        """
        small = self.gateway.context_tokens <= SMALL_CONTEXT
        guesses = [each for each in guesses if small and self.toolbox.get(each.name)]
        recent = await stored_history.latest(self.db, caller.user_id, history.SHOWN)
        caller = replace(caller, scene=await self._scene(caller, said, recent))
        recalled, located = await self._memory_section(caller, said.text, period, recent)
        sections = ["persona", "trips"] if self.toolbox.get("geo_route") and not small else ["persona"]
        note = "" if is_plainly_english(said.text, caller) else prompt_text("other_language")
        prompt = Prompt(
            "\n".join(map(prompt_text, sections)),
            _user_message(said, caller),
            examples=examples(),
            history=history.as_prompt(recent, caller),
            recalled="\n".join(filter(None, [recalled, _hint(guesses), note])),
            pictures=pictures,
        )
        from_outside = said.forwarded or bool(pictures) or said.quote is not None
        untrusted = from_outside or any(line.untrusted for line in recent[-4:])
        mcp_tools = await self.mcp_tools(caller) if self.mcp_tools else ()
        toolbox = Toolbox(self.db, [*self.toolbox, *mcp_tools]) if mcp_tools else self.toolbox
        loop = ToolLoop(self.db, self.gateway, toolbox, caller, inbox_id, channel, untrusted=untrusted)
        result = await loop.run(prompt, show, self.turn_seconds, [each.name for each in guesses])
        result.located |= located
        return result

    async def _scene(self, caller: Caller, said: TextMessage, recent: Sequence[HistoryLine]) -> Scene:
        """Collect what tools may know of the conversation: the message, recent text and the URLs they may open."""
        quoted = said.quote.text if said.quote else ""
        given = "\n".join(
            [said.text, quoted, *_hidden_links(said), *(line.text for line in recent if line.role == "user")]
        )
        known = urls_in(given) | await seen_urls.for_user(self.db, caller.user_id)
        return Scene(
            said.text, "\n".join([*(line.text for line in recent[-4:]), quoted]), frozenset(known), said.forwarded
        )

    async def _memory_section(
        self, caller: Caller, text: str, period: Period | None, recent: Sequence[HistoryLine]
    ) -> tuple[str, bool]:
        """Return the memory section of the prompt, and whether it tells where the user has been."""
        budget = min(self.gateway.context_tokens // 8, 1500)
        summary = head_and_tail((await conversations.get(self.db, caller.user_id)).summary, budget // 2)
        # The newest lines are surely in the prompt; older ones may have been trimmed from it.
        small = self.gateway.context_tokens <= SMALL_CONTEXT  # Such a model acts on whatever it is shown.
        shown_from = recent[-6:][0].id if recent else 0
        room = budget - budget // 3 if summary else budget
        lines, located = await self.recall.lines(caller, text, room, period, shown_from, fill=not small)
        if summary:
            lines.append(f"- Earlier, in short: {summary}")
        return "\n".join(["[MEMORY]", *lines]) if lines else "", located


def _hint(guesses: Sequence[ToolCall]) -> str:
    calls = "; ".join(f"{each.name} {clip(each.arguments, 300)}" for each in guesses)
    return f"[HINT] The message may call for this. Check it against the user's words: {calls}" if calls else ""


def _user_message(said: TextMessage, caller: Caller) -> str:
    """Return the user's message as the model sees it, with any quote or forward marked and secrets masked."""
    quoted = history.without_secrets(TextMessage(said.quote.text)) if said.quote else ""
    quote = f"(In reply to: “{clip(quoted, 1000)}”)\n" if quoted else ""
    forwarded = f"{stored_history.FORWARDED} " if said.forwarded else ""
    if author := said.author:
        forwarded += f"(From {clip(author.name, 60)}, {history.stamp(author.at, caller)}; its times count from then.) "
    links = f"\n(Links behind its words: {' '.join(hidden)})" if (hidden := _hidden_links(said)) else ""
    comment = f"(The user sent a file, and wrote: “{said.comment}”)\n" if said.comment else ""
    return quote + comment + forwarded + history.without_secrets(said) + links


def _hidden_links(said: TextMessage) -> list[str]:
    """Return the addresses that lie behind words, in a message or the one that it quotes. A calendar's is a secret."""
    quoted = said.quote or Quote(0, "")
    hidden = (each for each in (*said.links, *quoted.links) if each not in said.text and each not in quoted.text)
    return [each for each in dict.fromkeys(hidden) if not history.CALENDAR_ADDRESS.match(each)][:_MAX_LINKS]


def reply_text(result: TurnResult) -> Text:
    """Render the model's answer, followed by the sources that it drew on, of those that its look-ups returned."""
    text = render(result.text)
    return compose(text, _sources(result)) if text.plain else text


def _sources(result: TurnResult) -> Text:
    found: dict[str, Source] = {source.url: source for _name, outcome in result.outcomes for source in outcome.sources}
    opened = [source for name, outcome in result.outcomes if name == "web_fetch" for source in outcome.sources]
    cited = [source for url, source in found.items() if url in result.text]
    chosen = list({each.url: each for each in cited + opened}.values()) or _echoed_sources(result)
    lines = [f"\n• {clip(' '.join(each.title.split()), 70)} {each.url}" for each in chosen[:_MAX_SOURCES]]
    return Text("".join(["\n\n", _("Sources:"), *lines]) if lines else "", untrusted=bool(found))


def _echoed_sources(result: TurnResult) -> list[Source]:
    """Return the results whose words an answer repeats most. Those of the query don't count: all results have them."""
    told = stems(result.text) - stems(" ".join(call.arguments for call in result.calls))
    shared = {
        source: len(told & stems(f"{source.title} {snippet or ''}"))
        for _name, outcome in result.outcomes
        for source, snippet in zip_longest(outcome.sources, outcome.snippets)
    }
    best = sorted(shared, key=lambda source: -shared[source])[:_MAX_UNCITED_SOURCES]
    # An answer in another language may repeat no word of any.
    return [source for source in best if 2 * shared[source] > shared[best[0]]] or best
