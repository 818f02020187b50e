"""A place's pin, from the command to Telegram."""

import pytest

from core.message import Message
from storage.codec import Codec


@pytest.fixture
def running(betimes, geo_api):
    geo_api.add("Museum", 51.5, -0.1, "tourism=museum")
    betimes.run(**geo_api.settings)


@pytest.mark.parametrize(("fault", "pins"), [(None, 1), (429, 1), (502, 0), ("drop", 0), ("lose answer", 1)])
def test_the_text_comes_once_and_then_the_venue_whatever_becomes_of_that(api, running, ada, fault, pins):
    if fault:
        api.fail("sendVenue", fault)
    ada.ask("/where Museum", "Museum")
    ada.ask("/place", "no saved places")
    answer = [each for each in ada.messages if each.venue or "Museum" in each.text]
    assert [each.venue for each in answer] == [None, *[("Museum", 51.5, -0.1)] * pins]


def test_a_message_queued_before_there_were_pins_still_loads():
    assert Codec[Message](Message).load('{"text": {"plain": "Hello"}, "buttons": []}').pin is None


def test_a_reply_to_the_text_before_a_pin_is_not_taken_for_one_to_a_forgotten_message(running, ada):
    ada.ask("/remind tomorrow 9am tea", "tea")
    before_the_pin = ada.ask("/where Museum", "Museum")
    ada.say("/undo", reply_to=before_the_pin)
    assert "tea" in ada.expect("tea|no longer know").text
