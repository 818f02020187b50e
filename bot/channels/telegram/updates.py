"""Turns Telegram's updates into events."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, get_args

from telegram import Chat, ChatMember, ExternalReplyInfo, Message, MessageEntity, MessageReactionUpdated, Update

from bot.channels.telegram import rich_text
from core.events import (
    Account,
    Attachment,
    Author,
    BlockStatus,
    ButtonTap,
    Event,
    IncomingEvent,
    LocationUpdate,
    Quote,
    SharedPlace,
    TextMessage,
    ThumbsUp,
    UnsupportedMessage,
)
from core.message import FileKind, RemoteFile

_ENDLESS = 0x7FFFFFFF
_MAX_PHOTO_PIXELS = 1600  # Models scale larger ones down anyway.
_MAX_ADDRESS_LENGTH = 2000
_PICTURES = ("image/jpeg", "image/png", "image/webp")
# What Telegram itself notes in a chat. Anything else is from the user, and is answered even if its kind is new.
_SERVICE_FIELDS = (
    "chat_background_set",
    "checklist_tasks_added",
    "checklist_tasks_done",
    "connected_website",
    "forum_topic_closed",
    "forum_topic_created",
    "forum_topic_edited",
    "forum_topic_reopened",
    "message_auto_delete_timer_changed",
    "pinned_message",
    "proximity_alert_triggered",
    "write_access_allowed",
)


def to_incoming_event(update: Update, bot_id: int, now: datetime) -> IncomingEvent | None:
    """Convert an update to an event, or to None for groups, channels and service messages."""
    chat, sender = update.effective_chat, update.effective_user
    if sender is None or (chat and chat.type != Chat.PRIVATE):
        return None
    event: Event | None = None
    at = now
    if query := update.callback_query:
        event = ButtonTap(query.data or "", query.message.message_id if query.message else None, query.id)
    elif member := update.my_chat_member:
        event = BlockStatus(blocked=member.new_chat_member.status == ChatMember.BANNED)
    elif reaction := update.message_reaction:
        event = ThumbsUp(reaction.message_id) if _adds_thumbs_up(reaction) else None
    elif message := update.message:
        event, at = _new_message(message), message.date
    elif (message := update.edited_message) and _is_own_position(message):
        event, at = _position(message, edited=True), message.edit_date or now
    elif message and _is_text(message):
        event, at = replace(_words(message), message_id=message.message_id, edited=True), message.edit_date or now
    elif message and message.caption and (file := _file(message)):  # As if the caption were a reply to its file.
        event = replace(_words(message), quote=Quote(0, "", file), message_id=message.message_id, edited=True)
        at = message.edit_date or now
    account = Account(sender.id, _clean(sender.full_name), _clean(sender.language_code or ""))
    shown = update.effective_message
    thread_id = shown.message_thread_id if shown and shown.is_topic_message else None
    return IncomingEvent(f"telegram:{bot_id}:{update.update_id}", account, at, event, thread_id) if event else None


def unreadable_event(update: Any, bot_id: int, now: datetime) -> IncomingEvent | None:
    """Convert a raw update that the library can't read, so that a message in it still gets an answer."""
    match update:
        case {"message": {"chat": {"type": "private"}, "from": {"id": int(user_id), **sender}, **message}}:
            name = " ".join(str(sender[part]) for part in ("first_name", "last_name") if part in sender)
            words, forwarded = message.get("text"), "forward_origin" in message
            event = TextMessage(_clean(words), None, forwarded) if isinstance(words, str) else UnsupportedMessage()
            return IncomingEvent(f"telegram:{bot_id}:{update['update_id']}", Account(user_id, _clean(name)), now, event)
    return None


def _adds_thumbs_up(change: MessageReactionUpdated) -> bool:
    before, after = (
        [getattr(each, "emoji", "") for each in side] for side in (change.old_reaction, change.new_reaction)
    )
    return "👍" in after and "👍" not in before


