"""The list of chat commands, which /help and Telegram's menu are both drawn from."""

import difflib

from actions.help import TOPICS, explanation, find_topic, summary
from core.errors import Gone, Refusal
from core.i18n import lazy
from core.message import Text, bold, button, clip, compose, say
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
    standing_tasks,
    timezone,
)
from handlers.quotes import undo_last
from handlers.turn import ButtonHandler, Command, Turn

_EXAMPLES = """\
• remind me tomorrow at 9 to call the dentist
• /list shopping milk, eggs, bread
• /goal add Write the report by {year}-03-01"""
MENU = ("today", "agenda", "remind", "reminders", "todo", "list", "timer", "undo", "settings", "help")  # Telegram's.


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


async def show_topic(turn: Turn, words: str) -> None:
    """Reply with the help on the topic that some words name, or with the overview if none fits."""
    topic = find_topic(words)
    await (_topic(turn, TOPICS.index(topic)) if topic else _overview(turn))


async def _overview(turn: Turn) -> None:
    lines: list[Text] = []
    buttons = []
    for number, topic in enumerate(TOPICS):
        if found := _named(turn, topic.commands):
            lines.append(compose("\n\n", summary(topic), "\n", " ".join(f"/{each.name}" for each in found)))
            buttons.append(button(topic.title, "help_topic", number))
    opening = "Just write to me, or use a command. What would you like to do?"
    turn.rewrite(say(opening, *lines, buttons=[buttons[at : at + 2] for at in range(0, len(buttons), 2)]))


async def _topic(turn: Turn, number: int) -> None:
    if number >= len(TOPICS):
        raise Gone
    topic = TOPICS[number]
    lines = "".join(f"\n/{each.name} – {each.summary}" for each in _named(turn, topic.commands))
    commands = f"\n{lines}" if lines else ""
    turn.rewrite(say(explanation(turn, topic), commands, buttons=[[button("‹ All topics", "help")]]))


def _named(turn: Turn, names: str) -> list[Command]:
    open_ones = {each.name: each for each in _open_to(turn)}
    return [open_ones[name] for name in names.split() if name in open_ones]


def _examples(turn: Turn) -> str:
    return _EXAMPLES.format(year=turn.caller.local.year + 1)


def _open_to(turn: Turn) -> list[Command]:
    owner, geo = turn.user.access == "owner", turn.services.geo is not None
    return [each for each in COMMANDS if (owner or not each.owner_only) and (geo or not each.needs_geo)]


COMMANDS = (
    *agenda.COMMANDS,
    *reminders.COMMANDS,
    *standing_tasks.COMMANDS,
    *lists.COMMANDS,
    *commitments.COMMANDS,
    *habits.COMMANDS,
    *household.COMMANDS,
    *goals.COMMANDS,
    *calendar.COMMANDS,
    *places.COMMANDS,
    *memory.COMMANDS,
    *nudges.COMMANDS,
    Command("undo", lazy("take back the last change"), undo_last),
    *timezone.COMMANDS,
    *settings.COMMANDS,
    *data.COMMANDS,
    *access.COMMANDS,
    Command("help", lazy("what I can do"), show_topic),
)


BUTTONS: dict[str, ButtonHandler] = {"help": _overview, "help_topic": _topic}
