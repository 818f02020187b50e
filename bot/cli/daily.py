"""`betimes daily`."""

from actions import brief
from bot.cli.output import line, print_json, print_text
from bot.cli.owner import owner_context
from bot.settings import Settings


async def daily(settings: Settings, json: bool) -> None:
    async with owner_context(settings) as ctx:
        result = await brief.show_brief(ctx)
    if json:
        print_json({"date": ctx.caller.local.date().isoformat(), "text": result.text if result.value else None})
    elif result.value:
        print_text(result.receipt.text)
    else:
        line("There is nothing for today: no goals under way, and no reminders.")
