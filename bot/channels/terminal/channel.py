"""Prints messages, and keeps track of which buttons can be chosen from the keyboard."""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text as Styled

from bot.channels.base import Channel
from core.errors import Refusal
from core.events import ButtonTap
from core.i18n import _
from core.message import Document, Message, clip
from core.user import User
from storage.outbox import OutboxRow

_STYLES = {"bold": "bold", "italic": "italic", "code": "cyan", "pre": "cyan", "strikethrough": "strike"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Replace control characters, so that text can't move the cursor or retitle the window."""
    return _CONTROL.sub("\ufffd", text)


def printable_json(value: object) -> str:
    """Return JSON on one line that stdout can carry whole: letters are escaped unless it takes UTF-8."""
    return json.dumps(value, ensure_ascii=(sys.stdout.encoding or "").lower() != "utf-8")


def _save(document: Document) -> Path:
    """Save a document in a new folder that only this user can read, and return its path."""
    path = Path(tempfile.mkdtemp(prefix="betimes-")) / document.name
    path.write_bytes(document.content)
    return path


class _Screen(Console):
    def on_broken_pipe(self) -> None:
        """Exit when the reader has gone, as `head` does. What it did not get stays in the outbox."""
        os._exit(1)


class TerminalChannel(Channel):
    name = "terminal"

    def __init__(self) -> None:
        self._console = _Screen(highlight=False, soft_wrap=not sys.stdout.isatty())
        self._offered: tuple[int, Message] | None = None
        self._unanswered: dict[int, Message] = {}  # Reminders and nudges, oldest first.
        self._toast = ""
        self._printed = False

    def reaches(self, user: User) -> bool:
        return user.access == "owner"

    async def deliver(self, user: User, row: OutboxRow, piece: Message) -> int:
        kind, message_id = row.outgoing.kind, row.outgoing.edit_of or row.id
        styled = Styled(printable(piece.text.plain))
        for span in piece.text.spans:
            styled.stylize(_STYLES.get(span.style, ""), span.start, span.end)
            if span.url and span.url not in piece.text.plain:
                styled.append(f"\n{printable(span.url)}", "dim")
        if piece.document:
            styled.append(f"\nSaved as {printable(str(_save(piece.document)))}")
        self._console.print(styled)
        self._printed = True
        self._unanswered.pop(message_id, None)
        if piece.buttons:
            self._offer(message_id, piece)
            if kind in ("reminder", "nudge"):
                self._unanswered[message_id] = piece
        elif self._offered and self._offered[0] == message_id:
            self._offer_earlier()
        if kind in ("reminder", "nudge"):
            self._console.bell()
        self._console.print()
        return message_id

    async def download(self, file_id: str, max_bytes: int) -> bytes:
        raise Refusal(_("Files can't be sent in the terminal."))

    async def acknowledge(self, tap: ButtonTap, toast: str) -> None:
        """Keep the toast for `show_toast`, since it is not needed if the tap leads to a message."""
        self._toast = toast

    def show_toast(self) -> None:
        """Print the toast of a tap that has been handled, if nothing else was printed for it."""
        if self._toast and not self._printed:
            self._console.print(printable(self._toast), markup=False, end="\n\n")
        self._toast = ""

    def choice(self, line: str) -> ButtonTap | None:
        """Return the tap that a line means: the number of a button just offered, or the label of any still open."""
        self._printed = False
        wanted = line.strip().casefold()
        offered = [self._offered] if self._offered else []
        for message_id, message in [*offered, *reversed(self._unanswered.items())]:
            for number, button in enumerate(message.choices, 1):
                if wanted == button.label.casefold() or (wanted == str(number) and [(message_id, message)] == offered):
                    return ButtonTap(button.data, message_id)
        return None

    def _offer(self, message_id: int, message: Message) -> None:
        self._offered = message_id, message
        labels = (f"[{number}] {printable(button.label)}" for number, button in enumerate(message.choices, 1))
        self._console.print(Styled("  " + "  ".join(labels), "cyan"))

    def _offer_earlier(self) -> None:
        self._offered = None
        if self._unanswered:
            message_id, message = next(reversed(self._unanswered.items()))
            self._console.print(Styled(f"\nStill open: {printable(clip(message.text.plain, 70))}", "dim"))
            self._offer(message_id, message)
