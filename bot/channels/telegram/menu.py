"""Keeps Telegram's command menu in each user's language."""

import asyncio
import logging
from collections.abc import Iterable

from telegram import BotCommand, BotCommandScopeChat
from telegram.error import BadRequest, Forbidden

from bot.channels.telegram.api import Api
from bot.channels.telegram.poller import with_retries
from core.errors import OperatorError
from core.i18n import speaking
from core.message import clip
from core.user import Defaults
from handlers.commands import COMMANDS, MENU
from storage import users
from storage.database import Database

log = logging.getLogger(__name__)

_MAX_DESCRIPTION_LENGTH = 256
_PAUSE_SECONDS = 0.1  # Messages come first under Telegram's flood limit.


async def keep_menus(api: Api, db: Database, defaults: Defaults) -> None:
    """Set the default menu and that of each chat in another language, and then follow every change of language.

    Telegram can choose a menu by the app's language, but that need not be the one that the user chose here.
    """
    changed = asyncio.Queue[int]()
    db.listen("language", changed.put_nowait)
    others = [each for each in await users.members(db) if defaults.language_of(each) != defaults.language]
    for user in (await users.owner(db), *others):  # The owner's chat may still hold a longer menu of its own.
        changed.put_nowait(user.id)
    try:
        await with_retries(lambda: api.set_my_commands(_menu(defaults.language)))
        while True:
            user = await users.get(db, await changed.get())
            if user.telegram_id:
                await _set_for_chat(api, user.telegram_id, _menu(defaults.language_of(user)))
            await asyncio.sleep(_PAUSE_SECONDS)
    except OperatorError:  # The poller reports a refused token.
        return


async def _set_for_chat(api: Api, chat_id: int, menu: Iterable[BotCommand]) -> None:
    async def attempt() -> None:
        try:
            await api.set_my_commands(list(menu), BotCommandScopeChat(chat_id))
        except (BadRequest, Forbidden):  # They have never written to the bot, or have blocked it.
            log.debug("A chat's menu was not set")

    await with_retries(attempt)


def _menu(language: str) -> list[BotCommand]:
    summaries = {each.name: each.summary for each in COMMANDS}
    with speaking(language):
        return [BotCommand(name, clip(str(summaries[name]), _MAX_DESCRIPTION_LENGTH)) for name in MENU]
