"""One message that Telegram will not take silences no chat, and an outage costs no message its form."""

import math

import pytest

from tests.process.harness import eventually


@pytest.mark.parametrize(("status", "page"), [(400, False), (413, True), (500, False), (504, True)])
def test_a_reminder_that_is_always_refused_is_kept_while_later_messages_pass(api, betimes, ada, status, page):
    fault = api.fail("sendMessage", status, times=math.inf, holding="⏰", page=page)
    ada.say("remind me in 1 second to stretch")
    betimes.run()
    api.wait_for(lambda: fault.hits, "the first refusal")
    ada.say("remind me tomorrow at 9 to shop")
    ada.expect("shop")
    ada.expect("keeps refusing")
    api.clear(fault)
    betimes.execute("UPDATE outbox SET not_before = 1 WHERE aside")
    assert "Done" in ada.expect("⏰ stretch").buttons


@pytest.mark.parametrize(("holding", "has_buttons"), [("entities", True), ("Snooze", False)])
def test_a_rejected_alert_comes_in_a_plainer_form(api, betimes, ada, holding, has_buttons):
    api.fail("sendMessage", 400, times=math.inf, holding=holding)
    betimes.run()
    alert = ada.ask("remind me in 1 second to stretch", "⏰ stretch")
    assert (alert.entities, bool(alert.buttons)) == ([], has_buttons)


def test_a_rejected_picture_leaves_its_caption(api, betimes, ada):
    fault = api.fail("sendPhoto", 400, times=math.inf)
    betimes.run()
    ada.ask("/goal add Swim by next month\nPractise", "Practise")
    assert ada.ask("/goal show 1", "actual progress").photo is None
    assert fault.hits == 1


def test_a_rejected_export_is_owned_up_to_and_in_the_end_dropped(api, betimes, ada):
    api.fail("sendDocument", 400, times=math.inf)
    betimes.run()
    ada.ask("/export", "set it aside")
    betimes.execute("UPDATE outbox SET not_before = 1, attempts = 20 WHERE aside")
    betimes.wait_until_idle()
    assert len(ada.messages) == 1


@pytest.mark.parametrize("status", [403, 404])
def test_a_web_page_in_place_of_an_answer_is_an_outage(api, betimes, ada, status):
    for method in ("getMe", "getUpdates", "sendMessage"):
        api.fail(method, status, page=True)
    ada.say("remind me in 1 second to stretch")
    service = betimes.run()
    assert ada.expect("⏰ stretch").entities
    assert service.running
    eventually(lambda: betimes.column("SELECT sum(blocked) FROM users") == [0], "nobody to count as having blocked")
