"""Chooses the proxy for a request. The choice is kept in the usual environment variables, which libraries read too."""

import os
import re
from urllib.request import getproxies_environment, proxy_bypass

import httpx

from core.errors import OperatorError
from core.url_guard import parse_ip

_VARIABLES = ("http_proxy", "https_proxy", "all_proxy")


def check_proxy(text: str) -> str:
    """Return a proxy's address as httpx takes it. Desktops write socks:// for SOCKS5, and may leave out http://."""
    address = re.sub(r"(?i)^socks://", "socks5://", text.strip())
    address = address if "://" in address else f"http://{address}"
    try:
        if httpx.Proxy(address).url.host:
            return address
    except (ValueError, httpx.InvalidURL):
        pass
    raise ValueError("should be an address such as http://host:8080 or socks5://host:1080")


def use_proxy(chosen: str | None) -> None:
    """Set the variables for this process and its children: the operator's `chosen` proxy, and never for loopback."""
    found = getproxies_environment()
    for name in _VARIABLES:
        if address := chosen or found.get(name.removesuffix("_proxy")):
            try:
                os.environ[name] = os.environ[name.upper()] = check_proxy(address)
            except ValueError as problem:
                raise OperatorError(f"{name.upper()} {problem}.") from None
    if (chosen or found) and found.get("no") != "*":
        direct = ",".join(filter(None, [found.get("no"), "localhost,127.0.0.1,::1"]))
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = direct


def proxy_for(url: httpx.URL) -> str | None:
    """Return the proxy that a request goes through, if any."""
    host, found = url.host.rstrip("."), getproxies_environment()
    address = parse_ip(host)
    if host.rpartition(".")[2] == "localhost" or (address and (address.is_loopback or address.is_unspecified)):
        return None
    if found and proxy_bypass(f"{host}:{url.port}" if url.port else host):
        return None
    return found.get(url.scheme) or found.get("all")
