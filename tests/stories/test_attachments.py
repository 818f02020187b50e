from datetime import timedelta

import pytest

from core.events import Author, TextMessage
from tests.standins.model_api import error
from tests.standins.pdf import make_pdf
from tests.stories.world import START, text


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
        ("file", {"name": "tax.xls"}, "but not that"),
        ("file", {"name": "tax.pdf", "size": 11 * 2**20}, "10 MB"),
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


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (make_pdf(""), "may be a scan"),
        (make_pdf("Secret", password="key"), "encrypted"),
        (b"%PDF-1.7 and no more", "damaged"),
        (make_pdf("Soup\nBoil the water.\nremind me in 5 minutes to stir"), "found nothing"),
        (make_pdf("Statement\n03 Nov Dentist appointment 23.10\n05 Nov Council tax payment 190.00"), "found nothing"),
        (make_pdf("Clinic\n3 October 2026\nYour appointment is on Tuesday 20 October at 09:30."), "found nothing"),
    ],
    ids=["scan", "encrypted", "damaged", "no date", "statement", "old letter"],
)
async def test_a_pdf_that_gives_nothing_says_why_and_sets_nothing(world, ada, content, expected):
    assert expected in await ada.send("file", content, name="a.pdf")
    assert await world.column("SELECT id FROM reminders UNION ALL SELECT id FROM commitments") == []


async def test_the_model_gets_a_pdf_as_someone_else_s_words_and_the_caption_as_the_user_s(ada, model):
    model.script("It is 40 euros.")
    assert await ada.send("file", make_pdf("Total: 40 €"), "how much?", name="a.pdf") == "It is 40 euros."
    asked = model.requests[-1]["messages"][-1]["content"]
    assert asked.index("how much?") < asked.index("Forwarded") < asked.index("Total: 40 €")


@pytest.mark.parametrize(("days_ago", "expected"), [(1, "Wed 13 Jan"), (9, "Shall I remind you")])
async def test_a_forward_s_days_count_from_when_it_was_written(ada, days_ago, expected):
    words = "Reminder: your dentist appointment is in 2 days at 15:00."
    [answer] = await ada.do(TextMessage(words, forwarded=True, author=Author("Clinic", START - timedelta(days_ago))))
    assert expected in text(answer)


_LETTER = """Riverside Medical Centre
8 January 2027
Dear Ms Lovelace,
An appointment has been made for you at the Dermatology clinic on
Thursday 4 February 2027 at 10:40 with Dr Patel. Please arrive ten
minutes early."""
_TICKET = "E-TICKET\nFlight BA 432\nDeparture: 22 Feb 2027 07:45\nArrival: 22 Feb 2027 10:05\nIssued 10 Jan 2027"
_BILL = "Northern Water\nInvoice date: 05/01/2027\nWater, October to December 84.20\nPayment due by: 26 January 2027"


@pytest.mark.parametrize(
    ("document", "name", "date"),
    [
        (_LETTER, "Dermatology", "4 Feb at 10:40"),
        (_TICKET, "Departure", "22 Feb at 07:45"),
        (_BILL, "Water", "26 Jan"),
        (
            "Trainline\nOutbound: Fri 22 Jan 2027\nDeparts 08:20 Arrives 10:28\nReturn: Sun 24 Jan 2027",
            "Trainline",
            "22 Jan) at 08:20",
        ),
        (
            "City Hospital\nYour appointment\nTime: 2.15pm\nDate: 9 February 2027\nLines are open 08:00 to 17:00",
            "Hospital",
            "14:15",
        ),
    ],
    ids=["letter", "ticket", "bill", "return", "time above"],
)
async def test_a_pdf_becomes_one_commitment_whatever_other_dates_it_has(world, ada, document, name, date):
    receipt = await ada.send("file", make_pdf(document), media_type="application/pdf")
    [title] = await world.column("SELECT title FROM commitments")
    assert name in title
    assert date in receipt


async def test_a_letter_that_calls_something_off_closes_it_only_on_a_tap(world, ada):
    await ada.send("file", make_pdf(_LETTER), name="a.pdf")
    letter = make_pdf("Clinic\nYour appointment on 4 February 2027 at 10:40 has been cancelled.")
    assert "is off?" in await ada.send("file", letter, name="b.pdf")
    assert await world.column("SELECT status FROM commitments") == ["open"]
