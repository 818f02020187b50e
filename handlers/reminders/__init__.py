"""Reminders in the chat: asking for one, the bot's questions about it, answering it and managing it."""

from handlers.reminders import answering, asking, managing, requesting
from handlers.turn import Action

COMMANDS = (*requesting.COMMANDS, *managing.COMMANDS)
ACTIONS: dict[str, Action] = answering.ACTIONS | asking.ACTIONS | managing.ACTIONS
