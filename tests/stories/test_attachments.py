import pytest

from tests.standins.model_api import error


async def test_a_spoken_reminder_needs_no_chat_model(world, ada, model_api):
    assert "BETIMES_STT_URL" in await ada.send("voice", b"OggS")
    await world.restart(stt_url=model_api.url)
    model_api.transcript = " Remind me at six to call mum."
    shown, confirmed = (await ada.send("voice", b"OggS", media_type="audio/ogg")).splitlines()
    assert (shown, confirmed[-18:]) == ("🎤 “Remind me at six to call mum.”", "at 18:00: call mum")
    model_api.transcript = ""
    assert "couldn't hear" in await ada.send("voice", b"OggS", media_type="audio/ogg")
    model_api.key = "another"
    assert "Please type it" in await ada.send("voice", b"OggS", media_type="audio/ogg")


@pytest.mark.parametrize(
    ("kind", "facts", "expected"),
    [
        ("voice", {"seconds": 301}, "5 minutes"),
        ("voice", {"size": 11 * 2**20}, "10 MB"),
        ("photo", {"size": 6 * 2**20}, "5 MB"),
        ("file", {"name": "tax.pdf"}, "but not that"),
    ],
)
async def test_limits_are_checked_before_downloading(world, ada, model, kind, facts, expected):
    world.transcript.download = None
    await world.restart(stt_url=model.url)
    assert expected in await ada.send(kind, b"", **facts)


@pytest.mark.parametrize("api", ["chat", "responses"])
async def test_a_photo_goes_with_its_caption_to_a_model_that_can_see(world, ada, model, api):
    await world.restart(llm_api=api)
    model.script("A fern.", error(400, "This model does not support image input"))
    assert await ada.send("photo", b"JPEG", "which plant?", media_type="image/jpeg") == "A fern."
    assert all(part in repr(model.requests) for part in ("which plant?", "data:image/jpeg;base64,SlBFRw=="))
    assert "can't see pictures" in await ada.send("photo", b"JPEG", media_type="image/jpeg")


async def test_with_no_model_a_photo_is_explained_and_a_request_in_its_caption_still_works(ada):
    assert "needs a language model" in await ada.send("photo", b"JPEG", "nice?")
    assert "at 18:00: pay the bill" in await ada.send("photo", b"JPEG", "remind me at 6pm to pay the bill")
