"""Terminals and code come back character for character, spacing included."""

import io
import random
import string

import numpy as np
import pytest
from PIL import Image, ImageDraw

import foveal
from foveal.ocr import grid_search
from tests.drawing import MONO, SANS, draw_terminal, draw_text, font

TRACEBACK = """\
Traceback (most recent call last):
  File "/srv/shop/cart.py", line 101, in total
    return sum(row["price"] * row['qty'] for row in rows)
               ~~~^^^^^^^^^
KeyError: 'price'"""
CODE = """\
{
  /*
   * Retry `limit` times || give up.
   */
  "steps": [
    {
      "id": "a0O1lI",

      "run": "ls -la | wc -l"
    }
  ]
}"""
LISTING = """\
NAME            READY   STATUS             RESTARTS   AGE
api-7d9f8b6c4   1/1     Running            0          10d
db-0            0/1     CrashLoopBackOff   118        3h"""
TREE = """\
project/
├── src/
│   ├── main.py
│   └── helpers.py
└── README.md"""


def beside(*images, gap=0, ground="#1e1e1e"):
    size = sum(image.width + gap for image in images) - gap, max(image.height for image in images)
    canvas, x = Image.new("RGB", size, ground), 0
    for image in images:
        canvas.paste(image, (x, 0))
        x += image.width + gap
    return canvas


@pytest.mark.parametrize("text", [TRACEBACK, CODE, LISTING, TREE], ids=lambda text: text[:4])
@pytest.mark.parametrize("size", [13, 16, 28])
def test_a_terminal_is_read_exactly(text, size):
    assert foveal.analyze(draw_terminal(text, size)).to_text() == text


def test_a_light_theme_survives_jpeg():
    saved = io.BytesIO()
    draw_text(TRACEBACK, MONO, 15, "#383a42", "#fafafa", margin=4).save(saved, "JPEG", quality=70)
    assert foveal.analyze(saved.getvalue()).to_text() == TRACEBACK


@pytest.mark.parametrize("seed", range(4))
def test_what_is_rated_high_is_right_where_spelling_is_no_help(seed):
    rng = random.Random(seed)
    characters = string.ascii_letters + string.digits + string.punctuation + "0O1lI|'`" * 3
    lines = ["".join(rng.choices(characters, k=24)) for _ in range(12)]
    image = draw_terminal("\n".join(lines), rng.randint(13, 20), spacing=rng.uniform(1.2, 1.6))
    sure = [seen.text for seen in foveal.analyze(image).observations if seen.confidence == "high"]
    assert len(sure) >= 4
    assert set(sure) <= set(lines)


def test_boxes_hold_their_cells():
    image = draw_terminal(TRACEBACK, 20, margin=30, spacing=1.5)
    carets = foveal.analyze(image).observations[3]
    pitch = font(MONO, 20).getlength("0")
    x1, y1, x2, y2 = carets.pixel_box
    assert (x1, x2) == pytest.approx((30 + 15 * pitch, 30 + 27 * pitch), abs=3)
    assert y1 <= 30 + 3 * 30 + 4 and y2 >= 30 + 3 * 30 + 20


@pytest.mark.parametrize("gap", [1, 4, 8])
def test_panes_side_by_side_are_read_one_after_the_other(gap):
    left, right = draw_terminal(TRACEBACK), draw_terminal(LISTING + "\n" + TREE)
    screen = beside(left, right, gap=gap)
    ImageDraw.Draw(screen).line([(left.width, 0), (left.width, screen.height)], "#666666")
    assert foveal.analyze(screen).to_text() == f"{TRACEBACK}\n\n{LISTING}\n{TREE}"


def test_a_code_block_keeps_its_indentation_among_prose():
    code = "def total(rows):\n    for row in rows:\n        yield row.price"
    parts = [
        draw_text("Add this function to the shopping cart module:", SANS, 16),
        draw_text(code, MONO, 14, paper="#eeeeee"),
        draw_text("Then restart the server and try again.", SANS, 16),
    ]
    page, y = Image.new("RGB", (460, 220), "white"), 0
    for part in parts:
        page.paste(part, (10, y))
        y += part.height
    assert f"module:\n\n{code}\n\nThen" in foveal.analyze(page).to_text()


