"""The other end of the stand-in Bot API: what a person does in Telegram, and what they see."""

from __future__ import annotations

import re
import time
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from tests.standins.bot_api_rules import Json, png_size, utf16_length

if TYPE_CHECKING:
    from tests.standins.bot_api import BotApi

DEADLINE = 30.0  # generous: only a failing test waits this long

When = datetime | float | None


@dataclass
class Message:
    """A message from the bot. Edits change it in place."""

    chat_id: int
    message_id: int
    text: str
    entities: list[Json]
    markup: Json
    at: float  # Unix time of arrival
    edits: int = 0
    photo: bytes | None = field(default=None, repr=False)  # `text` is then its caption
    document: bytes | None = field(default=None, repr=False)
    venue: tuple[str, float, float] | None = None
    thread_id: int | None = None
    file: tuple[str, str] | None = None  # the kind and id of a file that was sent again

    @property
    def buttons(self) -> dict[str, str]:
        """Inline buttons, as label -> callback data."""
        rows = self.markup.get("inline_keyboard", [])
        return {button["text"]: button.get("callback_data", "") for row in rows for button in row}

    def data_of(self, label: str) -> str:
        for text, data in self.buttons.items():
            if label.lower() in text.lower():
                return data
        raise AssertionError(f"no {label!r} button on {self}")

    def as_json(self, bot: Json) -> Json:
        chat = {"id": self.chat_id, "type": "private" if self.chat_id > 0 else "group"}
        wire = {"message_id": self.message_id, "date": int(self.at), "chat": chat, "from": bot}
        wire["caption" if self.photo else "text"] = self.text
        if self.photo:
            width, height = png_size(self.photo)
            name = f"photo-{self.message_id}"
            wire["photo"] = [{"file_id": name, "file_unique_id": name, "width": width, "height": height}]
        if self.entities:
            wire["caption_entities" if self.photo else "entities"] = self.entities
        if self.buttons:
            wire["reply_markup"] = self.markup
        return wire


@dataclass
class Tap:
    id: str
    at: float = field(default_factory=time.monotonic)
    answer: str | None = None  # the toast; empty for a silent answer


def _unix(when: When) -> int:
    if isinstance(when, datetime):
        return int(when.timestamp())
    return int(time.time() if when is None else when)


