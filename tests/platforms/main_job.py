"""Images that between them need every shipped model, and what an install must make of them."""

import json
from pathlib import Path

from PIL import Image, ImageDraw

from tests.drawing import SANS, draw_terminal, draw_text, font
from tests.extract.diagram_drawing import Drawing

RUNNER = Path(__file__).with_name("run_main_job.py")
_TERMINAL = """\
$ python report.py --user 1042
Traceback (most recent call last):
  File "report.py", line 11, in total
    return order["price"] * order["qty"]
KeyError: 'qty'"""
_EXPECTED = {
    "terminal": ['    return order["price"] * order["qty"]', "KeyError: 'qty'"],
    "slanted": ["Parcel 4471 left the depot"],
    "form": ["role: button", "ref: Save", "Billing"],
    "diagram": ["Orders", "Ledger", "-->"],
    "locate": ["match: 1", "role: icon"],
    "design": ["Save", "#1f5fd0"],
}


def draw(folder):
    draw_terminal(_TERMINAL).save(folder / "terminal.png")
    slanted = draw_text("Parcel 4471 left the depot", size=24)
    slanted.rotate(12, Image.Resampling.BICUBIC, True, fillcolor="white").save(
        folder / "slanted.png"
    )
    diagram = Drawing((640, 140))
    names = ("Orders", "Billing", "Ledger")
    nodes = [diagram.node(name, 90 + 230 * place, 70) for place, name in enumerate(names)]
    diagram.arrow(*nodes[:2])
    diagram.arrow(*nodes[1:])
    diagram.image.save(folder / "diagram.png")
    for name in ("form", "locate", "design"):
        _form().save(folder / f"{name}.png")


def check(done):
    """Check what `RUNNER` printed, and return the folder of the package that it used."""
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    for name, expected in _EXPECTED.items():
        context = report["contexts"][name]
        assert all(words in context for words in expected), context
        assert "fault in Foveal" not in context
    assert not report["unused"], "Draw an image that needs this model."
    return Path(report["package"])


def _form():
    image, face = Image.new("RGB", (960, 520), "white"), font(SANS, 30)
    pen = ImageDraw.Draw(image)
    for place, tab in enumerate(("Profile", "Billing", "Security")):
        pen.text((60 + 180 * place, 40), tab, "#1f5fd0" if place == 1 else "#444444", face)
    pen.rectangle((230, 90, 345, 95), "#1f5fd0")
    pen.ellipse((850, 38, 876, 64), outline="#333333", width=4)
    pen.line((872, 60, 886, 74), "#333333", 5)
    pen.text((60, 160), "Email address", "#222222", face)
    pen.rectangle((60, 210, 700, 280), "white", "#999999", 2)
    pen.rounded_rectangle((60, 360, 240, 436), 10, "#1f5fd0")
    pen.text((150, 398), "Save", "white", face, "mm")
    return image.reduce(2)
