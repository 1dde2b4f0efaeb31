"""Drawn images with their text, for the benchmarks of load and growth."""

import random
from collections import Counter
from typing import NamedTuple

from PIL import Image, ImageDraw

from tests.drawing import MONO, SANS, draw_terminal, draw_text, font

WORDS = """account backup billing cancel customer delivery device export folder invoice message
network order parcel payment profile receipt refund report schedule search settings storage team
ticket update upload voucher warning"""


class Shot(NamedTuple):
    image: Image.Image
    text: str

    def share_found(self, read: str) -> float:
        drawn = Counter(self.text.split())
        return (drawn & Counter(read.split())).total() / drawn.total()


def screenshots() -> dict[str, Shot]:
    """Draw five kinds of screen."""
    rng = random.Random(0)
    log, code, chat = _log(rng, 40), _code(rng, 40), _prose(rng, 18, 6)
    return {
        "Terminal": Shot(draw_terminal(log, 14), log),
        "Editor at 2x": Shot(draw_text(code, MONO, 26, "#383a42", "#fafafa"), code),
        "Settings page": _form(rng),
        "Phone at 3x": Shot(draw_text(chat, size=44, margin=60, spacing=2.6), chat),
        "Desktop, 1080p": _desktop(rng, 1920, 1080, 14),
    }


def large_images() -> dict[str, Shot]:
    desktop = _desktop(random.Random(1), 3840, 2160, 22)
    return {"4K desktop": desktop, "1080x8000 page of 200 lines": long_page(200, seed=1)}


def long_page(lines: int, seed: int) -> Shot:
    page, text = (
        Image.new("RGB", (1080, 40 * lines), "white"),
        _prose(random.Random(seed), lines, 10),
    )
    page.paste(draw_text(text, size=22, margin=6, spacing=1.8))
    return Shot(page, text)


def _form(rng: random.Random) -> Shot:
    image = Image.new("RGB", (1280, 800), "#f6f7f9")
    pen, texts = ImageDraw.Draw(image), []

    def write(x: int, y: int, text: str, ink: str = "#212529") -> None:
        pen.text((x, y), text, ink, font(SANS, 15))
        texts.append(text)

    for left in (40, 660):
        pen.rounded_rectangle((left, 40, left + 580, 760), 8, "white", "#d0d4d9")
        for top in range(70, 460, 85):
            write(left + 24, top, _prose(rng, 1, 3))
            pen.rounded_rectangle(
                (left + 24, top + 26, left + 556, top + 64), 6, "white", "#adb5bd"
            )
            write(left + 38, top + 36, f"{rng.choice(WORDS.split())} {top}")
        for top in range(520, 660, 36):
            pen.rounded_rectangle((left + 24, top, left + 40, top + 16), 3, "white", "#6c757d")
            write(left + 52, top, _prose(rng, 1, 5))
        pen.rounded_rectangle((left + 24, 695, left + 164, 735), 6, "#0d6efd")
        write(left + 42, 706, "Save changes", "white")
    return Shot(image, "\n".join(texts))


def _prose(rng: random.Random, lines: int, words: int) -> str:
    sentences = (rng.choices(WORDS.split(), k=rng.randint(words // 2, words)) for _ in range(lines))
    return "\n".join(" ".join(sentence).capitalize() for sentence in sentences)


def _log(rng: random.Random, lines: int) -> str:
    return "\n".join(
        f"12:{n // 60:02}:{n % 60:02} {rng.choice(('INFO ', 'WARN ', 'ERROR'))}"
        f" GET /{rng.choice(WORDS.split())}/{rng.getrandbits(40):010x} took={rng.randint(1, 999)}ms"
        for n in range(lines)
    )


def _code(rng: random.Random, lines: int) -> str:
    shapes = ("def {0}_{1}({2}):", "    for {0} in {2}.{1}():", '        yield {0}["{1}"] + 10')
    return "\n".join(shapes[n % 3].format(*rng.sample(WORDS.split(), 3)) for n in range(lines))


def _desktop(rng: random.Random, width: int, height: int, size: int) -> Shot:
    """A menu, an article and a terminal, side by side."""
    image = Image.new("RGB", (width, height), "white")
    pen, texts = ImageDraw.Draw(image), []
    for left, right, ground, ink, face, step, write in (
        (0, 0.14, "#eef1f5", "#333333", SANS, 3.1, lambda n: _prose(rng, n // 2, 2)),
        (0.14, 0.6, "white", "#111111", SANS, 1.7, lambda n: _prose(rng, n * 2 // 3, 12)),
        (0.6, 1, "#1e1e1e", "#d4d4d4", MONO, 1.4, lambda n: _log(rng, n * 2 // 3)),
    ):
        pen.rectangle([left * width, 0, right * width, height], ground)
        texts.append(write(int(height / size / step) - 2))
        for row, line in enumerate(texts[-1].split("\n")):
            place = round(left * width + size), round(size + row * size * step)
            pen.text(place, line, ink, font(face, size))
    return Shot(image, "\n".join(texts))
