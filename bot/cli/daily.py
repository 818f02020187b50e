"""`betimes daily`."""

from actions import brief
from bot.cli.output import line, print_json, print_text
from bot.cli.process import owner_in_zone
from bot.settings import Settings


async def daily(settings: Settings, json: bool) -> None:
    async with owner_in_zone(settings) as (db, caller):
        message = await brief.compose(db, caller)
    if json:
        print_json({"date": caller.local.date().isoformat(), "text": message.text.plain if message else None})
    elif message:
        print_text(message.text)
    else:
        line("There is nothing for today: no goals under way, and no reminders.")
