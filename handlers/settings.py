"""/settings and /usage."""

from actions import preference_values, preferences
from actions.usage import show_usage
from handlers.parsing import split_word
from handlers.turn import Command, Turn, replying


async def _settings(turn: Turn, argument: str) -> None:
    name, text = split_word(argument)
    if text:
        turn.reply(await preferences.set_preference(turn, name, preference_values.parse(name, text)))
    else:
        how = "" if name else "\n\nChange one like this: /settings quiet_hours 22:00-08:00"
        turn.reply((await preferences.show_preferences(turn, name)).text + how)


COMMANDS = (
    Command("settings", "quiet hours, and whether I may speak first", _settings),
    Command("usage", "what the language model has cost", replying(show_usage, private=True)),
)
