"""Whatever was accepted survives the end of the process."""

import itertools
import random
import re
import time

import pytest

from tests.process.harness import LISTED, eventually

KILLS = 3


@pytest.mark.parametrize("seed", [1, 2])
def test_kill_9_during_a_burst_loses_nothing_and_doubles_nothing(api, betimes, seed):
    dice = random.Random(seed)
    users = [api.user(user_id) for user_id in LISTED[:10]]
    tasks = {user: [] for user in users}
    for wave in range(KILLS):
        service = betimes.run()
        goal = len(api.calls) + dice.randint(1, 12)
        for number, user in itertools.product(range(2), users):
            tasks[user].append(f"do job{user.id}x{wave}x{number}")
            user.say(f"remind me in 2 hours to {tasks[user][-1]}")
        api.wait_for(lambda goal=goal: len(api.calls) >= goal, "the moment to kill")
        service.kill()

    betimes.run()
    betimes.wait_until_idle()
    assert sorted(betimes.column("SELECT text FROM reminders")) == sorted(itertools.chain(*tasks.values()))
    for user in users:
        answered = [re.search(r"do job\w+", message.text)[0] for message in user.messages]
        # Delivery is at least once: each kill may repeat the one message that was under way.
        assert [task for task, _ in itertools.groupby(answered)] == tasks[user]
        assert len(answered) <= len(tasks[user]) + KILLS


def test_a_reminder_under_way_at_the_kill_is_delivered_after_it(api, betimes, ada):
    service = betimes.spawn("run")
    hang = api.fail("sendMessage", "hang")
    ada.say("remind me in 1 second to stretch")
    api.wait_for(lambda: hang.hits, "the confirmation to be under way")
    eventually(lambda: betimes.column("SELECT status FROM reminders") == ["fired"], "the reminder to fire")
    service.kill()
    api.clear(hang)

    betimes.run()
    ada.expect("⏰ stretch")
    betimes.wait_until_idle()
    assert len(ada.messages) == 2


def test_messages_sent_while_it_is_down_are_answered_and_count_from_when_they_were_sent(betimes, ada):
    sent = int(time.time()) - 240
    ada.say("remind me in 10 minutes to take the bread out", date=sent - 3600)
    ada.say("remind me in 10 minutes to stretch", date=sent)
    betimes.run()
    ada.expect("⏰ take the bread out.*late")
    betimes.wait_until_idle()
    assert betimes.column("SELECT due_at FROM reminders ORDER BY id") == [sent - 3000, sent + 600]
    assert sum("stretch" in message.text for message in ada.messages) == 1
    assert sum("⏰" in message.text for message in ada.messages) == 1
