"""Voice notes, photos and files. Each is measured against its limit before it is downloaded."""

from dataclasses import replace

from agenda.calendar.parse import MOST_MEGABYTES
from agent import speech
from core.errors import Refusal, ZoneNeeded
from core.events import Attached
from core.message import clip
from core.model import Picture
from handlers import calendar, conversation
from handlers.reminders import create
from handlers.turn import Turn

UNREADABLE = "I can read text, voice notes, photos, locations and calendar files (.ics), but not that."

_MEGABYTES = {"voice": 10, "photo": 5, "file": MOST_MEGABYTES}
_NOUNS = {"voice": "recording", "photo": "picture", "file": "calendar"}
_NO_EARS = (
    "I can't listen to voice notes yet. Whoever runs this bot can turn that on, by setting BETIMES_STT_URL to a "
    "transcription service, or by installing the voice extra and setting BETIMES_WHISPER_MODEL."
)
_NO_EYES = "I can't look at photos: that needs a language model that can see, and none is set up."


async def handle(turn: Turn, file: Attached) -> None:
    if file.kind == "voice":
        await _listen(turn, file)
    elif file.kind == "photo":
        await _look(turn, file)
    elif file.media_type == "text/calendar" or file.name.casefold().endswith((".ics", ".ical", ".ifb")):
        if not turn.caller.zone_known:
            raise ZoneNeeded
        await calendar.import_file(turn, await _download(turn, file))
    else:
        turn.reply(UNREADABLE)


async def _listen(turn: Turn, file: Attached) -> None:
    if (transcriber := turn.house.transcriber) is None:
        raise Refusal(_NO_EARS)
    if file.seconds > speech.LONGEST_SECONDS:
        raise Refusal(speech.TOO_LONG)
    sound = await _download(turn, file)
    async with turn.waiting():
        words = " ".join(
            (await transcriber.transcribe(sound, file.media_type)).encode(errors="ignore").decode().split()
        )
    if not words:
        raise Refusal("I couldn't hear any words in that.")
    turn.reply(f"🎤 “{clip(words, 3500)}”", kept=False)
    turn.becomes = replace(file.caption, text=words)


async def _look(turn: Turn, file: Attached) -> None:
    caption = file.caption
    turn.said = replace(caption, text=f"(A photo.) {caption.text}".strip())
    if caption.text and not caption.forwarded and await create.try_request(turn, caption):
        return
    if turn.house.assistant is None:
        raise Refusal(_NO_EYES)
    picture = Picture(file.media_type, await _download(turn, file))
    await conversation.converse(turn, turn.house.assistant, turn.said, picture)


async def _download(turn: Turn, file: Attached) -> bytes:
    most = _MEGABYTES[file.kind] * 2**20
    if file.size <= most:
        async with turn.waiting():
            data = await turn.house.download(file.file_id, most)
        if len(data) <= most:
            return data
    raise Refusal(f"That {_NOUNS[file.kind]} is over the limit of {_MEGABYTES[file.kind]} MB.")
