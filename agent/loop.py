"""One turn of the model with its tools: bounded, and safe to resume after a crash."""

import asyncio
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from agent.gateway import Gateway
from agent.more_tools import OfferedTools
from agent.prompt import SMALL_CONTEXT, Prompt
from agent.toolbox import READ_SECONDS, Toolbox, failure, parsed
from core.model import ModelError, PromptMessage, ToolCall
from core.tool import Outcome
from core.user import Caller
from storage import outbox, seen_urls, tool_journal
from storage.codec import Codec
from storage.database import Database

MAX_ROUNDS = 5
MAX_CALLS_A_ROUND = 8
MAP_SECONDS = 14  # For all of a turn's map look-ups together.

_ENTRY = Codec[PromptMessage](PromptMessage)
_OUTCOME = Codec[Outcome](Outcome)


class TooLong(ModelError):
    pass


@dataclass
class TurnResult:
    text: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    outcomes: list[tuple[str, Outcome]] = field(default_factory=list)  # By tool name, in order.
    cut_off: bool = False  # The text ran into the token limit.
    located: bool = False  # It used where the user is or was.
    error: ModelError | None = None  # Whatever was done before it stays done.


@dataclass
class ToolLoop:
    """Each round's calls are journalled before they run, and each write commits with its receipt and result.

    A resumed turn therefore replays its rounds from the journal, without asking the model, and skips what is done.
    """

    db: Database
    gateway: Gateway
    toolbox: Toolbox
    caller: Caller
    inbox_id: int | None  # None for a background task, which only reads and so needs no journal.
    channel: str
    untrusted: bool = False  # Outside text has been read.
    result: TurnResult = field(default_factory=TurnResult)
    _map_seconds: float = MAP_SECONDS
    _journal: dict[str, str] = field(default_factory=dict)
    _seen: dict[tuple[str, str], Outcome] = field(default_factory=dict)
    _written_before_crash: set[str] = field(default_factory=set)

    async def run(
        self, prompt: Prompt, on_text: Callable[[str], None], seconds: float, likely: Sequence[str] = ()
    ) -> TurnResult:
        """Run the turn. The `likely` tools are offered without being asked for."""
        self._journal = await tool_journal.load(self.db, self.inbox_id) if self.inbox_id else {}
        offered = OfferedTools(self.toolbox, small_context=self.gateway.context_tokens <= SMALL_CONTEXT, likely=likely)
        self.toolbox = Toolbox(self.db, [*self.toolbox, offered.more_tools])
        try:
            async with asyncio.timeout(seconds):
                await self._rounds(prompt, offered, on_text)
        except TimeoutError:
            self.result.error = TooLong("The turn took too long.")
        except ModelError as error:
            self.result.error = error
        return self.result

    async def _rounds(self, prompt: Prompt, offered: OfferedTools, on_text: Callable[[str], None]) -> None:
        for number in range(MAX_ROUNDS + 1):
            replayed, prompt = self._journal.get(str(number)), replace(prompt, tools=offered.specs)
            answer = _ENTRY.load(replayed) if replayed else await self.gateway.complete(self.caller, prompt, on_text)
            if not answer.calls:
                self.result.text, self.result.cut_off = answer.content, answer.cut_off
                return
            if number == MAX_ROUNDS:
                raise TooLong("The model kept calling tools.")
            if self.inbox_id and not replayed:
                await tool_journal.put(self.db, self.inbox_id, str(number), _ENTRY.dump(answer))
            self.result.calls += answer.calls
            outcomes = await self._round(number, answer.calls)
            if any(outcome.final for outcome in outcomes):
                return
            if replayed:
                self._written_before_crash |= {name for name, outcome in self.result.outcomes if outcome.stored}
            last = "\n(No more tool calls are allowed. Answer now.)" if number == MAX_ROUNDS - 1 else ""
            results = [
                PromptMessage("tool", o.text + last, call_id=c.id) for c, o in zip(answer.calls, outcomes, strict=True)
            ]
            prompt = replace(prompt, rounds=(*prompt.rounds, answer, *results))

    async def _round(self, number: int, calls: tuple[ToolCall, ...]) -> list[Outcome]:
        """Run one round's calls: the writes in order, then the reads concurrently."""
        outcomes: dict[int, Outcome] = {}
        reads: dict[tuple[str, str], list[int]] = {}
        for index, call in enumerate(calls):
            tool = self.toolbox.get(call.name)
            if index >= MAX_CALLS_A_ROUND:
                outcomes[index] = failure("Too many calls at once. This one was not made.")
            elif tool and tool.writes:
                outcomes[index] = await self._write(number, index, call)
            elif tool and tool.delivers and any(self._delivers(name) for name, _ in reads):
                outcomes[index] = failure("Search results are already on their way to the user.")
            else:
                reads.setdefault(_call_key(call), []).append(index)
        seconds = max(self._map_seconds, 0.2)  # What is cached or stored still answers.
        found = await asyncio.gather(*(self._read(calls[first], seconds) for first, *_ in reads.values()))
        for indexes, outcome in zip(reads.values(), found, strict=True):
            outcomes |= dict.fromkeys(indexes, outcome)
        return [outcomes[index] for index in range(len(calls))]

    async def _write(self, round_number: int, index: int, call: ToolCall) -> Outcome:
        key = f"{round_number}.{index}"

        async def record(outcome: Outcome) -> None:
            assert self.inbox_id
            await tool_journal.put(self.db, self.inbox_id, key, _OUTCOME.dump(outcome))
            if outcome.receipt and not outcome.with_reply:
                receipt = outbox.Outgoing("reply", outcome.receipt, self.channel, outcome.subject)
                await outbox.add(self.db, self.caller.user_id, receipt, self.caller.now)

        if key in self._journal:
            outcome = _OUTCOME.load(self._journal[key])
        elif earlier := self._seen.get(_call_key(call)):
            return Outcome(f"{earlier.text}\n(You made this very call before. It was not repeated.)")
        elif call.name in self._written_before_crash and str(round_number) not in self._journal:
            # Asked afresh, a model may word the same write differently.
            return failure("That was already done in this turn. Don't do it again.")
        else:
            outcome = await self.toolbox.call(
                call.name, call.arguments, self.caller, untrusted=self.untrusted, record=record
            )
        # The write may have changed the user's data, so earlier reads of it can be made again.
        self._seen = {seen: kept for seen, kept in self._seen.items() if not self._reads_own_data(seen[0])}
        return self._record_outcome(call, outcome)

    async def _read(self, call: ToolCall, map_seconds: float) -> Outcome:
        if earlier := self._seen.get(_call_key(call)):
            return earlier if earlier.error else Outcome("You made this very call before; use its result.")
        tool, started = self.toolbox.get(call.name), time.monotonic()
        located = tool is not None and tool.located
        seconds = map_seconds if located else READ_SECONDS
        outcome = await self.toolbox.call(call.name, call.arguments, self.caller, seconds=seconds)
        if located:
            self._map_seconds = min(self._map_seconds, map_seconds - (time.monotonic() - started))
        if outcome.sources and self.caller.scene:
            urls = {source.url for source in outcome.sources}
            await seen_urls.add(self.db, self.caller.user_id, urls, self.caller.now)
            scene = replace(self.caller.scene, addresses=self.caller.scene.addresses | urls)
            self.caller = replace(self.caller, scene=scene)
        return self._record_outcome(call, outcome)

    def _record_outcome(self, call: ToolCall, outcome: Outcome) -> Outcome:
        self._seen[_call_key(call)] = outcome
        tool = self.toolbox.get(call.name)
        self.untrusted |= bool(tool and tool.outside)
        self.result.located |= bool(tool and tool.located) or outcome.located
        self.result.outcomes.append((call.name, outcome))
        return outcome

    def _delivers(self, name: str) -> bool:
        tool = self.toolbox.get(name)
        return tool is not None and tool.delivers

    def _reads_own_data(self, name: str) -> bool:
        tool = self.toolbox.get(name)
        return tool is not None and not (tool.writes or tool.outside)


def _call_key(call: ToolCall) -> tuple[str, str]:
    """Return a key that is equal for repeats of the same call."""
    return call.name, json.dumps(parsed(call.arguments), sort_keys=True).casefold()
