"""`betimes chat`: the same assistant, for its owner, in the terminal."""

import sys
import uuid
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, aclosing, suppress

from bot.channels.terminal.channel import TerminalChannel
from bot.cli.stdin import piped_lines
from bot.runtime.locks import claim, is_alive, wait_for_tick
from bot.runtime.scheduler import run_scheduler
from bot.runtime.service import Service, open_service
from bot.runtime.watchdog import run_watchdog
from bot.settings import Settings
from core.clock import SystemClock
from core.errors import OperatorError
from core.events import Event, IncomingEvent, TextMessage
from storage import users

_ALONE = "Reminders appear here while this is open."
_BESIDE = "The running service delivers your reminders, so they won't appear here."
_UNPAIRED = "A service is running here. It will deliver your reminders once you have opened its pairing link."
_STOPPED = "The service has stopped, so reminders are waiting. Start it again, or reopen this chat.\n"


async def chat(settings: Settings) -> None:
    await wait_for_tick(settings.data_dir)
    async with AsyncExitStack() as stack:
        if not stack.enter_context(claim(settings.data_dir, "terminal")):
            raise OperatorError("`betimes chat` is already open in another terminal. Use that one, or close it.")
        home = stack.enter_context(claim(settings.data_dir, "schedule"))
        channel = TerminalChannel()
        service = await stack.enter_async_context(open_service(settings, SystemClock(), channel, home=home))
        owner = await users.owner(service.db)
        if home:  # Having blocked the bot in Telegram is no reason to keep quiet here.
            await users.set_blocked(service.db, owner.id, False)
        print(f"Betimes. {_ALONE if home else _BESIDE if owner.telegram_id else _UNPAIRED}", flush=True)
        print("Choose a button by its number or label. /help shows more; /quit or Ctrl-D leaves.\n", flush=True)
        await service.resume()
        if home:
            await stack.enter_async_context(run_watchdog(service, settings))
            await stack.enter_async_context(run_scheduler(service, settings.tick_seconds, settings.data_dir))
        interactive = sys.stdin.isatty() and sys.stdout.isatty()
        if interactive and not (owner.zone or settings.timezone):
            await _submit(service, TextMessage("/start"))
        await service.wait_until_idle()
        async for line in await stack.enter_async_context(aclosing(_typed() if interactive else piped_lines())):
            if line.strip().lower() in ("/quit", "/exit"):
                break
            if line.strip():
                await _submit(service, channel.choice(line) or TextMessage(line.strip()))
                channel.show_toast()
                if not (home or is_alive(settings.data_dir)):
                    print(_STOPPED, flush=True)


async def _submit(service: Service, event: Event) -> None:
    await service.lanes.accept([IncomingEvent(f"terminal:{uuid.uuid4()}", None, service.clock.now(), event)])
    await service.wait_until_idle()


async def _typed() -> AsyncGenerator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.patch_stdout import patch_stdout

    session = PromptSession[str]("> ")
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            with patch_stdout(raw=True):  # A reminder is printed above the line being typed.
                line = await session.prompt_async()
            yield line
