"""The interface that every channel implements, and the errors that sending can raise."""

from typing import Protocol

from core.events import ButtonTap
from core.message import Message
from core.user import User
from storage.outbox import OutboxRow


class TryLater(Exception):
    """Sending failed for now. Retry after `seconds` if the server named a wait, else with growing pauses."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Blocked(Exception):
    """The user can't be reached. Send nothing more until they write to the bot."""


class Rejected(Exception):
    """The channel calls this message malformed. Only another form of it is worth trying."""


class Failed(Exception):
    """The channel is up, but did not take this message. The fault may be the message's, or may pass."""


class Channel(Protocol):
    """A way to reach people. By default it has no length limit, no flood limit and no drafts."""

    name: str

    def reaches(self, user: User) -> bool:
        return user.telegram_id is not None and not user.blocked

    def split(self, message: Message) -> list[Message]:
        """Split a message into pieces that the channel can carry."""
        return [message]

    async def ready(self, user: User, row: OutboxRow) -> None:
        """Wait until one more message may go to this user. Urgent rows go ahead of other chats'."""
        return

    async def deliver(self, user: User, row: OutboxRow, piece: Message) -> int | None:
        """Send the piece, or make the edit that the row asks for. Return its id, or None if it had to be left out."""

    async def delete(self, user: User, message_id: int) -> None:
        """Delete a user's message, if the channel can."""
        return

    async def preview(self, user: User, draft_id: int, draft: str) -> None:
        """Show that a reply is being written, with its text so far if there is any. Never raises."""
        return

    async def acknowledge(self, tap: ButtonTap, toast: str) -> None:
        """Answer a tap. This can't wait in a queue and is worthless when late, so it never raises."""

    async def download(self, file_id: str, max_bytes: int) -> bytes:
        """Fetch a file that the user sent, or raise Refusal."""
