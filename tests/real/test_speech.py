"""Real speech through the real whisper-tiny that `with-whisper` prepares. `make test-real` runs these."""

import io
import os
import subprocess

import pytest

from tests.stories.conftest import ada, world  # noqa: F401

MODEL, PIPER, VOICE = (os.environ.get(name) for name in ("BETIMES_WHISPER_MODEL", "PIPER", "PIPER_VOICE"))

pytestmark = pytest.mark.skipif(not (MODEL and PIPER), reason="needs tests/real/with-whisper")


def voice_note(words, folder):
    """As Telegram records one: Opus in Ogg."""
    import av

    subprocess.run([PIPER, "-m", VOICE, "-f", folder / "speech.wav"], input=words, text=True, check=True)
    note = io.BytesIO()
    with av.open(folder / "speech.wav") as source, av.open(note, "w", "ogg") as target:
        stream = target.add_stream("libopus", rate=48000, layout="mono")
        for frame in [*source.decode(audio=0), None]:
            target.mux(stream.encode(frame))
    return note.getvalue()


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Remind me at six to call my sister.", "at 18:00: call my sister"),
        ("Remind me in twenty minutes to check the oven.", "at 10:35: check the oven"),
        ("Remind me tomorrow at nine thirty to water the plants.", "at 09:30: water the plants"),
    ],
)
async def test_a_spoken_reminder_is_set(world, ada, tmp_path, words, expected):  # noqa: F811
    await world.restart(whisper_model=MODEL)
    assert expected in (await ada.send("voice", voice_note(words, tmp_path))).lower()


async def test_noise_is_refused(world, ada):  # noqa: F811
    await world.restart(whisper_model=MODEL)
    assert "damaged" in await ada.send("voice", b"not sound")
