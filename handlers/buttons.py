"""Finds the handler of a tap. Button data comes from outside, so every handler looks its rows up by user."""

import inspect

from core.events import ButtonTap
from handlers import access, calendar, data, goals, memory, nudges, places, reminders
from handlers.parsing import split_button
from handlers.turn import STALE, ButtonHandler, Turn

BUTTONS: dict[str, ButtonHandler] = (
    reminders.BUTTONS
    | goals.BUTTONS
    | memory.BUTTONS
    | nudges.BUTTONS
    | places.BUTTONS
    | calendar.BUTTONS
    | data.BUTTONS
    | access.BUTTONS
)


async def handle(turn: Turn, tapped: ButtonTap) -> None:
    name, numbers = split_button(tapped.data) or ("", [])
    action = BUTTONS.get(name)
    if action and len(inspect.signature(action).parameters) == len(numbers) + 1:
        await action(turn, *numbers)
    else:
        turn.toast = STALE
