"""Who gets in, and what gets out."""

from tests.process.harness import OWNER

PAIRING_LINK = r"https://t\.me/betimes_test_bot\?start=([\w-]+)\s"


def test_the_pairing_link_makes_one_owner_and_keeps_strangers_out(api, betimes, ada):
    service = betimes.run(allowed_users=None)
    code = service.expect(PAIRING_LINK)[1]
    assert 20 <= len(code) <= 64  # unguessable, and within Telegram's limit for a start parameter

    stranger = api.user(666, "Sam")
    stranger.say("remind me in 2 hours to look around")
    stranger.say("/goals")
    betimes.wait_until_idle()
    assert len(stranger.messages) == 1

    ada.ask(f"/start {code}")
    ada.ask("remind me in 2 hours to stretch", "I'll remind you.*stretch")
    stranger.say(f"/start {code}")
    stranger.say("remind me in 2 hours to look around")
    betimes.wait_until_idle()
    assert betimes.column("SELECT text FROM reminders") == ["stretch"]
    service.stop()

    service = betimes.run(allowed_users=None)
    ada.ask("remind me in 2 hours to call Mum", "call Mum")
    assert "?start=" not in service.output


def test_a_group_is_not_served(api, betimes, ada):
    betimes.run(allowed_users=OWNER)
    ada.say("remind me in 2 hours to stretch", group=-500)
    betimes.wait_until_idle()
    assert not betimes.column("SELECT text FROM reminders")
    assert not any("stretch" in message.text for message in api.messages)


def test_debug_logs_hold_no_token_coordinates_or_message_text(api, betimes, ada):
    api.fail("getMe", "drop")
    api.fail("getUpdates", 502)
    api.fail("sendMessage", "drop")
    service = betimes.run(log_level="DEBUG", llm_key="sk-a-secret-key")
    ada.location(60.169857, 24.938379)
    ada.say("/goal add Adopt a pangolin in 90 days")
    reminder = ada.ask("remind me in 1 second to feed the axolotl", "⏰")
    ada.tap(reminder, "Done")
    ada.expect_edit(reminder)
    service.stop()

    token, api.token = api.token, "123456789:the_token_was_changed_meanwhile_000"
    refused = betimes.spawn("run", log_level="DEBUG", telegram_token=token)
    assert refused.finish() != 0

    assert service.stderr
    for secret in (token.split(":")[1], "a-secret-key", "60.169", "24.938", "pangolin", "axolotl"):
        assert secret not in service.output + refused.output
