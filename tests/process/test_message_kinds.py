"""Each kind of message that Telegram delivers, in the form in which it does."""

import time

import pytest

from tests.standins.model_api import ModelApi
from tests.standins.pdf import make_pdf


@pytest.fixture
def model(betimes):
    with ModelApi() as model:
        model.default = lambda _: "I see."
        betimes.settings |= {"llm_url": model.url, "llm_model": "stand-in"}
        yield model


def test_no_kind_of_message_goes_unanswered_and_telegram_s_own_notes_do(api, betimes, ada):
    api.flood_limits = False
    betimes.run()
    ada.send({"message_auto_delete_timer_changed": {"message_auto_delete_time": 60}})
    ada.send({"forum_topic_closed": {}})
    kinds = [
        {"dice": {"emoji": "🎲", "value": 3}},
        {"contact": {"phone_number": "+1555", "first_name": "Bo"}},
        {"a_kind_of_next_year": {"size": 1}},
        {"poll": {"lacks": "what the library needs"}},
        {"rich_message": {"blocks": [{"type": "divider"}]}},
    ]
    for content in kinds:
        ada.send(content)
        ada.expect("but not that")
    betimes.wait_until_idle()
    assert len(ada.messages) == len(kinds)


def test_a_rich_message_is_read_with_its_links(betimes, ada):
    form = {"type": "url", "text": ["this ", {"type": "bold", "text": "form"}], "url": "https://forms.example/f/481"}
    betimes.run()
    ada.send({"rich_message": {"blocks": [{"type": "paragraph", "text": ["remind me in 1 second to fill in ", form]}]}})
    ada.expect("⏰ fill in this form.*https://forms.example/f/481")


def test_the_model_gets_hidden_links_a_forward_s_author_and_a_whole_album(betimes, ada, model):
    betimes.run()
    link = {"type": "text_link", "offset": 8, "length": 9, "url": "https://news.example/a/77"}
    ada.send({"text": "what is this page about?", "entities": [link]})
    ada.expect("I see")
    assert link["url"] in repr(model.requests[-1])
    ada.say("nice weather here", forwarded=True)
    ada.expect("I see")
    assert "From Someone" in repr(model.requests[-1])
    before = len(model.requests)
    for number in range(3):
        ada.attach("photo", b"JPEG%d" % number, "which is cheapest?" if number == 1 else None, album="a1")
    ada.expect("I see")
    betimes.wait_until_idle()
    [request] = model.requests[before:]
    words, *pictures = request["messages"][-1]["content"]
    assert ("which is cheapest?" in words["text"], len(pictures), len(ada.messages)) == (True, 3, 3)


def test_a_thumbs_up_is_done_only_on_a_reminder_that_has_rung(betimes, ada):
    betimes.run()
    later = ada.ask("remind me tomorrow at 9 to shop", "shop")
    alert = ada.ask("remind me in 1 second to stretch", "⏰ stretch")
    betimes.wait_until_idle()
    ada.react(later, "👍")
    ada.react(alert, "😢")
    betimes.wait_until_idle()
    assert betimes.column("SELECT status FROM reminders ORDER BY id") == ["pending", "fired"]
    ada.react(alert, "👍")
    assert "Done" in ada.expect_edit(alert).text
    assert betimes.column("SELECT status FROM reminders ORDER BY id") == ["pending", "done"]


def test_a_venue_is_kept_as_a_place_and_an_old_pin_s_edit_ends_no_share(api, betimes, ada):
    betimes.run()
    ada.venue(51.51, -0.12, "Café Nord")
    assert "Directions" in ada.expect("Café Nord, 1 High Street.*51.51000, -0.12000").buttons
    pin = ada.location(19.0, 72.8)
    ada.live_start(19.1, 72.9)
    api.push("edited_message", pin | {"edit_date": int(time.time())})
    betimes.wait_until_idle()
    assert betimes.column("SELECT lat FROM fixes ORDER BY lat") == [19.0, 19.1]
    assert betimes.column("SELECT count(*) FROM shares") == [1]
    ada.live_stop()
    betimes.wait_until_idle()
    assert betimes.column("SELECT count(*) FROM shares") == [0]


def test_a_reply_stays_in_its_topic_unless_that_is_gone(api, betimes, ada):
    api.topics.add(7)
    betimes.run()
    for topic, expected in ((7, 7), (8, None)):
        ada.send(
            {"text": f"remind me tomorrow at {topic} to shop", "message_thread_id": topic, "is_topic_message": True}
        )
        assert ada.expect("shop").thread_id == expected


def test_a_local_server_s_file_is_read_from_the_disk_or_else_the_cause_is_named(api, betimes, ada, tmp_path):
    api.local_folder, letter = tmp_path, make_pdf("Your dentist appointment is on 14 March at 10:30.")
    (tmp_path / "file-0").write_bytes(letter)
    betimes.run()
    for expected in ("dentist", "own disk"):
        ada.attach("document", letter, file_name="letter.pdf", mime_type="application/pdf")
        ada.expect(expected)


def test_each_caption_of_an_album_is_a_request_and_an_edit_corrects_it(api, betimes, ada):
    betimes.run()
    first = ada.attach("photo", b"JPEG", "remind me tomorrow at 4pm to pay this", album="a1")
    ada.attach("photo", b"JPEG", "remind me tomorrow at 5pm to post this", album="a1")
    ada.expect("17:00: post this")
    for caption in (first["caption"], "remind me tomorrow at 11am to pay this"):
        api.push("edited_message", first | {"caption": caption, "edit_date": int(time.time())})
    ada.expect("11:00: pay this")
    waiting = "SELECT text FROM reminders WHERE status = 'pending' AND attached LIKE '%file-%' ORDER BY due_at"
    assert betimes.column(waiting) == ["pay this", "post this"]
