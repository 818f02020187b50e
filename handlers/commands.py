"""The list of chat commands, which /help and Telegram's menu are both drawn from."""

import difflib

from actions.help import NOTE_WITH_A_TIME, TOPICS, explanation, find_topic, summary, takes_plain_words, without_a_model
from agenda.goals.messages import example_goal
from core.errors import Gone, Refusal
from core.i18n import _, lazy, pgettext
from core.message import Text, bold, button, clip, compose, joined, say, styled
from handlers import (
    access,
    agenda,
    calendar,
    commitments,
    data,
    goals,
    habits,
    household,
    language,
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

MENU = ("today", "agenda", "remind", "reminders", "todo", "list", "timer", "undo", "settings", "help")  # Telegram's.


async def run(turn: Turn, name: str, argument: str) -> None:
    if name == "start":
        return await _start(turn)
    command = next((command for command in COMMANDS if command.name == name), None)
    if command is None:
        close = difflib.get_close_matches(name, [command.name for command in _open_to(turn)], n=1)
        hint = _("Did you mean /{command}?", command=close[0]) if close else _("/help lists what I can do.")
        raise Refusal(_("I don't know /{command}.", command=clip(name, 32)) + f" {hint}")
    if command.needs_geo:
        turn.require_geo()
    if command not in _open_to(turn):
        raise Refusal(_("Only this bot's owner can do that."))
    await command.run(turn, argument)


async def _start(turn: Turn) -> None:
    turn.keep_out_of_history = True  # It may have come with an invitation code.
    introduction = styled(
        "Hello, I'm {name}. I keep your reminders, turn goals into dated plans, and speak up when something is about "
        "to slip. Otherwise I keep quiet.",
        name=bold("Betimes"),
    )
    paragraphs: list[Text | str] = [introduction, "\n• ".join([_("Try one of these:"), *_examples(turn)])]
    if turn.user.access == "owner" and turn.channel != "terminal":
        paragraphs.append(_("You are this bot's owner: /invite lets other people in."))
    turn.reply(say(joined("\n\n", paragraphs)))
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
            lines.append(compose("\n\n", summary(turn, topic), "\n", " ".join(f"/{each.name}" for each in found)))
            buttons.append(button(_(topic.title), "help_topic", number))
    opening = _("Just write to me, or use a command. What would you like to do?")
    opening = opening if takes_plain_words(turn) else without_a_model()
    turn.rewrite(say(opening, *lines, buttons=[buttons[at : at + 2] for at in range(0, len(buttons), 2)]))


async def _topic(turn: Turn, number: int) -> None:
    if number >= len(TOPICS):
        raise Gone
    topic = TOPICS[number]
    lines = "".join(f"\n/{each.name} – {each.summary}" for each in _named(turn, topic.commands))
    commands = f"\n{lines}" if lines else ""
    turn.rewrite(say(explanation(turn, topic), commands, buttons=[[button(_("‹ All topics"), "help")]]))


def _named(turn: Turn, names: str) -> list[Command]:
    open_ones = {each.name: each for each in _open_to(turn)}
    return [open_ones[name] for name in names.split() if name in open_ones]


def _examples(turn: Turn) -> list[str]:
    reminder = pgettext("a user might write", "remind me tomorrow at 9 to call the dentist")
    first = reminder if takes_plain_words(turn) else _(NOTE_WITH_A_TIME)
    return [first, _("/list shopping milk, eggs, bread"), example_goal(turn.caller)]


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
    *language.COMMANDS,
    *settings.COMMANDS,
    *data.COMMANDS,
    *access.COMMANDS,
    Command("help", lazy("what I can do"), show_topic),
)


BUTTONS: dict[str, ButtonHandler] = {"help": _overview, "help_topic": _topic}
