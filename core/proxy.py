"""Chooses the proxy for a request. The choice is kept in the usual environment variables, which libraries read too."""

import os
import re
from contextlib import suppress
from ipaddress import ip_network
from urllib.request import getproxies, getproxies_environment, proxy_bypass

import httpx

from core.errors import OperatorError
from core.url_guard import IpAddress, parse_ip

_SCHEMES = ("http", "https", "all")


def check_proxy(text: str) -> str:
    """Return a proxy's address as httpx takes it. Desktops write socks:// for SOCKS5, and may leave out http://."""
    address = re.sub(r"(?i)^socks://", "socks5://", text.strip())
    address = address if "://" in address else f"http://{address}"
    with suppress(ValueError, httpx.InvalidURL):
        url = httpx.Proxy(address).url
        if url.host and (url.port is None or 0 < url.port < 65536):
            return address
    raise ValueError("should be an address such as http://host:8080 or socks5://host:1080")


def use_proxy(chosen: str | None) -> None:
    """Set the variables for this process and its children: the operator's `chosen` proxy, and never for loopback."""
    found = getproxies()  # On Windows and macOS, that falls back on the system's settings.
    for scheme in _SCHEMES:
        if address := chosen or found.get(scheme):
            with suppress(ValueError):  # Only a request that needs this proxy fails.
                address = check_proxy(address)
            os.environ[f"{scheme}_proxy"] = os.environ[f"{scheme.upper()}_PROXY"] = address
    if (chosen or found) and found.get("no") != "*":
        direct = ",".join(filter(None, [found.get("no"), "localhost,127.0.0.1,::1"]))
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = direct


def proxy_for(url: httpx.URL) -> str | None:
    """Return the proxy that a request goes through, if any. An unusable one is an error, and never gone round."""
    host, found = url.host.rstrip("."), getproxies_environment()
    scheme, address = url.scheme if url.scheme in found else "all", parse_ip(host)
    if scheme not in found or host.rpartition(".")[2] == "localhost":
        return None
    if address and (address.is_loopback or address.is_unspecified or _is_listed(address, found.get("no", ""))):
        return None
    if proxy_bypass(f"{host}:{url.port}" if url.port else host):
        return None
    try:
        return check_proxy(found[scheme])
    except ValueError as problem:
        raise httpx.ProxyError(f"{scheme.upper()}_PROXY {problem}.") from None


def require_usable_proxy(url: str) -> None:
    """Raise OperatorError if requests to a URL would go to a proxy whose address can't be used."""
    try:
        proxy_for(httpx.URL(url))
    except httpx.ProxyError as error:
        raise OperatorError(str(error)) from None


def _is_listed(address: IpAddress, no_proxy: str) -> bool:
    """Whether NO_PROXY has a network, such as 192.168.0.0/16, that holds an address. urllib reads only names."""
    for entry in no_proxy.split(","):
        with suppress(ValueError):
            if address in ip_network(entry.strip(), strict=False):
                return True
    return False
