"""Reminders in the chat: asking for one, the bot's questions about it, answering it and managing it."""

from handlers.reminders import alert_buttons, clarify, create, manage
from handlers.turn import Action

COMMANDS = (*create.COMMANDS, *manage.COMMANDS)
ACTIONS: dict[str, Action] = alert_buttons.ACTIONS | clarify.ACTIONS | manage.ACTIONS
