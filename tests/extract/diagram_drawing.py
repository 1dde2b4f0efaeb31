"""Draws diagrams from known data."""

import math
from itertools import pairwise

from PIL import Image, ImageDraw

import foveal
from foveal.extract.diagrams import extract_diagrams
from foveal.images.picture import Picture
from foveal.ocr.reread import Rereader
from foveal.page.scene import Scene
from foveal.schema.elements import TextLine
from tests.drawing import SANS, font

NAMES = ["Orders", "Billing", "Search", "Mailer", "Ledger", "Gateway", "Worker", "Cache", "Store"]
THEMES = [("white", "#222", "white"), ("#fafafa", "#447", "#ececff"), ("#0d1117", "#ccd", "#234")]
ZOOM = 3
HALF_WIDTH, HALF_HEIGHT = 58, 26


class Drawing:
    """Draws large and shrinks, for soft edges. It notes its texts, so that OCR can be left out."""

    def __init__(self, size, theme=THEMES[0], head="filled"):
        self.size, self.head = size, head
        self.paper, self.ink, self.fill = theme
        self.canvas = Image.new("RGB", (size[0] * ZOOM, size[1] * ZOOM), self.paper)
        self.pen = ImageDraw.Draw(self.canvas)
        self.texts, self.outlines = [], {}

    def write(self, text, x, y, backed=False):
        face = font(SANS, 14 * ZOOM)
        half = face.getlength(text) / ZOOM / 2 + 2
        box = (round(x - half), round(y - 10), round(x + half), round(y + 10))
        if backed:
            self.pen.rectangle([side * ZOOM for side in box], self.paper)
        self.pen.text((x * ZOOM, y * ZOOM), text, self.ink, face, "mm")
        line = TextLine(text=text, confidence="high", source="ocr", box=box)
        self.texts.append(line)

    def node(self, text, x, y, shape="box", fill=None):
        """Every shape is a superellipse. One with a `fill` of its own has no outline."""
        power, swell = {"box": (40, 1), "rounded": (5, 1), "oval": (2, 1), "diamond": (1, 1.3)}[
            shape
        ]

        def rim(angle):
            cos, sin = math.cos(angle), math.sin(angle)
            norm = abs(cos / HALF_WIDTH) ** power + abs(sin / HALF_HEIGHT) ** power
            radius = swell / norm ** (1 / power)
            return x + radius * cos, y + radius * sin

        outline = [rim(math.radians(degrees)) for degrees in range(361)]
        self.pen.polygon(zoomed(outline), fill or self.fill)
        if not fill:
            self.line(outline)
        self.outlines[x, y] = rim
        lines = text.split("\n")
        for row, line in enumerate(lines):
            self.write(line, x, y + 18 * (row - (len(lines) - 1) / 2))
        return x, y

    def line(self, points, dashed=False):
        if not dashed:
            self.pen.line(zoomed(points), self.ink, ZOOM + 1, "curve")
            return
        dots = [
            between(a, b, step / math.dist(a, b))
            for a, b in pairwise(points)
            for step in range(round(math.dist(a, b)))
        ]
        for start in range(0, len(dots), 11):
            self.line(dots[start : start + 7])

    def arrow(self, *points, heads=1, dashed=False):
        """From the centre of one node, by way of some bends, to the centre of another."""
        points = [self.port(*points[:2]), *points[1:-1], self.port(*points[:-3:-1])]
        self.line(points, dashed)
        for tip, before in [points[:-3:-1], points[:2]][:heads]:
            angle = math.atan2(before[1] - tip[1], before[0] - tip[0])
            left, right = (
                (tip[0] + 12 * math.cos(angle + turn), tip[1] + 12 * math.sin(angle + turn))
                for turn in (-0.4, 0.4)
            )
            if self.head != "open":
                inside = self.ink if self.head == "filled" else self.paper
                self.pen.polygon(zoomed([left, tip, right]), inside)
                self.line([left, right])
            self.line([left, tip, right])

    def port(self, centre, towards):
        if centre not in self.outlines:
            return centre
        return self.outlines[centre](math.atan2(towards[1] - centre[1], towards[0] - centre[0]))

    def box(self, left, top, right, bottom):
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        self.pen.polygon(zoomed(corners), self.fill)
        self.line([*corners, corners[0]])

    def frame(self, title, left, top, right, bottom, dashed=False):
        self.line([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], dashed)
        self.write(title, (left + right) / 2, top + 15)

    @property
    def image(self):
        return self.canvas.resize(self.size, Image.Resampling.BOX)

    def read(self, asked=True):
        return extract_diagrams(Scene(Picture(self.image), self.texts, Rereader("none")), asked)

    def diagram(self, asked=True):
        (diagram,) = self.read(asked).elements
        return diagram


def zoomed(points):
    return [(x * ZOOM, y * ZOOM) for x, y in points]


def between(a, b, share):
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def analysed(image, mode):
    return [s for s in foveal.analyze(image, mode=mode).observations if s.kind == "diagram"]
