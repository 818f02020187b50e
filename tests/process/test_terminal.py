"""`betimes chat` and `betimes setup`, over pipes."""

import stat

import pytest

NO_TELEGRAM = {"telegram_token": None, "allowed_users": None}


@pytest.fixture
def settings_file(tmp_path):
    return tmp_path / "xdg-config" / "betimes" / "settings.env"


def test_chat_needs_no_token_and_its_buttons_are_chosen_by_number(api, betimes):
    chat = betimes.spawn(**NO_TELEGRAM)  # with no token, `betimes` alone is the chat
    chat.type("remind me in 1 second to stretch")
    chat.expect("⏰ stretch")
    chat.type(chat.expect(r"(\d)\W+Done")[1])
    chat.expect("✅ stretch")
    assert chat.finish() == 0
    assert betimes.column("SELECT status FROM reminders") == ["done"]
    assert not api.calls


def test_a_nudge_appears_in_an_open_chat(betimes):
    chat = betimes.spawn("chat", tick_seconds=1, **NO_TELEGRAM)
    chat.type("/goal add File the tax return in 30 hours")
    chat.expect("tax return")
    betimes.age_goals()
    chat.expect("Next step:")
    assert chat.finish() == 0


def test_what_was_piped_into_chat_is_answered_and_is_the_owners_in_telegram(betimes, ada, ben):
    chat = betimes.spawn("chat", **NO_TELEGRAM)
    chat.type("/goal add Write the report in 90 days", "remind me in 2 hours to call Mum")
    assert chat.finish() == 0
    assert "call Mum" in chat.stdout

    betimes.run()
    assert "Write the report" in ada.ask("/goals").text
    assert "No goals" in ben.ask("/goals").text


def test_beside_a_service_chat_only_converses(api, betimes, ada):
    betimes.run()
    ada.ask("/help")
    chat = betimes.spawn("chat")
    chat.type("remind me in 2 seconds to stretch")
    chat.expect("I'll remind you.*stretch")
    ada.expect("⏰ stretch")
    assert chat.finish() == 0
    betimes.wait_until_idle()
    assert len(ada.messages) == 2
    assert not any(call.status == 409 for call in api.calls)


def test_setup_checks_the_token_and_keeps_it_where_only_its_owner_can_read(api, betimes, ada, settings_file):
    setup = betimes.spawn("setup", telegram_token=None)
    setup.type(api.token)
    assert setup.finish() == 0
    assert api.calls_to("getMe")
    assert api.token not in setup.output
    assert stat.S_IMODE(settings_file.stat().st_mode) == 0o600

    betimes.spawn(telegram_token=None)  # with a token, `betimes` alone is the service
    ada.ask("/help")


def test_setup_does_not_keep_a_refused_token(betimes, settings_file):
    setup = betimes.spawn("setup", telegram_token=None)
    setup.type("123456789:a_token_that_was_revoked_0000000000")
    assert setup.finish() != 0
    assert "Traceback" not in setup.output
    assert not settings_file.exists()
