"""`betimes goal tick`: one pass of the service's work."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress

from bot.channels.base import Channel
from bot.channels.telegram.api import Api, connect
from bot.channels.telegram.channel import TelegramChannel
from bot.channels.terminal.channel import TerminalChannel
from bot.cli.output import count, line, print_json, print_text, spinner
from bot.runtime.backups import Backups
from bot.runtime.locks import claim
from bot.runtime.service import Service, open_service
from bot.settings import Settings
from core.clock import SystemClock
from core.errors import OperatorError
from core.message import Message
from core.user import User
from handlers import access
from storage import outbox, users
from storage.outbox import OutboxRow

_MAX_SECONDS = 600  # A service that is starting waits for this. What is left stays queued.
_UNSENT = "Some messages could not be sent. They are kept for the next tick; `betimes doctor` may say why."
_UNPAIRED = "Nothing can be sent to you: the bot has no owner in Telegram yet. `betimes run` prints a pairing link."
_BLOCKED = "Nothing can be sent to you until you write to the bot in Telegram and `betimes run` has seen it."

Sent = list[dict[str, str]]


class _Telegram(TelegramChannel):
    def __init__(self, api: Api, sent: Sent) -> None:
        super().__init__(api)
        self._sent = sent

    async def deliver(self, user: User, row: OutboxRow, piece: Message) -> int | None:
        message_id = await super().deliver(user, row, piece)
        # What another user is told is not for the operator's log.
        self._sent.append({"kind": row.outgoing.kind, "text": piece.text.plain if user.access == "owner" else ""})
        return message_id


class _Stdout(TerminalChannel):
    """Prints messages without their buttons, since nobody is there to choose one."""

    def __init__(self, sent: Sent, json: bool) -> None:
        super().__init__()
        self._sent, self._json = sent, json

    async def deliver(self, user: User, row: OutboxRow, piece: Message) -> int:
        if not self._json:
            print_text(piece.text)
            line("")
        self._sent.append({"kind": row.outgoing.kind, "text": piece.text.plain})
        return row.id


async def tick(settings: Settings, quiet: bool, json: bool) -> None:
    sent: Sent = []
    problem, ran = None, False
    folder = settings.data_dir
    with claim(folder, "tick") as alone, claim(folder, "schedule") if alone else nullcontext() as ours:
        if ours:
            with spinner("Seeing what is due"):
                problem, ran = await _run_once(settings, sent, json), True
            summary = f"Delivered {count(len(sent), 'message')}." if sent else "Nothing is due."
        elif alone:
            summary = "A service is running on this data folder, and it delivers what is due."
        else:
            summary = "Another tick is under way, and it delivers what is due."
    if json:
        print_json({"ran": ran, "sent": sent, "problem": problem, "summary": problem or summary})
    elif not quiet and (sent or not problem):
        line(summary)
    if problem:
        raise OperatorError(problem)


async def _run_once(settings: Settings, sent: Sent, json: bool) -> str | None:
    """Run the due work once. Return what kept messages from being sent, if anything did."""
    async with _channel(settings, sent, json) as channel, open_service(settings, SystemClock(), channel) as service:
        if settings.telegram_token:
            await access.apply_allow_list(service.db, settings.allowed_users)
        else:  # As in `betimes chat`: having blocked the bot in Telegram is no reason to keep quiet here.
            await users.set_blocked(service.db, (await users.owner(service.db)).id, False)
        await service.resume()
        service.jobs.start(lambda _: None)
        service.jobs.workers.wake("tick")
        service.jobs.workers.wake("prune")
        with suppress(TimeoutError):
            async with asyncio.timeout(_MAX_SECONDS):
                await service.wait_until_idle()
        await service.db.finish_scrubbing()
        await Backups(service.db, service.clock, settings.daily_backups).make_if_due()
        return await _problem(service, channel)


@asynccontextmanager
async def _channel(settings: Settings, sent: Sent, json: bool) -> AsyncIterator[Channel]:
    if settings.telegram_token is None:
        yield _Stdout(sent, json)
    else:
        async with connect(settings.telegram_token.get_secret_value(), settings.telegram_api_url) as api:
            yield _Telegram(api, sent)


async def _problem(service: Service, channel: Channel) -> str | None:
    owner = await users.owner(service.db)
    if not channel.reaches(owner):
        return _BLOCKED if owner.telegram_id else _UNPAIRED
    for user_id in await outbox.waiting_users(service.db):
        waiting = await outbox.first(service.db, user_id, [channel.name, outbox.HOME, outbox.DESKTOP])
        if waiting and channel.reaches(await users.get(service.db, user_id)):
            return _UNSENT
    return None
