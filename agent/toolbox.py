"""Holds the tools, validates and runs calls to them, and turns failures into advice for the model."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError

from agent.prompt import head_and_tail
from core.errors import ModelAdvice, PositionNeeded, Refusal, StorageBusy, first_problem
from core.i18n import ENGLISH, _
from core.message import clip
from core.model import ToolSpec
from core.tool import AnyTool, Outcome
from core.user import Caller
from storage.database import Database

log = logging.getLogger(__name__)

MAX_RESULT_TOKENS = 3000
READ_SECONDS = 30


class Toolbox:
    def __init__(self, db: Database, tools: Iterable[AnyTool]) -> None:
        self._db = db
        self._tools = {tool.name: tool for tool in tools}

    def __iter__(self) -> Iterator[AnyTool]:
        return iter(self._tools.values())

    def get(self, name: str) -> AnyTool | None:
        return self._tools.get(name)

    @property
    def specs(self) -> tuple[ToolSpec, ...]:
        return tuple(map(spec_of, self))

    async def call(
        self,
        name: str,
        arguments: str,
        caller: Caller,
        *,
        untrusted: bool = False,
        seconds: float = READ_SECONDS,
        record: Callable[[Outcome], Awaitable[None]] | None = None,
    ) -> Outcome:
        """Run a tool and return its outcome. A failure becomes an error outcome; only StorageBusy is raised.

        `record` commits together with a write. An `untrusted` call comes after outside text was read, so it may delete
        nothing without asking.
        """
        tool = self._tools.get(name)
        if tool is None:
            return failure(f"There is no tool called {clip(name, 40)}. There are: {', '.join(self._tools)}.")
        try:
            values = tool.arguments.model_validate(parsed(arguments))
        except ValidationError as error:
            wanted = ", ".join(tool.arguments.model_fields) or "no keys"
            return failure(f"Bad arguments ({first_problem(error)}) Call {name} again with a JSON object of: {wanted}.")
        run = tool.ask_first if untrusted and tool.ask_first else tool.run
        try:
            async with self._db.transaction() if tool.writes else asyncio.timeout(seconds):
                outcome = await run(values, caller)
                if tool.writes and record:
                    await record(outcome)
        except StorageBusy:
            raise
        except ModelAdvice as mistake:
            return failure(str(mistake))
        except Refusal as refusal:
            hint = " (Times must be given in English.)" if _may_be_untranslated(values, caller) else ""
            return replace(
                failure(f"{refusal}{hint}", str(refusal)), needs_position=isinstance(refusal, PositionNeeded)
            )
        except TimeoutError:
            return failure(f"{name} took too long. Answer without it, and say so.", _("The look-up took too long."))
        except Exception:
            log.exception("The tool %s failed", name)
            advice = f"{name} failed. Don't try it again; tell the user that it didn't work."
            return failure(advice, _("Something went wrong on my side."))
        return replace(outcome, text=head_and_tail(outcome.text, MAX_RESULT_TOKENS))


def _may_be_untranslated(values: BaseModel, caller: Caller) -> bool:
    """Whether a model passed time words for someone who speaks another language."""
    gave_a_time = any(getattr(values, name, None) for name in ("when", "until", "deadline"))
    return gave_a_time and caller.scene is not None and caller.own_language != ENGLISH


def spec_of(tool: AnyTool, arguments: type[BaseModel] | None = None) -> ToolSpec:
    shown: type[BaseModel] = arguments or tool.arguments
    description = (arguments and arguments.__doc__) or tool.description
    return ToolSpec(tool.name, description, tool.schema or _minimal_schema(shown))


def failure(advice: str, for_user: str = "") -> Outcome:
    """Return a failed call's outcome. `for_user` is its error, where the advice would make sense only to a model."""
    return Outcome(f"ERROR: {advice}", error=for_user or advice, reason=for_user)


def parsed(arguments: str) -> object:
    """Parse a call's JSON arguments, dropping nulls. Models write null for an omitted one, and "" for none."""
    try:
        values = json.loads(arguments.strip() or "{}")
    except (ValueError, RecursionError):
        return arguments
    if isinstance(values, dict):
        return {key: value for key, value in values.items() if value is not None}
    return values or {}


@cache
def _minimal_schema(arguments: type[BaseModel]) -> dict[str, Any]:
    """Return the parts of a schema that a model needs. Limits are left out, and explained if they are broken."""
    schema, wanted = arguments.model_json_schema(), ("type", "description", "enum", "items")
    properties = {
        name: {key: value for key, value in {**field.get("anyOf", [{}])[0], **field}.items() if key in wanted}
        for name, field in schema.get("properties", {}).items()
    }
    required = {"required": schema["required"]} if "required" in schema else {}
    return {"type": "object", "properties": properties, **required}
