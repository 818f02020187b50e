"""`betimes tool`: the model's tools, by hand."""

from dataclasses import replace

from actions.context import Services
from agent.toolbox import Toolbox, failure
from bot.channels.terminal.channel import printable
from bot.cli.owner import owner_components
from bot.settings import Settings
from core.clock import SystemClock
from core.errors import Refusal, StorageBusy
from core.notification import Notification
from core.tool import Outcome
from geo.trips.messages import credit_line
from storage import outbox, users


async def list_tools(settings: Settings) -> None:
    async with owner_components(settings) as (_, toolbox):
        for tool in toolbox:
            fields = tool.arguments.model_fields
            arguments = ", ".join(name if field.is_required() else f"{name}?" for name, field in fields.items())
            print(f"{tool.name:16} ({arguments}) {tool.description}")


async def call_tool(settings: Settings, name: str, arguments: str) -> None:
    async with owner_components(settings) as (ctx, toolbox):
        outcome = await call_as_owner(ctx.services, toolbox, name, arguments)
    if outcome.error:
        raise Refusal(outcome.text)
    print(printable(outcome.text))


async def call_as_owner(services: Services, toolbox: Toolbox, name: str, arguments: str) -> Outcome:
    """Call a tool from outside the chat. A question that it asks goes to the chat, where its buttons can be tapped."""
    caller = services.defaults.caller(await users.owner(services.db), SystemClock().now())

    async def pass_on_question(outcome: Outcome) -> None:
        if outcome.receipt and not outcome.stored:
            await services.notify(caller, Notification("requested", outcome.receipt, reply_on=outbox.HOME))

    try:
        outcome = await toolbox.call(name, arguments, caller, record=pass_on_question)
    except StorageBusy as busy:
        return failure(str(busy))
    return replace(outcome, text=outcome.text + credit_line(outcome.credits).plain)
