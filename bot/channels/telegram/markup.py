"""Fits messages to Telegram: its length limit, its entities and its keyboards."""

from dataclasses import replace

from telegram import (
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    KeyboardButton,
    MessageEntity,
    ReplyKeyboardMarkup,
    ReplyKeyboardRemove,
)

from core.message import Message, Text

MAX_TEXT_LENGTH = 4096  # In UTF-16 units, the stricter of the two ways to count.
MAX_CAPTION_LENGTH = 1024


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def split(message: Message) -> list[Message]:
    """Cut at paragraphs, else lines, else spaces. A picture goes with the first piece, the buttons with the last."""
    plain, start = message.text.plain, 0
    pieces: list[Text] = []
    while start < len(plain):
        end = _cut(plain, start, MAX_CAPTION_LENGTH if message.picture and not pieces else MAX_TEXT_LENGTH)
        if plain[start:end].strip():
            pieces.append(message.text.cut(start, end))
        start = end
    *first, last = pieces or [Text("…")]
    head, *rest = [*map(Message, first), replace(message, text=last, picture=None, document=None)]
    return [replace(head, picture=message.picture, document=message.document), *rest]


def _cut(plain: str, start: int, longest: int) -> int:
    end = min(start + longest, len(plain))
    while (excess := units(plain[start:end]) - longest) > 0:
        end -= (excess + 1) // 2
    if end == len(plain):
        return end
    for separator in ("\n\n", "\n", " "):
        if (found := plain.rfind(separator, (start + end) // 2, end)) > 0:
            return found + len(separator)
    return end


def entities(text: Text) -> list[MessageEntity]:
    return [
        MessageEntity(span.style, units(text.plain[: span.start]), units(text.plain[span.start : span.end]), span.url)
        for span in text.spans
    ]


def inline_keyboard(message: Message) -> InlineKeyboardMarkup | None:
    rows = [[InlineKeyboardButton(each.label, callback_data=each.data) for each in row] for row in message.buttons]
    return InlineKeyboardMarkup(rows) if rows else None


def keyboard(message: Message) -> InlineKeyboardMarkup | ReplyKeyboardMarkup | ReplyKeyboardRemove | None:
    if message.location_key == "show":
        key = KeyboardButton("📍 Share my location", request_location=True)
        return ReplyKeyboardMarkup([[key]], resize_keyboard=True, one_time_keyboard=True)
    return inline_keyboard(message) or (ReplyKeyboardRemove() if message.location_key else None)
