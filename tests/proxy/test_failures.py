"""A failure stays with its message, and what a conversation needs outlives a small store."""

import hashlib
import io
import json
import random
import signal
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
from PIL import Image

import foveal
from foveal.bridges.serving.replays import Text
from tests import scripted
from tests.bridges import program
from tests.pdfs import make_pdf, show
from tests.provider import Provider, accept
from tests.proxy.talking import CHAT, b64, image_url, proxying, user
from tests.serving.running import MOCK
from tests.website import png

PAGE = make_pdf(show("Total due: 41.20"))
PASTE = user("What is this?", image_url(PAGE))
REPLY = {"role": "assistant", "content": [{"type": "text", "text": "An invoice."}]}
SUMMARY = scripted.SEEN["summary"]


@pytest.fixture
def provider():
    with Provider() as running:
        yield running


@pytest.fixture
def vision():
    with scripted.Service() as running:
        yield running


@pytest.fixture
def variables(vision, home):
    model = {"FOVEAL_BASE_URL": vision.url, "FOVEAL_MODEL": "eyes", "FOVEAL_API_KEY": "key"}
    return {**model, "FOVEAL_OCR": "none", "FOVEAL_CACHE_DIR": str(home / "cache")}


def noise(seed, side):
    data = io.BytesIO()
    Image.frombytes("L", (side, side), random.Random(seed).randbytes(side**2)).save(data, "PNG")
    return data.getvalue()


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (scripted.fails(401, "No such key."), "refused the key"),
        (scripted.fails(429, "Slow down.", {"retry-after": "60"}), "pause of 60 seconds"),
        (scripted.HANG, "Raise FOVEAL_PASTE_TIMEOUT"),
    ],
)
def test_a_new_paste_tries_again_and_the_old_one_stays(provider, vision, variables, fault, words):
    first, second = ({"session-id": name} for name in "ab")
    with proxying(provider, FOVEAL_PASTE_TIMEOUT="3", **variables) as proxy:
        vision.script = [fault]
        [failed] = proxy.texts(PASTE, headers=first)
        assert words in failed and "Total due: 41.20" in failed
        vision.script = [scripted.says()]
        [fresh] = proxy.texts(PASTE, headers=second)
        assert SUMMARY in fresh
    with proxying(provider, **variables) as proxy:
        assert proxy.texts(PASTE, REPLY, PASTE, headers=first)[::2] == [failed, fresh]
        assert proxy.texts(PASTE, REPLY, PASTE, headers=second)[::2] == [fresh, fresh]
        later = proxy.texts(PASTE, REPLY, PASTE, REPLY, user("Thanks."), headers=first)
        assert later[:3:2] == [failed, fresh]


def test_without_session_ids_the_messages_tell_conversations_apart(provider, vision, variables):
    old = [PASTE, REPLY, user("And the date?")]
    with proxying(provider, **variables) as proxy:
        vision.script = [scripted.fails(401, "No such key.")]
        [failed] = proxy.texts(PASTE)
        marked = user("What is this?", {**image_url(PAGE), "cache_control": {"type": "ephemeral"}})
        system = {"role": "system", "content": [{"type": "text", "text": "It is noon."}]}
        vision.script = [scripted.says()]
        assert proxy.texts(system, marked, *old[1:])[1] == failed
        [fresh] = proxy.texts(PASTE)
        assert SUMMARY in fresh and proxy.texts(PASTE, REPLY, user("Who sent it?"))[0] == fresh
        assert proxy.texts(*old, REPLY, user("Thanks."))[0] == failed


def test_a_failure_that_an_earlier_release_stored_stays_in_its_history(provider, variables):
    stored = "<vision-context>\npartial: vision unavailable (reason: auth)\n</vision-context>"
    key = "stand-in:v1:" + hashlib.sha256(b64(PAGE).encode()).hexdigest()
    foveal.Foveal().store.keep_reading(key, Text(text=stored))
    anew = user("Once more.", image_url(PAGE))
    with proxying(provider, **variables) as proxy:
        [fresh] = proxy.texts(anew)
        assert SUMMARY in fresh and proxy.texts(anew, REPLY, user("Thanks."))[0] == fresh
        assert proxy.texts(PASTE, REPLY, user("Thanks."))[0] == stored


def test_images_and_texts_that_the_store_drops_come_back(provider, vision, variables, home):
    image = noise(0, 500)
    history = [user(image_url(image)), REPLY, user("Look closer.")]
    with proxying(provider, FOVEAL_CACHE_MAX_MB="1", **variables) as proxy:
        text = proxy.texts(*history)[0]
        for seed in range(1, 8):
            proxy.texts(user(image_url(noise(seed, 500))))
        reference = f"sha256:{hashlib.sha256(image).hexdigest()}"
        assert proxy.served.analyze(reference).status_code == 404
        with closing(sqlite3.connect(home / "cache" / "store-v1.sqlite3")) as db, db:
            db.execute("DELETE FROM entries WHERE key LIKE 'v1:reading:%'")
        vision.script = [scripted.says({"summary": "Other words."})]
        assert proxy.texts(*history)[0] == text
        assert proxy.served.analyze(reference).status_code == 200
    with proxying(provider, **variables) as proxy:
        assert proxy.texts(*history)[0] == text


@pytest.mark.parametrize("megabytes", ["0", "64"])
def test_clearing_the_cache_reaches_a_running_proxy(provider, vision, variables, megabytes):
    with proxying(provider, FOVEAL_CACHE_MAX_MB=megabytes, **variables) as proxy:
        first = proxy.texts(PASTE)
        vision.script = [scripted.says({"summary": "Other words."})]
        assert proxy.texts(PASTE) == first
        assert program.foveal("cache", "clear").returncode == 0
        assert "Other words." in proxy.texts(PASTE)[0]


@pytest.mark.heavy
def test_eight_large_histories_at_once_take_the_memory_of_one(provider):
    history = [user(image_url(noise(seed, 2000))) for seed in range(21)]
    sent = json.dumps({"messages": history}).encode()
    provider.handle = accept
    with proxying(provider, **MOCK) as proxy, ThreadPoolExecutor(8) as pool:
        process, peak = psutil.Process(proxy.served.process.pid), 0
        posts = [pool.submit(proxy.served.http.post, CHAT, content=sent) for _ in range(8)]
        while not all(post.done() for post in posts):
            peak = max(peak, process.memory_info().rss)
            threading.Event().wait(0.01)
    assert len(sent) > 110e6 and [post.result().status_code for post in posts] == [200] * 8
    assert peak < 900e6


def test_a_stop_answers_a_request_whose_upstream_hangs(provider):
    asked = threading.Event()
    provider.handle = lambda line, _: (asked.set(), line.rfile.read(1))
    with proxying(provider, **MOCK) as proxy, ThreadPoolExecutor() as pool:
        post = pool.submit(
            proxy.served.http.post, CHAT, json={"messages": [user(image_url(png()))]}
        )
        assert asked.wait(60)
        proxy.served.process.send_signal(signal.SIGTERM)
        answer = post.result()
        proxy.served.process.wait(60)
    assert (answer.status_code, answer.json()["error"]["code"]) == (503, "not_ready")
