"""Turns Telegram's updates into events."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import get_args

from telegram import Chat, ChatMember, ExternalReplyInfo, Message, MessageEntity, Update

from core.events import (
    Account,
    Attachment,
    BlockStatus,
    ButtonTap,
    Event,
    IncomingEvent,
    LocationUpdate,
    Quote,
    SharedPlace,
    TextMessage,
    UnsupportedMessage,
)
from core.message import FileKind, RemoteFile

_ENDLESS = 0x7FFFFFFF
_MAX_PHOTO_PIXELS = 1600  # Models scale larger ones down anyway.
_MAX_ADDRESS_LENGTH = 2000
_PICTURES = ("image/jpeg", "image/png", "image/webp")


def to_incoming_event(update: Update, bot_id: int, now: datetime) -> IncomingEvent | None:
    """Convert an update to an event, or to None for groups, channels, edited captions and service messages."""
    chat, sender = update.effective_chat, update.effective_user
    if sender is None or (chat and chat.type != Chat.PRIVATE):
        return None
    event: Event | None = None
    at = now
    if query := update.callback_query:
        event = ButtonTap(query.data or "", query.message.message_id if query.message else None, query.id)
    elif member := update.my_chat_member:
        event = BlockStatus(blocked=member.new_chat_member.status == ChatMember.BANNED)
    elif message := update.message:
        event, at = _new_message(message), message.date
    elif (message := update.edited_message) and _is_own_position(message):
        event, at = _position(message, edited=True), message.edit_date or now
    elif message and message.text is not None:
        event, at = replace(_words(message), message_id=message.message_id, edited=True), message.edit_date or now
    account = Account(sender.id, _clean(sender.full_name))
    return IncomingEvent(f"telegram:{bot_id}:{update.update_id}", account, at, event) if event else None


def _new_message(message: Message) -> Event | None:
    if message.location:
        return _position(message, edited=False) if _is_own_position(message) else SharedPlace()
    if message.text is not None:
        return replace(_words(message), message_id=message.message_id)
    unreadable = message.effective_attachment or message.checklist
    return _attachment(message) or (UnsupportedMessage() if unreadable else None)


def _words(message: Message) -> TextMessage:
    text, forwarded = _clean(message.text or message.caption or ""), message.forward_origin is not None
    return TextMessage(text, _quote(message), forwarded, links=_links(message))


def _links(message: Message) -> tuple[str, ...]:
    """Return the web addresses in a message, whether they are written out or lie behind words."""
    units = (message.text or message.caption or "").encode("utf-16-le", "replace")
    found = [
        each.url or units[2 * each.offset : 2 * (each.offset + each.length)].decode("utf-16-le", "replace")
        for each in (*message.entities, *message.caption_entities)
        if each.type in (MessageEntity.TEXT_LINK, MessageEntity.URL)
    ]
    return tuple(_clean(address) for address in found if len(address) <= _MAX_ADDRESS_LENGTH)


def _file(message: Message | ExternalReplyInfo) -> RemoteFile | None:
    if message.photo:
        return RemoteFile("photo", max(message.photo, key=lambda each: each.width * each.height).file_id)
    kinds: tuple[FileKind, ...] = ("animation", *get_args(FileKind))  # An animation is given as a document too.
    for kind in kinds:
        if file := getattr(message, kind):
            return RemoteFile(kind, file.file_id, _clean(getattr(file, "file_name", None) or ""))
    return None


def _attachment(message: Message) -> Attachment | None:
    if (remote := _file(message)) is None or remote.kind == "sticker":
        return None
    caption, sent_as = _words(message), remote.kind
    if sound := message.voice or message.audio or message.video_note:
        facts = sound.to_dict()
        media_type = facts.get("mime_type", "audio/ogg" if message.voice else "video/mp4")
        name, seconds = _clean(facts.get("file_name", "")), facts.get("duration", 0)
        return Attachment(
            "voice", sound.file_id, sound.file_size or 0, name, media_type, seconds, caption, sent_as=sent_as
        )
    if message.photo:
        sizes = sorted(message.photo, key=lambda each: each.width * each.height)
        photo = [sizes[0], *(each for each in sizes if max(each.width, each.height) <= _MAX_PHOTO_PIXELS)][-1]
        return Attachment("photo", photo.file_id, photo.file_size or 0, "", "image/jpeg", 0, caption)
    if (file := message.document) and not message.animation:
        name, kind = _clean(file.file_name or ""), (file.mime_type or "").lower()
        return Attachment(
            "photo" if kind in _PICTURES else "file",
            file.file_id,
            file.file_size or 0,
            name,
            kind,
            0,
            caption,
            sent_as=sent_as,
        )
    return Attachment("file", remote.file_id, name=remote.name, caption=caption, sent_as=sent_as)


def _quote(message: Message) -> Quote | None:
    original = message.reply_to_message
    if original is None:
        if (outside := message.external_reply) is None:
            return None
        return Quote(0, _clean(message.quote.text if message.quote else ""), _file(outside))  # From another chat.
    text = message.quote.text if message.quote else original.text or original.caption or ""
    return Quote(original.message_id, _clean(text), _file(original), _links(original))


def _is_own_position(message: Message) -> bool:
    return message.location is not None and not (message.venue or message.forward_origin or message.via_bot)


def _position(message: Message, *, edited: bool) -> LocationUpdate:
    location = message.location
    assert location is not None
    lat, lon, accuracy = location.latitude, location.longitude, location.horizontal_accuracy
    period = location.to_dict().get("live_period")
    if not period:  # Telegram marks the end of a share only by leaving the period out.
        return LocationUpdate(lat, lon, accuracy, "stop" if edited else "once")
    until = None if period == _ENDLESS else message.date + timedelta(seconds=period)
    return LocationUpdate(lat, lon, accuracy, "fix" if edited else "start", until)


def _clean(text: str) -> str:
    """Replace any half of a surrogate pair, which JSON can carry but the database can't store."""
    return text.encode(errors="replace").decode()
