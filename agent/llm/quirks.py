"""Ways in which servers differ. Each is learnt from a server's answers, since a list of models would go stale."""

from collections.abc import Set
from enum import Enum, auto


class Quirk(Enum):
    RESPONSES = auto()
    OLLAMA = auto()  # Unless told, it samples at temperature 1, at which its small models garble tool calls.
    COMPLETION_TOKENS = auto()
    NO_SCHEMA = auto()
    NO_STREAM_OPTIONS = auto()
    NO_ENCRYPTED_REASONING = auto()
    SIGNATURES = auto()
    ALWAYS_REASONS = auto()  # It refuses the effort "none".
    NO_EFFORT = auto()


_SIGNS = {
    Quirk.RESPONSES: ("v1/responses", "responses api"),
    Quirk.COMPLETION_TOKENS: ("max_completion_tokens",),
    Quirk.NO_SCHEMA: ("response_format", "json_schema", "text.format", "structured output"),
    Quirk.NO_STREAM_OPTIONS: ("stream_options",),
    Quirk.NO_ENCRYPTED_REASONING: ("encrypted content", "encrypted_content"),
    Quirk.SIGNATURES: ("thought_signature",),
}


def suggested(error_text: str) -> set[Quirk]:
    """Return the quirks that a server's error text points to."""
    found = {quirk for quirk, signs in _SIGNS.items() if any(sign in error_text for sign in signs)}
    if all(words in error_text for words in ("tools", "reasoning", "not supported")):
        found.add(Quirk.RESPONSES)
    return found


def effort(wanted: str | None, quirks: Set[Quirk]) -> str | None:
    """Return the reasoning effort to ask for: the operator's, or else the lowest that the server takes."""
    if Quirk.NO_EFFORT in quirks:
        return None
    return wanted or ("low" if Quirk.ALWAYS_REASONS in quirks else "none")


def about_effort(error_text: str, sent: str | None, *, chosen: bool) -> set[Quirk]:
    """Return the next thing to try if a server may have refused the effort. Not all of them name what they refuse."""
    named = any(sign in error_text for sign in ("reasoning", "effort", "thinking"))
    unnamed = any(sign in error_text for sign in ("unknown field", "unknown param", "unrecognized", "extra inputs"))
    if sent is None or not (named or unnamed):
        return set()
    return {Quirk.ALWAYS_REASONS if sent == "none" and not (chosen or unnamed) else Quirk.NO_EFFORT}
