"""Decides which IP addresses an image URL may lead to."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# `is_global` admits these in some Python releases. The last is a cloud's own service address.
_NOT_PUBLIC = [ip_network(text) for text in ("192.0.0.0/24", "3fff::/20", "168.63.129.16/32")]


def may_reach(address: str, allowed_networks: Sequence[str] = ()) -> bool:
    """Whether `address` is public, or lies in a range that the user has allowed."""
    written = ip_address(address)
    meant = _carried_ipv4(written) or written
    if any(one in ip_network(network) for network in allowed_networks for one in (written, meant)):
        return True
    if meant.version == 6 and meant not in _GLOBAL_UNICAST:
        return False
    return meant.is_global and not meant.is_multicast and not any(meant in n for n in _NOT_PUBLIC)


def _carried_ipv4(address: IPv4Address | IPv6Address) -> IPv4Address | None:
    """Return the IPv4 address inside a mapped, 6to4 or NAT64 address, or None."""
    if isinstance(address, IPv4Address):
        return None
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour
