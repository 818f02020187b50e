"""Tools and their outcomes. A tool is declared once, for the model and the command line alike."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, BeforeValidator, StringConstraints

from core.base_model import Schema
from core.message import Message, Text
from core.place import Place
from core.subject import NO_SUBJECT, Subject
from core.user import Caller

Arguments = TypeVar("Arguments", bound=BaseModel)


def _as_text(value: object) -> object:
    """Turn an integer into a string, since models write 7 for "7"."""
    return str(value) if isinstance(value, int) else value


Words = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4096), BeforeValidator(_as_text)
]


class Nothing(Schema):
    """The arguments of a tool that has none."""


@dataclass(frozen=True)
class Source:
    title: str
    url: str


@dataclass(frozen=True)
class Outcome:
    text: str  # What the model is told.
    receipt: Message | None = None  # What the user is shown, drawn from stored rows.
    about: Subject | str | None = None  # What the receipt is about. A string is read by `Subject.from_label`.
    stored: bool = False  # Something was changed, and not merely asked about.
    sources: tuple[Source, ...] = ()
    snippets: tuple[str, ...] = ()  # What a search showed of each source, in the same order.
    final: bool = False  # The receipt is the whole answer, which ends the turn and is not kept.
    private: bool = False  # The turn stays out of the history.
    credits: tuple[Text, ...] = ()  # Attributions to show with its data.
    error: str | None = None  # Why the call failed. `text` then has it after "ERROR:".
    reason: str = ""  # The same in the user's language, unless it is only advice for a model.
    content: str = ""  # What was fetched from outside, without the warning that `text` puts before it.
    located: bool = False  # It tells where the user is or was.
    needs_position: bool = False  # The user has to send their position first.
    with_reply: bool = False  # The receipt waits for the model's answer, and goes out in one message with it.
    places: tuple[Place, ...] = ()  # What it found, best first. The answer comes with a pin of one.

    @property
    def subject(self) -> Subject:
        return Subject.from_label(self.about) if isinstance(self.about, str) else self.about or NO_SUBJECT


@dataclass(frozen=True)
class Tool(Generic[Arguments]):
    """A tool's declaration. `run` raises Refusal with advice on what to do instead."""

    name: str
    description: str
    arguments: type[Arguments]
    run: Callable[[Arguments, Caller], Awaitable[Outcome]]
    writes: bool = False  # It runs inside a transaction.
    outside: bool = False  # Its result holds text by other people.
    located: bool = False  # It asks a map service, or tells where the user is.
    schema: Mapping[str, Any] | None = None  # The JSON schema of an external tool, which checks its own arguments.
    rare: bool = False  # A model with a small context has to ask for it.
    on_request: bool = False  # The model is shown only its name, until it asks for it through `more_tools`.
    # All that a model with a small context is shown, until it asks. Its docstring, if any, is then the description.
    basic_arguments: type[BaseModel] | None = None
    delivers: bool = False  # Its outcome may be final, so a turn calls just one such tool.
    # What runs instead once a turn has read outside text. A tool that deletes offers a button there.
    ask_first: Callable[[Arguments, Caller], Awaitable[Outcome]] | None = None


AnyTool = Tool[Any]
