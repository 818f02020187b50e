"""Real proxies on loopback. Only they can look up OUTSIDE, so whatever reaches that name has gone through one."""

import os
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.process.harness import eventually

OUTSIDE = "outside.test"
PASSWORD = "open-sesame"


def outside(url: str) -> str:
    """Return a loopback server's address under the name that only the proxy knows."""
    return url.replace("127.0.0.1", OUTSIDE)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def real_proxy(scheme: str, folder: Path) -> Iterator[str]:
    """Run tinyproxy for `http` or microsocks for `socks`, and yield its address with the password."""
    program = "tinyproxy" if scheme == "http" else "microsocks"
    places = ("lib*/libnss_wrapper.so", "lib/*/libnss_wrapper.so")  # It gives a program a hosts file of its own.
    own_hosts = next((str(path) for place in places for path in Path("/usr").glob(place)), None)
    if not (shutil.which(program) and own_hosts):
        pytest.skip(f"This needs {program} and nss_wrapper (on Debian: tinyproxy-bin, microsocks, libnss-wrapper).")
    port, hosts, config = free_port(), folder / "hosts", folder / "tinyproxy.conf"
    hosts.write_text(f"127.0.0.1 {OUTSIDE}\n")
    config.write_text(f"Port {port}\nListen 127.0.0.1\nBasicAuth ada {PASSWORD}\nLogLevel Critical\n")
    socks_options = ["-i", "127.0.0.1", "-p", str(port), "-u", "ada", "-P", PASSWORD]
    command = [program, *(["-d", "-c", str(config)] if scheme == "http" else socks_options)]
    with subprocess.Popen(
        command, env=os.environ | {"LD_PRELOAD": own_hosts, "NSS_WRAPPER_HOSTS": str(hosts)}
    ) as proxy:
        try:
            eventually(lambda: _listens(port), f"{program} to listen")
            yield f"{scheme}://ada:{PASSWORD}@127.0.0.1:{port}"
        finally:
            proxy.kill()
