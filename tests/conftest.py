"""What holds for every test: no network, and no trace of the developer's own settings or data."""

import ipaddress
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.standins.bot_api import BotApi
from tests.standins.geo_api import GeoApi
from tests.standins.model_api import ModelApi
from tests.standins.search_api import SearchApi


class NetworkGuard:
    """Stops look-ups and connections beyond loopback, and remembers them in case the error is swallowed."""

    def __init__(self) -> None:
        self.attempts: list[str] = []

    def audit(self, event: str, args: tuple) -> None:
        if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
            host = args[1][0] if isinstance(args[1], tuple) else None  # otherwise a Unix socket
        elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
            host = args[0]
        else:
            return
        if host and not _is_loopback(host := os.fsdecode(host)):
            self.attempts.append(host)
            raise RuntimeError(f"Tests may not reach {host}")

    def verify(self) -> None:
        attempts, self.attempts = self.attempts, []
        if attempts:
            pytest.fail(f"The test reached for the network: {', '.join(attempts)}")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


# An audit hook sees every socket, whichever library or thread made it.
_guard = NetworkGuard()
sys.addaudithook(_guard.audit)


@pytest.fixture(autouse=True)
def network_guard() -> Iterator[NetworkGuard]:
    yield _guard
    _guard.verify()


@pytest.fixture(autouse=True)
def _own_home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name in list(os.environ):
        if name.upper().startswith("BETIMES_") or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for kind in ("config", "data", "state", "cache"):
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(tmp_path / f"xdg-{kind}"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def api() -> Iterator[BotApi]:
    with BotApi() as api:
        yield api


@pytest.fixture
def model_api() -> Iterator[ModelApi]:
    with ModelApi() as model:
        yield model


@pytest.fixture
def search_api() -> Iterator[SearchApi]:
    with SearchApi() as web:
        yield web


@pytest.fixture
def geo_api() -> Iterator[GeoApi]:
    with GeoApi() as maps:
        yield maps
