"""/tasks, its buttons, and standing tasks that are asked for in plain words."""

from functools import partial

from actions.standing_tasks import add_task, list_tasks, set_task_status
from core.i18n import lazy
from handlers.turn import ButtonHandler, Command, Turn, replying
from language.intents import Intent
from storage.standing_tasks import Status


async def add_from_intent(turn: Turn, intent: Intent) -> None:
    turn.reply(await add_task(turn, intent.what, intent.when, intent.new))


async def _switch(status: Status, turn: Turn, task_id: int) -> None:
    turn.reply(await set_task_status(turn, task_id, status))


COMMANDS = (Command("tasks", lazy("list, pause and end standing tasks"), replying(list_tasks)),)
BUTTONS: dict[str, ButtonHandler] = {
    "standing_on": partial(_switch, "active"),
    "standing_off": partial(_switch, "paused"),
    "standing_end": partial(_switch, "ended"),
}
