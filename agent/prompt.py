"""Lays a prompt out, with what never changes first, and trims it to fit the model's context."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources

from core.model import ModelRequest, Picture, PromptMessage, ToolCall, ToolSpec

# Real tokenizers get more than this out of prose. Erring low keeps the server from cutting the prompt itself.
_BYTES_A_TOKEN = 3
_TOKENS_AN_ENTRY = 6
_TOKENS_A_PICTURE = 500
SMALL_CONTEXT = 8192
ANSWER_TOKENS = 4096  # Thinking counts against it. With no limit, OpenRouter wants credit for the longest answer.
_EARLIER, _NO_ANSWER = PromptMessage("user", "[…]"), PromptMessage("assistant", "[…]")
_GAP = "\n[…]\n"


@dataclass(frozen=True)
class Prompt:
    system: str
    message: str
    tools: tuple[ToolSpec, ...] = ()
    examples: tuple[PromptMessage, ...] = ()
    history: tuple[PromptMessage, ...] = ()
    recalled: str = ""
    rounds: tuple[PromptMessage, ...] = ()  # This turn's tool calls and their results.
    pictures: tuple[Picture, ...] = ()


@cache
def prompt_text(name: str) -> str:
    return resources.files("agent").joinpath("prompts", f"{name}.md").read_text("utf-8").strip()


@cache
def examples() -> tuple[PromptMessage, ...]:
    """Load the example exchanges. Each line has a message and its answer, and may have a call between the two."""
    entries: list[PromptMessage] = []
    for line in resources.files("agent").joinpath("prompts", "examples.jsonl").read_text("utf-8").splitlines():
        said, answer, *call = json.loads(line)
        entries.append(PromptMessage("user", said))
        if call:
            made = ToolCall(f"example{len(entries)}", call[0], json.dumps(call[1]))
            entries += [PromptMessage("assistant", "", (made,)), PromptMessage("tool", "Stored.", call_id=made.id)]
        entries.append(PromptMessage("assistant", answer))
    return tuple(entries)


def estimate_tokens(text: str) -> int:
    """Estimate the text's length in tokens. Many tokenizers spend a token on each digit."""
    digits = sum(map(text.count, "0123456789"))
    return digits + -(-(len(text.encode(errors="replace")) - digits) // _BYTES_A_TOKEN)


def head_and_tail(text: str, max_tokens: int) -> str:
    """Shorten the text to `max_tokens` by cutting out its middle."""
    if (size := estimate_tokens(text)) <= max_tokens:
        return text
    keep = len(text)
    while size > max_tokens and keep:
        keep = max(0, min(keep - 1, keep * max_tokens // size - len(_GAP)))
        size = estimate_tokens(shorter := text[: keep - keep // 3] + _GAP + text[len(text) - keep // 3 :])
    return shorter if text else text


def size_of(request: ModelRequest) -> int:
    return tools_size(request.tools) + sum(map(entry_size, (*request.entries, *request.examples)))


def entry_size(entry: PromptMessage) -> int:
    calls = sum(estimate_tokens(call.name + call.arguments) + 2 * _TOKENS_AN_ENTRY for call in entry.calls)
    return _TOKENS_AN_ENTRY + estimate_tokens(entry.content) + calls + _TOKENS_A_PICTURE * len(entry.pictures)


def fit(prompt: Prompt, anchor: str, context: int) -> ModelRequest:
    """Build a request that fits in `context` tokens.

    This turn's own texts have priority, and are cut evenly if they must be. History gets what is left, newest first.
    """
    for_answer = min(context // 7, 2048)
    system = PromptMessage("system", prompt.system)
    calls = sum(entry_size(replace(entry, content="")) for entry in prompt.rounds)
    room = context - for_answer - tools_size(prompt.tools) - entry_size(system) - calls
    room -= entry_size(PromptMessage("user", anchor)) + 4
    room -= min(
        _TOKENS_A_PICTURE * len(prompt.pictures), max(room, 0) // 2
    )  # An album must leave room for its caption.
    # A long tool result must not push out the question that it answers.
    for_last_exchange = min(sum(map(entry_size, prompt.history[-2:])), max(room, 0) // 5)
    whole = [prompt.message, prompt.recalled, *(entry.content for entry in prompt.rounds)]
    texts = _share_room(whole, room - for_last_exchange)
    message, recalled, *contents = texts
    rounds = [
        entry if entry.content == content else replace(entry, content=content, wire=None)
        for entry, content in zip(prompt.rounds, contents, strict=True)
    ]
    last = PromptMessage("user", "\n\n".join(filter(None, [anchor, recalled, message])), pictures=prompt.pictures)
    room -= sum(map(estimate_tokens, texts))
    shown = prompt.examples if context <= SMALL_CONTEXT else ()
    if (extra := sum(map(entry_size, shown))) + for_last_exchange > room:
        shown, extra = (), 0
    history = _alternating(
        _newest_that_fit(prompt.history, room - extra - entry_size(_NO_ANSWER) - entry_size(_EARLIER))
    )
    request = ModelRequest((system, *history, last, *rounds), prompt.tools, examples=shown)
    # A small server would go on past its context by forgetting the start.
    return replace(
        request, max_tokens=max(context - size_of(request), 256) if context <= SMALL_CONTEXT else ANSWER_TOKENS
    )


def _alternating(history: list[PromptMessage]) -> list[PromptMessage]:
    """Return history that starts with a user turn and ends with an answer, as strict templates demand."""
    if history and history[0].role == "assistant":
        history = [_EARLIER, *history]
    return [*history, _NO_ANSWER] if history and history[-1].role == "user" else history


def _share_room(texts: Sequence[str], room: int) -> list[str]:
    """Shorten the texts to `room` tokens in all. Short ones stay whole, and long ones share the rest equally."""
    sizes = sorted(map(estimate_tokens, texts))
    for index, size in enumerate(sizes):
        if size > (share := max(room, 0) // (len(sizes) - index)):
            return [head_and_tail(text, share) for text in texts]
        room -= size
    return list(texts)


def _newest_that_fit(history: Sequence[PromptMessage], room: int) -> list[PromptMessage]:
    kept: list[PromptMessage] = []
    for entry in reversed(history):
        room -= _TOKENS_AN_ENTRY
        if estimate_tokens(entry.content) > room and (len(kept) >= 2 or room < 40):
            break
        kept.append(replace(entry, content=head_and_tail(entry.content, room)))
        room -= estimate_tokens(kept[-1].content)
    return kept[::-1]


def tools_size(tools: Sequence[ToolSpec]) -> int:
    return sum(estimate_tokens(tool.name + tool.description + json.dumps(tool.parameters)) + 24 for tool in tools)
