"""/language."""

from actions import preferences
from actions.preference_values import language_name, parse
from core import formatting
from core.errors import Gone
from core.i18n import _, languages, lazy
from core.message import Message, button, say
from handlers.turn import ButtonHandler, Command, Turn

_BASE = 36  # A button carries whole numbers, so a language's code travels as one.


async def _command(turn: Turn, argument: str) -> None:
    if argument:
        return turn.reply(await _change(turn, argument))
    await offer(turn)


async def offer(turn: Turn) -> None:
    choices = [
        button(formatting.capitalized(language_name(code)), "language", int(code, _BASE)) for code in languages()
    ]
    question = _(
        "I am speaking {language}. Which language would you like?", language=language_name(turn.caller.language)
    )
    turn.rewrite(say(question, buttons=[choices[at : at + 3] for at in range(0, len(choices), 3)]))


async def _choose(turn: Turn, number: int) -> None:
    if (code := next((each for each in languages() if int(each, _BASE) == number), None)) is None:
        raise Gone
    turn.rewrite(await _change(turn, code))


async def _change(turn: Turn, name: str) -> Message:
    changed = await preferences.set_preference(turn, "language", parse("language", name))
    text = _("From now on I'll write to you in {language}.", language=language_name(turn.caller.language))
    return say(text, buttons=[changed.receipt.choices])


COMMANDS = (Command("language", lazy("choose the language that I speak"), _command),)
BUTTONS: dict[str, ButtonHandler] = {"language": _choose}
