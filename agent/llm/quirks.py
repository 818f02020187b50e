"""Ways in which servers differ. Each is learnt from a server's answers, since a list of models would go stale."""

from enum import Enum, auto


class Quirk(Enum):
    RESPONSES = auto()
    OLLAMA = auto()  # Unless told, it samples at temperature 1, at which its small models garble tool calls.
    COMPLETION_TOKENS = auto()
    NO_SCHEMA = auto()
    NO_STREAM_OPTIONS = auto()
    NO_ENCRYPTED_REASONING = auto()
    SIGNATURES = auto()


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
