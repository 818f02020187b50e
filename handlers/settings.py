"""/settings."""

from actions import preferences
from handlers.parsing import split_word
from handlers.turn import Command, Turn


async def _settings(turn: Turn, argument: str) -> None:
    name, value = split_word(argument)
    if value:
        turn.user = await preferences.change(turn.db, turn.user, name, value, turn.caller)
    if name:
        turn.reply(_line(turn, name))
    else:
        lines = "\n".join(_line(turn, name) for name in preferences.PREFERENCES)
        turn.reply(f"{lines}\n\nChange one like this: /settings quiet_hours 22:00-08:00")


def _line(turn: Turn, name: str) -> str:
    value = preferences.shown(turn.user, turn.context.defaults, name)
    return f"{name}: {value} ({preferences.PREFERENCES[name].meaning})"


COMMANDS = (Command("settings", "quiet hours, and whether I may speak first", _settings),)
