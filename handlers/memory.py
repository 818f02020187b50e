"""Keeping and finding notes, and /memory. None of it needs a model."""

import re

from actions import memory
from agenda.reminders import drafts
from agent.memory import messages
from core.errors import Gone, Refusal
from core.i18n import _, lazy
from core.message import Message, ask_to_erase, button
from handlers.parsing import split_word
from handlers.turn import ButtonHandler, Command, Turn, rewriting
from language import when
from language.keywords import keywords, word_overlap
from storage import conversations, memories


async def answer_from_notes(turn: Turn, text: str) -> bool:
    """Show the notes that have most of a question's words. Return whether any do."""
    found = await memories.matching(turn.db, turn.user.id, keywords(text), messages.PAGE)
    if fitting := [each for each in found if word_overlap(text, each.text) > 0.5]:
        turn.keep_out_of_history = True
        turn.reply(messages.listing(_("Here is what you told me."), fitting, turn.caller))
    return bool(fitting)


async def remember(turn: Turn, text: str) -> None:
    turn.reply(await memory.save_note(turn, text))
    reading = when.read(text, turn.speaker)
    if reading.schedule and reading.slots.has_clock and reading.slots.has_day and turn.caller.zone_known:
        draft = drafts.Draft((text,), reading.task, options=(when.TimeOption(reading.schedule),))
        turn.reply(await drafts.ask(turn.db, turn.caller, draft, _("Shall I remind you as well?")))


async def _memory(turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if argument.casefold() in ("clear", "forget all", "delete all"):
        turn.reply(offer_to_clear(await conversations.erasures(turn.db, turn.user.id)))
    elif verb == "edit" and (edit := re.fullmatch(r"(?s)(.+?):\s+(.+)", rest)):
        turn.reply(await memory.edit_note(turn, (await memory.find_note(turn, edit[1])).id, edit[2]))
    elif verb == "edit":
        raise Refusal(
            _("Name the note, and give its new text after a colon: /memory edit spare key: the key is with Bo")
        )
    elif argument:
        await find(turn, rest if verb in ("forget", "delete") and rest else argument)
    else:
        await show_notes(turn, 0)


def offer_to_clear(erasures: int) -> Message:
    question = _("Delete everything I remember of you, and our chat history? Reminders, goals and /attention stay.")
    return ask_to_erase(question, button(_("Yes, delete it all"), "forget_all", erasures))


async def check_nothing_erased_since(turn: Turn, erasures: int) -> None:
    """Refuse an erase button from before the last erasure, which would take data that it never asked about."""
    if await conversations.erasures(turn.db, turn.user.id) != erasures:
        raise Gone


async def show_notes(turn: Turn, page: int) -> None:
    turn.keep_out_of_history = True
    turn.rewrite(await memory.list_memories(turn, page))


async def find(turn: Turn, words: str) -> None:
    turn.keep_out_of_history = True
    turn.reply(await memory.find_memories(turn, words))


async def _forget_all(turn: Turn, erasures: int) -> None:
    await check_nothing_erased_since(turn, erasures)
    turn.rewrite(await memory.forget_all_memories(turn))


COMMANDS = (
    Command("remember", lazy("keep a note: /remember the spare key is with Ana"), remember),
    Command("memory", lazy("see and delete what I remember"), _memory),
)
BUTTONS: dict[str, ButtonHandler] = {
    "memories": show_notes,
    "forget": rewriting(memory.forget_memory, lazy("Forgotten.")),
    "forget_said": rewriting(memory.forget_message),
    "forget_all": _forget_all,
}
