"""/timer and /alarm."""

from actions.reminders import list_timers
from agenda.reminders.drafts import Draft
from core.errors import Refusal
from handlers.reminders.clarify import proceed
from handlers.turn import Command, Turn
from language.en.timers import read_alarm, read_timer


async def _timer(turn: Turn, words: str) -> None:
    if words.casefold() in ("", "list", "cancel", "stop"):
        return turn.reply(await list_timers(turn))
    reading = read_timer(words, turn.speaker)
    if reading is None or (reading.ask and not reading.ask.refusal):
        raise Refusal("How long should the timer run? Try /timer 5 min, or /timer 1h30 roast.")
    await proceed(turn, Draft(task=reading.task, kind="timer"), reading)


async def _alarm(turn: Turn, words: str) -> None:
    if (found := read_alarm(words, turn.speaker)) is None:
        raise Refusal("When should the alarm ring? Try /alarm 6:30am, or /alarm weekdays at 7. /reminders lists yours.")
    said, reading = found
    await proceed(turn, Draft((said,), reading.task, kind="alarm"), reading)


COMMANDS = (
    Command("timer", "start a timer, or see those running: /timer 5 min", _timer),
    Command("alarm", "set an alarm: /alarm 6:30am", _alarm),
)
