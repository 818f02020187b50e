"""What a server's complaint means. Its own words are read and never repeated: they may quote a key or a prompt."""

import json
from typing import Any

from core.model import ModelError

RUBBISH = "sent something that is not a model's answer. Check {url}, which usually ends in /v1"


class Failure(ModelError):
    """One attempt failed. The text follows the server's name, and {url}, {key} and {model} stand for settings."""

    def __init__(self, text: str, *, passing: bool = False, said: str = "", wait: float | None = None) -> None:
        super().__init__(text)
        self.passing = passing  # The same request may succeed in a moment.
        self.said = said  # The server's words in lower case, for matching only.
        self.wait = wait


def cut_off() -> Failure:
    return Failure("broke off in the middle of its answer. Look at the server's log", passing=True)


def refused(status: int, said: str, wait: float | None = None) -> Failure:
    said = said.lower()
    passing = status >= 500 or (status == 429 and "insufficient_quota" not in said)
    return Failure(_meaning(status, said), passing=passing, said=said, wait=wait)


def check(event: dict[str, Any]) -> None:
    """Gateways report a provider's error inside a 200, having already sent the headers."""
    if error := event.get("error"):
        code = str(error.get("code")) if isinstance(error, dict) else ""
        said = json.dumps(error)
        guess = 400 if "invalid_request" in said else 429 if "rate_limit" in said or "quota" in said else 502
        raise refused(int(code) if len(code) == 3 and code.isdecimal() else guess, said)


def _meaning(status: int, said: str) -> str:
    if status == 401 or (status < 500 and ("api key" in said or "api_key" in said)):
        return f"refused the key ({status}). Check {{key}}"
    if status == 402 or "insufficient_quota" in said:
        return f"says that the account is out of credit ({status}). Top it up, or change {{model}}"
    if status == 403:
        return "forbade the request (403). Check that {key} may use this model; a content filter can also do this"
    if status == 429:
        return "is limiting requests (429). Wait, or raise the account's limit"
    if any(words in said for words in ("support tool", "--jinja", "tool-call-parser")):
        return "can't use tools with this model. Set {model} to one that can (llama.cpp needs --jinja)"
    if status >= 500:
        return f"is failing ({status}). Try later, or look at the server's log"
    if "v1/responses" in said:
        return "needs the Responses API for this model. Set BETIMES_LLM_API to auto"
    if status == 413 or any(words in said for words in ("context length", "context_length", "context size")):
        return "found the prompt too long. Lower BETIMES_LLM_CONTEXT_TOKENS"
    if status == 404:
        return "has no such model or path (404). Check {model} (Ollama must pull it first) and {url}"
    if status < 400:
        return f"points to another address ({status}). Check {{url}}"
    return f"rejected the request ({status}). Check {{model}} and {{url}}"
