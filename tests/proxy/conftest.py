import pytest

from tests.provider import Provider
from tests.proxy.talking import proxying
from tests.serving.running import MOCK


@pytest.fixture(scope="package")
def shared_proxy():
    with (
        Provider() as provider,
        proxying(provider, "/base/", FOVEAL_PASSTHROUGH="sighted-*", **MOCK) as proxy,
    ):
        yield proxy


@pytest.fixture
def proxy(shared_proxy):
    shared_proxy.provider.reset()
    return shared_proxy
