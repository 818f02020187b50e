"""Goals in the chat: their commands and their buttons."""

from handlers.goals.buttons import BUTTONS
from handlers.goals.commands import COMMANDS

__all__ = ["BUTTONS", "COMMANDS"]