def _new_message(message: Message) -> Event | None:
    if point := message.location:
        place = SharedPlace(point=(point.latitude, point.longitude), name=_venue_name(message))
        return _position(message, edited=False) if _is_own_position(message) else place
    if attachment := _attachment(message):
        together = attachment.sent_as in (None, "video")  # Documents and recordings are each read on their own.
        album = message.media_group_id if together else None
        return replace(attachment, message_id=message.message_id, album=album or "")
    if _is_text(message) or message.caption:
        return replace(_words(message), message_id=message.message_id)
    return None if any(getattr(message, name) is not None for name in _SERVICE_FIELDS) else UnsupportedMessage()


def _venue_name(message: Message | ExternalReplyInfo) -> str:
    return _clean(", ".join(filter(None, [message.venue.title, message.venue.address]))) if message.venue else ""


def _is_text(message: Message) -> bool:
    return message.text is not None or bool(rich_text.text_of(_rich(message)))


def _rich(message: Message) -> dict[str, Any]:
    return message.to_dict().get("rich_message", {}) if message.text is None else {}


def _text(message: Message) -> str:
    return _clean(message.text or message.caption or rich_text.text_of(_rich(message)))


def _words(message: Message) -> TextMessage:
    author = _author(message)
    return TextMessage(_text(message), _quote(message), author is not None, links=_links(message), author=author)


def _author(message: Message) -> Author | None:
    if (origin := message.forward_origin) is None:
        return None
    source = next(filter(None, (getattr(origin, name, None) for name in ("sender_user", "sender_chat", "chat"))), None)
    name = (
        getattr(source, "title", None) or getattr(source, "full_name", None) or getattr(origin, "sender_user_name", "")
    )
    return Author(_clean(name), origin.date)


def _links(message: Message) -> tuple[str, ...]:
    """Return the web addresses in a message, whether they are written out or lie behind words."""
    units = (message.text or message.caption or "").encode("utf-16-le", "replace")
    found = [
        each.url or units[2 * each.offset : 2 * (each.offset + each.length)].decode("utf-16-le", "replace")
        for each in (*message.entities, *message.caption_entities)
        if each.type in (MessageEntity.TEXT_LINK, MessageEntity.URL)
    ]
    found += rich_text.links_in(_rich(message))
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
    if original is None or original.forum_topic_created:  # Every message in a topic counts as a reply to its start.
        if (outside := message.external_reply) is None:
            return None
        text = _clean(message.quote.text) if message.quote else _place(outside)
        return Quote(0, text, _file(outside))
    text = message.quote.text if message.quote else _text(original) or _place(original)
    return Quote(original.message_id, _clean(text), _file(original), _links(original))


def _place(message: Message | ExternalReplyInfo) -> str:
    """Return a quoted venue as words."""
    if (venue := message.venue) is None:
        return ""
    return f"{_venue_name(message)} ({venue.location.latitude:.5f}, {venue.location.longitude:.5f})"


def _is_own_position(message: Message) -> bool:
    return message.location is not None and not (message.venue or message.forward_origin or message.via_bot)


def _position(message: Message, *, edited: bool) -> LocationUpdate:
    location = message.location
    assert location is not None
    lat, lon, accuracy = location.latitude, location.longitude, location.horizontal_accuracy
    period = location.to_dict().get("live_period")
    if not period:  # Telegram marks the end of a share only by leaving the period out.
        return LocationUpdate(lat, lon, accuracy, "stop" if edited else "once", message_id=message.message_id)
    until = None if period == _ENDLESS else message.date + timedelta(seconds=period)
    return LocationUpdate(lat, lon, accuracy, "fix" if edited else "start", until, message_id=message.message_id)


def _clean(text: str) -> str:
    """Replace any half of a surrogate pair, which JSON can carry but the database can't store."""
    return text.encode(errors="replace").decode()
