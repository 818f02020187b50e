"""`betimes mcp`: the owner's tools on stdio. It runs no schedule, so it is safe beside a running bot."""

import json
from contextlib import aclosing
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from agent.toolbox import failure
from bot.cli.process import as_owner
from bot.settings import Settings
from bot.wiring.components import build_components
from core.clock import SystemClock
from core.errors import StorageBusy
from core.http import Http
from core.tool import Outcome
from geo.trips.messages import credit_line
from storage import outbox, users

_INSTRUCTIONS = "The user's personal assistant. Pass times in the user's own words, such as 'tomorrow at 9'."


async def serve(settings: Settings) -> None:
    clock = SystemClock()
    async with as_owner(settings) as (db, _), aclosing(Http()) as http:
        toolbox = build_components(settings, db, http, clock).toolbox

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
            caller = settings.defaults.caller(await users.owner(db), clock.now())

            async def pass_on_question(outcome: Outcome) -> None:
                """Its buttons can be tapped only in the chat."""
                if outcome.receipt and not outcome.stored:
                    await outbox.add(db, caller.user_id, outbox.Outgoing("reply", outcome.receipt), caller.now)

            try:
                outcome = await toolbox.call(
                    params.name, json.dumps(params.arguments or {}), caller, record=pass_on_question
                )
            except StorageBusy as busy:
                outcome = failure(str(busy))
            text = types.TextContent(type="text", text=outcome.text + credit_line(outcome.credits).plain)
            return types.CallToolResult(content=[text], is_error=outcome.error is not None)

        server = Server("betimes", instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
