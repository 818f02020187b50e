"""Start, memory and reply times beside the floor, and the service under load. Linux only.

python -m benchmarks.speed [NAME ...]
"""

import statistics
import sys
import threading
import time

from benchmarks.rig import median_reply, megabytes, rig, start
from tests.process.harness import eventually
from tests.standins.model_api import ModelApi

REMIND = "remind me tomorrow at 9 to call number {}"
CHAT = "how are things with you, number {}?"


def beside_the_floor():
    """The two take turns, so that a busy moment on the machine slows both."""
    with rig(floor=True) as floor, rig() as ours, ModelApi() as model:
        ours[0].settings |= {"llm_url": model.url, "llm_model": "stand-in"}
        figures = [[[] for _ in range(4)] for _ in range(2)]
        for _ in range(9):
            for (betimes, users), (starts, memory, replies, turns) in zip((floor, ours), figures, strict=True):
                process, seconds = start(betimes)
                starts.append(seconds)
                median_reply(users[:15], CHAT)
                memory.append(megabytes(process.pid))
                replies.append(median_reply(users[15:35], REMIND))
                turns.append(median_reply(users[35:55], CHAT))
                process.kill()
    found = [map(statistics.median, each) for each in figures]
    names = "start to first poll (s)", "memory after 15 chat turns (MB)", "reply to a reminder (ms)", "chat turn (ms)"
    for name, floor, ours in zip(names, *found, strict=True):
        print(f"{name}: {ours:.2f}, floor {floor:.2f}, {ours / floor:.2f} times")


def fixes():
    for people in (1, 20, 100):
        with rig(people) as (betimes, users):
            process, _ = start(betimes)
            past = time.time() - 40_000
            for user in users:
                user.live_start(51.5, -0.1, period=86_400, date=past)
                user.say("/place work at 51.9, -0.1")
                user.say("remind me to clock in when I get to work")
            for user in users:
                user.expect("clock in")
            process.stop()
            for step in range(1, 10_000 // people + 1):
                for user in users:
                    user.live_fix(51.5 + step // 200 * 0.002, -0.1, accuracy=10, date=past + 3 * step)
            start(betimes)
            began, total = time.monotonic(), 10_000 + people
            while betimes.column("SELECT count(*) FROM fixes") != [total]:
                time.sleep(0.05)
            print(f"fixes a second, from {people} sharing: {10_000 / (time.monotonic() - began):.0f}")


def lateness():
    with rig(150) as (betimes, users), ModelApi() as model:
        release = threading.Event()
        model.default = lambda _: release.wait(60) and "OK."
        start(betimes, llm_url=model.url, llm_model="stand-in")
        for user in users[:50]:
            user.say("think hard about this")
        eventually(lambda: len(model.requests) == 50, "50 chats to be waiting")
        due, now = {}, int(time.time())
        for number, user in enumerate(users[50:]):
            user.say(f"remind me in {8 + number // 10} seconds to stretch", date=now)
            due[user] = now + 8 + number // 10
        late = sorted(user.expect("⏰").at - at for user, at in due.items())
        release.set()
        print(f"reminder lateness while 50 chats wait, 10 due each second: p99 {late[98]:.2f} s")


def avalanche():
    with rig(510, flood_limits=True) as (betimes, users):
        process, _ = start(betimes)
        for user in users:
            betimes.api.next_message_id(user.id)  # Telegram knows a chat only once its user has written.
        process.stop()
        betimes.execute(
            "INSERT INTO reminders (user_id, text, due_at, created_at) SELECT id, 'task ' || n, 1e9, 0 "
            "FROM users, (SELECT 1 AS n UNION SELECT 2) WHERE telegram_id <= 1500 ORDER BY n, id"
        )
        start(betimes)
        began = time.monotonic()
        time.sleep(3)
        reply = median_reply(users[500:], REMIND)
        for user in users[:500]:
            user.expect("⏰ task 2", timeout=90)
        seconds, sent = time.monotonic() - began, sum("⏰" in each.text for each in betimes.api.messages)
        refused = sum(call.status == 429 for call in betimes.api.calls)
        print(f"1,000 due at once: {sent} sent in {seconds:.0f} s, {refused} refused; a reply meanwhile {reply:.0f} ms")


def flood():
    with rig(41) as (betimes, users):
        start(betimes)
        calm = median_reply(users[1:21], REMIND)
        for number in range(2000):
            users[0].say(REMIND.format(number))
        print(f"reply to others: {calm:.0f} ms, and {median_reply(users[21:], REMIND):.0f} ms while one sends 2,000")


if __name__ == "__main__":
    for run in (beside_the_floor, fixes, lateness, avalanche, flood):
        if run.__name__ in sys.argv[1:] or not sys.argv[1:]:
            run()
