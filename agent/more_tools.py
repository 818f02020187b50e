"""Keeps a first request small: the model sees the everyday tools, and asks for the others by name."""

from collections.abc import Collection, Iterable

from agent.toolbox import spec_of
from core.base_model import Schema
from core.errors import Refusal
from core.model import ToolSpec
from core.tool import AnyTool, Outcome, Tool
from core.user import Caller

_MAX_AT_ONCE = 4


class MoreToolsArguments(Schema):
    names: list[str]


class OfferedTools:
    """The tools that the model is shown in one turn. It may call any tool, shown or not."""

    def __init__(self, tools: Iterable[AnyTool], *, small_context: bool, likely: Collection[str] = ()) -> None:
        self._tools = list(tools)
        self._small_context = small_context
        self._withheld = [
            tool.name for tool in self._tools if self._is_hidden(tool) or (small_context and tool.basic_arguments)
        ]
        self._loaded = {tool.name for tool in self._tools if self._is_hidden(tool) and tool.name in likely}
        names = {"type": "array", "items": {"type": "string", "enum": self._withheld}}
        schema = {"type": "object", "properties": {"names": names}, "required": ["names"]}
        description = "Load the tools that you need."
        if small_context:
            description += " Those you have gain arguments."
        self.more_tools = Tool("more_tools", description, MoreToolsArguments, self._load, schema=schema)

    @property
    def specs(self) -> tuple[ToolSpec, ...]:
        shown = [
            spec_of(tool, tool.basic_arguments if self._small_context and tool.name not in self._loaded else None)
            for tool in self._tools
            if not self._is_hidden(tool)
        ]
        loaded = [spec_of(tool) for tool in self._tools if self._is_hidden(tool) and tool.name in self._loaded]
        return (*shown, *([spec_of(self.more_tools)] if self._withheld else []), *loaded)

    def _is_hidden(self, tool: AnyTool) -> bool:
        return tool.on_request or (tool.rare and self._small_context)

    async def _load(self, arguments: MoreToolsArguments, _: Caller) -> Outcome:
        names = set(arguments.names)
        if not 0 < len(names) <= _MAX_AT_ONCE or not names <= {tool.name for tool in self._tools}:
            raise Refusal(f"Name up to {_MAX_AT_ONCE} of: {', '.join(self._withheld)}.")
        self._loaded |= names
        return Outcome(f"You can now call: {', '.join(sorted(names))}.")
