"""`betimes tool`: the model's tools, by hand."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from agent.toolbox import Toolbox
from bot.channels.terminal.channel import printable
from bot.cli.process import as_owner
from bot.settings import Settings
from bot.wiring.components import build_components
from core.clock import SystemClock
from core.errors import Refusal
from core.http import Http
from core.user import Caller
from geo.trips.messages import credit_line


@asynccontextmanager
async def _tools(settings: Settings) -> AsyncIterator[tuple[Toolbox, Caller]]:
    clock = SystemClock()
    async with as_owner(settings) as (db, owner), aclosing(Http()) as http:
        yield build_components(settings, db, http, clock).toolbox, settings.defaults.caller(owner, clock.now())


async def list_tools(settings: Settings) -> None:
    async with _tools(settings) as (toolbox, _):
        for tool in toolbox:
            fields = tool.arguments.model_fields
            arguments = ", ".join(name + "?" * (not field.is_required()) for name, field in fields.items())
            print(f"{tool.name:16} ({arguments}) {tool.description}")


async def call_tool(settings: Settings, name: str, arguments: str) -> None:
    async with _tools(settings) as (toolbox, caller):
        outcome = await toolbox.call(name, arguments, caller)
    text = printable(outcome.text + credit_line(outcome.credits).plain)
    if outcome.error:
        raise Refusal(text)
    print(text)
