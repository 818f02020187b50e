"""Reminders in the chat: asking for one, the bot's questions about it, answering it and managing it."""

from handlers.reminders import alert_buttons, clarify, create, manage, pauses, ticks, timers
from handlers.turn import ButtonHandler

COMMANDS = (*create.COMMANDS, *manage.COMMANDS, *ticks.COMMANDS, *timers.COMMANDS)
BUTTONS: dict[str, ButtonHandler] = (
    alert_buttons.BUTTONS | clarify.BUTTONS | manage.BUTTONS | pauses.BUTTONS | ticks.BUTTONS
)
