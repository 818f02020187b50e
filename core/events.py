"""What people do, in terms that are the same on every channel. The inbox stores these as JSON."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from core.message import FileKind, RemoteFile


@dataclass(frozen=True)
class Quote:
    """The message that another one replies to."""

    message_id: int  # 0 if it is not in this chat.
    text: str
    file: RemoteFile | None = None
    links: tuple[str, ...] = ()


@dataclass(frozen=True)
class Author:
    """Who first wrote a forwarded message, and when."""

    name: str
    at: datetime


@dataclass(frozen=True)
class TextMessage:
    text: str
    quote: Quote | None = None
    forwarded: bool = False
    type: Literal["said"] = "said"
    links: tuple[str, ...] = ()  # Web addresses, including those behind words.
    message_id: int | None = None  # Given by a channel on which messages can be edited.
    edited: bool = False  # This is the new text of the message with that id.
    author: Author | None = None  # Of a forward.
    comment: str = ""  # The user's own words, where the text is that of a file that they sent.


@dataclass(frozen=True)
class ButtonTap:
    data: str
    message_id: int | None
    tap_id: str = ""
    type: Literal["tapped"] = "tapped"


@dataclass(frozen=True)
class LocationUpdate:
    """The user's own position: once, or as the start, a fix or the end of a live share."""

    lat: float
    lon: float
    accuracy: float | None = None
    phase: Literal["once", "start", "fix", "stop"] = "once"
    live_until: datetime | None = None
    type: Literal["located"] = "located"
    message_id: int | None = None  # A live share is one message, edited again and again.


@dataclass(frozen=True)
class SharedPlace:
    """A venue or a forwarded location: a place, but not where the user is."""

    type: Literal["pinned"] = "pinned"
    point: tuple[float, float] | None = None  # Latitude and longitude. The first release did not keep them.
    name: str = ""


@dataclass(frozen=True)
class ThumbsUp:
    """The user has put a 👍 on a message."""

    message_id: int
    type: Literal["thumbs up"] = "thumbs up"


@dataclass(frozen=True)
class BlockStatus:
    blocked: bool
    type: Literal["presence"] = "presence"


@dataclass(frozen=True)
class UnsupportedMessage:
    """A sticker or any other message that has no handler."""

    type: Literal["unreadable"] = "unreadable"


@dataclass(frozen=True)
class Attachment:
    """A file that is still with the channel. Its size and length are what the channel says."""

    kind: Literal["voice", "photo", "file"]
    file_id: str
    size: int = 0
    name: str = ""
    media_type: str = ""
    seconds: float = 0
    caption: TextMessage = TextMessage("")  # Also what it replies to, and whether it is forwarded.
    type: Literal["attached"] = "attached"
    sent_as: FileKind | None = None  # A picture may come as a document, and can only be sent again as one.
    message_id: int | None = None
    album: str = ""  # Shared by pictures and videos that were sent together.
    others: tuple["Attachment", ...] = ()  # The rest of the album, once it has been gathered.

    @property
    def remote(self) -> RemoteFile:
        return RemoteFile(self.sent_as or ("document" if self.kind == "file" else self.kind), self.file_id, self.name)


Event = (
    Attachment | TextMessage | ButtonTap | LocationUpdate | SharedPlace | ThumbsUp | BlockStatus | UnsupportedMessage
)


@dataclass(frozen=True)
class Account:
    telegram_id: int
    name: str = ""
    language: str = ""  # That of their app, such as "pt-br". Telegram leaves it out of some updates.


@dataclass(frozen=True)
class IncomingEvent:
    """An event as a channel received it. `key` identifies it permanently, so that a second copy is noticed."""

    key: str
    account: Account | None  # None is the owner, at the terminal.
    at: datetime
    event: Event
    thread_id: int | None = None  # The topic of a private chat.
