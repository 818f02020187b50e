"""What the bot says. Styles lie beside the text and never in it, so nothing needs escaping."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import ConfigDict, with_config

from core.i18n import LazyText, _, filled_parts, number, plural_form
from core.place import Place

MessageKind = Literal["reply", "reminder", "nudge", "edit", "delete"]
FileKind = Literal["photo", "document", "video", "animation", "audio", "voice", "video_note", "sticker"]


@dataclass(frozen=True)
class Span:
    """A styled stretch of text, counted in code points. Styles have Telegram's entity names."""

    style: str
    start: int
    end: int
    url: str | None = None


@dataclass(frozen=True)
class Text:
    plain: str = ""
    spans: tuple[Span, ...] = ()
    untrusted: bool = False  # It holds words from outside, such as a search result.

    def cut(self, start: int, end: int) -> "Text":
        spans = (
            replace(span, start=max(span.start, start) - start, end=min(span.end, end) - start)
            for span in self.spans
            if span.start < end and span.end > start
        )
        return Text(self.plain[start:end], tuple(spans), self.untrusted)


@dataclass(frozen=True)
class Button:
    label: str
    data: str


Buttons = tuple[tuple[Button, ...], ...]


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(frozen=True)
class Document:
    name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class RemoteFile:
    """A file that the channel keeps, and can send again by its id. Kinds have Telegram's names."""

    kind: FileKind
    file_id: str
    name: str = ""

    @property
    def label(self) -> str:
        nouns = {
            "photo": _("Photo"),
            "document": _("File"),
            "video": _("Video"),
            "animation": _("Animation"),
            "audio": _("Audio"),
            "voice": _("Voice note"),
            "video_note": _("Video message"),
            "sticker": _("Sticker"),
        }
        return clip(self.name, 100) or nouns[self.kind]


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))  # The outbox keeps it as JSON.
@dataclass(frozen=True)
class Message:
    text: Text
    buttons: Buttons = ()
    # Shows or takes away the "share my location" key, on channels that have one.
    location_key: Literal["show", "hide"] | None = None
    # A PNG, with the text as its caption. Channels without pictures show the text alone.
    picture: bytes | None = field(default=None, repr=False)
    document: Document | None = None  # Likewise with the text as its caption.
    file: RemoteFile | None = None  # Sent ahead of the text, which can then be edited like any other.
    pin: Place | None = None  # Shown on a map after the text, on channels that can. The text must do without it.

    @property
    def is_only_text(self) -> bool:
        """Whether it has nothing but text and buttons, and so can be joined to another message or replace one."""
        return not (self.picture or self.document or self.location_key or self.pin)

    @property
    def choices(self) -> list[Button]:
        return [button for row in self.buttons for button in row]


def compose(*pieces: str | Text) -> Text:
    plain, untrusted = "", False
    spans: list[Span] = []
    for piece in pieces:
        text = Text(piece) if isinstance(piece, str) else piece
        spans += [replace(s, start=s.start + len(plain), end=s.end + len(plain)) for s in text.spans]
        plain += text.plain
        untrusted |= text.untrusted
    return Text(plain, tuple(spans), untrusted)


def styled(message: str | LazyText, /, **values: object) -> Text:
    """Translate a message and fill its placeholders as `_` does, keeping the styles of values that are `Text`."""
    return _filled(_(message), values)


def nstyled(singular: str, plural: str, count: int, /, **values: object) -> Text:
    """Translate a message with a number as `ngettext` does, keeping the styles of values that are `Text`."""
    return _filled(plural_form(singular, plural, count), {"count": number(count), **values})


def _filled(template: str, values: dict[str, object]) -> Text:
    return compose(*(each if isinstance(each, Text) else str(each) for each in filled_parts(template, values)))


def joined(separator: str, pieces: Iterable[str | Text]) -> Text:
    return compose(*[each for piece in pieces for each in (separator, piece)][1:])


def bold(plain: str) -> Text:
    return Text(plain, (Span("bold", 0, len(plain)),) if plain else ())


def link(label: str, url: str) -> Text:
    return Text(label, (Span("text_link", 0, len(label), url),))


def say(*pieces: str | Text, buttons: Iterable[Iterable[Button]] = ()) -> Message:
    rows = (tuple(row) for row in buttons)
    return Message(compose(*pieces), tuple(row for row in rows if row))


def button(label: str, action: str, *arguments: object) -> Button:
    """Return a button for the handler named `action`. Sent buttons live for ever, so actions are never renamed."""
    return Button(label, ":".join([action, *map(str, arguments)]))


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def ask_to_erase(question: str, yes: Button) -> Message:
    return say(question, buttons=[[yes, button(_("No"), "keep")]])
