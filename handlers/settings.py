"""/settings and /usage."""

from actions import preference_values, preferences
from actions.preference_values import PREFERENCES, in_words
from actions.timezone import zone_in_use
from actions.usage import show_usage
from core import formatting
from core.errors import Gone
from core.i18n import _, lazy
from core.message import Button, bold, button, clip, say
from handlers import language
from handlers.parsing import split_word
from handlers.turn import ButtonHandler, Command, Turn, replying

_FIRST = ("brief", "language", "clock", "quiet_hours", "proactive", "daily_nudges", "dnd")


def _back() -> Button:
    return button(_("‹ All settings"), "settings")


async def _settings(turn: Turn, argument: str) -> None:
    name, text = split_word(argument)
    if text:
        turn.reply(await preferences.set_preference(turn, name, preference_values.parse(name, text)))
    elif name:
        turn.reply(await preferences.show_preferences(turn, name))
    else:
        await _menu(turn)


async def _menu(turn: Turn) -> None:
    buttons = {
        name: button(clip(f"{each.label}: {_current(turn, name)}", 48), "setting", number)
        for number, (name, each) in enumerate(PREFERENCES.items())
    }
    shown = [*_FIRST, *(name for name in PREFERENCES if name not in _FIRST)]
    advice = _("/timezone changes it.\n\nTap a setting to see what it does, or to change it.")
    text = f"{zone_in_use(turn.caller)} {advice}"
    turn.rewrite(say(text, buttons=[[buttons[name]] for name in shown]))


async def _open(turn: Turn, number: int) -> None:
    name, preference = _numbered(number)
    if name == "language":
        return await language.offer(turn)
    choices = [
        button(formatting.capitalized(in_words(name, preference.parse(each), turn.caller)), "setting_to", number, index)
        for index, each in enumerate(preference.choices)
    ]
    text = f": {_current(turn, name)}\n{formatting.capitalized(_(preference.meaning))}."
    typed = "\n" + _("You can also type it, as in: {example}", example=f"/settings {name} {preference.choices[0]}")
    turn.rewrite(
        say(bold(_(preference.label)), text, typed, buttons=[choices[:2], choices[2:4], choices[4:], [_back()]])
    )


async def _choose(turn: Turn, number: int, index: int) -> None:
    name, preference = _numbered(number)
    if index >= len(preference.choices):
        raise Gone
    result = await preferences.set_preference(turn, name, preference_values.parse(name, preference.choices[index]))
    text = f"{preference.label}: {_current(turn, name)}"
    turn.rewrite(say(text, buttons=[[*result.receipt.choices, _back()]]))


def _current(turn: Turn, name: str) -> str:
    return in_words(name, preference_values.value_of(turn.user, turn.services.defaults, name), turn.caller)


def _numbered(number: int) -> tuple[str, preference_values.Preference]:
    if number >= len(PREFERENCES):
        raise Gone
    return list(PREFERENCES.items())[number]


BUTTONS: dict[str, ButtonHandler] = {"settings": _menu, "setting": _open, "setting_to": _choose}
COMMANDS = (
    Command("settings", lazy("the brief, the clock, quiet hours and more"), _settings),
    Command("usage", lazy("what the language model has cost"), replying(show_usage, private=True)),
)
