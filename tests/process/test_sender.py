"""The sender, against a Telegram that limits, fails and stalls."""

import itertools
import math
import re

from tests.process.harness import LISTED


def request(user, *numbers):
    for number in numbers:
        user.say(f"remind me in 2 hours to do job{number}")


def confirmed(user):
    return [int(number) for message in user.messages for number in re.findall(r"job(\d+)", message.text)]


def test_one_busy_chat_is_answered_in_order_within_the_flood_limit(api, betimes, ada):
    request(ada, *range(7))
    betimes.run()
    betimes.wait_until_idle()
    assert confirmed(ada) == list(range(7))
    assert not [call for call in api.calls if call.status == 429]


def test_many_chats_are_answered_within_the_overall_flood_limit(api, betimes):
    users = [api.user(user_id) for user_id in LISTED]
    for user in users:
        request(user, 1, 2)
    betimes.run()
    betimes.wait_until_idle()
    assert [confirmed(user) for user in users] == [[1, 2]] * len(users)
    assert not [call for call in api.calls if call.status == 429]


def test_retry_after_is_obeyed(api, betimes, ada):
    api.fail("sendMessage", 429, retry_after=2)
    request(ada, 1, 2)
    betimes.run()
    betimes.wait_until_idle()
    refused, retried, _ = api.calls_to("sendMessage")
    assert retried.at - refused.at >= 2
    assert confirmed(ada) == [1, 2]


def test_network_errors_are_retried_with_growing_pauses_and_keep_the_order(api, betimes, ada):
    for how in (502, "drop", 500):
        api.fail("sendMessage", how)
    request(ada, 1, 2)
    betimes.run()
    betimes.wait_until_idle()
    assert confirmed(ada) == [1, 2]
    # Lower bounds only: a slow machine can lengthen a pause, but not shorten it.
    pauses = [b.at - a.at for a, b in itertools.pairwise(api.calls_to("sendMessage")[:4])]
    assert min(pauses) >= 0.2
    assert pauses[-1] >= 1


def test_long_text_arrives_whole_with_its_buttons_at_the_end(betimes, ada):
    # Under Telegram's limit in code points, and far over it in UTF-16 units.
    words = [f"w{number}😀😀😀<&" for number in range(400)]
    betimes.run()
    ada.say(f"remind me in 1 second to {' '.join(words)}")
    first = ada.expect("⏰")
    betimes.wait_until_idle()
    parts = ada.messages[ada.messages.index(first) :]
    assert len(parts) > 1
    assert re.findall(r"w\d+\S+", " ".join(part.text for part in parts)) == words
    assert [part for part in parts if part.buttons] == parts[-1:]


def test_someone_who_blocked_the_bot_is_left_alone_until_they_return(api, betimes, ada, ben):
    request(ada, 1)
    ada.say("remind me in 1 second to stretch")
    ada.block(notify=False)
    betimes.run()
    api.wait_for(lambda: any(call.status == 403 for call in api.calls), "the 403")
    ben.ask("remind me in 2 seconds to breathe", "⏰ breathe")  # Ada's has fallen due by now
    assert len(api.calls_to("sendMessage", ada.id)) == 1

    ada.unblock()
    request(ada, 2)
    ada.expect("job2")


def test_stalled_chats_hold_up_no_other(api, betimes, ada):
    stalled = [api.user(user_id) for user_id in LISTED[1:4]]
    faults = [
        api.fail("sendMessage", how, chat_id=user.id, times=math.inf, retry_after=3)
        for user, how in zip(stalled, ("hang", 500, 429), strict=True)
    ]
    for user in stalled:
        request(user, 1)
    betimes.run()
    api.wait_for(lambda: all(fault.hits for fault in faults), "each chat to stall")
    ada.ask("remind me in 1 second to stretch", "⏰ stretch")
    assert not any(user.messages for user in stalled)

    for fault in faults:
        api.clear(fault)
    for user in stalled:
        user.expect("job1")


def test_a_reminder_on_time_passes_a_backlog_even_of_its_own_chat(api, betimes, ada):
    service = betimes.run()
    for user_id in LISTED:
        api.next_message_id(user_id)
    service.stop()
    betimes.execute(
        "INSERT INTO reminders (user_id, text, due_at, created_at) SELECT id, 'old', 1e9, 0 "
        "FROM users, (SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6);"
        "INSERT INTO reminders (user_id, text, due_at, created_at) "
        f"SELECT id, 'fresh', strftime('%s'), 0 FROM users WHERE telegram_id = {ada.id}"
    )
    betimes.run()
    assert "fresh" in ada.expect("⏰").text
    assert api.messages.index(ada.messages[0]) < len(LISTED)
