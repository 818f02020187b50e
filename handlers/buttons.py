"""Finds the handler of a tap. Button data comes from outside, so every handler looks its rows up by user."""

import inspect

from core.events import Tapped
from handlers import access, calendar, data, goals, memory, nudges, places, reminders
from handlers.parsing import split_button
from handlers.turn import STALE, Action, Turn

ACTIONS: dict[str, Action] = (
    reminders.ACTIONS
    | goals.ACTIONS
    | memory.ACTIONS
    | nudges.ACTIONS
    | places.ACTIONS
    | calendar.ACTIONS
    | data.ACTIONS
    | access.ACTIONS
)


async def handle(turn: Turn, tapped: Tapped) -> None:
    name, numbers = split_button(tapped.data) or ("", [])
    action = ACTIONS.get(name)
    if action and len(inspect.signature(action).parameters) == len(numbers) + 1:
        await action(turn, *numbers)
    else:
        turn.toast = STALE
