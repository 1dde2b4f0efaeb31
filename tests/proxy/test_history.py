"""The same image gives the same bytes, and is read once."""

import hashlib
import itertools
from concurrent.futures import ThreadPoolExecutor

from foveal.schema.request import MAX_IMAGES
from tests import scripted
from tests.pdfs import make_pdf, show
from tests.provider import Provider
from tests.proxy.talking import image_url, proxying, user
from tests.website import png


def test_sixty_turns_with_a_new_screenshot_each(proxy):
    before = proxy.served.metric("foveal_requests_total", outcome="ok")
    history, earlier = [], []
    for turn in range(60):
        history.append(user(f"Turn {turn}", image_url(png(100 + turn, 9))))
        *old, new = proxy.texts(*history)
        assert old == earlier and f"{100 + turn}x9" in new
        earlier.append(new)
    assert proxy.served.metric("foveal_requests_total", outcome="ok") - before == 60


def test_past_the_limit_the_latest_are_read_and_the_rest_can_be_asked_for(proxy):
    images = [png(200 + number, 7) for number in range(MAX_IMAGES + 2)]
    history = [user(image_url(image)) for image in images]
    texts = proxy.texts(*history)
    assert ["limit_exceeded" in text for text in texts] == [True] * 2 + [False] * MAX_IMAGES
    assert proxy.texts(*history) == texts
    reference = f"sha256:{hashlib.sha256(images[0]).hexdigest()}"
    assert reference in texts[0] and proxy.served.analyze(reference).status_code == 200


def test_contexts_and_failures_are_replayed_after_a_restart(tmp_path):
    wordings = itertools.count()
    shot = user("What is it?", image_url(png()))
    failed = user("And this?", image_url(make_pdf(show("Total due: 41.20"))))
    with Provider() as provider, scripted.Service() as vision:
        variables = {
            "FOVEAL_BASE_URL": vision.url,
            "FOVEAL_MODEL": "eyes",
            "FOVEAL_API_KEY": "vision-key",
            "FOVEAL_OCR": "none",
            "FOVEAL_CACHE_DIR": str(tmp_path),
        }
        key = {"Authorization": "Bearer upstream-key"}
        reworded = [lambda _: scripted.says({"summary": f"Wording {next(wordings)}."})]
        with proxying(provider, **variables) as proxy, ThreadPoolExecutor() as pool:
            vision.script = reworded
            together = list(pool.map(lambda _: proxy.texts(shot, headers=key), range(3)))
            assert together == [together[0]] * 3 and len(vision.calls) == 1
            vision.script = [scripted.fails(401, "No such key.")]
            first = proxy.texts(shot, failed, headers=key)
        assert "Wording 0." in first[0]
        assert "vision unavailable (reason: auth)" in first[1] and "Total due: 41.20" in first[1]

        vision.script, asked = reworded, len(vision.calls)
        with proxying(provider, **variables | {"FOVEAL_MODEL": "other-eyes"}) as proxy:
            assert proxy.texts(shot, failed, user("A new question."), headers=key)[:2] == first
            assert len(vision.calls) == asked
            reference = first[1].split(" | ")[1]
            assert "Wording 1." in proxy.served.analyze(reference, form="context").text

    assert not any("upstream-key" in repr(call) for call in vision.requests)
    assert not any("vision-key" in f"{one.headers} {one.data}" for one in provider.requests)
