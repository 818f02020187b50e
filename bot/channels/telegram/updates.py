"""Turns Telegram's updates into events."""

from datetime import datetime, timedelta

from telegram import Chat, ChatMember, Message, Update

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

_ENDLESS = 0x7FFFFFFF
_MAX_PHOTO_PIXELS = 1600  # Models scale larger ones down anyway.
_PICTURES = ("image/jpeg", "image/png", "image/webp")


def to_incoming_event(update: Update, bot_id: int, now: datetime) -> IncomingEvent | None:
    """Convert an update to an event, or to None for groups, channels, edited texts and service messages."""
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
    account = Account(sender.id, _clean(sender.full_name))
    return IncomingEvent(f"telegram:{bot_id}:{update.update_id}", account, at, event) if event else None


def _new_message(message: Message) -> Event | None:
    if message.location:
        return _position(message, edited=False) if _is_own_position(message) else SharedPlace()
    if message.text is not None:
        return TextMessage(_clean(message.text), _quote(message), forwarded=message.forward_origin is not None)
    unreadable = message.effective_attachment or message.checklist
    return _attachment(message) or (UnsupportedMessage() if unreadable else None)


def _attachment(message: Message) -> Attachment | None:
    caption = TextMessage(_clean(message.caption or ""), _quote(message), forwarded=message.forward_origin is not None)
    if sound := message.voice or message.audio or message.video_note:
        facts = sound.to_dict()
        media_type = facts.get("mime_type", "audio/ogg" if message.voice else "video/mp4")
        name, seconds = _clean(facts.get("file_name", "")), facts.get("duration", 0)
        return Attachment("voice", sound.file_id, sound.file_size or 0, name, media_type, seconds, caption)
    if message.photo:
        sizes = sorted(message.photo, key=lambda each: each.width * each.height)
        photo = [sizes[0], *(each for each in sizes if max(each.width, each.height) <= _MAX_PHOTO_PIXELS)][-1]
        return Attachment("photo", photo.file_id, photo.file_size or 0, "", "image/jpeg", 0, caption)
    if (file := message.document) and not message.animation:
        name, kind = _clean(file.file_name or ""), (file.mime_type or "").lower()
        return Attachment(
            "photo" if kind in _PICTURES else "file", file.file_id, file.file_size or 0, name, kind, 0, caption
        )
    return None


def _quote(message: Message) -> Quote | None:
    original = message.reply_to_message
    if original is None:
        return None
    text = message.quote.text if message.quote else original.text or original.caption or ""
    return Quote(original.message_id, _clean(text))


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
