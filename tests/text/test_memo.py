"""A second screenshot is read from memory where it is the same, and as a fresh read would be."""

import random
from unittest.mock import Mock

import pytest
from PIL import Image, ImageDraw

import foveal
from foveal.images.picture import Picture
from foveal.ocr import cell_model, memo, models, read_text
from tests.drawing import MONO, SANS, draw_terminal, draw_text, font

WORDS = ["account", "billing", "delivery", "export", "invoice", "network", "profile", "report"]


def log(seed, count):
    rng = random.Random(seed)
    return [f"{n:03} GET /{rng.choice(WORDS)}/{rng.getrandbits(32):08x} ok" for n in range(count)]


def prose(seed, count):
    rng = random.Random(seed)
    return [f"Paid {rng.randint(100, 999)} {' '.join(rng.sample(WORDS, 2))}" for _ in range(count)]


def window(lines, face, offset=0):
    """A sidebar that stays, beside text that scrolls."""
    image = Image.new("RGB", (640, 330), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, 140, 330), "#e8ebf0")
    pen.rounded_rectangle((624, 20 + offset, 634, 120 + offset), 5, "#999999")
    for row, name in enumerate(["Overview", "Members", "Settings"]):
        pen.text((16, 20 + 37 * row), name, "#222222", font(SANS, 15))
    for row, line in enumerate(lines):
        pen.text((190, 40 - offset + 22 * row), line, "#111111", font(face, 15))
    return image


@pytest.mark.parametrize(
    ("write", "face", "network"),
    [(log, MONO, cell_model.cell_reader), (prose, SANS, models.line_reader)],
)
def test_after_a_scroll_only_the_new_lines_are_read(write, face, network, monkeypatch):
    lines, kept, run = write(1, 13), {}, Mock(wraps=network().run)
    monkeypatch.setattr(network(), "run", run)
    read_text(Picture(window(lines[:12], face)), memory=kept)
    first = run.call_count
    scrolled = Picture(window(lines[1:], face, offset=7))
    again = read_text(scrolled, memory=kept)
    assert 0 < run.call_count - first < first / 2
    assert again == read_text(scrolled)
    assert lines[-1] in [seen.text for seen in again.lines]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("write", "draw"), [(log, draw_terminal), (prose, draw_text)])
def test_one_changed_character_is_seen(write, draw, seed):
    lines, rng = write(seed, 6), random.Random(seed)
    foveal.analyze(draw("\n".join(lines)), mode="ocr")
    row = rng.randrange(len(lines))
    place = rng.choice([n for n, one in enumerate(lines[row]) if one.isdigit()])
    digit = "3" if lines[row][place] == "8" else "8"
    lines[row] = lines[row][:place] + digit + lines[row][place + 1 :]
    assert foveal.analyze(draw("\n".join(lines)), mode="ocr").to_text() == "\n".join(lines)


def test_the_store_carries_the_memory_to_another_reader(monkeypatch):
    image = draw_terminal("\n".join(log(2, 8)))
    first = foveal.Foveal().analyze(image, mode="ocr")
    image.putpixel((0, 0), tuple(value + 1 for value in image.getpixel((0, 0))))
    monkeypatch.setattr("foveal.ocr.cell_model.cell_reader", None)
    second = foveal.Foveal().analyze(image, mode="ocr")
    assert not second.cache.hit
    assert second.observations == first.observations


def test_the_oldest_answers_make_room(monkeypatch):
    monkeypatch.setattr(memo, "_MOST_CHARACTERS", 40_000)
    kept = {"oldest": "A" * 39_990}
    read_text(Picture(draw_terminal("\n".join(log(3, 5)))), memory=kept)
    assert kept
    assert "oldest" not in kept


def test_an_installed_gpu_provider_comes_before_the_cpu():
    installed = ["TensorrtExecutionProvider", "CUDAExecutionProvider", "CPUExecutionProvider"]
    assert [name for name, _ in models.choose_providers(installed)] == installed[1:]
