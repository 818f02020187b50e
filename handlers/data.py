"""/export and /forget."""

import asyncio
import gzip
from dataclasses import replace

from actions import data
from core.errors import Gone, Refusal
from core.i18n import _, lazy, pgettext
from core.message import Document, ask_to_erase, button, say
from handlers import memory
from handlers.turn import ButtonHandler, Command, Turn
from storage import conversations, fixes

_GZIP_ABOVE_BYTES = 10 * 2**20
_TELEGRAMS_LIMIT = 50 * 2**20
_KINDS = ("locations", "memories", "everything")


async def _export(turn: Turn, _argument: str) -> None:
    turn.keep_out_of_history = True
    results = {"betimes.json": await data.export_data(turn)}
    if await fixes.latest(turn.db, turn.user.id):
        results["betimes.gpx"] = await data.export_track(turn)
    async with turn.waiting():
        for name, result in results.items():
            turn.reply(replace(result.receipt, document=await asyncio.to_thread(_file, name, result.value)))


def _file(name: str, text: str) -> Document:
    content = text.encode()
    if len(content) > _GZIP_ABOVE_BYTES:
        name, content = f"{name}.gz", gzip.compress(content, 3)
    if len(content) > _TELEGRAMS_LIMIT:
        raise Refusal(_("Even packed, your data is over Telegram's limit of 50 MB for a file."))
    return Document(name, content)


async def _forget(turn: Turn, argument: str) -> None:
    turn.keep_out_of_history = True
    word = argument.casefold().removeprefix("my ")
    word = {"all": "everything", "location": "locations", "memory": "memories"}.get(word, word)
    if word in _KINDS:
        await _ask(turn, _KINDS.index(word))
    elif word:
        await memory.find(turn, argument)
    else:
        labels = (
            pgettext("what to forget", "Locations"),
            pgettext("what to forget", "Memories"),
            pgettext("what to forget", "Everything"),
        )
        choices = [button(label, "forget_what", index) for index, label in enumerate(labels)]
        turn.reply(
            say(_("What shall I forget? I'll ask once more. /export gives you a copy first."), buttons=[choices])
        )


async def _ask(turn: Turn, index: int) -> None:
    erasures = await conversations.erasures(turn.db, turn.user.id)
    question = _(
        "Erase everything of yours: reminders, lists, goals, memories, locations, calendars, settings and our chat "
        "history? Lists that you share go too, for everyone. This can't be undone."
    )
    everything = ask_to_erase(question, button(_("Yes, erase everything"), "forget_everything", erasures))
    offers = await data.offer_to_forget_locations(turn.db, turn.user.id), memory.offer_to_clear(erasures), everything
    if index >= len(offers):
        raise Gone
    turn.rewrite(offers[index])


async def _erase_everything(turn: Turn, erasures: int) -> None:
    await memory.check_nothing_erased_since(turn, erasures)
    turn.keep_out_of_history = True
    rest = "" if turn.channel == "terminal" else " " + _("This chat's messages are Telegram's, and yours to delete.")
    turn.rewrite((await data.forget_everything(turn)).text + rest)


async def _erase_locations(turn: Turn, erasures: int) -> None:
    await memory.check_nothing_erased_since(turn, erasures)
    turn.rewrite(await data.forget_locations(turn))


async def _keep(turn: Turn) -> None:
    turn.rewrite(_("All right, nothing is erased."))


COMMANDS = (
    Command("export", lazy("all your data, as files"), _export),
    Command("forget", lazy("erase locations, memories or everything"), _forget),
)
BUTTONS: dict[str, ButtonHandler] = {
    "forget_what": _ask,
    "forget_everything": _erase_everything,
    "forget_locations": _erase_locations,
    "keep": _keep,
}
