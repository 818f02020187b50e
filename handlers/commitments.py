"""/event."""

from handlers.turn import ButtonHandler, Command

COMMANDS: tuple[Command, ...] = ()
BUTTONS: dict[str, ButtonHandler] = {}
