"""What the Bot API refuses in a request, in its own words."""

import html
import json
import re
import struct
import zlib
from typing import Any, Self

Json = dict[str, Any]
Params = dict[str, str]

MAX_TEXT = 4096
MAX_CAPTION = 1024
MAX_PHOTO_BYTES = 10 * 2**20

_TAGS = {
    "b": "bold",
    "strong": "bold",
    "i": "italic",
    "em": "italic",
    "u": "underline",
    "ins": "underline",
    "s": "strikethrough",
    "strike": "strikethrough",
    "del": "strikethrough",
    "tg-spoiler": "spoiler",
    "a": "text_link",
    "code": "code",
    "pre": "pre",
    "blockquote": "blockquote",
    "tg-emoji": "custom_emoji",
    "tg-time": "date_time",
}
_ENTITY_TYPES = {
    *_TAGS.values(),
    *("mention", "hashtag", "cashtag", "bot_command", "url", "email", "phone_number"),
    *("expandable_blockquote", "text_mention"),
}
_ENTITY_NEEDS = {"text_link": "url", "text_mention": "user", "date_time": "unix_time"}
_HTML_TOKEN = re.compile(r"<(/?)([^\s<>]*)([^<>]*)>|<|[^<]+")
_HTML_ESCAPE = re.compile(r"&(?:lt|gt|amp|quot|#\d+|#x[0-9a-fA-F]+);")
_BUTTON_ACTIONS = {"callback_data", "url", "web_app", "copy_text", "switch_inline_query"}


class Upload(str):
    """A file among the parameters."""

    content: bytes

    def __new__(cls, content: bytes) -> Self:
        upload = super().__new__(cls, f"<{len(content)} bytes>")
        upload.content = content
        return upload


class ApiError(Exception):
    """An `ok: false` answer."""

    def __init__(self, status: int, description: str, retry_after: int | None = None) -> None:
        super().__init__(description)
        self.status = status
        self.body: Json = {"ok": False, "error_code": status, "description": description}
        if retry_after is not None:
            self.body["parameters"] = {"retry_after": retry_after}


def bad_request(reason: str) -> ApiError:
    return ApiError(400, f"Bad Request: {reason}")


def too_many_requests(retry_after: int) -> ApiError:
    return ApiError(429, f"Too Many Requests: retry after {retry_after}", retry_after)


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def integer(params: Params, name: str, default: int | None = None) -> int:
    if not params.get(name):
        if default is None:
            raise bad_request(f"{name} is empty")
        return default
    try:
        return int(params[name])
    except ValueError:
        raise bad_request(f"invalid {name} specified") from None


def nested(params: Params, name: str, kind: type) -> Any:
    """A field that travels as JSON inside the form, or None where it is absent."""
    if not params.get(name):
        return None
    try:
        value = json.loads(params[name])
    except ValueError:
        value = None
    if not isinstance(value, kind):
        raise bad_request(f"can't parse {name} JSON object")
    return value


def formatted_text(params: Params) -> tuple[str, list[Json]]:
    """The text as a person would see it, and its entities."""
    text, entities = _formatted(params, "text", "entities")
    if not text.strip():
        raise bad_request("message text is empty")
    # Reports differ on code points or UTF-16 units; this is the stricter reading.
    if utf16_length(text) > MAX_TEXT:
        raise bad_request("message is too long")
    return text, entities


def caption(params: Params) -> tuple[str, list[Json]]:
    text, entities = _formatted(params, "caption", "caption_entities")
    if utf16_length(text) > MAX_CAPTION:
        raise bad_request("message caption is too long")
    return text, entities


def photo(params: Params) -> bytes:
    """An uploaded PNG. Telegram takes other formats and addresses too, which the bot never sends."""
    upload = params.get("photo")
    if not upload:
        raise bad_request("there is no photo in the request")
    if not isinstance(upload, Upload):
        raise bad_request("wrong file identifier/HTTP URL specified")
    if not upload.content:
        raise bad_request("file must be non-empty")
    if len(upload.content) > MAX_PHOTO_BYTES:
        raise bad_request(f"file of size {len(upload.content)} bytes is too big for a photo")
    width, height = png_size(upload.content)
    if width + height > 10_000 or max(width, height) > 20 * min(width, height):
        raise bad_request("PHOTO_INVALID_DIMENSIONS")
    return upload.content


