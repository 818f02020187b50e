"""/export and /forget."""

import asyncio
import gzip
from dataclasses import replace

from core.errors import Refusal
from core.message import Document, ask_to_erase, button, say
from geo import erasure as locations
from geo.tracks import to_gpx
from handlers import memory
from handlers.turn import STALE, ButtonHandler, Command, Turn
from storage import conversations, erasure, export, fixes

_PACKED_ABOVE = 10 * 2**20
_TELEGRAMS_LIMIT = 50 * 2**20
_KINDS = ("locations", "memories", "everything")


async def _export(turn: Turn, _: str) -> None:
    turn.keep_out_of_history = True
    async with turn.waiting():
        rows, track = await export.rows_of(turn.db, turn.user.id), await fixes.list_fixes(turn.db, turn.user.id)
        files = {
            "All that I have stored of yours.": await asyncio.to_thread(
                lambda: _file("betimes.json", export.as_json(rows))
            )
        }
        if track:
            files["Your positions, as a track."] = await asyncio.to_thread(lambda: _file("betimes.gpx", to_gpx(track)))
    for caption, file in files.items():
        turn.reply(replace(say(caption), document=file))


def _file(name: str, text: str) -> Document:
    data = text.encode()
    file = Document(f"{name}.gz", gzip.compress(data, 3)) if len(data) > _PACKED_ABOVE else Document(name, data)
    if len(file.content) > _TELEGRAMS_LIMIT:
        raise Refusal("Even packed, your data is over Telegram's limit of 50 MB for a file.")
    return file


async def _forget(turn: Turn, argument: str) -> None:
    turn.keep_out_of_history = True
    word = argument.casefold().removeprefix("my ")
    word = {"all": "everything", "location": "locations", "memory": "memories"}.get(word, word)
    if word in _KINDS:
        await _ask(turn, _KINDS.index(word))
    elif word:
        await memory.find(turn, argument)
    else:
        choices = [button(kind.capitalize(), "forget_what", index) for index, kind in enumerate(_KINDS)]
        turn.reply(say("What shall I forget? I'll ask once more. /export gives you a copy first.", buttons=[choices]))


async def _ask(turn: Turn, index: int) -> None:
    erasures = await conversations.erasures(turn.db, turn.user.id)
    question = (
        "Erase everything of yours: reminders, goals, memories, locations, calendars, settings and our chat history? "
        "This can't be undone."
    )
    everything = ask_to_erase(question, button("Yes, erase everything", "forget_everything", erasures))
    offers = await locations.offer(turn.db, turn.user.id), memory.offer_to_clear(erasures), everything
    if index < len(offers):
        turn.rewrite(offers[index])
    else:
        turn.toast = STALE


async def _everything(turn: Turn, erasures: int) -> None:
    if await conversations.erasures(turn.db, turn.user.id) != erasures:
        turn.toast = STALE
        return
    turn.keep_out_of_history = True
    await erase(turn, turn.user.id)
    rest = "" if turn.channel == "terminal" else " This chat's messages are Telegram's, and yours to delete."
    turn.rewrite(f"I've erased everything of yours.{rest}")


async def erase(turn: Turn, user_id: int) -> None:
    await erasure.everything(turn.db, user_id)
    if turn.context.geo:
        turn.context.geo.maps.forget()


async def _keep(turn: Turn) -> None:
    turn.rewrite("All right, nothing is erased.")


COMMANDS = (
    Command("export", "all your data, as files", _export),
    Command("forget", "erase locations, memories or everything", _forget),
)
BUTTONS: dict[str, ButtonHandler] = {"forget_what": _ask, "forget_everything": _everything, "keep": _keep}
