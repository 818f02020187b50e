"""/undo, and the Undo buttons."""

from actions.undo import undo
from handlers.turn import ButtonHandler, Command, Turn


async def _command(turn: Turn, _: str) -> None:
    turn.reply(await undo(turn))


async def _button(turn: Turn, undo_id: int) -> None:
    turn.rewrite(await undo(turn, undo_id))


COMMANDS = (Command("undo", "take back the last change", _command),)
BUTTONS: dict[str, ButtonHandler] = {"undo": _button}
