"""`betimes mcp`: the owner's tools on stdio. It runs no schedule, so it is safe beside a running bot."""

import json
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from bot.cli.owner import owner_components
from bot.cli.stdin import piped_lines
from bot.cli.tool import call_as_owner
from bot.settings import Settings

_INSTRUCTIONS = "The user's personal assistant. Pass the user's own time words, in English: 'tomorrow at 9'."


async def serve(settings: Settings) -> None:
    async with owner_components(settings) as (ctx, toolbox):

        async def list_tools(*_: Any) -> types.ListToolsResult:
            listed = [
                types.Tool(
                    name=spec.name,
                    description=spec.description,
                    input_schema=dict(spec.parameters),
                    annotations=types.ToolAnnotations(read_only_hint=not tool.writes),
                )
                for spec, tool in zip(toolbox.specs, toolbox, strict=True)
            ]
            return types.ListToolsResult(tools=listed)

        async def call_tool(_: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
            outcome = await call_as_owner(ctx.services, toolbox, params.name, json.dumps(params.arguments or {}))
            text = types.TextContent(type="text", text=outcome.text)
            return types.CallToolResult(content=[text], is_error=outcome.error is not None)

        server = Server("betimes", instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool)
        lines: Any = piped_lines()  # With the SDK's own reader, the process can't stop until another line comes.
        async with stdio_server(lines) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
