"""The shared store, on a real Valkey."""

import asyncio
import json
import socket
import subprocess
from contextlib import suppress

import pytest
import redis
from mcp import Client

import foveal
from foveal.store.redis import RedisEntries
from tests.bridges import program
from tests.downloads import conda_program
from tests.drawing import draw_text
from tests.serving.running import serving
from tests.website import eventually, png

pytestmark = pytest.mark.heavy


class Valkey:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.folder, self.url = folder, f"redis://:hunter2@127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def start(self):
        flags = ["--port", str(self.port), "--bind", "127.0.0.1", "--requirepass", "hunter2"]
        command = [conda_program("valkey-server", "valkey-server"), *flags, "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        eventually(self.answers)

    def answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()

    def stop(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def valkey(tmp_path):
    server = Valkey(tmp_path)
    server.start()
    yield server
    server.stop()


def test_replicas_share_images_and_readings_and_outlive_the_store(valkey, tmp_path):
    draw_text("Deploy failed on server 42").save(tmp_path / "shot.png")
    shot = (tmp_path / "shot.png").read_bytes()

    async def call_tool(url, reference):
        async with Client(f"{url}/mcp") as client:
            return await client.call_tool("vision_analyze", {"images": [reference]})

    with serving(FOVEAL_CACHE_URL=valkey.url) as one, serving(FOVEAL_CACHE_URL=valkey.url) as other:
        first = one.upload(shot).json()
        reference = f"sha256:{first['images'][0]['sha256'][:12]}"
        second = other.analyze(reference).json()
        assert second["observations"] == first["observations"] != []
        assert (first["cache"]["hit"], second["cache"]["hit"]) == (False, True)
        assert "server 42" in asyncio.run(call_tool(other.url, reference)).content[0].text
        assert other.metric("foveal_analyses_total", cache="miss") == 0
        assert not list(one.home.glob("cache/*")) + list(other.home.glob("cache/*"))

        valkey.stop()
        assert other.upload(shot).json()["observations"] == first["observations"]
        eventually(lambda: other.http.get("/ready").status_code == 200)
        lost = other.analyze(reference)
        assert lost.status_code == 404
        assert "give the file again" in lost.text
        assert "cannot be used" in other.log
        assert "hunter2" not in other.log + lost.text

        valkey.start()
        assert one.upload(shot).status_code == 200
        eventually(lambda: other.analyze(reference).status_code == 200)


def test_the_least_recently_used_go_first(valkey):
    entries = RedisEntries(valkey.url.replace("redis", "valkey"), limit_bytes=100)
    for key in ("a1", "a2", "b1"):
        entries.put(key, b"\xff" * 30)
    assert entries.get("a1") == b"\xff" * 30
    entries.put("b1", b"x" * 40)
    assert (entries.keys("a"), entries.size_bytes()) == (["a1", "a2"], 100)
    entries.put("b2", b"x")
    entries.put("too large", b"x" * 50)
    assert (entries.keys(""), entries.size_bytes()) == (["a1", "b1", "b2"], 71)
    assert entries.get("a2") is None


def test_it_mends_what_the_server_evicts(valkey):
    entries = RedisEntries(valkey.url, limit_bytes=100)
    entries.put("a", b"1")
    entries.put("b", b"22")
    valkey.client.delete("{foveal}:v1:entry:a", "{foveal}:v1:names")
    assert (entries.get("a"), entries.get("b")) == (None, b"22")
    assert (entries.keys(""), entries.size_bytes()) == (["b"], 2)


def test_the_cache_command_shows_and_clears_only_what_is_ours(valkey, monkeypatch):
    monkeypatch.setenv("FOVEAL_CACHE_URL", valkey.url)
    monkeypatch.setenv("FOVEAL_BACKEND", "mock")
    valkey.client.set("another program's", "value")
    foveal.analyze(png())
    stats = json.loads(program.foveal("cache", "--json").stdout)
    assert (stats["images"], stats["location"]) == (1, f"redis://127.0.0.1:{valkey.port}/0")
    program.foveal("cache", "clear")
    # The mark tells running proxies to forget what they hold in memory.
    assert set(valkey.client.keys()) == {b"another program's", b"{foveal}:v1:cleared"}


def test_a_url_of_another_kind_is_refused_without_its_password():
    with pytest.raises(foveal.SettingsError, match="redis://") as caught:
        foveal.Foveal(foveal.load_settings(cache_url="postgres://me:hunter2@store.test"))
    assert "hunter2" not in str(caught.value)


def test_a_store_that_never_answers_is_asked_only_once():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"redis://127.0.0.1:{silent.getsockname()[1]}"
        core = foveal.Foveal(foveal.load_settings(backend="mock", cache_url=url))
        assert len(core.analyze([png(10), png(20), png(30)]).images) == 3
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
