"""Which addresses a fetch may reach: public ones, and whatever the operator lists."""

import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

IpAddress = IPv4Address | IPv6Address

_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Some versions of Python call these global. The last is Azure's host agent.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20", "168.63.129.16/32")))


def parse_ip(host: str) -> IpAddress | None:
    """Return the IP address that a host spells out, in any form the system would accept, such as 0x7f.1."""
    with suppress(ValueError):
        address = ip_address(host)
        return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host.rstrip(".")))
    return None


def is_public(address: IpAddress) -> bool:
    if isinstance(address, IPv6Address):
        # These lead to the IPv4 address inside them.
        inner = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.sixtofour
        if inner is not None:
            return is_public(inner)
        if address not in _UNICAST or address.scope_id:
            return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _SPECIAL)


class UrlGuard:
    """Permits public addresses and those `allowed`: each a host, a host:port, an address or a network."""

    def __init__(self, allowed: Iterable[str] = ()) -> None:
        self._names = {entry.lower().rstrip(".") for entry in allowed}
        self._networks = []
        for entry in self._names:
            with suppress(ValueError):
                self._networks.append(ip_network(entry.strip("[]"), strict=False))

    def permits(self, host: str, port: int, address: IpAddress) -> bool:
        names = (f"[{name}]" if ":" in name else name for name in (host.lower().rstrip("."), str(address)))
        return (
            is_public(address)
            or any(address in network for network in self._networks)
            or any(name in self._names or f"{name}:{port}" in self._names for name in names)
        )
