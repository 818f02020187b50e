"""Starting, stopping, and what the operator is told."""

import signal

import pytest

from tests.process.harness import eventually


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=lambda how: how.name)
def test_a_signal_ends_it_cleanly_even_with_a_send_under_way(api, betimes, ada, how):
    hang = api.fail("sendMessage", "hang")
    service = betimes.run()
    ada.say("/help")
    api.wait_for(lambda: hang.hits, "the answer to be under way")
    assert service.stop(how) == 0
    assert "Traceback" not in service.output


def test_it_starts_offline_and_rides_out_a_later_outage(api, betimes, ada):
    api.stop()
    service = betimes.spawn("run")
    service.expect_log("reach")
    api.start()
    ada.ask("remind me in 2 seconds to stretch", "stretch")

    api.stop()
    eventually(lambda: betimes.column("SELECT status FROM reminders") == ["fired"], "the reminder to fire")
    ada.say("remind me in 2 hours to call Mum")
    api.start()
    betimes.wait_until_idle()
    assert any("⏰ stretch" in message.text for message in ada.messages)
    assert any("call Mum" in message.text for message in ada.messages)
    assert "Traceback" not in service.output


def test_a_refused_token_ends_it_with_a_plain_message(betimes):
    service = betimes.spawn("run", telegram_token="123456789:a_token_that_was_revoked_0000000000")
    assert service.finish() != 0
    assert "token" in service.stderr.lower()
    assert "Traceback" not in service.output


def test_a_second_poller_gets_a_plain_message(api, betimes, tmp_path):
    services = [betimes.run(), betimes.run(data_dir=tmp_path / "elsewhere")]
    eventually(lambda: any("another" in service.stderr.lower() for service in services), "a plain message")
    assert any(call.status == 409 for call in api.calls)
    assert not any("Traceback" in service.output for service in services)


def test_a_second_service_on_one_data_folder_is_refused(api, betimes, ada):
    betimes.run()
    second = betimes.spawn("run")
    assert second.finish() != 0
    assert "already" in second.stderr
    assert "Traceback" not in second.output
    assert not any(call.status == 409 for call in api.calls)
    ada.ask("/help")


def test_a_bad_setting_stops_the_start_with_one_line_that_names_it(betimes):
    service = betimes.spawn("run", quiet_hours="at night")
    assert service.finish() != 0
    [line] = service.stderr.splitlines()
    assert "BETIMES_QUIET_HOURS" in line


def test_health_tells_a_running_service_from_a_stopped_one(betimes, ada):
    service = betimes.run()
    ada.ask("/help")
    assert betimes.spawn("health").finish() == 0
    service.stop()
    assert betimes.spawn("health").finish() != 0
