"""Turns a model server's errors into advice. Their text is never shown, since it may quote a key or a prompt."""

import json
from typing import Any

from core.model import ModelError

NOT_AN_ANSWER = "sent something that is not a model's answer. Check {url}, which usually ends in /v1"
TOO_LONG = "sent an answer that is far too long. Try another {model}"


class Failure(ModelError):
    """One attempt failed. The text follows the server's name, and {url}, {key} and {model} stand for settings."""

    def __init__(self, text: str, *, transient: bool = False, error_text: str = "", wait: float | None = None) -> None:
        super().__init__(text)
        self.transient = transient  # The same request may succeed in a moment.
        self.error_text = error_text  # The server's words in lower case, for matching only.
        self.wait = wait


def cut_off() -> Failure:
    return Failure("broke off in the middle of its answer. Look at the server's log", transient=True)


def refused(status: int, error_text: str, wait: float | None = None) -> Failure:
    """Return the Failure for an HTTP error status and its body."""
    error_text = error_text.lower()
    transient = status >= 500 or (status == 429 and "insufficient_quota" not in error_text)
    return Failure(_advice(status, error_text), transient=transient, error_text=error_text, wait=wait)


def check(event: dict[str, Any]) -> None:
    """Raise if an event holds an error. Gateways report one inside a 200, having already sent the headers."""
    if error := event.get("error"):
        code = str(error.get("code")) if isinstance(error, dict) else ""
        error_text = json.dumps(error)
        guess = (
            400
            if "invalid_request" in error_text
            else 429
            if "rate_limit" in error_text or "quota" in error_text
            else 502
        )
        raise refused(int(code) if len(code) == 3 and code.isdecimal() else guess, error_text)


def _advice(status: int, error_text: str) -> str:
    if status == 401 or (status < 500 and ("api key" in error_text or "api_key" in error_text)):
        return f"refused the key ({status}). Check {{key}}"
    if status == 402 or "insufficient_quota" in error_text:
        return f"says that the account is out of credit ({status}). Top it up, or change {{model}}"
    if status == 403:
        return "forbade the request (403). Check that {key} may use this model; a content filter can also do this"
    if status == 429:
        return "is limiting requests (429). Wait, or raise the account's limit"
    if any(words in error_text for words in ("support tool", "--jinja", "tool-call-parser")):
        return "can't use tools with this model. Set {model} to one that can (llama.cpp needs --jinja)"
    if status >= 500:
        return f"is failing ({status}). Try later, or look at the server's log"
    if "v1/responses" in error_text:
        return "needs the Responses API for this model. Set BETIMES_LLM_API to auto"
    if status == 413 or any(words in error_text for words in ("context length", "context_length", "context size")):
        return "found the prompt too long. Lower BETIMES_LLM_CONTEXT_TOKENS"
    if status == 404:
        return "has no such model or path (404). Check {model} (Ollama must pull it first) and {url}"
    if status < 400:
        return f"points to another address ({status}). Check {{url}}"
    return f"rejected the request ({status}). Check {{model}} and {{url}}"
