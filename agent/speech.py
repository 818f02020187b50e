"""Turns a voice note into text, at an OpenAI-compatible endpoint or on this machine."""

import asyncio
import contextvars
import io
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import httpx

from core.errors import Refusal
from core.http import Http
from core.i18n import _, lazy, ngettext

log = logging.getLogger(__name__)

MAX_SECONDS = 300

_FAILED = lazy("I couldn't turn that into text just now. Please type it, or try again later.")
_INSTALL = "pip install 'betimes[voice]'"
_RATE = 16_000
# Servers go by the file's ending, and don't know Telegram's ".oga".
_ENDINGS = {"audio/mpeg": "mp3", "audio/mp4": "m4a", "audio/x-m4a": "m4a", "video/mp4": "mp4", "audio/x-wav": "wav"}


def too_long() -> Refusal:
    return Refusal(
        ngettext(
            "That recording is over the limit of {count} minute.",
            "That recording is over the limit of {count} minutes.",
            MAX_SECONDS // 60,
        )
    )


class Transcriber(Protocol):
    async def transcribe(self, sound: bytes, media_type: str) -> str:
        """Return the words in a recording, or "" if there is no speech. Raise Refusal on failure."""


@dataclass(frozen=True)
class Remote:
    http: Http
    url: str = field(repr=False)
    model: str
    key: str | None = field(repr=False)
    seconds: float

    async def transcribe(self, sound: bytes, media_type: str) -> str:
        name = f"voice.{_ENDINGS.get(media_type) or media_type.rpartition('/')[2] or 'ogg'}"
        try:
            async with asyncio.timeout(self.seconds):
                response = await self.http.client.post(
                    f"{self.url}/audio/transcriptions",
                    data={"model": self.model, "response_format": "json"},
                    files={"file": (name, sound, media_type or "audio/ogg")},
                    headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
                    timeout=self.seconds,
                )
            return str(response.raise_for_status().json()["text"].strip())
        except (httpx.HTTPError, TimeoutError, ValueError, LookupError, TypeError, AttributeError) as error:
            cause = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else type(error).__name__
            log.warning(
                "Transcription failed (%s). Check BETIMES_STT_URL, BETIMES_STT_MODEL and BETIMES_STT_KEY.", cause
            )
            raise Refusal(_(_FAILED)) from None


class Local:
    """Transcribes with Whisper, one recording at a time on its own thread, so that nothing else waits for it."""

    def __init__(self, model: str) -> None:
        self._name = model
        self._thread = ThreadPoolExecutor(1, "whisper")

    async def transcribe(self, sound: bytes, media_type: str) -> str:
        context = contextvars.copy_context()  # It holds the language of a refusal.
        return await asyncio.get_running_loop().run_in_executor(self._thread, context.run, self._work, sound)

    @cached_property
    def _model(self) -> Any:
        try:
            from faster_whisper import WhisperModel

            return WhisperModel(self._name, device="cpu", compute_type="int8")
        except ImportError:
            raise Refusal(
                _("Voice notes need an extra here. Whoever runs this bot can: {command}", command=_INSTALL)
            ) from None
        except Exception as error:
            log.warning("The speech model can't be loaded (%s). Check BETIMES_WHISPER_MODEL.", type(error).__name__)
            raise Refusal(_(_FAILED)) from None

    def _work(self, sound: bytes) -> str:
        model = self._model
        from faster_whisper import decode_audio

        try:
            samples = decode_audio(io.BytesIO(sound), _RATE)
        except Exception:
            raise Refusal(_("That recording is damaged, or in a format that I can't play.")) from None
        if len(samples) > (MAX_SECONDS + 5) * _RATE:
            raise too_long()
        # Without the filter, Whisper makes words up for silence. Given no language, it finds the one that is spoken.
        segments, _info = model.transcribe(samples, vad_filter=True)
        return " ".join(segment.text.strip() for segment in segments)