def test_a_cursor_is_not_a_character():
    text = "user@host:~/shop$ git status --short\n M cart.py\nuser@host:~/shop$"
    image = draw_terminal(text, 16, spacing=1.25)
    pitch = font(MONO, 16).getlength("0")
    ImageDraw.Draw(image).rectangle([16 + 18 * pitch, 56, 16 + 19 * pitch - 1, 75], "#d4d4d4")
    assert foveal.analyze(image).to_text() == text


def test_a_symbol_that_cannot_be_read_is_marked_and_never_high():
    evidence = foveal.analyze(draw_terminal("Compiling shop v0.1.0\nstatus ☂ needs attention", 16))
    assert evidence.to_text().startswith("Compiling shop v0.1.0\nstatus ")
    assert evidence.observations[-1].text.endswith(" needs attention")
    assert evidence.observations[-1].confidence != "high"


def test_figures_and_short_words_in_a_proportional_font_are_no_grid():
    rows = ["Label rollout", "#8528", "(Unsigned)", "$374.50", "Expired", "20240625", "#6621"]
    image = draw_text("\n".join(rows), SANS, 13, "#dddddd", "#202020", spacing=2)
    found = foveal.analyze(image).observations
    assert [(seen.text, seen.place.column) for seen in found] == [(row, None) for row in rows]


def test_an_editor_between_a_sidebar_and_a_status_bar():
    """Its line numbers sit a third of a cell off the grid, as they often do."""
    code, files = CODE.split("\n"), ["src", "cart.py", "orders.py", "tests", "README.md"]
    screen = Image.new("RGB", (640, 290), "#1f1f1f")
    pen = ImageDraw.Draw(screen)
    pen.rectangle([0, 0, 150, 290], "#151515")
    pen.rectangle([0, 264, 640, 290], "#0078d4")
    pen.text((12, 268), "Ready to commit changes on the main branch", "white", font(SANS, 13))
    for row, name in enumerate(files):
        pen.text((16, 12 + 23 * row), name, "#cccccc", font(SANS, 13))
    for row, line in enumerate(code):
        pen.text((170, 10 + 20 * row), f"{row + 1:2}", "#8e96a1", font(MONO, 15))
        pen.text((209, 10 + 20 * row), line, "#9cdcfe", font(MONO, 15))
    numbered = "\n".join(f"{row:2}  {line}".rstrip() for row, line in enumerate(code, 1))
    assert foveal.analyze(screen).to_text().split("\n\n")[:2] == ["\n".join(files), numbered]


def test_a_sheet_of_figures_in_a_proportional_font_starts_no_search_for_a_grid(monkeypatch):
    monkeypatch.setattr(
        grid_search, "_grow", lambda *_: pytest.fail("A number was taken for a grid.")
    )
    figures = ["651.70", "202.60", "585.91", "345.18", "544.01", "960.53", "448.10", "997.00"]
    image = draw_text("\n".join(figures), size=11)
    assert foveal.analyze(image, mode="ocr").to_text().split() == figures


def test_an_edge_behind_a_translucent_terminal_cuts_no_line():
    rows = [
        f"copied to /srv/application/{name}/reports/configuration/settings.yaml ok"
        for name in ("alpha", "gamma", "delta", "omega")
    ]
    pixels = np.array(draw_terminal("\n".join(rows), 16))
    pixels[:, 16 + round(35.1 * font(MONO, 16).getlength("0")) :] += 12
    assert foveal.analyze(Image.fromarray(pixels), mode="ocr").to_text() == "\n".join(rows)


@pytest.mark.parametrize("gap", range(10, 24, 3))
def test_a_banner_under_a_terminal_is_not_taken_for_one_of_its_rows(gap):
    pen = ImageDraw.Draw(image := Image.new("RGB", (520, 160), "white"))
    pen.rectangle((20, 0, 500, 64), "#222222")
    for row in range(3):
        text = f"[2{row}/40] compiled src/part_{row}.c in 169 ms"
        pen.text((26, 2 + 20 * row), text, "#dddddd", font(MONO, 16))
    pen.rectangle((20, 64 + gap, 500, 108 + gap), "#bf3119")
    pen.text((34, 76 + gap), "Error 5091: card declined", "white", font(SANS, 17))
    read = foveal.analyze(image, mode="ocr").observations
    assert [seen.text for seen in read[3:]] == ["Error 5091: card declined"]
