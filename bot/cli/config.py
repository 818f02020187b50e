"""`betimes config`."""

from actions import preference_values, preferences
from bot.cli.owner import owner_context
from bot.settings import Settings


async def get(settings: Settings, name: str | None) -> None:
    async with owner_context(settings, needs_zone=False) as ctx:
        values = (await preferences.show_preferences(ctx, name or "")).value
    for each, value in values.items():
        print(value if name else f"{each} {value}")


async def change(settings: Settings, name: str, text: str) -> None:
    async with owner_context(settings, needs_zone=False) as ctx:
        result = await preferences.set_preference(ctx, name, preference_values.parse(name, text))
    print(name, result.value[name])
