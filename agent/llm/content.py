"""What both APIs share: tool definitions, and cleaning up a model's output."""

import json
import re
import secrets
from typing import Any

from agent.llm.failures import TOO_LONG, Failure
from core.model import ToolSpec

MAX_CHARACTERS = 100_000

_TAGS = ("think", "thinking", "thought", "reasoning", "reflection", "seed:think")
# What opens a model's thinking, and what ends it.
_THINKING = {
    **{f"<{tag}>": f"</{tag}>" for tag in _TAGS},
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|start_thinking|>": "<|end_thinking|>",
    "<|channel|>analysis": "<|channel|>final<|message|>",
    "<|channel>thought": "<channel|>",
}
_EMPTY = tuple(f"<{tag}{gap}/>" for tag in _TAGS for gap in ("", " "))
_BLOCKS = (f"{re.escape(opening)}.*?(?:{re.escape(closing)}|\\Z)" for opening, closing in _THINKING.items())
_THOUGHT = re.compile(rf"\A(?:\s*(?:{'|'.join([*_BLOCKS, *_EMPTY])}))+", re.DOTALL | re.IGNORECASE)


def without_thinking(text: str, *, growing: bool = False) -> str:
    """Return the text without the thinking that some models put first. `growing` means that more may follow."""
    if len(text) > MAX_CHARACTERS:
        raise Failure(TOO_LONG)
    for opening, closing in _THINKING.items():
        if opening not in text:  # Some templates put it in the prompt.
            text = text.split(closing, 1)[-1]
    text = _THOUGHT.sub("", text).strip()
    if growing and any(tag.startswith(text.casefold()) for tag in (*_THINKING, *_EMPTY)):
        return ""
    # JSON can carry half an emoji, which neither SQLite nor Telegram takes.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def function_spec(tool: ToolSpec) -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description, "parameters": dict(tool.parameters)}


def new_call_id() -> str:
    return f"call_{secrets.token_hex(6)}"


def arguments_text(arguments: Any) -> str:
    return (arguments if isinstance(arguments, str) else json.dumps(arguments or {})).strip() or "{}"


def replayable(arguments: str) -> str:
    """Return the arguments if they are a JSON object, else "{}". Ollama and llama.cpp refuse broken ones in history."""
    try:
        return arguments if isinstance(json.loads(arguments), dict) else "{}"
    except (ValueError, RecursionError):
        return "{}"


def token_count(usage: dict[str, Any], name: str) -> int | None:
    """Return a token count from a usage object, or None if it is missing or implausible."""
    value = usage.get(name)
    return value if isinstance(value, int) and 0 <= value < 10**9 else None
