"""Fits messages to Telegram: its length limit, its entities and its keyboards."""

from collections.abc import Sequence
from dataclasses import replace

from telegram import (
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    KeyboardButton,
    MessageEntity,
    ReplyKeyboardMarkup,
    ReplyKeyboardRemove,
)

from core.i18n import _
from core.message import Message, Text

MAX_TEXT_LENGTH = 4096  # In UTF-16 units, the stricter of the two ways to count.
MAX_CAPTION_LENGTH = 1024


def split(message: Message) -> list[Message]:
    """Split a message into pieces that fit. A picture goes with the first piece, the buttons with the last.

    A file that is sent again is a piece of its own, ahead of the text, and a pin is one after it.
    """
    if message.pin:
        return [*split(replace(message, pin=None)), Message(Text(), pin=message.pin)]
    if message.file:
        return [Message(Text(), file=message.file), *split(replace(message, file=None))]
    plain, start = message.text.plain, 0
    pieces: list[Text] = []
    while start < len(plain):
        end = _piece_end(plain, start, MAX_CAPTION_LENGTH if message.picture and not pieces else MAX_TEXT_LENGTH)
        if plain[start:end].strip():
            pieces.append(message.text.cut(start, end))
        start = end
    *first, last = pieces or [Text("…")]
    head, *rest = [*map(Message, first), replace(message, text=last, picture=None, document=None)]
    return [replace(head, picture=message.picture, document=message.document), *rest]


def _piece_end(plain: str, start: int, limit: int) -> int:
    """Return where the piece from `start` should end: at a paragraph, else a line, else a space."""
    end = min(start + limit, len(plain))
    while (excess := len(plain[start:end].encode("utf-16-le")) // 2 - limit) > 0:
        end -= (excess + 1) // 2
    if end == len(plain):
        return end
    for separator in ("\n\n", "\n", " "):
        if (found := plain.rfind(separator, (start + end) // 2, end)) > 0:
            return found + len(separator)
    return end


def entities(text: Text) -> Sequence[MessageEntity]:
    found = [MessageEntity(span.style, span.start, span.end - span.start, span.url) for span in text.spans]
    return MessageEntity.adjust_message_entities_to_utf_16(text.plain, found)


def inline_keyboard(message: Message) -> InlineKeyboardMarkup | None:
    rows = [[InlineKeyboardButton(each.label, callback_data=each.data) for each in row] for row in message.buttons]
    return InlineKeyboardMarkup(rows) if rows else None


def keyboard(message: Message) -> InlineKeyboardMarkup | ReplyKeyboardMarkup | ReplyKeyboardRemove | None:
    if message.location_key == "show":
        key = KeyboardButton(_("📍 Share my location"), request_location=True)
        return ReplyKeyboardMarkup([[key]], resize_keyboard=True, one_time_keyboard=True)
    return inline_keyboard(message) or (ReplyKeyboardRemove() if message.location_key else None)
