"""Handles a message that holds a calendar's password, before anything else can store it or show it to a model."""

from actions import caldav, calendars
from agenda.calendar.dav.messages import HOW_TO_CONNECT
from core.errors import Refusal
from core.i18n import _, lazy
from handlers import timezone
from handlers.turn import Turn
from language.logins import connect_argument, read_login
from storage import handled_messages

_DELETED = lazy("I've deleted your message, as it seemed to hold a password.")
_DELETE_IT = lazy("Your message seems to hold a password, so please delete it. I've kept it out of our chat history.")


async def intercept(turn: Turn) -> bool:
    """Connect the account that a message gives, or say how to. Return False if the message holds no password."""
    if (said := turn.password_message) is None:
        return False
    argument = None if said.forwarded else connect_argument(said.text)
    words = said.text.split()
    if argument and (login := read_login(argument)):
        turn.reply(await caldav.connect_calendars(turn, login.server, login.user_name, login.password))
        await timezone.ask_once(turn)
    elif not said.forwarded and words[1:] and words[1].casefold() in ("add", "subscribe") and turn.caller.zone_known:
        try:  # It may be a feed's address with some words after it.
            turn.reply(await calendars.add_calendar(turn, "".join(words[2:3])))
        except Refusal as refusal:
            raise Refusal(f"{refusal}\n\n{_(HOW_TO_CONNECT)}") from None
    else:
        problem = _("I couldn't make out a server, a user name and a password in that.")
        raise Refusal(f"{problem}\n\n{_(HOW_TO_CONNECT)}")
    return True


async def conceal(turn: Turn) -> None:
    """Leave no trace of a message with a password, in the chat or in the database, however its turn has ended."""
    if turn.becomes or (said := turn.password_message) is None:
        return
    turn.keep_out_of_history = True
    deleted = turn.delete_message()
    if said.message_id is not None:
        await handled_messages.set_text(turn.db, turn.user.id, said.message_id, "")  # A checksum would help a guess.
    if turn.user.admitted:
        turn.db.scrub()
        if turn.channel != "terminal":
            turn.reply(_(_DELETED) if deleted else _(_DELETE_IT), kept=False)
