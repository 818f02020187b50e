"""Voice notes, photos and files. Each is measured against its limit before it is downloaded."""

from dataclasses import replace
from functools import partial

from actions.calendars import import_calendar
from agenda.calendar.parse import MAX_MEGABYTES
from agent import speech
from core import formatting
from core.errors import Refusal
from core.events import Attachment, TextMessage
from core.i18n import _, lazy
from core.message import clip
from core.model import Picture
from core.pdf import read_pdf
from handlers import commands, conversation, edits, text
from handlers.parsing import split_command
from handlers.reminders import create
from handlers.turn import Turn
from language.arguments import as_reminder_request
from language.intents import ChatState, IntentKind
from language.mentions.documents import read_document
from language.requests import read_request
from language.when.reading import MAX_TEXT_LENGTH

UNREADABLE = lazy("I can read text, voice notes, photos, locations, PDFs and calendar files (.ics), but not that.")
_CAN_BRING_BACK = lazy("I can bring it back later, though: reply to it with “remind me tomorrow”.")

_NOTHING_COMING = lazy("I read that PDF, and found nothing in it to bring up later.")
_NOT_WATCHING = lazy("You have told me not to speak first, so I keep no track of the dates in a PDF.")

_MEGABYTES = {"voice": 10, "photo": 5, "file": MAX_MEGABYTES}
_TOO_LARGE = {
    "voice": lazy("That recording is over the limit of {megabytes} MB."),
    "photo": lazy("That picture is over the limit of {megabytes} MB."),
    "file": lazy("That file is over the limit of {megabytes} MB."),
}
NO_TRANSCRIBER = lazy(
    "I can't listen to voice notes yet. Whoever runs this bot can turn that on, by setting BETIMES_STT_URL to a "
    "transcription service, or by installing the voice extra and setting BETIMES_WHISPER_MODEL."
)
NO_VISION_MODEL = lazy("I can't look at photos: that needs a language model that can see, and none is set up.")


async def handle(turn: Turn, file: Attachment) -> None:
    caption = file.caption
    if caption.text and not caption.forwarded and _asks_for_reminder(turn, caption.text):
        await edits.run_editable(turn, file.message_id, caption.text, partial(_remind, caption=caption))
        turn.said = replace(caption, text=f"(A {file.kind}.) {caption.text}")
    elif file.kind == "voice":
        await _transcribe(turn, file)
    elif caption.forwarded and caption.text and not (_is_pdf(file) or _is_calendar(file) or _can_see(turn, file)):
        turn.said = caption
        await text.handle(turn, caption)
    elif _photos(file):
        await _show_to_model(turn, file)
    elif _is_pdf(file):
        await _read_pdf(turn, file)
    elif _is_calendar(file):
        turn.require_zone()
        turn.reply(await import_calendar(turn, await _download(turn, file)))
    else:
        turn.reply(f"{_(UNREADABLE)} {_(_CAN_BRING_BACK)}")


def _is_calendar(file: Attachment) -> bool:
    return file.media_type == "text/calendar" or file.name.casefold().endswith((".ics", ".ical", ".ifb"))


def _is_pdf(file: Attachment) -> bool:
    return file.media_type == "application/pdf" or file.name.casefold().endswith(".pdf")


def _photos(file: Attachment) -> list[Attachment]:
    return [each for each in (file, *file.others) if each.kind == "photo"]


def _can_see(turn: Turn, file: Attachment) -> bool:
    return turn.context.assistant is not None and bool(_photos(file))


def _asks_for_reminder(turn: Turn, caption: str) -> bool:
    if command := split_command(caption):
        return command[0] in ("remind", "household")
    intent = read_request(caption, ChatState(turn.speaker))
    return intent.kind == IntentKind.REMINDER_SET and intent.doubt != "kind"


async def _remind(turn: Turn, caption: TextMessage) -> None:
    if command := split_command(caption.text):
        return await commands.run(turn, *command)
    await create.request(turn, replace(caption, text=as_reminder_request(caption.text)))


async def _transcribe(turn: Turn, file: Attachment) -> None:
    if (transcriber := turn.context.transcriber) is None:
        raise Refusal(_(NO_TRANSCRIBER))
    if file.seconds > speech.MAX_SECONDS:
        raise speech.too_long()
    sound = await _download(turn, file)
    async with turn.waiting():
        transcript = await transcriber.transcribe(sound, file.media_type)
    words = " ".join(transcript.encode(errors="ignore").decode().split())
    if not words:
        raise Refusal(_("I couldn't hear any words in that."))
    turn.reply(f"🎤 {formatting.quoted(clip(words, 3500))}", kept=False)
    turn.becomes = replace(file.caption, text=words)


async def _show_to_model(turn: Turn, file: Attachment) -> None:
    caption, photos = file.caption, _photos(file)
    shown = "(A photo.)" if len(photos) == 1 else f"({len(photos)} photos.)"
    turn.said = replace(caption, text=f"{shown} {caption.text}".strip())
    if turn.context.assistant is None:
        raise Refusal(_(NO_VISION_MODEL))
    pictures = tuple([Picture(each.media_type, await _download(turn, each)) for each in photos])
    if failure := await conversation.converse(turn, turn.context.assistant, turn.said, pictures):
        turn.reply(failure, kept=False)


async def _read_pdf(turn: Turn, file: Attachment) -> None:
    """Read a ticket or a letter as a forward is read: it may open a commitment, and is never taken for a request."""
    turn.require_zone()
    content, caption = await _download(turn, file), file.caption
    async with turn.waiting():
        try:
            words = await read_pdf(content)
        except Refusal as refusal:
            raise Refusal(f"{refusal} {_(_CAN_BRING_BACK)}") from None
    if caption.forwarded:
        caption, words = replace(caption, text=""), f"{caption.text}\n{words}".strip()
    turn.said = replace(caption, text=clip(words, MAX_TEXT_LENGTH), forwarded=True, comment=caption.text)
    if not await text.read_as_data(turn, turn.said, read_document):
        outcome = _(_NOTHING_COMING) if turn.user.preferences.proactive else _(_NOT_WATCHING)
        turn.reply(f"{outcome} {_(_CAN_BRING_BACK)}")
    if len(words) > MAX_TEXT_LENGTH:
        turn.reply(_("That PDF is long, so I read only its beginning."), kept=False)


async def _download(turn: Turn, file: Attachment) -> bytes:
    max_bytes = _MEGABYTES[file.kind] * 2**20
    if file.size <= max_bytes:
        async with turn.waiting():
            data = await turn.context.download(file.file_id, max_bytes)
        if len(data) <= max_bytes:
            return data
    raise Refusal(_(_TOO_LARGE[file.kind], megabytes=_MEGABYTES[file.kind]))
