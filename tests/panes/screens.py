"""Draws a screen and keeps its lines, so that panes are tested without OCR's mistakes."""

from PIL import Image, ImageDraw

from foveal.images.picture import Picture
from foveal.ocr.line import GridSpacing, OcrLine, corners
from foveal.page.panes import lay_out
from foveal.schema.base import Box
from tests.drawing import MONO, SANS, font

PITCH, STEP = font(MONO, 15).getlength("0"), 18


class Screen:
    def __init__(self, width=900, height=560, fill="white"):
        self.image = Image.new("RGB", (width, height), fill)
        self.pen = ImageDraw.Draw(self.image)
        self.lines = []

    def write(self, x, y, text, size=14, ink="black"):
        face = font(SANS, size)
        self.pen.text((x, y), text, ink, face)
        box = Box(x, y, x + face.getlength(text), y + 1.2 * size)
        self.lines.append(OcrLine(text, corners(box), "high"))

    def column(self, x, y, texts, step=28, **style):
        for row, text in enumerate(texts):
            self.write(x, y + row * step, text, **style)

    def type(self, x, y, rows):
        """Write rows on one character grid, each as one line."""
        grid = GridSpacing(PITCH, STEP)
        for number, row in enumerate(rows):
            top, indent = y + number * STEP, len(row) - len(row.lstrip())
            self.pen.text((x, top), row, "black", font(MONO, 15))
            box = Box(x + indent * PITCH, top, x + len(row) * PITCH, top + STEP)
            self.lines.append(OcrLine(row.lstrip(), corners(box), "high", grid=grid))

    def layout(self):
        return lay_out(Picture(self.image), self.lines, lambda: None)

    def outline(self):
        """Return each run of rows with the role of its pane."""
        layout, runs, last = self.layout(), [], None
        for line, place, index in layout.lines:
            if not last or index != last[0]:
                runs.append((None if index is None else layout.panes[index].role, []))
            rows = runs[-1][1]
            if last == (index, place.block, place.row):
                rows[-1] += f" | {line.text}"
            else:
                rows.append(line.text)
            last = index, place.block, place.row
        return runs


MENU = ["Overview", "Orders", "Customers", "Reports", "Settings"]


def admin_page():
    """A bar, a sidebar and two cards, whose rows all line up."""
    screen = Screen(fill="#f3f4f6")
    screen.pen.rectangle((0, 0, 900, 48), "#1f5fbf")
    screen.write(16, 15, "Northwind", ink="white")
    screen.write(800, 15, "Sign out", ink="white")
    screen.pen.rectangle((0, 49, 170, 560), "#e2e5ea")
    screen.column(16, 128, MENU)
    for x, title, rows in (
        (200, "Billing", ["Plan renews in May", "Card ends in 4242"]),
        (550, "Storage", ["Backups are kept", "Archive is off"]),
    ):
        screen.pen.rounded_rectangle((x, 70, x + 320, 220), 8, "white", "#cccccc")
        screen.write(x + 16, 84, title, 19)
        screen.column(x + 16, 128, rows)
    return screen
