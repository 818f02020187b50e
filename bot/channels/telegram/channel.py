"""Sends to Telegram within its flood limits, and turns its errors into what the sender should do."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import telegram
from aiolimiter import AsyncLimiter
from cachetools import LRUCache
from telegram import LinkPreviewOptions
from telegram.constants import ChatAction
from telegram.error import BadRequest, Forbidden, InvalidToken, RetryAfter, TelegramError

from bot.channels.base import Blocked, Channel, Failed, Rejected, TryLater
from bot.channels.telegram import markup
from bot.channels.telegram.api import Api, GatewayDown, wait_asked
from core.errors import Refusal
from core.events import ButtonTap
from core.i18n import _, lazy
from core.message import Message, clip
from core.place import Place
from core.priority_lock import PriorityLock
from core.user import User
from storage import outbox
from storage.outbox import OutboxRow

log = logging.getLogger(__name__)

# Telegram allows about one message a second in a chat, with short bursts, and 30 a second in all.
# A bucket passes its burst on top of its rate, so the overall rate leaves room for that and for jitter.
CHAT_BURST = 3
OVERALL_BURST, OVERALL_PER_SECOND = 2, 27
_MAX_CHATS = 2000
_OUTAGE_ATTEMPTS = 4  # So many answers from a gateway are put down to an outage without more ado.
_TYPING_LASTS_SECONDS = 4
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_ON_ANOTHER_DISK = lazy(
    "I can't open that file: the Bot API server keeps it on its own disk. "
    "Whoever runs this bot has to let me read that server's folder, under the same path."
)


@dataclass
class _Chat:
    limiter: AsyncLimiter = field(default_factory=lambda: AsyncLimiter(CHAT_BURST, CHAT_BURST))
    blocked_until: float = 0  # Set by a 429 on a draft. The outbox handles a 429 on a message.
    preview: tuple[int, str] = (0, "")  # The id and text of the last draft shown.
    preview_at: float = 0


class TelegramChannel(Channel):
    name = "telegram"

    def __init__(self, api: Api) -> None:
        self._api = api
        self._overall = AsyncLimiter(OVERALL_BURST, OVERALL_BURST / OVERALL_PER_SECOND)
        self._chats = LRUCache[int, _Chat](_MAX_CHATS)
        self._queue = PriorityLock()
        self._has_drafts = True

    def split(self, message: Message) -> list[Message]:
        return markup.split(message)

    async def ready(self, user: User, row: OutboxRow) -> None:
        chat = self._chat(user)
        await asyncio.sleep(chat.blocked_until - time.monotonic())
        await chat.limiter.acquire()
        is_answer = row.outgoing.kind in ("reply", "edit", "delete")
        async with self._queue.held(not is_answer, row.outgoing.priority, row.id):
            await self._overall.acquire()

    async def deliver(self, user: User, row: OutboxRow, piece: Message) -> int | None:
        assert user.telegram_id is not None
        if piece.pin:
            return await self._send_pin(user.telegram_id, row.thread_id, piece.pin)
        edit_of = row.outgoing.edit_of
        try:
            return await self._send(user.telegram_id, edit_of, row.thread_id, piece)
        except RetryAfter as error:
            raise TryLater("Telegram's flood limit", wait_asked(error)) from None
        except Forbidden:
            raise Blocked from None
        except BadRequest as error:
            problem = error.message.lower()
            if edit_of is not None and "not modified" in problem:
                return edit_of
            if "chat not found" in problem:  # They have never written to this bot.
                raise Blocked from None
            if edit_of is not None:  # The message is gone, but the outcome is still worth showing.
                return await self.deliver(user, replace(row, outgoing=replace(row.outgoing, edit_of=None)), piece)
            raise Rejected(clip(error.message, 60)) from None
        except (TelegramError, LookupError, TypeError, AttributeError) as error:
            raise await self._failure(error, row.attempts) from None

    async def _send_pin(self, chat_id: int, thread_id: int | None, pin: Place) -> int | None:
        """Send a venue and return its id, or None if it failed. The text before it has a link, so it can be spared."""
        lat, lon, address = pin.point.lat, pin.point.lon, pin.address or pin.kind or str(pin.point)
        try:
            sent = await self._api.send_venue(
                chat_id, lat, lon, pin.name, address, disable_notification=True, message_thread_id=thread_id
            )
        except RetryAfter as error:
            raise TryLater("Telegram's flood limit", wait_asked(error)) from None
        except (TelegramError, LookupError, TypeError, AttributeError) as error:
            log.warning("A pin was not sent (%s)", type(error).__name__)
            return None
        return sent.message_id

    async def _failure(self, error: Exception, attempts: int = _OUTAGE_ATTEMPTS) -> Failed | TryLater:
        """Tell an outage from a failure that may be one message's own, by whether Telegram answers anything else."""
        reason = f"no good answer from Telegram ({type(error).__name__})"
        if attempts >= _OUTAGE_ATTEMPTS or not isinstance(error, GatewayDown):
            with suppress(TelegramError, LookupError, TypeError):
                await self._api.get_me()
                return Failed(reason)
        return TryLater(reason)

    async def delete(self, user: User, message_id: int) -> None:
        assert user.telegram_id is not None
        try:
            await self._api.delete_message(user.telegram_id, message_id)
        except (BadRequest, Forbidden, InvalidToken):  # It is gone already, or is over two days old.
            log.info("A message of user %d could not be deleted", user.id)
        except RetryAfter as error:
            raise TryLater("Telegram's flood limit", wait_asked(error)) from None
        except TelegramError as error:
            raise await self._failure(error) from None

    async def preview(self, user: User, draft_id: int, draft: str) -> None:
        chat, now = self._chat(user), time.monotonic()
        # A draft has a message's length limit, so show its newest part.
        draft = draft[-markup.MAX_TEXT_LENGTH // 2 :] if self._has_drafts else ""
        still_showing = chat.preview == (draft_id, draft) and now < chat.preview_at + _TYPING_LASTS_SECONDS
        spare = chat.limiter.has_capacity(2) and self._overall.has_capacity()  # A message always comes first.
        if user.telegram_id is None or still_showing or now < chat.blocked_until or not spare:
            return
        chat.preview, chat.preview_at = (draft_id, draft), now
        await self._overall.acquire()
        try:
            if draft:
                await chat.limiter.acquire()
                await self._api.send_message_draft(user.telegram_id, draft_id, draft, outbox.thread_for(user.id))
            else:
                await self._api.send_chat_action(user.telegram_id, ChatAction.TYPING, outbox.thread_for(user.id))
        except RetryAfter as error:
            chat.blocked_until = time.monotonic() + wait_asked(error)
        except (InvalidToken, BadRequest):  # The library calls an unknown method's 404 a bad token.
            self._has_drafts &= not draft
        except (TelegramError, LookupError, TypeError) as error:
            log.debug("No sign of progress was shown (%s)", type(error).__name__)

    async def download(self, file_id: str, max_bytes: int) -> bytes:
        file = None
        try:
            file = await self._api.get_file(file_id)  # The library reads a local server's file from the disk.
            if (file.file_size or 0) <= max_bytes:
                return bytes(await file.download_as_bytearray(read_timeout=60))
        except (TelegramError, LookupError, TypeError, RuntimeError) as error:
            if file and (file.file_path or "").startswith(f"{self._api.base_file_url}//"):
                raise Refusal(_(_ON_ANOTHER_DISK)) from None
            if "too big" not in str(error):
                raise Refusal(_("I couldn't fetch that from Telegram. Please send it again.")) from None
        raise Refusal(_("That is over the limit of {limit} MB.", limit=max_bytes // 2**20))

    def _chat(self, user: User) -> _Chat:
        return self._chats.setdefault(user.id, _Chat())

    async def acknowledge(self, tap: ButtonTap, toast: str) -> None:
        try:
            await self._api.answer_callback_query(tap.tap_id, clip(toast, 200) or None)
        except TelegramError as error:
            log.debug("A tap went unanswered (%s)", type(error).__name__)

    async def _send(self, chat_id: int, edit_of: int | None, thread_id: int | None, piece: Message) -> int:
        to: dict[str, Any] = {"chat_id": chat_id, "message_thread_id": thread_id}
        api, text = self._api, piece.text.plain
        entities, keyboard = markup.entities(piece.text) or None, markup.keyboard(piece)
        if piece.file:  # Each kind has a method of its own, which takes no other kind's ids.
            sent: telegram.Message = await getattr(api, f"send_{piece.file.kind}")(
                chat_id, piece.file.file_id, message_thread_id=thread_id
            )
        elif piece.picture:  # Always a new message: editing changes only words and buttons.
            sent = await api.send_photo(
                **to,
                photo=piece.picture,
                caption=text,
                caption_entities=entities,
                reply_markup=keyboard,
                filename="picture.png",
            )
        elif file := piece.document:
            sent = await api.send_document(
                **to, document=file.content, caption=text, filename=file.name, write_timeout=120
            )
        elif edit_of is None:
            sent = await api.send_message(
                **to, text=text, entities=entities, reply_markup=keyboard, link_preview_options=_NO_PREVIEW
            )
        else:
            buttons = markup.inline_keyboard(piece)
            await api.edit_message_text(
                text, chat_id, edit_of, entities=entities, reply_markup=buttons, link_preview_options=_NO_PREVIEW
            )
            return edit_of
        return sent.message_id