class User:
    """A person with a private chat. The waits block: from async code, use `asyncio.to_thread`."""

    def __init__(self, api: BotApi, user_id: int, name: str) -> None:
        self.id = user_id
        self.messages: list[Message] = []
        self.keyboard: list[list[Json | str]] | None = None  # the reply keyboard on show
        self.blocked = False
        self._api = api
        self._profile = {"id": user_id, "is_bot": False, "first_name": name, "language_code": "en"}
        self._chat = {"id": user_id, "type": "private", "first_name": name}
        self._read = 0
        self._live: Json | None = None

    def set_app_language(self, tag: str) -> None:
        self._profile["language_code"] = tag

    def say(
        self,
        text: str,
        *,
        date: When = None,
        reply_to: Message | Json | None = None,
        forwarded: bool = False,
        group: int | None = None,
    ) -> Json:
        """Send a text. `group` is a negative chat id."""
        content = self._text(text)
        if reply_to:
            content["reply_to_message"] = reply_to if isinstance(reply_to, dict) else reply_to.as_json(self._api.me)
        if group:
            content["chat"] = {"id": group, "type": "group", "title": "A group"}
        return self.send(content, date=date, forwarded=forwarded)

    def edit(self, message: Json, text: str, *, date: When = None) -> None:
        """Change a text that `say` returned."""
        kept = {key: value for key, value in message.items() if key != "entities"}
        self._api.push("edited_message", kept | self._text(text) | {"edit_date": _unix(date)})

    def location(self, lat: float, lon: float, *, date: When = None, forwarded: bool = False) -> Json:
        return self.send({"location": {"latitude": lat, "longitude": lon}}, date=date, forwarded=forwarded)

    def venue(self, lat: float, lon: float, title: str = "A café", *, date: When = None) -> Json:
        point = {"latitude": lat, "longitude": lon}
        venue = {"location": point, "title": title, "address": "1 High Street"}
        return self.send({"location": point, "venue": venue}, date=date)

    def live_start(self, lat: float, lon: float, *, period: int = 3600, date: When = None) -> Json:
        point = {"latitude": lat, "longitude": lon, "live_period": period}
        self._live = self.send({"location": point}, date=date)
        return self._live

    def live_fix(self, lat: float, lon: float, *, accuracy: float | None = None, date: When = None) -> None:
        assert self._live, "no live share is running"
        point = {"latitude": lat, "longitude": lon, "live_period": self._live["location"]["live_period"]}
        if accuracy is not None:
            point["horizontal_accuracy"] = accuracy
        self._live = self._live | {"location": point, "edit_date": _unix(date)}
        self._api.push("edited_message", self._live)

    def live_stop(self, *, date: When = None) -> None:
        assert self._live, "no live share is running"
        point = {key: value for key, value in self._live["location"].items() if key != "live_period"}
        self._api.push("edited_message", self._live | {"location": point, "edit_date": _unix(date)})
        self._live = None

    def attach(
        self, kind: str, content: bytes, caption: str | None = None, *, album: str = "", **facts: object
    ) -> Json:
        """Send a voice note, a photo or a document."""
        name = f"file-{len(self._api.files)}"
        self._api.files[name], self._api.file_kinds[name] = content, kind
        file = {"file_id": name, "file_unique_id": name, "file_size": len(content)} | facts
        body = [file | {"width": 800, "height": 600}] if kind == "photo" else file
        return self.send(
            {kind: body} | ({"caption": caption} if caption else {}) | ({"media_group_id": album} if album else {})
        )

    def send(self, content: Json, *, date: When = None, forwarded: bool = False) -> Json:
        """Send any kind of message, given its own fields, such as `{"sticker": ...}`."""
        message = {"from": self._profile, "chat": self._chat, "date": _unix(date)} | content
        if forwarded:
            origin = {"type": "hidden_user", "sender_user_name": "Someone", "date": message["date"] - 60}
            message["forward_origin"] = origin
        message["message_id"] = self._api.next_message_id(message["chat"]["id"])
        self._api.push("message", message)
        return message

    def tap(self, message: Message, label: str = "", *, data: str | None = None, stale: bool = False) -> Tap:
        """Tap by label, or send any `data`. A `stale` message is one that the bot can no longer read."""
        wire = message.as_json(self._api.me)
        if stale:
            wire = {"chat": wire["chat"], "message_id": message.message_id, "date": 0}
        tap = self._api.new_tap()
        query = {"id": tap.id, "from": self._profile, "chat_instance": str(self.id), "message": wire}
        self._api.push("callback_query", query | {"data": message.data_of(label) if data is None else data})
        return tap

    def react(self, message: Message, emoji: str) -> None:
        change = {"chat": self._chat, "user": self._profile, "message_id": message.message_id, "date": _unix(None)}
        self._api.push(
            "message_reaction", change | {"old_reaction": [], "new_reaction": [{"type": "emoji", "emoji": emoji}]}
        )

    def block(self, *, notify: bool = True) -> None:
        """Block the bot. Without `notify`, it learns of that only from a 403."""
        self.blocked = True
        if notify:
            self._membership(old="member", new="kicked")

    def unblock(self, *, notify: bool = True) -> None:
        self.blocked = False
        if notify:
            self._membership(old="kicked", new="member")

    def expect(self, pattern: str = "", *, timeout: float = DEADLINE) -> Message:
        """Read on to the next message that matches a regular expression, in any case."""

        def find() -> Message | None:
            for index in range(self._read, len(self.messages)):
                if re.search(pattern, self.messages[index].text, re.IGNORECASE | re.DOTALL):
                    self._read = index + 1
                    return self.messages[index]
            return None

        return self._api.wait_for(find, f"a message to {self.id} matching {pattern!r}", timeout=timeout)

    def expect_edit(self, message: Message, *, edits: int = 1, timeout: float = DEADLINE) -> Message:
        self._api.wait_for(lambda: message.edits >= edits, f"an edit of {message}", timeout=timeout)
        return message

    def expect_answer(self, tap: Tap, *, timeout: float = DEADLINE) -> str:
        self._api.wait_for(lambda: tap.answer is not None, "an answer to a tap", timeout=timeout)
        return tap.answer or ""

    def ask(self, text: str, pattern: str = "") -> Message:
        self.say(text)
        return self.expect(pattern)

    def _text(self, text: str) -> Json:
        content: Json = {"text": text}
        if command := re.match(r"/[A-Za-z0-9_]+(@\w+)?", text):
            content["entities"] = [{"type": "bot_command", "offset": 0, "length": utf16_length(command[0])}]
        return content

    def _membership(self, *, old: str, new: str) -> None:
        def member(status: str) -> Json:
            return {"user": self._api.me, "status": status} | ({"until_date": 0} if status == "kicked" else {})

        change = {"chat": self._chat, "from": self._profile, "date": _unix(None)}
        change |= {"old_chat_member": member(old), "new_chat_member": member(new)}
        self._api.push("my_chat_member", change)
