"""Dictating a note, and /memory. None of it needs a model."""

import re

from agent.memory import book, cards
from core import wording
from core.errors import Refusal
from core.events import Said
from core.message import button, say
from core.terms import terms
from handlers.parsing import split_word
from handlers.turn import STALE, Action, Command, Turn
from storage import conversations, memories

_DICTATION = re.compile(
    r"\s*(?:please\s+)?(?:(?:remember|note)\s*:|note\s+that\b|remember\s+(?:that\b|(?!(?:to|me|when|how|what)\b)))\s*(\S.*)",
    re.IGNORECASE | re.DOTALL,
)
_FORGETTING = re.compile(
    r"\s*(?:please\s+)?forget\s+(?:that|about|what i said about)\s+(\S.*)", re.IGNORECASE | re.DOTALL
)


async def try_dictation(turn: Turn, said: Said) -> bool:
    if (found := _DICTATION.fullmatch(said.text)) and not said.text.rstrip().endswith("?"):
        await _remember(turn, found[1])
    elif (found := _FORGETTING.fullmatch(said.text)) and terms(found[1]):
        await _find(turn, found[1])
    else:
        return False
    return True


async def _remember(turn: Turn, text: str) -> None:
    if not text.strip():
        raise Refusal("What shall I remember? Try: remember that the spare key is with Ana")
    turn.reply(cards.noted(await book.note(turn.db, turn.caller, text.strip())))


async def _memory(turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if argument.casefold() in ("clear", "forget all", "delete all"):
        state = await conversations.get(turn.db, turn.user.id)
        question = "Delete everything I remember of you, and our chat history? Reminders and goals stay."
        turn.reply(say(question, buttons=[[button("Yes, delete it all", "forget_all", state.erasures)]]))
    elif argument:
        await _find(turn, rest if verb in ("forget", "delete") and rest else argument)
    else:
        await _list(turn, 0)


async def _list(turn: Turn, page: int) -> None:
    turn.off_the_record = True
    total = await memories.count(turn.db, turn.user.id)
    page = max(0, min(page, (total - 1) // cards.PAGE))
    if shown := await memories.newest(turn.db, turn.user.id, cards.PAGE, page * cards.PAGE):
        heading = f"I remember {wording.count(total, 'thing')}. /memory and a word searches; /memory clear deletes all."
        turn.rewrite(cards.listing(heading, shown, turn.caller, page, total))
    else:
        turn.rewrite("I have no notes or facts about you. Tell me one with “remember that …”.")


async def _find(turn: Turn, words: str) -> None:
    turn.off_the_record = True
    found = await memories.matching(turn.db, turn.user.id, terms(words), cards.PAGE)
    turn.reply(
        cards.listing("Here is what matches.", found, turn.caller) if found else "No memory matches. /memory lists all."
    )


async def _forget(turn: Turn, memory_id: int) -> None:
    if not (found := await memories.by_ids(turn.db, turn.user.id, [memory_id])):
        turn.toast = "That is already gone."
        return
    await book.erase(turn.db, turn.user.id, found[0])
    turn.toast = "Forgotten."
    rest = [[button("Show the rest", "memories", 0)]] if await memories.count(turn.db, turn.user.id) else []
    turn.rewrite(say("Forgotten, along with the messages that mentioned it.", buttons=rest))


async def _forget_all(turn: Turn, erasures: int) -> None:
    if (await conversations.get(turn.db, turn.user.id)).erasures != erasures:
        turn.toast = STALE
        return
    await book.erase_all(turn.db, turn.user.id)
    turn.rewrite("I've forgotten it all.")


COMMANDS = (
    Command("remember", "keep a note: /remember the spare key is with Ana", _remember),
    Command("memory", "see and delete what I remember", _memory),
)
ACTIONS: dict[str, Action] = {"memories": _list, "forget": _forget, "forget_all": _forget_all}
