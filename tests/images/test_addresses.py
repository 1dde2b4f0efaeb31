"""Only the function is asked. Nothing here opens a socket."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foveal.images.addresses import may_reach

NOT_PUBLIC = """
    0.0.0.0 127.0.0.1 127.255.0.9 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1
    100.100.100.200 169.254.169.254 168.63.129.16 192.0.0.192 198.18.0.1 203.0.113.7 224.0.0.1
    240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fec0::1 fd00:ec2::254 ff0e::1 2001:db8::1
    ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::a9fe:a9fe 64:ff9b:1::1 2002:7f00:1::
    2001:0:4136:e378:8000:63bf:3fff:fdd2
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_addresses_that_are_not_public_are_refused(address):
    assert not may_reach(address)


@pytest.mark.parametrize("address", ["93.184.215.14", "172.32.0.1", "2606:2800:21f::1"])
def test_public_addresses_pass(address):
    assert may_reach(address)


def test_an_allowed_range_admits_itself_and_no_more():
    allowed = ["10.1.0.0/16", "fd12::/16"]
    assert all(may_reach(one, allowed) for one in ("10.1.2.3", "::ffff:10.1.2.3", "fd12::5"))
    assert not any(may_reach(one, allowed) for one in ("10.2.0.1", "127.0.0.1", "fd13::5"))


@settings(derandomize=True, max_examples=200)
@given(st.ip_addresses(v=4))
def test_wrapping_an_address_in_ipv6_changes_nothing(address):
    digits = address.packed.hex(":", 2)
    for wrapped in (f"::ffff:{address}", f"64:ff9b::{address}", f"2002:{digits}::1"):
        assert may_reach(wrapped) == may_reach(str(address))
