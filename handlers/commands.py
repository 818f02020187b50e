"""The list of chat commands, which /help and Telegram's menu are both drawn from."""

import difflib

from actions.undo import undo
from core.errors import Refusal
from core.message import bold, clip, say
from handlers import (
    access,
    agenda,
    calendar,
    commitments,
    data,
    goals,
    habits,
    household,
    lists,
    memory,
    nudges,
    places,
    reminders,
    settings,
    timezone,
)
from handlers.turn import Command, Turn, replying

_EXAMPLES = """\
• remind me in 20 minutes to stretch
• remind me tomorrow at 9 to call the dentist
• /goal add Write the report by {year}-03-01"""


async def run(turn: Turn, name: str, argument: str) -> None:
    if name == "start":
        return await _start(turn)
    command = next((command for command in COMMANDS if command.name == name), None)
    if command is None:
        close = difflib.get_close_matches(name, [command.name for command in _open_to(turn)], n=1)
        hint = f"Did you mean /{close[0]}?" if close else "/help lists what I can do."
        raise Refusal(f"I don't know /{clip(name, 32)}. {hint}")
    if command.needs_geo:
        turn.require_geo()
    if command not in _open_to(turn):
        raise Refusal("Only this bot's owner can do that.")
    await command.run(turn, argument)


async def _start(turn: Turn) -> None:
    turn.keep_out_of_history = True  # It may have come with an invitation code.
    owner = turn.user.access == "owner" and turn.channel != "terminal"
    introduction = (
        ". I keep your reminders, turn goals into dated plans, and speak up when something is about to "
        f"slip. Otherwise I keep quiet.\n\nTry one of these:\n{_examples(turn)}"
    )
    for_owner = "\n\nYou are this bot's owner: /invite lets other people in." if owner else ""
    turn.reply(say("Hello, I'm ", bold("Betimes"), introduction, for_owner))
    await timezone.ask_or_confirm(turn)


async def _help(turn: Turn, _: str) -> None:
    listed = "\n".join(f"/{command.name} – {command.summary}" for command in _open_to(turn))
    turn.reply(f"Just write to me:\n{_examples(turn)}\n\n{listed}")


def _examples(turn: Turn) -> str:
    return _EXAMPLES.format(year=turn.caller.local.year + 1)


def _open_to(turn: Turn) -> list[Command]:
    return offered(owner=turn.user.access == "owner", geo=turn.services.geo is not None)


def offered(*, owner: bool, geo: bool) -> list[Command]:
    return [each for each in COMMANDS if (owner or not each.owner_only) and (geo or not each.needs_geo)]


COMMANDS = (
    *agenda.COMMANDS,
    *reminders.COMMANDS,
    *lists.COMMANDS,
    *commitments.COMMANDS,
    *habits.COMMANDS,
    *household.COMMANDS,
    *goals.COMMANDS,
    *calendar.COMMANDS,
    *places.COMMANDS,
    *memory.COMMANDS,
    *nudges.COMMANDS,
    Command("undo", "take back the last change", replying(undo)),
    *timezone.COMMANDS,
    *settings.COMMANDS,
    *data.COMMANDS,
    *access.COMMANDS,
    Command("help", "what I can do", _help),
)
