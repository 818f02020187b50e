"""/visits."""

from actions import visits
from actions.data import offer_to_forget_locations
from actions.preferences import set_preference
from core.errors import Refusal
from core.i18n import _, lazy
from handlers.parsing import split_word
from handlers.turn import ButtonHandler, Command, Turn
from language.when.past import period_in


async def _visits(turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if argument.casefold() in ("forget", "clear", "delete", "forget all"):
        turn.reply(await offer_to_forget_locations(turn.db, turn.user.id))
    elif verb in ("checkin", "check-in"):
        turn.reply(await visits.check_in(turn, rest or "here"))
    elif (period := period_in(argument, turn.caller)) or not argument:
        turn.reply(await visits.list_visits(turn, period))
    else:
        # Translators: “checkin” and “forget” stay in English.
        raise Refusal(_("Try /visits, /visits yesterday, /visits last week, /visits checkin, or /visits forget."))


async def _agree(turn: Turn) -> None:
    await set_preference(turn, "name_visits", True)
    turn.reply(_("I'll name your visits from now on. “/settings name_visits off” stops that."))


COMMANDS = (Command("visits", lazy("where you have been"), _visits, needs_geo=True),)
BUTTONS: dict[str, ButtonHandler] = {"name_visits": _agree}
