"""`betimes run`: the service on Telegram."""

import asyncio
import logging

from actions.people import new_link
from bot.channels.telegram.api import Api, connect
from bot.channels.telegram.channel import TelegramChannel
from bot.channels.telegram.menu import keep_menus
from bot.channels.telegram.poller import poll_for_ever, with_retries
from bot.runtime.locks import claim, wait_for_tick
from bot.runtime.scheduler import run_scheduler
from bot.runtime.service import Service, open_service
from bot.runtime.watchdog import run_watchdog
from bot.settings import Settings
from core.clock import SystemClock
from core.errors import OperatorError
from core.proxy import require_usable_proxy
from handlers import access
from storage import epochs, meta, users

log = logging.getLogger(__name__)


async def run(settings: Settings) -> None:
    if settings.telegram_token is None:
        raise OperatorError("There is no Telegram token yet. `betimes setup` asks for one; `betimes chat` needs none.")
    require_usable_proxy(settings.telegram_api_url)
    await wait_for_tick(settings.data_dir)
    with claim(settings.data_dir, "schedule") as ours:
        if not ours:
            raise OperatorError(
                f"Another Betimes is already running on {settings.data_dir} (`betimes run`, or an open "
                "`betimes chat`). Stop it first, or set another BETIMES_DATA_DIR."
            )
        async with (
            connect(settings.telegram_token.get_secret_value(), settings.telegram_api_url) as api,
            open_service(settings, SystemClock(), TelegramChannel(api)) as service,
        ):
            for user in await access.apply_allow_list(service.db, settings.allowed_users):
                log.warning("%s is on the allow-list but was removed; /invite lets them back in.", user.telegram_id)
            await epochs.use_bot(service.db, api.token.partition(":")[0])
            await service.resume()
            async with (
                run_watchdog(service, settings),
                run_scheduler(service, settings.tick_seconds, settings.data_dir),
            ):
                await _serve(api, service, settings)


async def _serve(api: Api, service: Service, settings: Settings) -> None:
    me = await with_retries(api.get_me)
    await with_retries(api.delete_webhook)
    username = me.username or ""
    await with_retries(lambda: meta.put(service.db, meta.BOT_USERNAME, username))
    log.info("Running as @%s.", username)
    owner = await users.owner(service.db)
    if owner.telegram_id is None:
        link = await new_link(service.db, username, "owner")
        print(f"To become this bot's owner, open this link. It works once; keep it to yourself.\n{link}", flush=True)
    menu = asyncio.create_task(keep_menus(api, service.db, settings.defaults))
    try:
        await poll_for_ever(api, me.id, service)
    finally:
        menu.cancel()
