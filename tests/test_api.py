import asyncio
import subprocess
import sys
import threading

import pytest
from PIL import Image

import foveal
from foveal import Foveal, load_settings
from foveal.api import make_request
from tests.drawing import draw_text
from tests.pdfs import make_pdf, show

SHOT = draw_text("Payment failed\n\n\nOrder 4711", size=28)
SMALL_PAGE = "/MediaBox [0 0 200 100]"


def pdf_of(count):
    pages = [show(f"Page {number}", 20, 50) for number in range(1, count + 1)]
    return make_pdf(*pages, entries=SMALL_PAGE)


def with_settings(**settings):
    return Foveal(load_settings(**settings))


def heavy_imports(code):
    report = "import sys; print(*{'numpy', 'cv2', 'onnxruntime'} & sys.modules.keys(), end='')"
    command = [sys.executable, "-c", f"import foveal; {code}; {report}"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


def test_a_screenshot_is_read_once_whatever_the_question(tmp_path):
    SHOT.save(path := tmp_path / "shot.txt", "PNG")
    first = foveal.analyze(path, instruction="What failed?")
    assert first.to_text().split() == ["Payment", "failed", "Order", "4711"]
    assert first.to_dict()["backend"]["id"] == "local" and not first.cache.hit
    assert "not examined" in first.uncertainties[-1]
    again = foveal.analyze([f"sha256:{first.images[0].sha256[:8]}"], instruction="Which order?")
    assert again.cache.hit and again.observations == first.observations
    assert not with_settings(ocr="none").analyze(path).cache.hit


def test_importing_and_a_cached_call_load_nothing_heavy(tmp_path):
    SHOT.save(shot := tmp_path / "shot.png")
    (pdf := tmp_path / "page.pdf").write_bytes(pdf_of(1))
    foveal.analyze([shot, pdf])
    assert heavy_imports(f"assert foveal.analyze({[str(shot), str(pdf)]}).cache.hit") == ""


def test_a_region_answers_in_the_whole_images_coordinates():
    whole, part = foveal.analyze(SHOT), foveal.analyze(SHOT, region=[20, 600.5, 1000, 1000])
    assert part.to_text() == "Order 4711" and part.images == whole.images
    assert part.observations[0].pixel_box == pytest.approx(whole.observations[-1].pixel_box, abs=8)


def test_r1_symbols_in_a_pdf_survive_every_format():
    result = foveal.analyze(make_pdf(show("• Price © 2026 €5", 20, 50), entries=SMALL_PAGE))
    assert result.observations[0].source == "pdf"
    for output in (result.to_text(), result.to_context(), str(result.to_dict())):
        assert "• Price © 2026 €5" in output


def test_five_pages_are_read_and_the_rest_are_counted():
    result = foveal.analyze(pdf_of(7))
    assert [(one.page, one.page_count) for one in result.images] == [(n, 7) for n in range(1, 6)]
    assert "2 of the file's 7 pages" in result.uncertainties[0]
    chosen = foveal.analyze(pdf_of(7), pages=[7, 8])
    assert chosen.to_text() == "Page 7" and "ends at page 7" in chosen.uncertainties[0]
    with pytest.raises(foveal.UsageError, match="1 to 7"):
        foveal.analyze(pdf_of(7), pages=[8])


def test_an_animation_says_that_frames_were_left(tmp_path):
    SHOT.save(path := tmp_path / "a.gif", save_all=True, append_images=[SHOT.rotate(180)])
    result = with_settings(backend="mock").analyze(path)
    assert len(result.images) == 1 and "1 of the file's 2 frames" in result.uncertainties[0]


@pytest.mark.parametrize(
    ("images", "pages"), [([SHOT] * 33, None), ([pdf_of(5)] * 7, None), (SHOT, range(1, 40))]
)
def test_too_many_pictures_are_refused_before_any_is_read(images, pages):
    reader = Foveal()
    with pytest.raises(foveal.LimitError, match="limit of 32"):
        reader.analyze(images, pages=pages)
    assert reader.store.stats().readings == 0


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"mode": "photo"}, "mode.*'ocr'"),
        ({"region": [500, 0, 100, 10]}, "x1 < x2"),
        ({"lines": [9, 2]}, "first <= last"),
        ({"pages": [0]}, "pages"),
        ({"prompt": "hi"}, "no field prompt.*instruction"),
    ],
)
def test_a_bad_request_names_the_field(fields, words):
    with pytest.raises(foveal.UsageError, match=words):
        make_request("shot.png", **fields)


def test_an_unusable_store_costs_neither_the_answer_nor_the_picture(tmp_path, caplog):
    (tmp_path / "file").touch()
    reader = with_settings(cache_dir=tmp_path / "file/cache")
    result = reader.analyze(pdf_of(2))
    assert result.to_text() == "Page 1\n\nPage 2"
    assert caplog.text.count("FOVEAL_CACHE_DIR") == 1
    page = result.images[1]
    assert reader.picture(page, pdf_of(2)).size == (page.width, page.height)


def test_the_callers_image_is_left_as_it_was():
    image = Image.new("RGB", (40, 20))
    image.info["note"] = "mine"
    reader = with_settings(backend="mock")
    assert reader.picture(reader.analyze(image).images[0]).tobytes() == image.tobytes()
    assert image.info == {"note": "mine"}


def test_the_mock_says_what_it_is_and_never_reaches_the_cache():
    result = with_settings(backend="mock").analyze(pdf_of(1))
    assert result.backend.id == "mock" and "made-up" in result.uncertainties[0]
    assert foveal.analyze(pdf_of(1)).to_text() == "Page 1"


def test_the_timeout_bounds_the_request(monkeypatch):
    monkeypatch.setenv("FOVEAL_TIMEOUT", "1e-9")
    with pytest.raises(foveal.DeadlineError, match="FOVEAL_TIMEOUT"):
        foveal.analyze(pdf_of(5))


def test_the_async_form_gives_the_same_answer():
    assert asyncio.run(foveal.analyze_async(pdf_of(1))).to_text() == "Page 1"


def test_cancelling_stops_the_work(tmp_path):
    started, cancelled, reader = threading.Event(), threading.Event(), Foveal()

    class SlowPath:
        def __fspath__(self):
            started.set()
            cancelled.wait(30)
            return str(tmp_path / "pages.pdf")

    async def start_and_cancel():
        task = asyncio.create_task(reader.analyze_async(SlowPath()))
        await asyncio.to_thread(started.wait, 30)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        cancelled.set()

    (tmp_path / "pages.pdf").write_bytes(pdf_of(5))
    asyncio.run(start_and_cancel())  # Returns once the worker thread has ended.
    assert reader.store.stats().readings == 0
