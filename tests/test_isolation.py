"""The guards of conftest.py. The audit events are raised by hand, so no socket is opened."""

import os
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "event",
    [
        ("socket.connect", None, ("192.0.2.1", 443)),
        ("socket.connect", None, ("2001:db8::1", 443, 0, 0)),
        ("socket.sendto", None, ("192.0.2.1", 53)),
        ("socket.getaddrinfo", b"example.invalid", 443, 0, 0, 0),
    ],
)
def test_reaching_beyond_loopback_fails_the_test_even_if_the_error_is_swallowed(network_guard, event):
    with pytest.raises(RuntimeError, match="may not reach"):
        sys.audit(*event)
    with pytest.raises(pytest.fail.Exception, match="reached for the network"):
        network_guard.verify()


@pytest.mark.parametrize("host", ["127.0.0.1", "::1", "localhost"])
def test_loopback_is_allowed(network_guard, host):
    sys.audit("socket.connect", None, (host, 8080))
    assert not network_guard.attempts


def test_each_test_has_its_own_folders_and_no_settings(tmp_path):
    assert Path.cwd() == tmp_path
    assert Path(os.environ["XDG_CONFIG_HOME"]).parent == tmp_path
    assert Path(os.environ["XDG_DATA_HOME"]).parent == tmp_path
    assert not [name for name in os.environ if name.startswith("BETIMES_")]
