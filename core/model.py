"""What the rest of Betimes knows of a language model."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from core.errors import BetimesError


class ModelError(BetimesError):
    """No usable answer came, retries included. The text is for the operator: the cause, and how to fix it.

    It never quotes a key, a prompt or an answer, so it may be logged.
    """


class CannotSee(ModelError):
    """The model does not accept pictures."""


@dataclass(frozen=True)
class Picture:
    media_type: str
    content: bytes = field(repr=False)

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.content).decode()}"


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: Mapping[str, Any]  # A JSON schema.


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON as the model wrote it, so possibly invalid.


@dataclass(frozen=True)
class PromptMessage:
    """One message of a prompt, or a model's answer."""

    role: Literal["system", "user", "assistant", "tool"]
    content: str
    calls: tuple[ToolCall, ...] = ()
    call_id: str | None = None  # The call that a "tool" entry answers.
    wire: Any = None  # The client's own JSON for an answer, so that fields it does not know go back intact.
    pictures: tuple[Picture, ...] = ()
    cut_off: bool = False  # An answer that ran into its token limit.


@dataclass(frozen=True)
class ModelRequest:
    entries: tuple[PromptMessage, ...]
    tools: tuple[ToolSpec, ...] = ()
    max_tokens: int = 4096
    schema: Mapping[str, Any] | None = None  # The JSON wanted. A hint, which a server may ignore.
    examples: tuple[PromptMessage, ...] = ()  # Turns that show a small model how to use the tools. Others go without.


@dataclass(frozen=True)
class Completion:
    entry: PromptMessage
    input_tokens: int | None = None  # None where the server does not say.
    output_tokens: int | None = None


class Model(Protocol):
    async def complete(self, request: ModelRequest, on_text: Callable[[str], None] | None = None) -> Completion:
        """Return the model's answer. With `on_text` it is streamed: each call is given all the text so far."""


class Embedder(Protocol):
    name: str  # Vectors of different names can't be compared.

    async def embed(self, texts: Sequence[str]) -> list[list[float]]: ...
