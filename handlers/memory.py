"""Dictating a note, and /memory. None of it needs a model."""

import re

from agenda.reminders import drafts
from agent.memory import messages, service
from core import formatting
from core.errors import Refusal
from core.events import TextMessage
from core.message import Message, ask_to_erase, button, clip, say
from handlers.parsing import split_word
from handlers.turn import STALE, ButtonHandler, Command, Turn
from language import when
from language.keywords import keywords, word_overlap
from storage import conversations, history, memories

_DICTATION = re.compile(
    r"\s*(?:please\s+)?(?:(?:remember|note)\s*[:,]|remember\s+that\b(?!\s+time\b)|remember\s+(?=(?:my|our|i|i'm)\b))(.*)",
    re.IGNORECASE | re.DOTALL,
)
_FORGETTING = re.compile(
    r"\s*(?:please\s+)?forget\s+(?:that|what i (?:said|told you) about)\s+(\S.*)", re.IGNORECASE | re.DOTALL
)


async def try_dictation(turn: Turn, said: TextMessage) -> bool:
    if (found := _DICTATION.fullmatch(said.text)) and not said.text.rstrip().endswith("?"):
        await _remember(turn, found[1])
    elif (found := _FORGETTING.fullmatch(said.text)) and keywords(found[1]) and "remind" not in found[1].casefold():
        await find(turn, found[1])
    else:
        return False
    return True


async def try_question(turn: Turn, text: str) -> bool:
    """With no model: the notes that have most of a question's words."""
    if when.read(text, turn.speaker).intent != "question":
        return False
    found = await memories.matching(turn.db, turn.user.id, keywords(text), messages.PAGE)
    if fitting := [each for each in found if word_overlap(text, each.text) > 0.5]:
        turn.keep_out_of_history = True
        turn.reply(messages.listing("Here is what you told me.", fitting, turn.caller))
    return bool(fitting)


async def _remember(turn: Turn, text: str) -> None:
    if not text.strip():
        raise Refusal("What shall I remember? Try: remember that the spare key is with Ana")
    turn.reply(messages.noted(await service.note(turn.db, turn.caller, text.strip())))
    reading = when.read(text, turn.speaker)
    if reading.schedule and reading.slots.has_clock and reading.slots.has_day and turn.caller.zone_known:
        draft = drafts.Draft((text,), reading.task, options=(when.TimeOption(reading.schedule),))
        turn.reply(await drafts.ask(turn.db, turn.caller, draft, "Shall I remind you as well?"))


async def _memory(turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if argument.casefold() in ("clear", "forget all", "delete all"):
        turn.reply(offer_to_clear(await conversations.erasures(turn.db, turn.user.id)))
    elif argument:
        await find(turn, rest if verb in ("forget", "delete") and rest else argument)
    else:
        await _list(turn, 0)


def offer_to_clear(erasures: int) -> Message:
    question = "Delete everything I remember of you, and our chat history? Reminders, goals and /attention stay."
    return ask_to_erase(question, button("Yes, delete it all", "forget_all", erasures))


async def _list(turn: Turn, page: int) -> None:
    turn.keep_out_of_history = True
    total = await memories.count(turn.db, turn.user.id)
    page = max(0, min(page, (total - 1) // messages.PAGE))
    if shown := await memories.newest(turn.db, turn.user.id, messages.PAGE, page * messages.PAGE):
        heading = (
            f"I remember {formatting.count(total, 'thing')}. /memory and a word searches; /memory clear deletes all."
        )
        turn.rewrite(messages.listing(heading, shown, turn.caller, page, total))
    else:
        turn.rewrite("I have no notes or facts about you. Tell me one with “remember that …”.")


async def find(turn: Turn, words: str) -> None:
    turn.keep_out_of_history = True
    if found := await memories.matching(turn.db, turn.user.id, keywords(words), messages.PAGE):
        turn.reply(messages.listing("Here is what matches.", found, turn.caller))
    elif said := [
        line for line in await history.matching(turn.db, turn.user.id, keywords(words), 20) if line.role == "user"
    ]:
        question = f"I have no note on that, but you did write: “{clip(said[0].text, 300)}”"
        turn.reply(say(question, buttons=[[button("Delete it from my history", "forget_said", said[0].id)]]))
    else:
        turn.reply("No memory matches. /memory lists all.")


async def _forget_said(turn: Turn, line_id: int) -> None:
    if lines := [line for line in await history.after(turn.db, turn.user.id, line_id - 1, 1) if line.id == line_id]:
        await service.erase_said(turn.db, turn.user.id, lines[0].text)
        turn.rewrite("Deleted, along with the messages that repeated it.")
    else:
        turn.toast = "That is already gone."


async def _forget(turn: Turn, memory_id: int) -> None:
    if not (found := await memories.by_ids(turn.db, turn.user.id, [memory_id])):
        turn.toast = "That is already gone."
        return
    await service.erase(turn.db, turn.user.id, found[0])
    turn.toast = "Forgotten."
    rest = [[button("Show the rest", "memories", 0)]] if await memories.count(turn.db, turn.user.id) else []
    turn.rewrite(say("Forgotten, along with the messages that mentioned it.", buttons=rest))


async def _forget_all(turn: Turn, erasures: int) -> None:
    if await conversations.erasures(turn.db, turn.user.id) != erasures:
        turn.toast = STALE
        return
    await service.erase_all(turn.db, turn.user.id)
    turn.rewrite("I've forgotten it all.")


COMMANDS = (
    Command("remember", "keep a note: /remember the spare key is with Ana", _remember),
    Command("memory", "see and delete what I remember", _memory),
)
BUTTONS: dict[str, ButtonHandler] = {
    "memories": _list,
    "forget": _forget,
    "forget_said": _forget_said,
    "forget_all": _forget_all,
}
