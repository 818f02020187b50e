"""Tidying what a model wrote, whichever API carried it."""

import json
import re
import secrets
from typing import Any

from agent.llm.failures import Failure

MAX_CHARACTERS = 100_000

_OPENINGS = ("<think>", "<thinking>", "<thought>")
_THOUGHT = re.compile(r"\A(?:\s*<(think|thinking|thought)>.*?(?:</\1>|\Z))+", re.DOTALL)


def spoken(text: str, *, growing: bool = False) -> str:
    """Without the thinking that some models put first."""
    if len(text) > MAX_CHARACTERS:
        raise Failure("sent an answer that is far too long. Try another {model}")
    if "<think>" not in text:  # Some templates put the opening tag in the prompt.
        text = text.split("</think>", 1)[-1]
    text = _THOUGHT.sub("", text).strip()
    if growing and any(tag.startswith(text) for tag in _OPENINGS):
        return ""
    # JSON can carry half an emoji, which neither SQLite nor Telegram takes.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def new_call_id() -> str:
    return f"call_{secrets.token_hex(6)}"


def arguments_text(arguments: Any) -> str:
    return (arguments if isinstance(arguments, str) else json.dumps(arguments or {})).strip() or "{}"


def replayable(arguments: str) -> str:
    """Ollama and llama.cpp refuse a history that holds broken arguments, even their own."""
    try:
        return arguments if isinstance(json.loads(arguments), dict) else "{}"
    except (ValueError, RecursionError):
        return "{}"


def count(usage: dict[str, Any], name: str) -> int | None:
    value = usage.get(name)
    return value if isinstance(value, int) and 0 <= value < 10**9 else None
