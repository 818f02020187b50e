"""The part of `betimes doctor` that tries the proxy, so that its faults are not blamed on the services behind it."""

import asyncio
from urllib.request import getproxies_environment

import httpx

from core.errors import OperatorError
from core.proxy import check_proxy

_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


def proxies_in_use() -> dict[str, str]:
    """Return the address in each proxy variable that some request may need."""
    found = getproxies_environment()
    schemes: list[str] = [scheme for scheme in ("https", "http") if scheme in found]
    schemes += ["all"] if "all" in found and len(schemes) < 2 else []
    return {} if found.get("no") == "*" else {f"{scheme.upper()}_PROXY": found[scheme] for scheme in schemes}


async def check_proxies() -> str:
    reached = []
    for variable, address in proxies_in_use().items():
        try:
            url = httpx.Proxy(check_proxy(address)).url  # Without its password.
        except ValueError as problem:
            raise OperatorError(f"{variable} {problem}.") from None
        if str(url) not in reached:
            try:
                async with asyncio.timeout(10):
                    _, writer = await asyncio.open_connection(url.host, url.port or _PORTS[url.scheme])
            except OSError:
                raise OperatorError(f"Can't connect to {url}. Check BETIMES_PROXY, or else {variable}.") from None
            writer.close()
            reached.append(str(url))
    return f"Outside traffic goes through {' and '.join(reached)}."
