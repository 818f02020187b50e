"""/why and /diary."""

from actions import preference_values, preferences
from core.i18n import _, lazy
from handlers.turn import Command, Turn, replying
from proactive.explain import explain_nudges, show_diary


async def _diary(turn: Turn, argument: str) -> None:
    turn.keep_out_of_history = True
    if not argument:
        return turn.reply(await show_diary(turn))
    await preferences.set_preference(turn, "diary", preference_values.parse("diary", argument))
    turn.reply(_("The diary is on.") if turn.user.preferences.diary else _("The diary is off."))


COMMANDS = (
    Command("why", lazy("why I last spoke first, and what I held back"), replying(explain_nudges, private=True)),
    Command("diary", lazy("what I noted while you were away"), _diary),
)
