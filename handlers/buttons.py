"""Finds the handler of a tap. Button data comes from outside, so every handler looks its rows up by user."""

import inspect

from actions.undo import undo
from core.errors import Gone
from core.events import ButtonTap
from handlers import (
    access,
    agenda,
    calendar,
    commands,
    commitments,
    data,
    goals,
    habits,
    household,
    language,
    lists,
    memory,
    nudges,
    places,
    reminders,
    settings,
    shared_places,
    standing_tasks,
)
from handlers.intents import carry_out
from handlers.parsing import split_button
from handlers.turn import ButtonHandler, Turn, rewriting
from storage import epochs

BUTTONS: dict[str, ButtonHandler] = {"undo": rewriting(undo)}
for module in (
    reminders,
    goals,
    memory,
    nudges,
    places,
    calendar,
    data,
    access,
    agenda,
    commitments,
    habits,
    household,
    lists,
    settings,
    language,
    shared_places,
    commands,
    carry_out,
    standing_tasks,
):
    BUTTONS |= module.BUTTONS


async def handle(turn: Turn, tap: ButtonTap) -> None:
    stamped = turn.channel == epochs.STAMPED_CHANNEL
    current = await epochs.current_data(turn.db, turn.user.id, tap.data) if stamped else tap.data
    await run(turn, current or "")


async def run(turn: Turn, button_data: str) -> None:
    name, numbers = split_button(button_data) or ("", [])
    handler = BUTTONS.get(name)
    if handler is None or len(inspect.signature(handler).parameters) != len(numbers) + 1:
        raise Gone
    await handler(turn, *numbers)
