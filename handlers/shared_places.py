"""Handles a venue or a forwarded location: a place, but not where the user is."""

from core.events import SharedPlace, TextMessage
from core.i18n import _, lazy
from core.message import Text, button, clip, say
from handlers import commands
from handlers.turn import ButtonHandler, Turn

_NOT_A_POSITION = lazy("That is a place rather than your own position, so I haven't stored it as where you are.")
_STEPS_A_DEGREE = 100_000  # Buttons carry whole numbers that are not negative.


def handle(turn: Turn, place: SharedPlace) -> None:
    """Put the place in the history, so that the next message can speak of it, and offer the way there."""
    if place.point is None or not turn.can_locate:
        return turn.reply(_(_NOT_A_POSITION))
    lat, lon = place.point
    where = f"{lat:.5f}, {lon:.5f}"
    named = f"{clip(place.name, 200)} ({where})" if place.name else where
    turn.said, turn.located = TextMessage(f"(A place.) {named}", forwarded=True), True
    go = button(_("Directions"), "go_to_point", *(round((each + 180) * _STEPS_A_DEGREE) for each in place.point))
    # Translators: "at" is a keyword of the command, and stays in English.
    how_to_save = _("To save it, send: /place NAME at {coordinates}", coordinates=where)
    text = f"📍 {named}\n{_NOT_A_POSITION} {how_to_save}"
    turn.reply(say(Text(text, untrusted=True), buttons=[[go]]))


async def _go(turn: Turn, lat: int, lon: int) -> None:
    turn.keep_message = True
    await commands.run(turn, "go", ", ".join(f"{each / _STEPS_A_DEGREE - 180:.5f}" for each in (lat, lon)))


BUTTONS: dict[str, ButtonHandler] = {"go_to_point": _go}
