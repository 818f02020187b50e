"""Handles a venue or a forwarded location: a place, but not where the user is."""

from core.events import SharedPlace, TextMessage
from core.message import Text, button, clip, say
from handlers import commands
from handlers.turn import ButtonHandler, Turn

_NOT_A_POSITION = "That is a place rather than your own position, so I haven't stored it as where you are."
_STEPS_A_DEGREE = 100_000  # Buttons carry whole numbers that are not negative.


def handle(turn: Turn, place: SharedPlace) -> None:
    """Put the place in the history, so that the next message can speak of it, and offer the way there."""
    if place.point is None or not turn.can_locate:
        return turn.reply(_NOT_A_POSITION)
    lat, lon = place.point
    where = f"{lat:.5f}, {lon:.5f}"
    named = f"{clip(place.name, 200)} ({where})" if place.name else where
    turn.said, turn.located = TextMessage(f"(A place.) {named}", forwarded=True), True
    go = button("Directions", "go_to_point", *(round((each + 180) * _STEPS_A_DEGREE) for each in place.point))
    text = f"📍 {named}\n{_NOT_A_POSITION} To save it, send: /place NAME at {where}"
    turn.reply(say(Text(text, untrusted=True), buttons=[[go]]))


async def _go(turn: Turn, lat: int, lon: int) -> None:
    turn.keep_message = True
    await commands.run(turn, "go", ", ".join(f"{each / _STEPS_A_DEGREE - 180:.5f}" for each in (lat, lon)))


BUTTONS: dict[str, ButtonHandler] = {"go_to_point": _go}
