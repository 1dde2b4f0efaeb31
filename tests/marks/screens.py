"""Draws text whose boxes are known, so that marks can be tested without OCR."""

from PIL import Image, ImageDraw

from foveal.images.picture import Picture
from foveal.page.scene import Scene
from foveal.schema.base import Box, Place
from foveal.schema.elements import TextLine
from tests.drawing import MONO, SANS, font


class Screen:
    def __init__(self, width=760, height=420, paper="white", ink="#222222", size=16):
        self.image = Image.new("RGB", (width, height), paper)
        self.pen, self.ink, self.size, self.lines = ImageDraw.Draw(self.image), ink, size, []

    def text(self, x, y, *spans, face=SANS):
        """Draw one line with its middle at `y`. A span is text, or text and a colour."""
        typeface, left, boxes, whole = font(face, self.size), x, [], ""
        for span in spans:
            text, ink = (span, self.ink) if isinstance(span, str) else span
            self.pen.text((x, y), text, ink, typeface, "lm")
            end = x + typeface.getlength(text)
            boxes.append(Box(x, y - self.size / 2, end, y + self.size / 2))
            x, whole = end, whole + text
        half = round(0.65 * self.size)
        box = Box(left - 1, y - half, round(x) + 1, y + half)
        place = Place(block=0, row=0, column=0 if face == MONO else None)
        self.lines.append(TextLine(text=whole, confidence="high", box=box, place=place))
        return boxes

    def paragraph(self, x, y):
        for row in range(3):
            self.text(x, y + 26 * row, f"Parcel {row + 14} left the depot on Monday morning.")

    def scene(self):
        return Scene(Picture(self.image), self.lines)

    def marks(self):
        scene = self.scene()
        lines = scene.marked(scene.indexed_lines())
        return [(mark.mark, mark.text) for line in lines for mark in line.marks or ()]