def png_size(png: bytes) -> tuple[int, int]:
    """Width and height, once every chunk has proved whole."""
    at, kinds = 8, []
    while at < len(png):
        end = at + 8 + int.from_bytes(png[at : at + 4])
        whole = zlib.crc32(png[at + 4 : end]).to_bytes(4) == png[end : end + 4]
        kinds.append(png[at + 4 : at + 8] if whole else None)
        at = end + 4
    if png[:8] != b"\x89PNG\r\n\x1a\n" or None in kinds or kinds[:1] + kinds[-1:] != [b"IHDR", b"IEND"]:
        raise bad_request("IMAGE_PROCESS_FAILED")
    return struct.unpack(">II", png[16:24])


def _formatted(params: Params, field: str, entities_field: str) -> tuple[str, list[Json]]:
    text, mode = params.get(field, ""), params.get("parse_mode", "")
    if mode.lower() == "html":
        text, entities = _parse_html(text)
    elif mode:
        raise bad_request("unsupported parse_mode")
    else:
        entities = nested(params, entities_field, list) or []
        for entity in entities:
            _check_entity(text, entity)
    return text, entities


def _check_entity(text: str, entity: Json) -> None:
    if entity.get("type") not in _ENTITY_TYPES:
        raise bad_request("can't parse MessageEntity: Unsupported type specified")
    if (needed := _ENTITY_NEEDS.get(entity["type"])) and needed not in entity:
        raise bad_request(f"can't parse MessageEntity: Can't find field \"{needed}\"")
    offset, length = entity.get("offset", -1), entity.get("length", 0)
    if offset < 0 or length <= 0:
        raise bad_request("can't parse entities: Receive an entity with incorrect offset or length")
    units = text.encode("utf-16-le")
    if 2 * (offset + length) > len(units):
        raise bad_request("can't parse entities: Entity ends after the end of the text")
    try:
        units[2 * offset : 2 * (offset + length)].decode("utf-16-le")
    except UnicodeDecodeError:
        raise bad_request("can't parse entities: Entity splits a UTF-16 symbol") from None


def _parse_html(source: str) -> tuple[str, list[Json]]:
    text, entities, opened = "", [], []
    for token in _HTML_TOKEN.finditer(source):
        closing, name = token[1], (token[2] or "").lower()
        where = f"at byte offset {len(source[: token.start()].encode())}"
        if not token[0].startswith("<"):
            text += _HTML_ESCAPE.sub(lambda escape: html.unescape(escape[0]), token[0])
        elif closing:
            if not opened or opened[-1][0] != name:
                raise bad_request(f"can't parse entities: Unmatched end tag {where}")
            _, entity = opened.pop()
            if length := utf16_length(text) - entity["offset"]:
                entities.append(entity | {"length": length})
        elif name in _TAGS:
            entity = {"type": _TAGS[name], "offset": utf16_length(text)}
            if href := re.search(r"""href=["']([^"']*)""", token[3]):
                entity["url"] = html.unescape(href[1])
            opened.append((name, entity))
        else:
            raise bad_request(f'can\'t parse entities: Unsupported start tag "{name}" {where}')
    if opened:
        raise bad_request(f"can't parse entities: Can't find end tag for start tag \"{opened[-1][0]}\"")
    return text, sorted(entities, key=lambda entity: entity["offset"])


def reply_markup(params: Params) -> Json:
    """The checked markup; empty where there is none."""
    markup = nested(params, "reply_markup", dict) or {}
    for kind, check in (("inline_keyboard", _check_inline_button), ("keyboard", _check_reply_button)):
        rows = markup.get(kind, [])
        if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
            raise bad_request(f'field "{kind}" must be an Array of Arrays')
        for row in rows:
            for button in row:
                check(button)
    if "inline_keyboard" in markup and not any(markup["inline_keyboard"]):
        return {}
    return markup


def _check_inline_button(button: Json) -> None:
    if not button.get("text"):
        raise bad_request("can't parse inline keyboard button: Can't find field \"text\"")
    if not _BUTTON_ACTIONS & button.keys():
        raise bad_request("text buttons are unallowed in the inline keyboard")
    if "callback_data" in button and not 1 <= len(button["callback_data"].encode()) <= 64:
        raise bad_request("BUTTON_DATA_INVALID")


def _check_reply_button(button: Json | str) -> None:
    if not (button if isinstance(button, str) else button.get("text")):
        raise bad_request("can't parse keyboard button: Can't find field \"text\"")


def commands(params: Params) -> dict[str, str]:
    listed = nested(params, "commands", list) or []
    if len(listed) > 100:
        raise bad_request("BOT_COMMANDS_TOO_MUCH")
    for entry in listed:
        if not re.fullmatch(r"[a-z0-9_]{1,32}", entry.get("command", "")):
            raise bad_request("BOT_COMMAND_INVALID")
        if not 1 <= len(entry.get("description", "").strip()) <= 256:
            raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
    return {entry["command"]: entry["description"] for entry in listed}
