"""Reads a replay file. It is checked whole before anything is played."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated, Self

from pydantic import AwareDatetime, ConfigDict, Field, StrictInt, ValidationError, model_validator

from core.base_model import Schema
from core.errors import Refusal, first_problem
from core.files import read_text

MAX_MEGABYTES = 50
MAX_SPAN = timedelta(days=5 * 366)


class ScriptEvent(Schema):
    model_config = ConfigDict(extra="forbid", frozen=True)

    at: AwareDatetime
    user: StrictInt | str | None = None
    say: str | None = None
    edit: bool = False
    forwarded: bool = False
    tap: Annotated[str, Field(min_length=1)] | None = None
    location: tuple[Annotated[float, Field(ge=-90, le=90)], Annotated[float, Field(ge=-180, le=180)]] | None = None
    live: bool = False
    language: Annotated[str, Field(max_length=35)] | None = None

    @model_validator(mode="after")
    def _one_event(self) -> Self:
        if sum(event is not None for event in (self.say, self.tap, self.location)) > 1:
            raise ValueError("a line has at most one of say, tap and location")
        if self.say is not None and not self.say.strip():
            raise ValueError("say is empty")
        if (self.edit or self.forwarded) and self.say is None:
            raise ValueError("edit and forwarded need a say")
        if self.live and self.location is None:
            raise ValueError("live needs a location")
        if not 1971 <= self.at.year <= 2999:
            raise ValueError("at should lie between the years 1971 and 2999")
        return self


def read_script(path: Path) -> list[tuple[int, ScriptEvent]]:
    """Return each event in the file with its line number."""
    events: list[tuple[int, ScriptEvent]] = []
    for number, line in enumerate(read_text(path, MAX_MEGABYTES).split("\n"), 1):
        if not line.strip():
            continue
        try:
            event = ScriptEvent.model_validate_json(line)
        except ValidationError as error:
            raise Refusal(f"{path}, line {number}: {first_problem(error)}") from None
        if events and event.at < events[-1][1].at:
            raise Refusal(f"{path}, line {number}: its time is earlier than that of the line before.")
        if events and event.at - events[0][1].at > MAX_SPAN:
            raise Refusal(f"{path}, line {number}: a replay can span five years at most.")
        events.append((number, event))
    if not events:
        raise Refusal(f"{path} has no events.")
    return events
